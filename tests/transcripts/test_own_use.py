"""Asking readback is left out of the history, and the work around it is not."""

import pytest

ASK = "<command-message>readback</command-message><command-name>/readback</command-name>"
NOTIFICATION = (
    "<task-notification><task-id>b1</task-id><status>completed</status></task-notification>"
)


def unfinished_reply(session, text):
    session.record(
        "assistant", message={"content": [{"type": "text", "text": text}], "stop_reason": None}
    )


@pytest.mark.parametrize(
    "end",
    [
        pytest.param(lambda s: s.user(NOTIFICATION), id="a notification"),
        pytest.param(
            lambda s: s.user("A job ended", origin={"kind": "task-notification"}),
            id="a labelled one",
        ),
        pytest.param(lambda s: s.reply("That is the briefing."), id="a finished reply"),
        pytest.param(lambda s: s.record("system", subtype="turn_duration"), id="the client's mark"),
    ],
)
def test_a_reply_after_the_readback_turn_has_ended_is_kept(machine, end):
    session = machine.session().turn("Start the migration", "Started.")
    session.user(ASK)
    unfinished_reply(session, "Here is the briefing.")
    end(session)
    session.reply("It failed. Should I roll it back?")
    texts = [turn["text"] for turn in machine.items("read", session.id)]
    assert texts == ["Start the migration", "Started.", "It failed. Should I roll it back?"]
    assert machine.items("sessions")[0]["state"] == "asked"


@pytest.mark.parametrize(
    "command",
    [
        "readback today",
        "cd x && readback search a --json | jq .items | head",
        "bash -c 'readback today'; echo done",
    ],
)
def test_a_command_that_only_asks_readback_is_left_out(machine, command):
    machine.session().turn("look").bash(command)
    assert machine.items("commands") == []


@pytest.mark.parametrize("rest", ["pytest", "git status", "bash -c 'make; true'"])
def test_a_command_that_also_does_other_work_is_kept_without_error_lines(machine, rest):
    session, command = (
        machine.session().turn("tidy up"),
        f"rm old.py && {rest} && readback fix x | cat",
    )
    session.bash(command, "ValueError: quokka", code=1)
    session.bash(command, "FAILED tests/test_quokka.py::test_a")
    found = {
        (item["command"], item["outcome"], item["error"] or "")
        for item in machine.items("commands")
    }
    assert found == {(command, "failed", ""), (command, "ok", "")}
    assert [item["change"] for item in machine.items("files")] == ["delete"]
    assert b"quokka" not in machine.stored_bytes()
