"""Events and sessions as rows. Each field has a column of its own name, empty for other types."""

import sqlite3
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from msgspec import convert
from msgspec.structs import astuple

from readback.model.events import KINDS, Event
from readback.model.session import Session

_FIELDS = dict.fromkeys(name for type_ in KINDS for name in type_.__struct_fields__)
# Text comes last, since SQLite walks past a long value to reach any column after it.
EVENT_COLUMNS = ["kind", *(name for name in _FIELDS if name != "text"), "text"]
_READERS = {
    kind: (type_, itemgetter(0, *map(EVENT_COLUMNS.index, type_.__struct_fields__)))
    for type_, kind in KINDS.items()
}
_INSERTS = {
    type_: f"INSERT OR REPLACE INTO events (kind, {', '.join(type_.__struct_fields__)})"
    f" VALUES ('{kind}'{', ?' * len(type_.__struct_fields__)})"
    for type_, kind in KINDS.items()
}
# Binding one of these otherwise begins with a slow search for an adapter.
sqlite3.register_adapter(type(None), lambda none: none)
sqlite3.register_adapter(bool, int)


def event_of(row: tuple[Any, ...]) -> Event:
    type_, its_fields = _READERS[row[0]]
    return convert(its_fields(row), type_, strict=False)


def session_of(row: tuple[Any, ...]) -> Session:
    return convert(row, Session, strict=False)


def put_events(db: sqlite3.Connection, events: Iterable[Event]) -> None:
    execute = db.cursor().execute
    for event in events:
        execute(_INSERTS[type(event)], astuple(event))


def put_session(db: sqlite3.Connection, session: Session) -> None:
    places = ", ".join("?" * len(session.__struct_fields__))
    db.execute(f"INSERT OR REPLACE INTO sessions VALUES ({places})", astuple(session))


def events_between(db: sqlite3.Connection, first: int, last: int) -> Iterator[Event]:
    rows = db.execute("SELECT * FROM events WHERE number BETWEEN ? AND ?", (first, last))
    return map(event_of, rows)
