"""What a session left open."""

import pytest


def loose_ends(machine, session):
    (item,) = machine.items("summary", session.id)
    return [(end["kind"], end["text"]) for end in item["loose_ends"]]


def test_a_request_without_a_reply_is_unanswered_but_thanks_is_not(machine):
    left, thanked = (machine.session().turn("Fix the postcode check") for _ in range(2))
    left.user("Now switch the courier")
    thanked.user("thanks!")
    assert loose_ends(machine, left) == [("unanswered", 'Unanswered: "Now switch the courier"')]
    assert loose_ends(machine, thanked) == []
    assert 'Left open: Unanswered: "Now switch the courier"' in machine.text("today")


def test_a_session_at_work_has_left_nothing_yet(machine):
    session = machine.session()
    session.user("Now switch the courier")
    session.register("busy")
    assert loose_ends(machine, session) == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("totals.py", [("untested", "totals.py changed after the last passing check")]),
        ("README.md", []),
    ],
)
def test_code_changed_after_the_last_passing_check_is_open_until_the_next(machine, name, expected):
    session = machine.session()
    session.user("Round the totals")
    session.bash("pytest", "12 passed in 0.3s")
    session.edit(name)
    session.reply("They are rounded.")
    assert loose_ends(machine, session) == expected
    session.bash("pytest", "12 passed in 0.3s")
    session.reply("They pass.")
    assert loose_ends(machine, session) == []


def test_a_failed_check_is_open_until_it_passes_and_a_failed_look_never_is(machine):
    session = machine.session()
    session.user("Round the totals")
    session.bash("ls missing", "ls: missing: No such file or directory", code=2)
    session.bash("cargo clippy", "sh: cargo-clippy: not found", code=127)
    session.bash("go build -o /tmp/shop . && /tmp/shop nonsense", "Error: no such command", code=1)
    session.bash("cargo test", "error[E0308]: mismatched types", code=101)
    session.reply("I could not finish.")
    assert loose_ends(machine, session) == [
        ("failing", "`cargo test` failed when it last ran: error[E0308]: mismatched types")
    ]
    session.bash("cargo test", "test result: ok. 3 passed")
    session.reply("They pass.")
    assert loose_ends(machine, session) == []


def test_only_todos_that_are_not_done_are_open(machine):
    session = machine.session()
    session.user("Port the tables")
    todos = [
        {"content": "Port the orders", "status": "completed"},
        {"content": "Port the users", "status": "pending"},
    ]
    session.result(session.call("TodoWrite", todos=todos), "ok")
    session.reply("The orders are ported.")
    assert loose_ends(machine, session) == [("todo", "To do: Port the users")]
