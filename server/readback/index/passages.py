"""Passages are what search ranks: a prompt and what follows it, cut near 4 KB."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter

from readback.index.database import SEARCH_COLUMNS
from readback.index.searchable import searchable
from readback.model.events import (
    TYPED,
    Call,
    Change,
    Command,
    Commit,
    Decision,
    Event,
    Note,
    Notice,
    OwnCall,
    Prompt,
    Question,
)

_SIZE = 4_000
_COLUMNS = ", ".join(SEARCH_COLUMNS)
_COLUMN_OF: dict[type[Event], str] = {
    **dict.fromkeys(TYPED, "user"),
    Command: "action",
    Change: "action",
    Call: "action",
    Decision: "decision",
}
_SEARCHED: dict[type[Event], Callable[[Event], tuple[str, str]]] = {
    Command: attrgetter("text", "description"),
    Note: attrgetter("text", "description"),
    Call: attrgetter("path", "description"),
    Change: attrgetter("path", "defines"),
    Commit: attrgetter("text", "sha"),
    Question: attrgetter("text", "options"),
}


def add(db: sqlite3.Connection, events: Iterable[Event]) -> None:
    """Index a run of one file's events that starts where a passage does."""
    passages = list(_cut(events))
    db.executemany("INSERT INTO passages VALUES (?, ?, ?, ?)", map(_row, passages))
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


def searched_text(event: Event) -> str:
    """What a search can match in an event, besides its error lines."""
    fields = _SEARCHED.get(type(event))
    return (
        "\n".join(fields(event)).strip() if fields else "" if type(event) is Notice else event.text
    )


def error_of(event: Event) -> str:
    return event.error if type(event) is Command else ""


def _cut(events: Iterable[Event]) -> Iterator[list[Event]]:
    passage: list[Event] = []
    size = 0
    for event in events:
        opens = type(event) is Prompt or (size > _SIZE and type(event) is not Decision)
        if passage and (opens or event.agent != passage[-1].agent):
            yield passage
            passage, size = [], 0
        passage.append(event)
        size += len(event.text) + 40
    if passage:
        yield passage


def _row(passage: list[Event]) -> tuple[int, int, bool, bool]:
    echo = OwnCall in map(type, passage)
    return passage[0].number, passage[-1].number, echo, any(map(error_of, passage))


def _document(passage: list[Event]) -> tuple[int | str, ...]:
    # A file that is edited ten times is named once.
    columns: dict[str, dict[str, None]] = {name: {} for name in SEARCH_COLUMNS}
    for event in passage:
        columns[_COLUMN_OF.get(type(event), "assistant")][searched_text(event)] = None
        if error := error_of(event):
            columns["error"][error] = None
    return passage[0].number, *(searchable("\n".join(texts)) for texts in columns.values())
