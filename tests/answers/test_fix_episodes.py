"""Where an episode starts, what ends it, and what is too little to call it verified."""

import pytest

ERROR = "TypeError: Cannot read properties of undefined (reading 'postcode')"
PASTED = f"the browser shows this\n\nUncaught {ERROR}\n    at Form (address.tsx:41:18)"
CAUSE = "Guests have no address, so the form now allows for that."


def only_fix(machine, error=ERROR):
    (fix,) = machine.items("fix", error)
    return fix


@pytest.mark.parametrize(
    ("reply", "status", "proof"),
    [
        ("that works, thanks", "verified", "confirmation"),
        ("jetzt funktioniert es", "verified", "confirmation"),
        ("Now add a coupon field to the basket page", "unconfirmed", None),
        ("thanks", "unconfirmed", None),
        ("still broken", "unfixed", None),
        (ERROR, "unfixed", None),
    ],
)
def test_a_pasted_error_is_judged_by_what_the_person_says_next(machine, reply, status, proof):
    session = machine.session()
    session.user(PASTED)
    other, named = session.edit("guests.tsx"), session.edit("address.tsx")
    session.reply(CAUSE)
    session.user(reply)
    fix = machine.items("fix", f"{ERROR}\n    at Form (address.tsx:9:1)")[0]
    assert (fix["status"], fix["proof"], fix["passed"]) == (status, proof, None)
    assert (fix["steps"], fix["explanation"]) == ([named, other], CAUSE)
    assert machine.items("read", fix["failed"])


def test_the_attempt_that_worked_comes_before_one_that_did_not(machine):
    session = machine.session().work(PASTED, "first.tsx")
    session.user("same error")
    second = session.edit("second.tsx")
    session.reply(CAUSE)
    session.turn("works now")
    fix = only_fix(machine)
    assert (fix["steps"][0], len(fix["steps"]), fix["verified"]) == (second, 2, True)


def test_a_diagnosis_and_the_go_ahead_are_one_episode(machine):
    session = machine.session().turn(PASTED, "Guests have no address. Shall I allow for that?")
    session.user("yes")
    edit = session.edit("form.tsx")
    session.work("Now add a coupon field to the basket page", "coupon.tsx")
    assert only_fix(machine)["steps"] == [edit]


@pytest.mark.parametrize(
    ("described", "asked"),
    [
        ("the invoice total is doubled after a refund", "refund doubles the invoice total"),
        ("退款之后发票金额翻倍了", "发票金额翻倍"),
    ],
)
def test_a_described_error_has_its_fix(machine, described, asked):
    session = machine.session()
    session.user(described)
    edit = session.edit("invoice.py")
    assert only_fix(machine, asked)["steps"] == [edit]


@pytest.mark.parametrize(
    ("before", "verified"), [({"output": ERROR, "code": 1}, True), ({}, False), (None, False)]
)
def test_a_check_verifies_a_pasted_error_only_if_it_had_shown_it(machine, before, verified):
    session = machine.session()
    session.user(PASTED)
    if before is not None:
        session.bash("npm test", **before)
    session.edit("address.tsx")
    passed = session.bash("npm test")
    fix = only_fix(machine)
    assert (fix["verified"], fix["passed"]) == (verified, passed if verified else None)


def test_a_check_that_the_person_pasted_with_its_error_verifies(machine):
    session = machine.session()
    session.user(f"$ npm run build\n{ERROR}")
    session.edit("address.tsx")
    passed = session.bash("npm run build")
    assert only_fix(machine)["passed"] == passed


def test_an_error_in_a_log_is_found_by_the_reply_that_quotes_it(machine):
    session = machine.session().turn("Look at the staging logs")
    session.bash("docker logs web", ERROR)
    session.reply(f"The log shows `{ERROR}` for guests.")
    edit = session.edit("address.tsx")
    fix = only_fix(machine)
    assert (fix["steps"], fix["verified"]) == ([edit], False)


def test_another_tools_failure_is_found_by_its_call_and_its_result_is_not_read(machine):
    session = machine.session().turn("Go on")
    session.result(session.call("Skill", skill="shop:audit:prices"), "No zebra", error=True)
    retry = session.result(session.call("Skill", skill="prices"))
    fix = only_fix(machine, "Unknown skill: shop:audit:prices")
    assert (fix["steps"], fix["verified"]) == ([retry], False)
    assert machine.items("fix", "No zebra") == []


