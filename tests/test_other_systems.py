"""Where Windows, or an installation that changes under a server, differs. All run everywhere."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from readback.index import database
from readback.transcripts.store import Store
from tests.support.machine import Machine


def test_a_second_index_reads_nothing(machine, monkeypatch):
    for number in range(3):
        session = machine.session(f"/work/shop{number}").turn("Plan the release")
        # Wine gives the modification time as the creation time, so this parts it from the change.
        os.utime(session.path, (1_700_000_000, 1_700_000_000))
    opened, real = [], Store.open
    monkeypatch.setattr(Store, "open", lambda store, path: opened.append(path) or real(store, path))
    machine.text("index")
    assert len(set(opened)) == 3
    opened.clear()
    machine.text("index")
    assert opened == []


def test_a_transcript_at_a_path_of_over_260_characters_is_read(machine):
    folder = "projects/" + "C--work-" + "deep-" * 38
    path = Path(Store(machine.places.store).locate(f"{folder}/{'a' * 36}.jsonl"))
    assert len(str(path)) > 260
    machine.session(path=path, session="a" * 36).turn("Count the quokkas")
    assert len(machine.items("search", "quokkas")) == 1
    shutil.rmtree(path.parent)


@pytest.mark.skipif(os.name != "nt", reason="only Windows has the limit")
@pytest.mark.parametrize(
    ("root", "located"),
    [(r"C:\c", r"\\?\C:\c\projects\a"), (r"\\nas\home\c", r"\\?\UNC\nas\home\c\projects\a")],
)
def test_windows_is_asked_in_the_form_that_has_no_limit(root, located):
    assert Store(root).locate("projects/a") == located


@pytest.mark.skipif(os.name != "nt", reason="only Windows has two slashes")
def test_either_slash_names_the_same_project(machine, tmp_path):
    (tmp_path / "shop" / ".git").mkdir(parents=True)
    machine.session((tmp_path / "shop").as_posix()).turn("Add paging")
    assert machine.items("sessions")[0]["project"] == str(tmp_path / "shop")


def test_forget_empties_an_index_that_servers_keep_from_being_deleted(machine, monkeypatch):
    monkeypatch.setattr(database, "discard", lambda _: None)
    secret = machine.session().turn("Count the quokkas")
    machine.session().turn("Plan the release")
    servers = [machine, Machine(machine.home.parent)]
    assert all("quokkas" in server.tool("list_sessions").text for server in servers)
    machine.text("off")
    machine.text("forget", secret.id)
    assert b"quokka" not in machine.stored_bytes()
    machine.text("on")
    for server in servers:
        told = server.tool("search_history", query="release").text
        assert ("Plan the release" in told, "quokka" in told) == (True, False)
        server.gate.close()


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps an open file from being deleted")
def test_a_file_that_another_program_holds_is_named(machine):
    machine.configure("keep = true")
    session = machine.session().turn("Count the quokkas")
    machine.text("index")
    with next(machine.places.archive.iterdir()).open():
        assert "Another program has" in machine.run("forget", session.id).err
    assert machine.items("sessions") == []


def test_a_package_that_vanished_is_not_blamed_on_the_index(machine, monkeypatch):
    machine.configure("keep = false")
    monkeypatch.setitem(sys.modules, "tomllib", None)
    told = machine.tool("list_sessions").text
    assert "installation is missing (tomllib)" in told
    assert "index" not in told
