"""Fixes as evidence, patterns, and what a project should know."""

import pytest

ERROR = "OSError: [Errno 98] Address already in use: port 8080 in /work/shop/app/server.py:41"


def mend(session, error=ERROR, check="pytest"):
    failed = session.bash(check, f"Traceback (most recent call last):\n{error}", code=1)
    session.bash(check, error, code=1)
    session.bash("git status")
    session.reply("The fixture never closes its socket.")
    edit = session.edit("conftest.py")
    passed = session.bash(f"{check} 2>&1 | tail -5", "3 passed")
    return failed, edit, passed


@pytest.mark.parametrize(
    "asked",
    [
        ERROR,
        "OSError: [Errno 98] Address already in use: port 9001 in /srv/other/main.py:7",
        f'Traceback (most recent call last):\n  File "x.py", line 3, in go\n    bind()\n{ERROR}\n',
        "OSError: [Errno 98]",
        "address already in use",
        "the socket address was in use in the tests",
    ],
)
def test_the_fix_is_the_edit_between_the_failure_and_the_pass(machine, asked):
    failed, edit, passed = mend(machine.session().turn("Get the tests green"))
    (fix,) = machine.items("fix", asked)
    assert (fix["failed"], fix["steps"], fix["passed"], fix["verified"]) == (
        failed,
        [edit],
        passed,
        True,
    )
    assert "never closes its socket" in fix["explanation"]


@pytest.mark.parametrize(
    "asked",
    [
        "exit 1",
        "ERROR task failed",
        "ModuleNotFoundError: No module named 'torch'",
        "KeyError: 'address'",
    ],
)
def test_generic_trailers_and_other_errors_match_nothing(machine, asked):
    session = machine.session().turn("Get the tests green")
    mend(session, f"{ERROR}\nERROR task failed\nexit 1")
    mend(session, "ModuleNotFoundError: No module named 'yaml'")
    assert machine.items("fix", asked) == []


def test_a_flaky_rerun_and_a_claim_are_labelled_and_rank_below_a_proof(machine):
    mend(machine.session().turn("Test"))
    flaky, claimed, narrower = (machine.session().turn("Test") for _ in range(3))
    for session in (flaky, claimed, narrower):
        session.bash("pytest", ERROR, code=1)
    flaky.bash("pytest")
    claimed.edit("a.py")
    claimed.reply("I fixed the port clash.")
    narrower.edit("a.py")
    narrower.bash("pytest tests/test_other.py")
    found = [(fix["status"], fix["verified"]) for fix in machine.items("fix", ERROR)]
    assert found == [("verified", True), *[("unconfirmed", False)] * 2, ("flaky", False)]


def test_a_failure_hidden_by_a_pipe_counts(machine):
    session = machine.session().turn("Test")
    session.bash("pytest | tail", f"E   {ERROR}\n1 failed in 0.1s")
    step = session.bash("pip install -U uvicorn")
    session.bash("pytest | tail", "1 passed")
    assert [(fix["steps"], fix["verified"]) for fix in machine.items("fix", ERROR)] == [
        ([step], True)
    ]


def test_patterns_come_with_counts_and_references(machine):
    for number in range(3):
        session = machine.session().turn(f"Tune the importer, part {number}")
        mend(session, ERROR.replace("8080", f"808{number}"))
        session.bash("make docs", "error: sphinx is not installed", code=2)
        session.turn("no, use pnpm, not npm" if number else "No! Use pnpm and not npm.")
    found = machine.items("patterns")
    assert {(p["kind"], p["text"][:24], p["sessions"], p["fixed"]) for p in found} >= {
        ("error", ERROR[:24], 3, True),
        ("error", "error: sphinx is not ins", 3, False),
        ("file", "shop: conftest.py", 3, None),
        ("correction", "no, use pnpm, not npm", 3, None),
    }
    assert all(machine.items("read", ref) for pattern in found for ref in pattern["refs"])


def test_project_context_is_the_callers_project_and_only_commands_that_pass(machine):
    session = machine.session().turn("Use pnpm instead of npm for the importer")
    mend(session)
    session.bash("make lint")
    session.bash("make lint", "error: unused import", code=2)
    session.result(
        session.call("TodoWrite", todos=[{"content": "Add drift alerts", "status": "pending"}])
    )
    session.reply("The importer works. Should I deploy it to staging?")
    (session.path.parent / "memory").mkdir()
    (session.path.parent / "memory" / "a.md").write_text("Never deploy on Fridays")
    machine.session("/work/other").turn("Count the quokkas")
    text = machine.tool("get_project_context", caller=machine.session()).text
    for expected in (
        "to staging?",
        "Add drift alerts",
        "Use pnpm",
        "Address already",
        "pytest [passed 1 time lately]",
        "Fridays",
    ):
        assert expected in text
    assert ("quokka" in text, "make lint [passed" in text) == (False, False)
    (summary,) = machine.items("summary", "--project", "shop")
    assert [command["text"] for command in summary["failing"]] == [
        "make lint → error: unused import"
    ]


def test_a_loop_of_failures_does_not_bury_an_older_fix(machine):
    failed, _, _ = mend(machine.session().turn("Test"))
    looping = machine.session()
    for _ in range(60):
        looping.turn("Try again").bash("pytest", ERROR, code=1)
    assert machine.items("fix", ERROR)[0]["failed"] == failed
    assert machine.items("patterns", "--limit", 1)[0]["fixed"]


@pytest.mark.parametrize(
    ("check", "edited", "rerun", "output"),
    [
        ("cd api && make test", "a.py", "cd web && make test", "ok"),
        ("npm test", "a.js", "npm test > /dev/null 2>&1 || true", ""),
        ("cargo test", "a.rs", "cargo test 2>&1 | head -2", "Compiling a\nCompiling b"),
        ("go test ./...", "README.md", "go test ./...", "ok"),
    ],
)
def test_a_rerun_that_proves_nothing_verifies_nothing(machine, check, edited, rerun, output):
    session = machine.session().turn("Test")
    session.bash(check, ERROR, code=1)
    session.edit(edited)
    session.bash(rerun, output)
    assert [fix["verified"] for fix in machine.items("fix", ERROR)] == [False]


def test_a_merge_that_was_then_committed_is_not_still_failing(machine):
    session = machine.session().turn("Merge")
    session.bash("git merge main", "CONFLICT (content): Merge conflict in a.py", code=1)
    session.bash("git add -A && git commit --no-edit")
    assert machine.tool("get_session_summary").text.count("CONFLICT") == 0


def test_only_a_later_pass_in_the_same_folder_settles_a_failure(machine):
    session = machine.session().turn("Get the checks green")
    for command, code in (
        ("make lint", 1),
        ("make lint", 0),
        ("pytest tests/test_a.py", 1),
        ("cd api && npm test", 1),
        ("pytest", 0),
        ("cd web && npm test", 0),
        ("make lint", 1),
    ):
        session.bash(command, "error: broken" if code else "ok", code=code)
    (summary,) = machine.items("summary", session.id)
    assert [command["text"] for command in summary["failing"]] == [
        "cd api && npm test → error: broken",
        "make lint → error: broken",
    ]
