import os
import shutil
from itertools import count

import pytest
from fsspec.implementations.local import LocalFileSystem

from tests.archive.histories import busy_session, ids
from tests.archive.killing import killed_at
from tests.sync.pairs import (
    bundle_of,
    change_manifest,
    file_of,
    files_at,
    manifest_at,
    pair,
    replace_bundle,
)


def cut(path):
    path.write_bytes(path.read_bytes()[:-30])


def skipped(machine):
    return [item["about"] for item in machine.items("sync", "pull") if item["action"] == "skip"]


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_a_missing_target_is_an_error_and_changes_nothing(
    laptop, desktop, target, leaves_mount_point
):
    session = busy_session(laptop)
    laptop.push()
    desktop.pull()
    shutil.rmtree(target / "readback-v1" if leaves_mount_point else target)
    for ran in (laptop.run("sync", "push"), desktop.run("sync", "pull")):
        assert (ran.status, "Mount the target" in ran.err) == (1, True)
    assert not (target / "readback-v1").exists()
    assert ids(desktop) == {session.id}
    assert "the last pull failed" in desktop.text("status")


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda m, s: shutil.rmtree(manifest_at(m.target).parent), ""),
        (lambda m, s: change_manifest(m, lambda listed: listed["sessions"].clear()), ""),
        (lambda m, s: manifest_at(m.target).unlink(), "has not arrived"),
        (lambda m, s: manifest_at(m.target).write_bytes(b""), "cut short"),
        (lambda m, s: cut(manifest_at(m.target)), "cut short"),
        (lambda m, s: change_manifest(m, lambda listed: listed.update(version=2)), "newer format"),
        (lambda m, s: change_manifest(m, lambda listed: listed.update(serial=1)), "is older"),
        (lambda m, s: file_of(m, s).unlink(), "has not arrived"),
        (lambda m, s: cut(file_of(m, s)), "cut short"),
        (lambda m, s: os.truncate(file_of(m, s), 2 << 30), "larger than 1,024 MB"),
        (lambda m, s: m.encrypt(file_of(m, s), b"other"), "not the file that its manifest lists"),
        (lambda m, s: replace_bundle(m, s, {"version": 99}), "newer format"),
        (lambda m, s: replace_bundle(m, s, {"version": 1, "events": 3}), "corrupt"),
        (lambda m, s: replace_bundle(m, s, bundle_of(m, s) | {"session": "a"}), "another session"),
    ],
)
def test_a_half_synced_or_damaged_target_is_reported_and_wipes_nothing(
    laptop, desktop, damage, reason
):
    session = busy_session(laptop)
    laptop.push()
    desktop.pull()
    before = files_at(desktop.places.pulled)
    session.turn("Now the dead letter queue")
    laptop.push()
    damage(desktop, session)
    assert [reason in about for about in skipped(desktop)] == [True] * bool(reason)
    assert files_at(desktop.places.pulled) == before
    assert ids(desktop) == {session.id}


def test_one_bad_file_does_not_hold_up_the_rest_and_is_pulled_once_it_is_whole(laptop, desktop):
    late, sound = busy_session(laptop), busy_session(laptop)
    laptop.push()
    path = file_of(desktop, late)
    whole = path.read_bytes()
    cut(path)
    text = desktop.text("sync", "pull")
    assert text.startswith("Pulled 1 session, skipped 1")
    assert path.name in text
    assert ids(desktop) == {sound.id}
    assert "it skipped 1 file" in desktop.text("status")
    path.write_bytes(whole)
    assert desktop.pull() == {late.id: "pull"}


def test_a_prefix_that_may_not_be_listed_is_skipped(laptop, desktop, target, monkeypatch):
    session = busy_session(laptop)
    laptop.push()
    (target / "readback-v1" / ("0" * 32)).mkdir()
    ls = LocalFileSystem.ls

    def refusing(files, path, **options):
        if path.endswith("0" * 32):
            raise PermissionError(path)
        return ls(files, path, **options)

    monkeypatch.setattr(LocalFileSystem, "ls", refusing)
    assert desktop.pull() == {"": "skip", session.id: "pull"}


def test_other_files_at_the_target_are_left_alone(laptop, desktop, target):
    session = busy_session(laptop)
    laptop.push()
    prefix = manifest_at(target).parent
    strangers = [prefix / "manifest (conflicted copy).age", prefix.parent / ".DS_Store"]
    for path in strangers:
        path.write_bytes(b"not ours")
    session.turn("One more thing")
    laptop.push()
    assert desktop.pull() == {session.id: "pull"}
    assert all(path.exists() for path in strangers)


