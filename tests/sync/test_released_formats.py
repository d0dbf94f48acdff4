"""A home and a target that 0.1.0 wrote, at a path that is gone. Never write them anew.

Each made-up session is named for where it was left. The key has protected nothing else.
"""

import tarfile
from pathlib import Path

import pytest

from tests.archive.histories import ids
from tests.archive.test_keep import said
from tests.sync.pairs import Syncing

WRITTEN = Path(__file__).parents[1] / "data" / "written-by-0.1.0.tar.xz"


@pytest.fixture
def laptop(tmp_path):
    with tarfile.open(WRITTEN) as archive:
        archive.extractall(tmp_path, filter="data")
    machine = Syncing(tmp_path / "laptop")
    machine.store.chmod(0o700)
    secret = "AGE-SECRET-KEY-" + (tmp_path / "made-up-test-key.txt").read_text().upper()
    (machine.home / "sync" / "key.txt").write_text(secret)
    machine.target = tmp_path / "target"
    machine.text("config", "set", "sync.target", machine.target)
    return machine


def test_the_home_opens_whole(laptop):
    logged = {line["tool"] for line in laptop.items("audit")}
    assert {"sync push", "sync pull"} <= logged
    places = {i["session"]: (i["archived"], i["machine"]) for i in laptop.items("sessions")}
    assert places == {"kept": (True, None), "live": (False, None), "pulled": (False, "desktop")}
    assert laptop.items("search", "jitter")[0]["session"] == "kept"
    assert laptop.items("status")[0]["damage"] == {}


def test_its_writer_carries_on_at_the_target(laptop, tmp_path):
    prefixes = set(laptop.target.glob("*/*"))
    assert laptop.pull() == {}
    reader = Syncing(tmp_path / "reader").join(laptop.target, "reader")
    laptop.admit(reader)
    (transcript,) = laptop.store.rglob("live.jsonl")
    transcript.unlink()
    live = laptop.session(session="live").turn("Print the invoices")
    laptop.push()
    reader.pull()
    assert ids(reader) == {"kept", "live", "only-pushed"}
    assert said(reader, live)[::2] == ["Plan the invoices", "Print the invoices"]
    assert set(laptop.target.glob("*/*")) == prefixes
