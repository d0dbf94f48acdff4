"""Events and sessions as rows. Each field has a column of its own name, empty for other types."""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import cache
from operator import itemgetter
from typing import Any

from msgspec import convert
from msgspec.structs import astuple

from readback.model.effort import Spending, Stretch
from readback.model.events import KINDS, Event
from readback.model.session import Session

_FIELDS = dict.fromkeys(name for type_ in KINDS for name in type_.__struct_fields__)
# Text comes last, since SQLite walks past a long value to reach any column after it.
EVENT_COLUMNS = ["kind", *(name for name in _FIELDS if name != "text"), "text"]
_INSERTS = {
    type_: f"INSERT OR REPLACE INTO events (kind, {', '.join(type_.__struct_fields__)})"
    f" VALUES ('{kind}'{', ?' * len(type_.__struct_fields__)})"
    for type_, kind in KINDS.items()
}
# Binding one of these otherwise begins with a slow search for an adapter.
sqlite3.register_adapter(type(None), lambda none: none)
sqlite3.register_adapter(bool, int)


class EventRows:
    """The columns that some types of event have, and the way from such a row to its event."""

    def __init__(self, *types: type[Event]) -> None:
        concrete = [type_ for type_ in KINDS if issubclass(type_, types)]
        names = ["kind", *{name: 0 for type_ in concrete for name in type_.__struct_fields__}]
        self.columns = ", ".join(f"events.{name}" for name in names)
        self._readers = {
            KINDS[type_]: (type_, itemgetter(0, *map(names.index, type_.__struct_fields__)))
            for type_ in concrete
        }

    def event(self, row: tuple[Any, ...]) -> Event:
        type_, its_fields = self._readers[row[0]]
        return convert(its_fields(row), type_, strict=False)


rows_of = cache(EventRows)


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
    rows = rows_of(Event)
    select = f"SELECT {rows.columns} FROM events WHERE number BETWEEN ? AND ?"
    return map(rows.event, db.execute(select, (first, last)))


def put_effort(
    db: sqlite3.Connection, file: int, stretches: list[Stretch], spendings: list[Spending]
) -> None:
    """An earlier pass may have met the first rows of a response, or the start of a stretch."""
    db.executemany(f"REPLACE INTO stretches VALUES ({file}, ?, ?, ?, ?)", map(astuple, stretches))
    db.executemany(
        f"INSERT INTO spendings VALUES ({file}, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
        " input = max(input, excluded.input), output = max(output, excluded.output),"
        " cache_read = max(cache_read, excluded.cache_read),"
        " cache_write = max(cache_write, excluded.cache_write)",
        map(astuple, spendings),
    )


def stretches_in(db: sqlite3.Connection, file: int) -> list[Stretch]:
    rows = db.execute("SELECT * FROM stretches WHERE file = ?", (file,))
    return [Stretch(*values) for _, *values in rows]


def spendings_in(db: sqlite3.Connection, file: int) -> list[Spending]:
    rows = db.execute("SELECT * FROM spendings WHERE file = ?", (file,))
    return [Spending(*values) for _, *values in rows]
