"""Passages are what search ranks: a prompt and what follows it, cut near 4 KB."""

import sqlite3
from collections.abc import Iterable, Iterator

from readback.index.database import SEARCH_COLUMNS
from readback.index.words import searchable
from readback.transcripts.events import TYPED, Event

_SIZE = 4_000
_COLUMNS = ", ".join(SEARCH_COLUMNS)


def add(db: sqlite3.Connection, events: Iterable[Event]) -> None:
    """Index a run of one file's events that starts where a passage does."""
    passages = list(_cut(events))
    db.executemany(
        "INSERT INTO passages VALUES (?, ?, ?, ?)",
        [
            (p[0].number, p[-1].number, any(e.kind == "own" for e in p), any(e.error for e in p))
            for p in passages
        ],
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
        case "command":
            return f"{event.text}\n{event.detail}"
        case "change" | "call":
            return f"{event.path} {event.detail}".strip()
        case "commit" | "question" | "memory":
            return f"{event.text}\n{event.detail}"
        case "notice":
            return ""
        case _:
            return event.text


def column_of(event: Event) -> str:
    if event.kind in TYPED:
        return "user"
    if event.kind in ("command", "change", "call"):
        return "action"
    return "decision" if event.kind == "decision" else "assistant"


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


def _document(passage: list[Event]) -> tuple[int | str, ...]:
    # A file that is edited ten times is named once.
    columns: dict[str, dict[str, None]] = {name: {} for name in SEARCH_COLUMNS}
    for event in passage:
        columns[column_of(event)][text_of(event)] = None
        if event.error:
            columns["error"][event.error] = None
    return passage[0].number, *(searchable("\n".join(texts)) for texts in columns.values())
