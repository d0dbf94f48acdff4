import os
import time

import pytest


def aged(session, days):
    then = time.time() - days * 86_400
    os.utime(session.path, (then, then))
    return session


def notices(machine, command):
    return [note for note in machine.json(command)["notes"] if "expire" in note]


@pytest.mark.parametrize("command", ["status", "today"])
def test_one_line_says_how_many_sessions_are_about_to_expire_and_how_to_keep_them(machine, command):
    for days in (2, 22, 24, 29):
        aged(machine.session().turn("Work on the invoices"), days)
    (notice,) = notices(machine, command)
    assert notice.startswith(
        "2 sessions may expire within 7 days, if Claude Code's cleanupPeriodDays"
    )
    assert "`readback config set keep true`" in notice
    assert "\n" not in notice


@pytest.mark.parametrize("setting", ["keep = true", "keep = false", 'exclude = ["shop"]'])
def test_a_choice_about_keeping_or_hiding_silences_the_notice(machine, setting):
    aged(machine.session().turn("Work on the invoices"), 25)
    machine.session("/work/blog").turn("Write the next post")
    assert notices(machine, "status")
    machine.configure(setting)
    assert not notices(machine, "status")


def test_a_session_in_which_nothing_happened_is_no_reason_to_warn(machine):
    empty = machine.session()
    empty.raw({"type": "file-history-snapshot"})
    aged(empty, 25)
    machine.session().turn("Work on the invoices")
    assert not notices(machine, "status")


def test_a_session_of_claude_desktop_does_not_expire(machine):
    aged(machine.session(entrypoint="claude-desktop").turn("Work on the invoices"), 25)
    assert not notices(machine, "status")
