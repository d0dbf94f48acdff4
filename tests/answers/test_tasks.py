"""Where a task begins and ends, what it asked for, and what came of it."""

from datetime import datetime

import pytest

NOON = datetime(2025, 12, 3, 12).astimezone()
LOG = "\n".join(f"12:04:{n:02} INFO worker {n} resized a picture from the queue" for n in range(60))


def tasks(machine, session):
    return machine.items("summary", session.id)[0]["tasks"]


def told(machine, session, field):
    return [task[field] for task in tasks(machine, session)]


def commit(session, subject, prompt="commit it", options=""):
    session.user(prompt)
    session.bash(f'git commit {options} -m "{subject}"', f"[main 8de155b] {subject}")
    session.reply("Committed.")


def test_a_task_has_its_request_result_files_commits_and_checks(machine):
    session = machine.session().work("Round the totals to cents", "totals.py")
    session.user("run the tests")
    session.bash("pytest -q", "12 passed in 0.3s")
    session.reply("All tests pass.")
    commit(session, "Round each total half up")
    session.work("Print the labels in bold", "labels.py", reply="I've made the labels bold.")
    first, second = tasks(machine, session)
    assert {name: first[name] for name in ("request", "result", "files", "commits", "checks")} == {
        "request": "Round the totals to cents",
        "result": "Round each total half up",
        "files": ["/work/shop/totals.py"],
        "commits": ["8de155b Round each total half up"],
        "checks": [{"command": "pytest", "outcome": "ok"}],
    }
    assert (second["result"], second["answered"]) == ("I've made the labels bold.", True)


@pytest.mark.parametrize("prompt", ["Änderungen bitte einchecken", "提交一下", "zakomituj to"])
def test_in_any_language_a_prompt_that_only_leads_to_a_commit_starts_no_task(machine, prompt):
    session = machine.session().work("Round the totals to cents", "totals.py")
    commit(session, "Round each total half up", prompt)
    assert told(machine, session, "request") == ["Round the totals to cents"]


@pytest.mark.parametrize(
    "prompt",
    [
        f"{LOG}\n\nthis takes for ever, drop the thumbnail step",
        f"please drop the thumbnail step, see how slow it is:\n{LOG}",
        f"```\n{LOG}\n```\nthis takes for ever, drop the thumbnail step",
    ],
    ids=["after", "before", "fenced"],
)
def test_the_request_is_what_stands_around_a_paste(machine, prompt):
    (request,) = told(machine, machine.session().turn(prompt), "request")
    assert "drop the thumbnail step" in request
    assert "INFO" not in request


def test_a_paste_alone_is_told_by_its_first_lines(machine):
    session = machine.session().turn("$ ./run.sh\nError: port 80 is taken\n  at listen (net.js:4)")
    assert told(machine, session, "request")[0].startswith("$ ./run.sh Error: port 80 is taken")


@pytest.mark.parametrize("answer", ["yes", "Oui, vas-y", "好的", "haan"])
def test_a_yes_stands_for_the_proposal_behind_it(machine, answer):
    offer = "Shall I add an index on the orders table?"
    session = machine.session().turn("Why is the report slow?", f"It scans every row. {offer}")
    session.work(answer, "schema.sql")
    assert told(machine, session, "request") == [f'Why is the report slow? Then yes to: "{offer}"']


def test_implement_this_stands_for_the_plan(machine):
    session = machine.session()
    session.user("implement this")
    session.result(session.call("ExitPlanMode", plan="# Gift cards\n\n1. Add a table."), "Approved")
    session.edit("cards.py")
    session.reply("Done.")
    assert told(machine, session, "request") == ["implement this: Gift cards"]


def test_the_result_is_neither_a_courtesy_nor_a_passing_check(machine):
    reply = "Perfect! All tests pass.\n\nI've added a limit of five retries to the webhook."
    session = machine.session().work("Cap the retries", "hooks.py", reply=reply)
    session.turn("thanks", "You're welcome!")
    assert told(machine, session, "result") == ["Added a limit of five retries to the webhook."]


