"""On Windows, what 0.1.0 kept under %LOCALAPPDATA% arrives whole in the user's folder."""

import os
import shutil
from itertools import count
from pathlib import Path

import pytest

from readback import config
from readback.admin.former_homes import bring_over
from readback.errors import ReadbackError
from readback.places import Places
from tests.archive.histories import expire, ids
from tests.packaging.person import scratch_home
from tests.support.machine import Machine


class User:
    """One store, and three homes: a terminal's, Desktop's private copy, and the new one."""

    def __init__(self, folder):
        local = folder / "AppData" / "Local"
        self.terminal = self._with(folder, local / "readback")
        self.desktop = self._with(folder, local / "Packages/Claude_x1/LocalCache/Local/readback")
        self.now = self._with(folder, Places.find().home)

    def _with(self, folder, home):
        machine = Machine(folder)
        machine.home, machine.places = home, machine.places._replace(home=home)
        return machine


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.delenv("READBACK_HOME")
    for name, value in scratch_home(tmp_path).items():
        monkeypatch.setenv(name, value)
    return User(tmp_path)


def files_in(home):
    found = (path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(home).as_posix(): path.read_bytes() for path in found}


def used_apart(user):
    """Each has kept, excluded and forgotten a session of its own. Returns those that are kept."""
    kept = []
    for name, machine in (("terminal", user.terminal), ("desktop", user.desktop)):
        machine.configure(f'keep = true\nexclude = ["{name}-client"]')
        machine.session(f"/work/{name}-client").turn("Draft the contract")
        machine.text("forget", machine.session().turn("Write the apology").id)
        kept.append(machine.session().turn(f"Plan the {name} release"))
        machine.text("sessions")
        machine.text("index")
        expire(kept[-1])
    return {session.id for session in kept}


def test_one_former_home_arrives_byte_for_byte(user, tmp_path):
    old = user.terminal
    old.configure("# Mine\nkeep = true\n")
    session = old.session().turn("Plan the release")
    old.text("sync", "init", tmp_path / "target", "--machine", "laptop")
    old.text("config", "set", "sync.projects", "shop")
    old.text("sync", "push")
    old.text("forget", old.session().turn("Write the apology").id)
    old.text("sessions")
    old.text("off")
    expire(session)
    before = {
        n: d for n, d in files_in(old.home).items() if not n.startswith(("index", "config.c"))
    }
    assert {"config.toml", "hidden.json", "audit.jsonl", "sync/key.txt", "off"} <= before.keys()

    bring_over()
    assert files_in(user.now.home) == before
    assert list(files_in(old.home)) == ["config.toml"]
    user.now.text("on")
    bring_over()
    assert ids(user.now) == {session.id}


def test_two_homes_are_merged_and_whatever_either_hid_stays_hidden(user):
    kept = used_apart(user)
    reads = len(user.terminal.items("audit")) + len(user.desktop.items("audit"))
    bring_over()
    assert len(user.now.items("audit")) == reads
    assert ids(user.now) == kept


def test_two_copies_of_one_session_are_merged(user):
    session = user.terminal.session()
    for machine, prompt in ((user.terminal, "Plan the release"), (user.desktop, "Ship it today")):
        machine.configure("keep = true")
        session.turn(prompt)
        machine.text("index")
        expire(session)
    bring_over()
    read = user.now.text("read", session.id)
    assert ("Plan the release" in read, "Ship it today" in read) == (True, True)


@pytest.mark.parametrize("newer", ["terminal", "desktop"])
def test_of_two_settings_the_stricter_holds_and_the_other_file_is_set_aside(user, newer):
    user.terminal.configure('diffs = "all"\noutput = "none"\nkeep = false\nredact_pii = true')
    user.desktop.configure('diffs = "session"\nkeep = true\n[hooks]\nfixes = false')
    os.utime(getattr(user, newer).places.config, (2e9, 2e9))
    older = (user.desktop if newer == "terminal" else user.terminal).places.config.read_bytes()
    bring_over()
    now = config.load(user.now.places)
    assert (now.diffs, now.output, now.keep, now.redact_pii) == ("session", "none", True, True)
    assert not now.hooks.fixes
    assert list(files_in(user.now.home / "set-aside").values()) == [older]


def test_a_second_sync_key_is_set_aside_and_outlives_a_purge(user, tmp_path):
    keys = set()
    for name, machine in (("one", user.terminal), ("two", user.desktop)):
        machine.text("sync", "init", tmp_path / name, "--machine", name)
        keys.add((machine.home / "sync" / "key.txt").read_bytes())
    bring_over()
    user.now.text("uninstall", "desktop", "--purge")
    assert {path.read_bytes() for path in user.now.home.rglob("key.txt")} == keys


def test_a_version_that_still_looks_in_the_old_place_refuses(user):
    used_apart(user)
    bring_over()
    for machine in (user.terminal, user.desktop):
        assert "outdated" in machine.run("sessions").err


def test_the_lasting_copy_stays_where_a_clients_entry_expects_it(user):
    user.terminal.configure("keep = true")
    (python := user.terminal.home / "readback-env" / "python.exe").parent.mkdir()
    python.touch()
    bring_over()
    assert python.exists()


def test_a_home_that_the_person_named_is_left_alone(user, monkeypatch):
    user.terminal.configure("keep = true")
    monkeypatch.setenv("READBACK_HOME", str(user.terminal.home))
    bring_over()
    assert config.load(user.terminal.places).keep


def test_a_move_that_fails_at_any_step_refuses_and_is_finished_by_the_next(user, tmp_path):
    kept = used_apart(user)
    local, saved = tmp_path / "AppData", tmp_path / "saved"
    shutil.copytree(local, saved, ignore=shutil.ignore_patterns("index"))
    for last in count():
        steps = count()

        def failing(change, steps=steps, last=last):
            def step(*arguments, **options):
                if next(steps) >= last:
                    raise OSError(5, "Input/output error")
                return change(*arguments, **options)

            return step

        shutil.rmtree(local)
        shutil.rmtree(user.now.home, ignore_errors=True)
        shutil.copytree(saved, local)
        with pytest.MonkeyPatch.context() as patch:
            for name in ("unlink", "replace", "rename"):
                patch.setattr(os, name, failing(getattr(os, name)))
            try:
                bring_over()
                break
            except ReadbackError as error:
                assert "Nothing is lost" in str(error)
        bring_over()
        assert ids(user.now) == kept, last
    assert last > 10


@pytest.mark.skipif(os.name != "nt", reason="only Windows has a former home")
def test_any_command_moves_the_data_first(user, tmp_path):
    kept = used_apart(user)
    listed = user.now.spawn("sessions", "--json", READBACK_HOME="").out
    assert (all(name in listed for name in kept), "contract" in listed) == (True, False)
    assert user.now.home == Path(tmp_path, ".readback")
