"""Passages are what search ranks: a prompt and what follows it, cut near 4 KB."""

import sqlite3
from collections.abc import Iterable, Iterator
from operator import attrgetter

from readback.index.database import SEARCH_COLUMNS
from readback.index.words import searchable
from readback.transcripts.events import TYPED, Event, Kind

_SIZE = 4_000
_COLUMNS = ", ".join(SEARCH_COLUMNS)
_COLUMN_OF: dict[Kind, str] = {
    **dict.fromkeys(TYPED, "user"),
    "command": "action",
    "change": "action",
    "call": "action",
    "decision": "decision",
}


def add(db: sqlite3.Connection, events: Iterable[Event]) -> None:
    """Index a run of one file's events that starts where a passage does."""
    passages = list(_cut(events))
    db.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?)",
        map(_row, passages),
    )
    db.executemany(
        f"INSERT INTO search (rowid, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)",
        map(_document, passages),
    )


def remove(db: sqlite3.Connection, events: Iterable[Event]) -> None:
    """The reverse of `add`. The search table keeps no text, so it must be told what it held."""
    for passage in _cut(events):
        db.execute("DELETE FROM passages WHERE first = ?", (passage[0].number,))
        db.execute(
            f"INSERT INTO search (search, rowid, {_COLUMNS}) VALUES ('delete', ?, ?, ?, ?, ?, ?)",
            _document(passage),
        )


def text_of(event: Event) -> str:
    """What a search can match in an event, besides its error lines."""
    match event.kind:
        case "change" | "call":
            return f"{event.path} {event.detail}".strip()
        case "command" | "commit" | "question" | "memory":
            return f"{event.text}\n{event.detail}"
        case "notice":
            return ""
        case _:
            return event.text


def _cut(events: Iterable[Event]) -> Iterator[list[Event]]:
    passage: list[Event] = []
    size = 0
    for event in events:
        opens = event.kind == "prompt" or (size > _SIZE and event.kind != "decision")
        if passage and (opens or event.agent != passage[-1].agent):
            yield passage
            passage, size = [], 0
        passage.append(event)
        size += len(event.text) + 40
    if passage:
        yield passage


def _row(passage: list[Event]) -> tuple[int, int, bool, bool]:
    echo = "own" in [event.kind for event in passage]
    failed = any(map(attrgetter("error"), passage))
    return passage[0].number, passage[-1].number, echo, failed


def _document(passage: list[Event]) -> tuple[int | str, ...]:
    # A file that is edited ten times is named once.
    columns: dict[str, dict[str, None]] = {name: {} for name in SEARCH_COLUMNS}
    for event in passage:
        columns[_COLUMN_OF.get(event.kind, "assistant")][text_of(event)] = None
        if event.error:
            columns["error"][event.error] = None
    return passage[0].number, *(searchable("\n".join(texts)) for texts in columns.values())
