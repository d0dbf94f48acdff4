"""Text that its owner removed is gone, wherever readback had put it."""

import os
import time

import pytest

from readback.index import database, refresh


def blank_and_grow(machine, position):
    session = machine.session()
    for number in range(100):
        session.turn("My nickname is quokka" if number == position else "Go on", "word " * 2400)
    assert machine.items("search", "quokka")
    with session.path.open("r+b") as file:
        file.seek(session.path.read_bytes().index(b"quokka"))
        file.write(b"XXXXXX")
    session.turn("One more thing")


@pytest.mark.parametrize("asked_first", [False, True])
@pytest.mark.parametrize("position", [15, 47, 84])
def test_index_finds_a_word_blanked_in_a_transcript_that_then_grew(machine, position, asked_first):
    blank_and_grow(machine, position)
    if asked_first:
        machine.text("today")
    machine.text("index")
    assert b"quokka" not in b"".join(p.read_bytes() for p in machine.places.indexes.iterdir())
    assert machine.items("search", "quokka") == []


def test_a_later_call_has_it_checked_in_the_background(machine, monkeypatch):
    blank_and_grow(machine, 47)
    assert machine.items("search", "quokka"), "the samples are meant to miss it"
    monkeypatch.setattr(refresh, "_UNCHECKED_SECONDS", -1)
    machine.text("today")
    machine.settle()
    assert machine.items("search", "quokka") == []


@pytest.fixture
def earlier_index(machine, monkeypatch):
    session = machine.session().turn("Move quokka to the queue")
    with monkeypatch.context() as patch:
        patch.setattr(database, "FORMAT", 0)
        machine.text("index")
    session.path.unlink()
    assert b"quokka" in machine.stored_bytes()


@pytest.mark.usefixtures("earlier_index")
def test_index_deletes_another_versions_index_but_not_from_the_background(machine):
    machine.text("index", "--background")
    assert b"quokka" in machine.stored_bytes()
    machine.text("index")
    assert b"quokka" not in machine.stored_bytes()


@pytest.mark.usefixtures("earlier_index")
def test_any_call_deletes_one_that_is_no_longer_in_use(machine):
    for path in machine.places.indexes.iterdir():
        os.utime(path, (time.time() - 2 * database.IDLE_SECONDS,) * 2)
    machine.text("today")
    assert b"quokka" not in machine.stored_bytes()
