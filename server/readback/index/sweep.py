"""Finds the files whose stored text was redacted before a value in it was known.

Such a file is exposed. Its session is left out of answers until the file has been read again.
"""

import sqlite3
from collections.abc import Iterator

import msgspec

from readback.index.database import span
from readback.model.events import KINDS
from readback.privacy.redaction import Fingerprint, KnownValues
from readback.privacy.remembered import Remembered

_TEXTS = sorted(
    {
        name
        for type_ in KINDS
        for base in type_.__mro__
        for name, annotation in getattr(base, "__annotations__", {}).items()
        if annotation is str and name != "call"
    }
)
_LINES = "\n".join(["%s"] * len(_TEXTS))
_TEXT_OF_EVENTS = (
    f"SELECT printf('{_LINES}', {', '.join(_TEXTS)}) FROM events WHERE number BETWEEN ? AND ?"
)
# Most fields but the text recur from event to event.
_EACH_ONCE = ", ".join(f"group_concat({'' if n == 'text' else 'DISTINCT '}{n})" for n in _TEXTS)
_WORDS_OF_EVENTS = f"SELECT {_EACH_ONCE} FROM events WHERE number BETWEEN ? AND ?"
_EVENTS_AT_ONCE = 500


def is_due(db: sqlite3.Connection, remembered: Remembered) -> bool:
    return _edition(db) != remembered.edition


def exposed_sessions(db: sqlite3.Connection, remembered: Remembered) -> set[str]:
    """Those that are marked, and those that the next sweep will mark."""
    sessions = {name for (name,) in db.execute("SELECT session FROM files WHERE exposed")}
    for file in exposed_files(db, remembered):
        sessions.update(db.execute("SELECT session FROM files WHERE id = ?", (file,)).fetchone())
    return sessions - {""}


def exposed_files(db: sqlite3.Connection, remembered: Remembered) -> set[int]:
    """By the values that were learnt since the last sweep."""
    if not is_due(db, remembered):
        return set()
    added = remembered.added_since(_edition(db))
    if added is None:  # Every value has to be learnt again, and the stored hashes mean nothing.
        return {file for (file,) in db.execute("SELECT id FROM files")}
    fresh, exposed = KnownValues(remembered.key, added), set(_hidden_in_part(db, added))
    shown = "SELECT id, bookmark FROM files LEFT JOIN bookmarks USING (id) WHERE session != ''"
    for file, bookmark in db.execute(shown):
        if file not in exposed and (_is_in_events(db, file, fresh) or _is_in(bookmark, fresh)):
            exposed.add(file)
    return exposed


def _edition(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT edition FROM state").fetchone()[0])


def _hidden_in_part(db: sqlite3.Connection, added: list[Fingerprint]) -> Iterator[int]:
    """A guess or a cut may have taken a value's anchor, and left the rest of it."""
    identities: dict[int, set[int]] = {}
    for fingerprint in added:
        for spelling in fingerprint.spellings:
            identities.setdefault(spelling.anchor, set()).add(fingerprint.identity)
    rows = db.execute("SELECT file, anchor, identity, taught FROM sightings")
    for file, anchor, identity, taught in rows:
        if anchor in identities and not (taught and identities[anchor] == {identity}):
            yield file


def _is_in_events(db: sqlite3.Connection, file: int, fresh: KnownValues) -> bool:
    first, last = span(file)
    highest = "SELECT max(number) FROM events WHERE number BETWEEN ? AND ?"
    end = (db.execute(highest, (first, last)).fetchone()[0] or 0) + 1
    for start in range(first, end, _EVENTS_AT_ONCE):
        some = start, start + _EVENTS_AT_ONCE - 1
        words = "\n".join(filter(None, db.execute(_WORDS_OF_EVENTS, some).fetchone()))
        texts = db.execute(_TEXT_OF_EVENTS, some).fetchall() if fresh.has_anchor_in(words) else ()
        if any(_holds(text, fresh) for (text,) in texts):
            return True
    return False


def _is_in(bookmark: bytes | None, fresh: KnownValues) -> bool:
    texts = list(_strings_in(msgspec.msgpack.decode(bookmark))) if bookmark else []
    return fresh.has_anchor_in("\n".join(texts)) and any(_holds(text, fresh) for text in texts)


def _holds(text: str, fresh: KnownValues) -> bool:
    """Beside a marker an anchor is enough, since the rest of the value may be under the marker."""
    return fresh.has_anchor_in(text) if "[redacted:" in text else fresh.occurs_in(text)


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(inner)
