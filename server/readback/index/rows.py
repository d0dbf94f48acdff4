"""Rows of the index as typed values."""

import sqlite3
from collections.abc import Iterator
from itertools import starmap
from typing import Literal

import msgspec

from readback.transcripts.events import Ending, Event

Origin = Literal["transcript", "archive", "pulled", "note"]
IS_WORK = "started AND origin != 'note'"
"""The rows of `sessions` that are listed as sessions."""
ACTIVITY = "kind IN ('prompt', 'reply', 'command', 'change', 'call')"
"""The events that show a session to have been at work."""


class Session(msgspec.Struct, gc=False):
    """A row of `sessions`. A memory note has one too, so that every event has an owner."""

    id: str
    file: int
    origin: Origin
    machine: str
    project: str
    folder: str
    title: str
    branch: str
    version: str
    headless: int
    after_clear: int
    started: int
    """Of its own work: a fork starts after its copies. 0 if it has done nothing."""
    ended: int
    ending: Ending
    ending_time: int
    ending_text: str
    turn_began: int
    todos: str
    forked_from: str
    kept: int = 0
    """1 while the archive holds all of it."""

    @property
    def short(self) -> str:
        return self.id[5:13] if self.origin == "note" else self.id[:8]


def events_between(db: sqlite3.Connection, first: int, last: int) -> Iterator[Event]:
    rows = db.execute("SELECT * FROM events WHERE number BETWEEN ? AND ?", (first, last))
    return starmap(Event, rows)


def placeholders(count: int) -> str:
    return ", ".join("?" * count)
