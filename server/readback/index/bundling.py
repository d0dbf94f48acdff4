"""Makes bundles of what the index holds of a session. What was pulled is never part of one."""

import heapq
import sqlite3
from collections.abc import Iterable, Sequence
from functools import reduce

from msgspec.structs import astuple, replace

from readback.archive import bundle
from readback.archive.bundle import (
    MAX_COUNT,
    MAX_NAMES,
    MAX_PATH,
    SESSION_ID,
    Bundle,
    StoredSpending,
    StoredStretch,
)
from readback.archive.conversion import stored
from readback.archive.merging import merged
from readback.index import sources, typed_history
from readback.index.database import span
from readback.index.effort_rows import spendings_in, stretches_in
from readback.index.reading import Batch
from readback.index.rows import events_between
from readback.index.session_rows import Part, main_project, parts_of
from readback.model.effort import Spending, Stretch
from readback.model.events import Event
from readback.model.session import Tail


def bundle_of(db: sqlite3.Connection, session: str) -> Bundle | None:
    """All that answers need of a session, without what points into its transcripts."""
    parts = parts_of(db, session)
    archived = [part for part in parts if part.kind == "archive"]
    live = [part for part in parts if not part.is_bundle]
    copies = [_whole(db, session, group) for group in (archived, live) if group]
    return reduce(merged, copies) if copies else None


def growth_of(db: sqlite3.Connection, session: str, batches: Sequence[Batch]) -> Bundle | None:
    """Only what these batches added to a session, or changed in it."""
    live, typed = [p for p in parts_of(db, session) if not p.is_bundle], _only_typed(db, session)
    if not (live and (batches or typed)):
        return None
    added = [event for batch in batches for event in batch.events]
    return _filled(
        _outline(session, live),
        heapq.merge(added, typed, key=lambda event: event.time),
        (stretch for batch in batches for stretch in batch.stretches),
        (spending for batch in batches for spending in batch.spendings),
    )


def _whole(db: sqlite3.Connection, session: str, parts: list[Part]) -> Bundle:
    """The main conversation, with the prompts that only history.jsonl has; then each subagent."""
    main, *others = (part.entry for part in parts)
    typed = [] if parts[0].is_bundle else _only_typed(db, session)
    events = list(heapq.merge(events_between(db, *span(main.id)), typed, key=lambda e: e.time))
    for file in (*(entry.id for entry in others), *sources.subagent_files(db, main.path)):
        events += events_between(db, *span(file))
    return _filled(
        _outline(session, parts),
        events,
        (stretch for part in parts for stretch in stretches_in(db, part.entry.id)),
        (spending for part in parts for spending in spendings_in(db, part.entry.id)),
    )


def _only_typed(db: sqlite3.Connection, session: str) -> list[Event]:
    files = db.execute("SELECT id FROM files WHERE path = ?", (typed_history.path_for(session),))
    return [event for (file,) in files.fetchall() for event in events_between(db, *span(file))]


def _outline(session: str, parts: list[Part]) -> Bundle:
    identity, facts = parts[0].entry.identity, parts[0].facts
    tail = facts.tail or Tail()
    folders = dict.fromkeys(f[:MAX_PATH] for part in parts for f in part.entry.identity.folders)
    others = dict.fromkeys(name for part in parts for name in part.entry.identity.other_projects)
    main = main_project(parts)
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
        events=[],
        other_projects=list(others)[:MAX_NAMES],
        main_project="" if main == identity.project else main,
        continued_in=facts.continued_in,
        dollars=sum(facts.dollars.values()) or None,
    )


def _filled(
    outline: Bundle,
    events: Iterable[Event],
    stretches: Iterable[Stretch],
    spendings: Iterable[Spending],
) -> Bundle:
    return replace(
        outline,
        events=list(map(stored, events)),
        stretches=[StoredStretch(*astuple(stretch)) for stretch in stretches],
        spendings=list(map(_stored_spending, spendings)),
    )


def _stored_spending(s: Spending) -> StoredSpending:
    # One absurd count in a transcript must not make its bundle unreadable.
    tokens = (min(max(n, 0), MAX_COUNT) for n in (s.input, s.output, s.cache_read, s.cache_write))
    return StoredSpending(f"{s.key:015x}", s.time, s.branch, s.model, *tokens)
