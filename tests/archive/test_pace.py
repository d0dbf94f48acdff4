import os
import time
from hashlib import sha256

import pytest

from readback.archive import folder
from tests.archive.histories import expire
from tests.archive.test_keep import archived_text, bundle

LATEST = "the latest turn"


@pytest.fixture
def behind(machine):
    """A large session whose latest turn is in the index, but not yet in its bundle."""
    machine.configure("keep = true")
    session = machine.session()
    for turn in range(40):
        words = (sha256(f"{turn} {n}".encode()).hexdigest()[:6] for n in range(100))
        session.turn(" ".join(words))
    machine.tool("list_sessions")
    session.turn(LATEST)
    assert LATEST in machine.tool("search_history", query="latest turn").text
    assert LATEST not in archived_text(machine)
    return session


def test_a_large_bundle_is_rewritten_after_a_pause(machine, behind):
    then = time.time() - folder.PAUSE_SECONDS
    os.utime(bundle(machine, behind), (then, then))
    machine.tool("list_sessions")
    assert LATEST in archived_text(machine)


def test_the_index_command_leaves_no_bundle_behind(machine, behind):
    machine.text("index")
    assert LATEST in archived_text(machine)


def test_a_deleted_session_is_answered_whole_at_once(machine, behind):
    expire(behind)
    assert machine.items("read", behind.id, "--limit", 1000)[-2]["text"] == LATEST


@pytest.mark.parametrize("change", ["hidden", "cut", "replaced by more"])
def test_text_is_archived_before_it_leaves_the_index(machine, behind, change):
    if change == "hidden":
        behind.path.with_suffix(".nobridge").touch()
    else:
        size = behind.path.stat().st_size
        behind.path.write_bytes(b"")
        behind.turn("other words " * (1 if change == "cut" else size // 10))
    machine.tool("list_sessions")
    assert LATEST in archived_text(machine)


def test_forgetting_does_not_bring_a_waiting_bundle_back(machine, behind):
    machine.text("forget", behind.id)
    assert archived_text(machine) == ""