@pytest.mark.parametrize(
    ("failing", "error", "passing", "shown"),
    [
        ("pytest", "sh: pytest: command not found", ". .venv/bin/activate && pytest", ".venv"),
        ("pytest", "sh: pytest: command not found", "uv run pytest", "added `uv run`"),
        ("make db", "error: no database is set", "DB=dev make db", "added `DB=dev`"),
        ("pip install a[b]", "zsh: no matches found: a[b]", "pip install 'a[b]'", "'a[b]'"),
        ("git push", "fatal: no upstream branch", "git push -u origin x", "added `-u origin x`"),
        ("bake --hot pie", "Unbekannte Option hot", "bake --warm pie", "dropped `--hot`"),
    ],
)
def test_a_changed_command_that_succeeds_is_the_fix(machine, failing, error, passing, shown):
    session = machine.session().turn("Run it")
    session.bash(failing, error, code=2)
    passed = session.bash(passing, "fine")
    fix = only_fix(machine, error)
    assert (fix["verified"], fix["proof"], fix["passed"]) == (True, "changed_command", passed)
    assert shown in machine.text("fix", error).partition("The difference:")[2]


@pytest.mark.parametrize(
    ("failing", "later"),
    [
        ("pytest", "pytest -v"),
        ("pytest", "pytest -k basket"),
        ("pytest tests/a.py", "pytest"),
        ("cd api && make test", "cd web && make test"),
        ("node scripts/jobs/a.js", "node scripts/jobs/b.js"),
        ("ls build", "ls build/"),
        ("git push", "git push --force | tail -1"),
    ],
)
def test_another_command_that_succeeds_is_no_fix(machine, failing, later):
    session = machine.session().turn("Run it")
    session.bash(failing, "error: the basket is gone", code=1)
    session.bash(later, "fine")
    assert not only_fix(machine, "error: the basket is gone")["verified"]


def test_a_changed_command_gets_no_credit_for_what_was_done_before_it(machine):
    session = machine.session().turn("Push")
    session.bash("git push", "error: push declined by a rule", code=1)
    session.bash("git commit --amend --no-edit")
    session.bash("git push --force")
    assert not only_fix(machine, "error: push declined by a rule")["verified"]


@pytest.mark.parametrize(
    ("rerun", "output", "code"),
    [
        ("npx next build 2>&1 | tail -1", "Build worker exited with code: 1 and signal: null", 0),
        ("npx next build 2>&1 | tail -1", "Generating static pages", 0),
        ("npx next build 2>&1 | grep postcode", "", 0),
        ("npx next build 2>&1 | grep postcode", "", 1),
    ],
)
def test_a_masked_rerun_with_no_sign_of_success_verifies_nothing(machine, rerun, output, code):
    session = machine.session().turn("Build")
    session.bash("npx next build", ERROR, code=1)
    session.edit("cart.tsx")
    session.bash(rerun, output, code=code)
    fix = only_fix(machine)
    assert (fix["verified"], fix["passed"]) == (False, None)


def test_work_on_later_requests_is_not_the_fix(machine):
    session = machine.session().turn("Test")
    session.bash("npm test", ERROR, code=1)
    session.turn("What does the coupon page show?").work("Make the logo blue", "logo.css")
    session.bash("npm test")
    assert not only_fix(machine)["verified"]


def test_with_no_episode_search_answers(machine):
    machine.session().turn("What is left to do?", f"Some guests get {ERROR} at checkout.")
    fix = only_fix(machine)
    assert (fix["status"], fix["steps"], fix["verified"]) == ("mentioned", [], False)
    assert "No fix was found, but 1 mention" in machine.text("fix", ERROR)


@pytest.mark.parametrize(
    ("command", "kept"), [("bake", "the oven is cold"), ("cat .env; bake", None)]
)
def test_last_lines_are_withheld_as_error_lines_are(machine, command, kept):
    machine.session().turn("Bake").bash(command, "the oven is cold", code=3)
    assert [item["error"] for item in machine.items("commands")] == [kept]
