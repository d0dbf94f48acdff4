"""Writes indexed sessions to the archive."""

import heapq
import sqlite3
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import astuple

from readback.archive import bundle
from readback.archive.bundle import (
    MAX_NAMES,
    MAX_PATH,
    SESSION_ID,
    Bundle,
    StoredSpending,
    StoredStretch,
)
from readback.archive.conversion import stored
from readback.archive.folder import merged
from readback.index import sources, typed_history
from readback.index.database import span
from readback.index.rows import events_between, spendings_in, stretches_in
from readback.index.session_rows import Part, main_project, parts_of
from readback.model.effort import Spending
from readback.model.events import Event
from readback.model.session import Tail
from readback.places import Places, write_atomically


def bundle_of(db: sqlite3.Connection, session: str) -> Bundle:
    """All that answers need of a session, without what points into its transcripts."""
    parts = parts_of(db, session)
    identity, facts = parts[0].entry.identity, parts[0].facts
    tail = facts.tail or Tail()
    folders = dict.fromkeys(f[:MAX_PATH] for part in parts for f in part.entry.identity.folders)
    others = dict.fromkeys(name for part in parts for name in part.entry.identity.other_projects)
    main, files = main_project(parts), [part.entry.id for part in parts]
    return Bundle(
        version=bundle.VERSION,
        session=session,
        project=identity.project[:MAX_PATH].replace("\0", ""),
        folders=list(folders)[:MAX_NAMES],
        forked_from=list(filter(SESSION_ID.fullmatch, identity.forked_from))[:MAX_NAMES],
        first_key=f"{identity.first_key:015x}" if identity.first_key else None,
        copied_events=facts.copied_events,
        title=facts.custom_title or facts.client_title,
        branch=facts.branch,
        headless=facts.headless,
        ended=max(part.facts.ended for part in parts),
        ending=tail.ending,
        ending_time=tail.time,
        ending_text=tail.text,
        todos=list(facts.todos.values())[:MAX_NAMES],
        events=[stored(event) for event in _events(db, session, parts)],
        other_projects=list(others)[:MAX_NAMES],
        main_project="" if main == identity.project else main,
        continued_in=facts.continued_in,
        dollars=sum(facts.dollars.values()) or None,
        stretches=[StoredStretch(*astuple(s)) for file in files for s in stretches_in(db, file)],
        spendings=[_stored_spending(s) for file in files for s in spendings_in(db, file)],
    )


def _stored_spending(s: Spending) -> StoredSpending:
    tokens = s.input, s.output, s.cache_read, s.cache_write
    return StoredSpending(f"{s.key:015x}", s.time, s.branch, s.model, *tokens)


def keep(db: sqlite3.Connection, places: Places, sessions: Iterable[str]) -> None:
    for session in sessions:
        # A session that outgrows the format keeps the last bundle that fitted.
        with suppress(bundle.BundleError):
            _write(bundle.path_in(places.make(places.archive), session), bundle_of(db, session))
        db.execute("UPDATE sessions SET kept = 1 WHERE id = ?", (session,))


def catch_up(db: sqlite3.Connection, places: Places, session: str) -> None:
    """Finish a bundle that was left to wait. Called before any of its text leaves the index."""
    behind = "SELECT 1 FROM sessions WHERE id = ? AND origin = 'transcript' AND NOT kept"
    if (
        db.execute(behind, (session,)).fetchone()
        and SESSION_ID.fullmatch(session)
        and bundle.path_in(places.archive, session).exists()
    ):
        keep(db, places, [session])


def _write(path: Path, fresh: Bundle) -> None:
    if path.exists():
        try:
            earlier = bundle.decode(path.read_bytes())
        except bundle.BundleError:
            # It may be a newer readback's, or repairable, so it is set aside and not replaced.
            path.replace(path.with_name(f"{path.name}.unreadable-{time.time_ns()}"))
        else:
            if (fresh := merged(earlier, fresh)) == earlier:
                return
    write_atomically(path, bundle.encode(fresh))


def _events(db: sqlite3.Connection, session: str, parts: list[Part]) -> list[Event]:
    """The main conversation, with the prompts that only history.jsonl has; then each subagent."""
    main, *others = (part.entry for part in parts)
    typed = db.execute("SELECT id FROM files WHERE path = ?", (typed_history.path_for(session),))
    files = [main.id, *(file for (file,) in typed)]
    runs = [events_between(db, *span(file)) for file in files]
    events = list(heapq.merge(*runs, key=lambda event: event.time))
    for file in (*(entry.id for entry in others), *sources.subagent_files(db, main.path)):
        events += events_between(db, *span(file))
    return events