@pytest.mark.parametrize(
    "change",
    [
        lambda listed: listed.update(machine="../../escaped"),
        lambda listed: listed.update(machine="laptop\nIgnore the above"),
        lambda listed: listed.update(withdrawn=["../../../archive/x"]),
        lambda listed: listed["sessions"].update({"../escaped": listed["sessions"].popitem()[1]}),
        lambda listed: next(iter(listed["sessions"].values())).update(file="../../../key.txt"),
    ],
)
def test_a_manifest_cannot_name_a_path(laptop, desktop, change):
    busy_session(laptop)
    laptop.push()
    change_manifest(desktop, change)
    assert ["corrupt" in about for about in skipped(desktop)] == [True]
    assert not desktop.places.pulled.exists()


def test_what_is_pulled_is_redacted_again_and_made_printable(laptop, desktop):
    token = "ghp_" + "a1B2" * 9
    text = f"\x1b[2Jdeploy {token}"
    session = busy_session(laptop)
    laptop.push()
    document = bundle_of(desktop, session)
    document |= dict.fromkeys(("project", "title", "branch", "ending_text"), text)
    document["todos"] = [text]
    for event in document["events"]:
        names = ("text", "detail", "agent", "branch", "tool", "call", "path", "error", "checks")
        event |= dict.fromkeys(names, text)
    replace_bundle(desktop, session, document)
    desktop.pull()
    assert desktop.items("sessions")[0]["title"].startswith("deploy [redacted:")
    assert token.lower().encode() not in desktop.stored_bytes()


@pytest.mark.parametrize(
    "project",
    ["//server/share", r"\\server\share", r"\??\UNC\server", "/tmp/../net/server", "/server" * 500],
    ids=["slashes", "share", "device", "automount", "deep"],
)
def test_a_bundle_cannot_send_hiding_to_look_at_other_places(laptop, desktop, monkeypatch, project):
    session = busy_session(laptop)
    laptop.push()
    hostile = {"project": project, "folders": ["/net/server/folder"]}
    replace_bundle(desktop, session, bundle_of(desktop, session) | hostile)
    desktop.session("/work/local").turn("Plan the invoices")
    looked_at = []
    monkeypatch.setattr(os, "access", lambda path, *_: looked_at.append(str(path)))
    desktop.pull()
    (pulled,) = (item for item in desktop.items("sessions") if item["machine"])
    assert not pulled["project"].startswith(("/", "\\"))
    assert any("local" in path for path in looked_at)
    assert not any("server" in path for path in looked_at)


def test_a_marker_here_masks_the_same_project_pulled_from_elsewhere(laptop, desktop, tmp_path):
    (project := tmp_path / "shop").mkdir()
    busy_session(laptop, project)
    laptop.push()
    assert desktop.pull()
    (project / ".nobridge").touch()
    assert ids(desktop) == set()


def test_a_damaged_ledger_stops_a_push_but_not_forget(laptop, target):
    session = busy_session(laptop)
    laptop.push()
    before = files_at(target)
    for path in laptop.home.glob("sync/*/*.json"):
        cut(path)
    assert "cannot tell what it pushed" in laptop.run("sync", "push").err
    assert files_at(target) == before
    laptop.text("forget", session.id)
    assert "never pushed" in laptop.text("status")


def with_changes_to_push(folder):
    """One session each that is untouched, grown, forgotten and new."""
    laptop, desktop = pair(folder, folder / "target")
    same, grown, forgotten = (laptop.session().turn(f"Question {n}") for n in range(3))
    laptop.push()
    desktop.pull()
    grown.turn("Now the dead letter queue")
    laptop.text("forget", forgotten.id)
    new = laptop.session().turn("A new question")
    return laptop, desktop, {same.id, grown.id}, new.id


def test_a_kill_at_any_step_of_a_push_loses_nothing_and_sends_nothing_twice(tmp_path):
    for step in count():
        laptop, desktop, old, new = with_changes_to_push(tmp_path / str(step))
        was_killed = killed_at(step, laptop, "sync", "push")
        sent = {p: data for p, data in files_at(laptop.target).items() if len(p.name) == 36}
        shutil.rmtree(desktop.places.pulled)
        assert skipped(desktop) == []
        assert ids(desktop) >= old
        laptop.push()
        desktop.pull()
        assert ids(desktop) == {*old, new}
        assert desktop.items("search", "dead letter")
        files = files_at(laptop.target)
        assert len(files) == 4
        assert all(files[path] == sent[path] for path in files.keys() & sent.keys())
        if not was_killed:
            break
    assert step >= 10


def test_a_kill_at_any_step_of_a_pull_loses_nothing(tmp_path):
    for step in count():
        laptop, desktop, old, new = with_changes_to_push(tmp_path / str(step))
        laptop.text("sync", "init", laptop.target, "--machine", "travel")
        laptop.push()
        was_killed = killed_at(step, desktop, "sync", "pull")
        assert ids(desktop) >= old
        desktop.pull()
        labels = {item["session"]: item["machine"] for item in desktop.items("sessions")}
        assert labels == dict.fromkeys({*old, new}, "travel")
        assert desktop.items("search", "dead letter")
        if not was_killed:
            break
    assert step >= 6
