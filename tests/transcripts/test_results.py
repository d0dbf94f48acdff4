"""What is taken from a tool call and its result."""

import pytest

from readback.privacy.redaction.rule import noise


@pytest.mark.parametrize("closing", ["\n</system-reminder>", ""])
@pytest.mark.parametrize("code", [0, 1])
def test_what_the_client_appends_to_a_result_is_not_output(machine, code, closing):
    output = f"ValueError: bad input\n\n<system-reminder>\nerror: quokka hook failed{closing}"
    call = machine.session().turn("test it").bash("pytest | tail", output, code=code)
    shown = machine.text("show", call)
    assert "bad input" in shown
    assert "quokka" not in shown
    assert b"quokka" not in machine.stored_bytes()


def test_output_that_only_mentions_the_reminder_tag_is_whole(machine):
    call = (
        machine.session()
        .turn("find it")
        .bash("grep -r remind .", "a.py: TAG = '<system-reminder>'\nb.py: walrus")
    )
    assert "walrus" in machine.text("show", call)


@pytest.mark.parametrize(
    ("command", "commits"),
    [
        ("cat .git/commit.log", False),
        ("git log --grep commit", False),
        ("echo 'git commit'", False),
        ("git add . && git -C api commit -m x", True),
        ("bash -c 'git cherry-pick abc'", True),
        ("git merge topic", True),
        ("git rebase --continue", True),
    ],
)
def test_only_a_call_that_commits_records_a_commit(machine, command, commits):
    machine.session().turn("go on").bash(command, "[main abc1234] Feed the quokka")
    assert ("commit" in [hit["kind"] for hit in machine.items("search", "quokka")]) is commits


@pytest.mark.parametrize(
    ("length", "call"),
    [
        (1000, lambda session, text: session.call("Read", file_path=text)),
        (4096, lambda session, text: session.call("Write", file_path=text, content="")),
        (2000, lambda session, text: session.call("TodoWrite", todos=[{"content": text}])),
        (200, lambda session, text: session.call(text)),
    ],
)
def test_a_secret_that_straddles_a_cut_is_redacted(machine, length, call):
    secret = "ghp_" + noise(36)
    session = machine.session().turn("go on")
    call(session, "/".ljust(length - 14, "x") + " " + secret)
    assert len(machine.items("sessions")) == 1
    assert secret[:12].encode() not in machine.stored_bytes()
