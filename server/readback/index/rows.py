"""Events and sessions as rows. Each field has a column of its own name, empty for other types."""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.json import Decoder
from msgspec.structs import astuple

from readback.model.events import KINDS, AnyEvent, Call, Change, Command, Event, Prompt, Reply
from readback.model.session import Session

_FIELDS = dict.fromkeys(name for type_ in KINDS for name in type_.__struct_fields__)
# Text comes last, since SQLite walks past a long value to reach any column after it.
EVENT_COLUMNS = ["kind", *(name for name in _FIELDS if name != "text"), "text"]
# With `OR REPLACE`, SQLite would journal each statement and flush the search table's buffer.
_INSERTS = {
    type_: f"INSERT INTO events (kind, {', '.join(type_.__struct_fields__)})"
    f" VALUES ('{kind}'{', ?' * len(type_.__struct_fields__)})"
    for type_, kind in KINDS.items()
}
# Binding one of these otherwise begins with a slow search for an adapter.
sqlite3.register_adapter(type(None), lambda none: none)
sqlite3.register_adapter(bool, int)
SESSION_COLUMN = f"json_array({', '.join(Session.__struct_fields__)})"
_decode_session = Decoder(Session, strict=False).decode
_decode_event = Decoder(AnyEvent, strict=False).decode
_MOST_FREQUENT: list[type[Event]] = [Reply, Call, Command, Change, Prompt]


@cache
def event_column(*types: type[Event]) -> str:
    """A whole event of one of these types as one value, for `event_of`.

    SQLite writes JSON, and msgspec reads it, in less than half the time that forty columns take.
    """
    cases = [
        f"WHEN '{KINDS[type_]}' THEN json_array(kind, {_qualified(type_.__struct_fields__)})"
        for type_ in dict.fromkeys([*_MOST_FREQUENT, *KINDS])
        if issubclass(type_, types)
    ]
    return f"CASE kind {' '.join(cases)} END"


def event_of(row: tuple[str]) -> Event:
    event: Event = _decode_event(row[0])
    return event


def _qualified(columns: Iterable[str]) -> str:
    return ", ".join(f"events.{name}" for name in columns)


def session_of(row: tuple[str]) -> Session:
    return _decode_session(row[0])


def put_events(db: sqlite3.Connection, events: Iterable[Event]) -> None:
    execute = db.cursor().execute
    for event in events:
        execute(_INSERTS[type(event)], astuple(event))


def put_session(db: sqlite3.Connection, session: Session) -> None:
    places = ", ".join("?" * len(session.__struct_fields__))
    db.execute(f"INSERT OR REPLACE INTO sessions VALUES ({places})", astuple(session))


def events_between(db: sqlite3.Connection, first: int, last: int) -> Iterator[Event]:
    select = f"SELECT {event_column(Event)} FROM events WHERE number BETWEEN ? AND ?"
    return map(event_of, db.execute(select, (first, last)))
