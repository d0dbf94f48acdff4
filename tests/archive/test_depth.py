"""A session whose transcript is gone is told as fully as its bundle allows."""

import gzip
import json
from datetime import datetime

from tests.archive.test_format import sample

TOLD = ("tasks", "loose_ends", "active_seconds", "commits")


def test_an_archived_session_has_the_same_tasks_loose_ends_time_and_tokens(machine):
    machine.configure("keep = true")
    session = machine.session(at=datetime(2025, 12, 3, 12).astimezone())
    session.user("Round the totals")
    session.bash("pytest", "12 passed")
    session.wait(minutes=3).edit("totals.py")
    session.bash("git commit -qam 'Round each total up'")
    session.reply("Done.", {"id": "msg_a", "model": "opus", "usage": {"output_tokens": 40}})
    session.user('<teammate-message teammate_id="checker">Looks right</teammate-message>')
    session.user("Now the labels")

    def told():
        (summary,) = machine.items("summary", session.id)
        usage = machine.items("usage", "--when", "all", "--by", "model")
        return [summary[name] for name in TOLD], usage

    machine.text("index")
    before = told()
    assert all(before[0])
    assert before[1][0]["output"] == 40
    session.path.unlink()
    assert told() == before
    assert machine.items("sessions")[0]["archived"]


def test_version_1_gains_its_quiet_commits_its_speakers_and_its_active_time(machine):
    document = sample()
    start = document["events"][0]["time"]
    said = [
        ("prompt", "Round the totals", {}),
        ("command", "git commit -qam 'Round each total up'", {"outcome": "ok", "call": "toolu_1"}),
        ("reply", "Done.", {}),
        ("prompt", '<teammate-message teammate_id="x">We will use floats</teammate-message>', {}),
        ("decision", "We will use floats", {"detail": "user"}),
    ]
    document["copied_events"] = 0
    document["events"] = [
        {"kind": kind, "key": f"{n + 1:015x}", "time": start + n * 60_000, "text": text, **more}
        for n, (kind, text, more) in enumerate(said)
    ]
    path = machine.places.make(machine.places.archive) / f"{document['session']}.json.gz"
    path.write_bytes(gzip.compress(json.dumps(document).encode()))
    (summary,) = machine.items("summary", document["session"])
    assert [(task["request"], task["result"]) for task in summary["tasks"]] == [
        ("Round the totals", "Round each total up")
    ]
    assert (summary["decisions"], summary["active_seconds"]) == ([], 180)
    assert "No tokens are recorded for 1 session" in machine.text("usage", "--when", "all")
