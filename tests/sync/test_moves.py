"""A config folder that moves keeps its archive, its pulled sessions and its place at the target."""

import shutil

import pytest

from readback.places import Places
from tests.archive.histories import busy_session, expire, ids
from tests.support.real import needs_links
from tests.sync.pairs import Syncing, manifest_at


def at(machine, store):
    machine.store, machine.places = store, Places(store.resolve(), machine.home)
    return machine


def linked(machine, folder):
    machine.store.symlink_to(machine.store.rename(folder / "dotfiles"))
    return at(machine, machine.store)


LINKED = pytest.param(linked, marks=needs_links)


def renamed(machine, folder):
    return at(machine, machine.store.rename(folder / "dotfiles"))


def renamed_and_made_anew(machine, folder):
    moved = machine.store.rename(folder / "dotfiles")
    (machine.store / "projects").mkdir(parents=True)
    return at(machine, moved)


def new_user_name(machine, folder):
    return Syncing(machine.home.parent.rename(folder / "ada"))


@pytest.mark.parametrize("recorded", [True, False], ids=["", "as 0.1.0 left it"])
@pytest.mark.parametrize("move", [LINKED, renamed, renamed_and_made_anew, new_user_name])
def test_a_move_orphans_nothing_and_makes_no_second_writer(
    laptop, target, tmp_path, move, recorded
):
    laptop.text("config", "set", "keep", "true")
    old, live = busy_session(laptop), busy_session(laptop)
    laptop.push()
    expire(old)
    if not recorded:
        (laptop.home / "stores.json").unlink()
    moved = move(laptop, tmp_path)
    assert ids(moved) == {old.id, live.id}
    assert moved.push() == {}
    assert manifest_at(target)


@pytest.mark.parametrize("move", [LINKED, new_user_name])
def test_it_is_followed_even_when_every_transcript_has_expired(laptop, desktop, tmp_path, move):
    laptop.text("config", "set", "keep", "true")
    kept, pulled = busy_session(laptop), busy_session(desktop)
    desktop.push()
    laptop.pull()
    expire(kept)
    assert ids(move(laptop, tmp_path)) == {kept.id, pulled.id}


@needs_links
def test_another_account_does_not_inherit_an_archive_until_it_is_linked(machine, tmp_path):
    machine.configure("keep = true")
    session, work = busy_session(machine), machine.store
    machine.text("index")
    shutil.rmtree(work)
    (tmp_path / "personal" / "projects").mkdir(parents=True)
    own = busy_session(at(machine, tmp_path / "personal"))
    assert ids(machine) == {own.id}
    assert "has an archive, but is gone" in machine.run("doctor").out
    work.symlink_to(machine.store)
    assert ids(machine) == {own.id, session.id}


def test_a_copy_of_a_config_folder_takes_nothing_from_the_original(machine, tmp_path):
    machine.configure("keep = true")
    old, live = busy_session(machine), busy_session(machine)
    machine.text("index")
    expire(old)
    original = machine.store
    assert ids(at(machine, shutil.copytree(original, tmp_path / "copy"))) == {live.id}
    assert ids(at(machine, original)) == {old.id, live.id}
