"""Moves, links, a stopped writer, many forks and huge damaged lines."""

import json
import os
import threading
import tracemalloc

import pytest

from readback.config import Settings
from readback.index import refresh
from readback.index.database import Database
from readback.transcripts import listing, reader
from readback.transcripts.lines import records
from readback.transcripts.listing import Lister
from readback.transcripts.store import Store

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")


@pytest.mark.parametrize("moved", ["project", "projects", "store"])
def test_a_server_still_sees_appends_after_a_folder_went_away_and_came_back(
    machine, monkeypatch, moved
):
    monkeypatch.setattr(listing, "_SETTLED_NS", -1)
    session = machine.session().turn("Start")
    subagent = session.subagent("a1").turn("Look at it")
    here = session.path.parents[["project", "projects", "store"].index(moved)]
    away = here.with_name("away")
    for source, target in ((here, away), (away, here)):
        machine.tool("get_status")
        source.rename(target)
    machine.tool("get_status")
    machine.settle()
    subagent.reply("The cause is a walrus.")
    assert "is a walrus" in machine.tool("search_history", query="walrus").text


@posix_only
def test_links_that_lead_out_of_the_projects_folder_are_listed_as_such(machine, tmp_path):
    session, outside = machine.session().turn("Start"), tmp_path / "outside"
    folder = session.path.parent
    outside.mkdir()
    (outside / "a.jsonl").touch()
    leading_out = {
        folder.with_name("linked"): outside,
        folder.with_name("unmounted"): tmp_path / "absent",
        folder / "memory": outside,
        folder / "a.jsonl": outside / "a.jsonl",
    }
    harmless = {folder.with_name("alias"): folder, folder / "notes.txt": outside / "a.jsonl"}
    for link, target in (leading_out | harmless).items():
        link.symlink_to(target)
    found = Lister(Store(machine.places.store)).look()
    assert {machine.store / path for path in found.links_out} == set(leading_out)
    assert [machine.store / path for path in found.files] == [session.path]


@pytest.mark.parametrize("command", ["today", "index"])
def test_a_command_says_that_it_waits_for_another_writer(machine, monkeypatch, caplog, command):
    monkeypatch.setattr(refresh, "SILENT_SECONDS", 0)
    session = machine.session().turn("Start")
    machine.text("index")
    session.turn("One more thing")
    ran, said = [], threading.Event()
    monkeypatch.setattr(caplog.handler, "emit", lambda record: said.set())
    waiter = threading.Thread(target=lambda: ran.append(machine.run(command)))
    with Database(machine.places, Settings()).writing(wait=5):
        waiter.start()
        assert said.wait(60)
    waiter.join()
    assert ran[0].status == 0


@pytest.mark.parametrize("said", ["walrus", "badger"])
def test_a_file_of_the_same_size_is_parsed_again_only_if_it_differs(machine, monkeypatch, said):
    session = machine.session()
    for number in range(40):
        session.turn("Go on", "x " * 10_000 + "walrus" * (number == 21))
    machine.text("index")
    session.path.write_bytes(session.path.read_bytes().replace(b"walrus", said.encode()))
    os.utime(session.path, (1, 1))
    parsed = []
    monkeypatch.setattr(reader, "records", lambda line: parsed.append(1) or records(line))
    assert len(machine.items("search", said)) == 1
    assert bool(parsed) == (said != "walrus")


def cost_of_a_call(machine):
    """In steps of SQLite's virtual machine."""
    steps = []
    machine.gate.open().db.set_progress_handler(lambda: steps.append(1), 100)
    assert not machine.tool("get_status").failed
    return len(steps)


def test_many_forks_cost_their_sum(machine):
    original = machine.session()
    for number in range(20):
        original.turn(f"Fix part {number}")
    forks, costs = [], []
    for count in (15, 60):
        forks += [original.fork(marked=False).turn("Try it") for _ in range(count - len(forks))]
        machine.gate.open()
        machine.drop_index()
        first = cost_of_a_call(machine)
        for _ in range(3):
            original.turn("And on")
        costs.append((first, cost_of_a_call(machine)))
    assert all(many < 6 * few for few, many in zip(*costs, strict=True))


def test_many_rewinds_cost_their_sum(machine):
    session, costs = machine.session(), []
    for more in (50, 150):
        for _ in range(more):
            anchor = session.turn("Keep this").last
            session.turn("Try that").last = anchor
        machine.gate.open()
        machine.drop_index()
        costs.append(cost_of_a_call(machine))
    assert costs[1] < 6 * costs[0]


WHOLE = json.dumps({"type": "user", "sessionId": "s", "uuid": "whole"}).encode()


@pytest.mark.parametrize("value", [b'{"a":[]},', b"[],", b'"ab",', b'"\\ud800",', b'"\xff",'])
@pytest.mark.parametrize(
    ("opening", "closing", "found"),
    [
        (b'"toolUseResult":[', b"", []),
        (b'"message":{"content":[', b"", []),
        (b'"toolUseResult":[', b'"cut' + WHOLE, ["whole"]),
        (b'"uuid":"mended","cwd":"\xff\\udc00","toolUseResult":[', b"0]}", ["mended"]),
        (b'"uuid":"mistyped","version":1,"toolUseResult":[', b"0]}", ["mistyped"]),
    ],
    ids=["cut", "cut message", "cut and joined", "bad text", "wrong field"],
)
def test_a_huge_damaged_line_takes_a_few_times_its_size(value, opening, closing, found):
    line = b'{"type":"user",' + opening + value * (1_100_000 // len(value)) + closing + b"\n"
    tracemalloc.start()
    try:
        assert [record.uuid for record in records(line)[0]] == found
        assert tracemalloc.get_traced_memory()[1] < 10 * len(line)
    finally:
        tracemalloc.stop()


def test_a_line_of_countless_tiny_records_is_not_read_to_its_end():
    found, sound = records(b'{"type":"x"}' * 10_000)
    assert (len(found) < 2_000, sound) == (True, False)


def test_mending_keeps_pairs_and_text_that_only_looks_like_an_escape():
    line = rb'{"type":"summary","summary":"\ud83d\ude00 \\ud800 \\\ud800 \uDE00"}'
    (record,), sound = records(line)
    assert (record.summary, sound) == ("😀 \\ud800 \\\ufffd \ufffd", True)


@posix_only
@pytest.mark.parametrize("command", ["status", "doctor"])
def test_the_owner_is_told_of_a_linked_project_folder(machine, tmp_path, command):
    machine.session().turn("Start")
    folder = machine.session("/work/diary").turn("Index the entries").path.parent
    folder.symlink_to(folder.rename(tmp_path / "synced"))
    assert "what 1 link under" in machine.run(command).out
