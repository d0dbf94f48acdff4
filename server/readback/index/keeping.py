"""Writes indexed sessions to the archive."""

import sqlite3
import time
from collections.abc import Iterable

from msgspec.structs import astuple, replace

from readback.archive import bundle
from readback.archive.bundle import Bundle, StoredEvent
from readback.index.database import span
from readback.index.rows import events_between
from readback.index.sessions import parts_of
from readback.places import Places, write_atomically


def bundle_of(db: sqlite3.Connection, session: str) -> Bundle:
    """All that the index holds of a session, without what points into its transcripts."""
    parts = parts_of(db, session)
    main = parts[0]
    others = "SELECT id FROM files WHERE session = ? AND id != ? ORDER BY path"
    files = [main.entry.id, *(file for (file,) in db.execute(others, (session, main.entry.id)))]
    events = [
        StoredEvent(*astuple(replace(event, offset=-1, result=-1, copied=0)))
        for file in files
        for event in events_between(db, *span(file))
        if event.kind != "own"
    ]
    folders = dict.fromkeys(folder for part in parts for folder in part.entry.identity.folders)
    ended = max(part.facts.ended for part in parts)
    return Bundle(
        bundle.VERSION,
        replace(main.entry.identity, folders=list(folders)),
        replace(main.facts, ended=ended, rewinds=[], skipped={}),
        _numbered(events),
    )


def keep(db: sqlite3.Connection, places: Places, sessions: Iterable[str]) -> None:
    for session in sessions:
        path = bundle.path_in(places.make(places.archive), session)
        fresh = bundle_of(db, session)
        stored = path.read_bytes() if path.exists() else b""
        try:
            earlier = bundle.decode(stored).events if stored else []
        except bundle.BundleError:
            # It may be a newer readback's, or repairable, so it is set aside and not replaced.
            path.replace(path.with_name(f"{path.name}.unreadable-{time.time_ns()}"))
            earlier = []
        # Only `forget` deletes from the archive: what the transcripts have lost stays.
        keys = {event.key for event in fresh.events}
        if lost := [e for e in earlier if e.key not in keys and e.detail != "history"]:
            merged = sorted([*lost, *fresh.events], key=lambda event: (event.agent, event.time))
            fresh.events = _numbered(merged)
        if (data := bundle.encode(fresh)) != stored:
            write_atomically(path, data)
        db.execute("UPDATE sessions SET kept = 1 WHERE id = ?", (session,))


def _numbered(events: list[StoredEvent]) -> list[StoredEvent]:
    for number, event in enumerate(events):
        event.number = number
    return events