def test_a_result_keeps_the_sentence_that_it_refers_back_to(machine):
    reply = "Prices were summed as floats. They are now integer cents."
    session = machine.session().work("Why is the total off?", "cart.ts", reply=reply)
    assert told(machine, session, "result") == [reply]


def test_a_claim_that_the_person_denied_is_no_result(machine):
    session = machine.session().work("Fix the login", "a.py", reply="Fixed the expired cookie.")
    session.user("it still fails")
    (task,) = tasks(machine, session)
    assert (task["result"], task["answered"]) == ("", False)
    assert "Fixed the expired" not in machine.text("today") + machine.text("summary", session.id)


def test_an_amended_or_a_merge_commit_does_not_name_a_later_task(machine):
    session = machine.session().work("Round the totals to cents", "totals.py")
    commit(session, "Round each total half up")
    session.work("Print the labels in bold", "labels.py", reply="The labels are now in bold.")
    commit(session, "Round each total half up", options="--amend")
    commit(session, "Merge branch main into totals")
    assert told(machine, session, "result") == [
        "Round each total half up",
        "The labels are now in bold.",
    ]


def test_the_briefing_names_the_weightiest_tasks_and_counts_the_rest(machine):
    session = machine.session(at=NOON).turn("Which port does the shop use?", "It uses port 8080.")
    session.work(
        "Add the gift cards", "a.py", "b.py", "c.py", reply="Added gift cards to the till."
    )
    session.turn("Where is the licence file?", "It is in the root folder.")
    assert machine.text("briefing", "2025-12-03").splitlines()[-2:] == [
        "            - Added gift cards to the till. 3 files (+3 -3)",
        "            - and 2 smaller tasks",
    ]


def test_a_longer_period_goes_by_day(machine):
    session = machine.session(at=NOON).work(
        "Write the importer", "a.py", reply="Added an importer."
    )
    session.wait(days=2).work("Write the exporter", "b.py", reply="Added an exporter.")
    text = machine.text("briefing", "2025-12-01..2025-12-07")
    marks = ["Fri 5 Dec", "Added an exporter", "Wed 3 Dec", "Added an importer"]
    assert sorted(marks, key=text.partition("\n")[2].index) == marks


def test_yesterday_and_week_are_commands(machine):
    session = machine.session().wait(days=-1).turn("Write the importer")
    assert [item["session"] for item in machine.items("yesterday")] == [session.id]
    assert machine.text("week") == machine.text("briefing", "week")


def test_one_call_tells_every_project_of_a_busy_day_within_the_budget(machine):
    for number in range(40):
        session = machine.session(f"/work/app{number % 8}", at=NOON)
        for part in range(6):
            session.work(f"Build part {part} of the order form " * 9, f"{part}.py", reply=LOG)
    text = machine.tool("get_briefing", when="2025-12-03").text
    assert len(text.encode()) <= 9_500
    assert all(f"\napp{number} (main)" in text for number in range(8))


def test_a_long_sessions_summary_keeps_its_last_request_and_counts_what_it_leaves_out(machine):
    session = machine.session()
    for number in range(120):
        session.work(f"Build the screen for form number {number}", f"{number}.py", reply=LOG)
    session.user("Now switch to the other courier")
    text = machine.tool("get_session_summary", session=session.id).text
    assert len(text.encode()) <= 12_500
    assert 'Last request: "Now switch to the other courier" (not answered' in text
    assert "smaller tasks between these" in text


def test_read_shows_the_last_turns_or_only_the_persons(machine):
    session = machine.session().turn("one", "first").turn("two", "second").turn("three", "third")
    texts = [
        [item["text"] for item in machine.items("read", session.id, *options)]
        for options in (["--last", 2], ["--role", "user"], ["--role", "user", "--last", 2])
    ]
    assert texts == [["three", "third"], ["one", "two", "three"], ["two", "three"]]


def test_context_prefers_real_work_to_later_chat(machine):
    work = machine.session().wait(hours=-3).work("Add the gift cards", "a.py", "b.py")
    for number in range(8):
        machine.session().turn(f"Which port does service {number} use?", "It uses port 8080.")
    assert work.id[:8] in machine.text("context", "--project", "shop")
