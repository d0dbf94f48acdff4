"""Reading a file again, after a change or a fault."""

import errno
import os

import pytest

from readback.index import database, refresh
from readback.transcripts.store import Store


@pytest.fixture
def scrubs(monkeypatch):
    done, scrub = [], refresh.scrub
    monkeypatch.setattr(refresh, "scrub", lambda path: done.append(scrub(path)))
    return done


def test_only_text_that_has_left_is_worth_a_scrub(machine, scrubs):
    session = machine.session().turn("Feed the walrus")
    session.bash("make", "error: no fish", code=2)
    note = session.path.parent / "memory" / "zoo.md"
    note.parent.mkdir()
    note.write_text("Quokkas eat leaves\nSeals eat fish")
    machine.text("index")
    os.utime(session.path, (1, 1))
    note.write_text("Quokkas eat leaves\nOwls eat mice\nSeals eat fish and squid\n")
    machine.text("index")
    assert not scrubs
    assert machine.items("search", "owls")
    note.write_text("Owls eat mice\nSeals eat fish and squid, and that is all there is to say\n")
    machine.text("index")
    assert scrubs
    assert b"uokka" not in machine.stored_bytes()


@pytest.mark.parametrize("code", [errno.EIO, errno.EMFILE])
def test_a_file_is_read_once_a_passing_fault_is_over(machine, monkeypatch, code):
    def failing_open(store, path):
        raise OSError(code, os.strerror(code))

    old = machine.session().turn("Feed the walrus")
    machine.text("index")
    old.turn("Feed the quokka")
    machine.session().turn("Wash the quokka")
    with monkeypatch.context() as patch:
        patch.setattr(Store, "open", failing_open)
        assert [item["session"] for item in machine.items("sessions")] == [old.id]
    assert len(machine.items("search", "quokka")) == 2
    assert machine.items("status")[0]["damage"] == {}


def test_a_lock_that_is_held_with_no_index_is_a_clear_error(machine, monkeypatch):
    machine.session().turn("first")
    machine.text("index")
    (held,) = machine.home.rglob("*-*.lock")
    for path in held.parent.glob("*.db*"):
        path.unlink()
    monkeypatch.setattr(database, "CREATION_SECONDS", 0)
    with database.lock(held, wait=0):
        ran = machine.run("sessions")
    assert (ran.status, "holds the lock" in ran.err) == (1, True)
