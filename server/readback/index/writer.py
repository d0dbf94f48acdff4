"""Applies batches and removals to the tables, and keeps what is derived from them right."""

import sqlite3
from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import astuple

from readback.index import copies, effort_rows, passages, typed_history
from readback.index.database import span
from readback.index.hidden import Visibility
from readback.index.reading import Batch, SourceReader
from readback.index.rows import events_between, put_events
from readback.index.session_rows import derive
from readback.index.sightings import put_sightings
from readback.index.sources import BUNDLES, IndexedFile, source_of, subagent_files
from readback.model.events import TYPED, Event
from readback.transcripts.draft import Bookmark
from readback.transcripts.store import Stamp

_UNLIKE_ANY_FILE = Stamp(-1, 0, 0, -1, 0)


class Writer:
    """Used while the write lock is held. Every commit leaves the index whole."""

    def __init__(self, db: sqlite3.Connection, reader: SourceReader) -> None:
        self._db = db
        self._reader = reader
        # What the next commit must work out again: rows, typed prompts, rewound turns and copies.
        self._sessions: set[str] = set()
        self._retyped: set[str] = set()
        self._remarked: set[str] = set()
        self._contested: set[int] = set()

    def write(self, batch: Batch, old: IndexedFile | None) -> None:
        db, entry, mark = self._begin(), batch.entry, batch.bookmark
        if old and not (batch.appended and old.shown == entry.shown):
            self.remove(old, successors=batch.events if entry.shown else [])
            old = None
        entry.id = old.id if old else self._new_file(entry.path)
        claim = copies.claim_of(db, old.id) if old else None
        self._save(
            entry, mark if entry.shown else Bookmark(mark.offset, mark.fingerprint, mark.checksum)
        )
        if claim:
            self._contested.update(copies.contested_by_growth(db, entry.id, claim))
        if not (old and comes_after_all_rewinds(batch, old)):
            self._remarked.add(entry.identity.session)
        if entry.shown and source_of(entry.path).kind in BUNDLES:
            self._put_bundle(entry, batch.events)
        elif entry.shown:
            self._put_events(entry.id, batch.events, appended=bool(old))
        if entry.shown:
            effort_rows.put_stretches(db, entry.id, batch.stretches)
            effort_rows.put_spendings(db, entry.id, batch.spendings, appended=bool(old))
            put_sightings(db, entry.id, batch.sightings if entry.identity.session else [])
        if not old or any(isinstance(event, TYPED) for event in batch.events):
            self._retyped.add(entry.identity.session)
        db.executemany("INSERT OR IGNORE INTO history VALUES (?, ?, 0)", batch.history)
        self._retyped.update(session for session, _ in batch.history)

    def withhold(self, entry: IndexedFile) -> None:
        """Drop a file's text, and keep only what is needed to know that it stays hidden."""
        self.remove(entry)
        stub = msgspec.structs.replace(entry, shown=False, id=self._new_file(entry.path))
        self._save(stub, Bookmark())

    def remove(self, entry: IndexedFile, successors: Sequence[Event] = ()) -> None:
        """`successors` are about to take the file's place, and their text needs no scrubbing."""
        db = self._begin()
        for file in (entry.id, *subagent_files(db, entry.path)):
            scrub = not successors or _loses_text(events_between(db, *span(file)), successors)
            self._remove_file(file, scrub=scrub)
        db.execute("UPDATE state SET removals = removals + 1")
        db.execute("UPDATE history SET matched = 0 WHERE session = ?", (entry.identity.session,))
        self._retyped.add(entry.identity.session)
        self._remarked.add(entry.identity.session)
        self._read_bundles_again(entry)
        if source_of(entry.path).kind == "history":
            self._retyped.update(row[0] for row in db.execute("SELECT session FROM history"))
            db.execute("DELETE FROM history")

    def expose(self, files: Iterable[int], edition: int, *, scrub: bool) -> None:
        """Record the sweep for an edition of the remembered values, and have these read again."""
        db = self._begin()
        db.execute("UPDATE state SET edition = ?, needs_scrub = needs_scrub OR ?", (edition, scrub))
        for file in files:
            db.execute("UPDATE files SET exposed = 1 WHERE id = ?", (file,))
            row = db.execute("SELECT path, session, entry FROM files WHERE id = ?", (file,))
            path, session, raw = row.fetchone()
            if path == typed_history.path_for(session):
                self._retyped.add(session)
                continue
            if not raw:  # A subagent in a bundle.
                bundle = "SELECT entry FROM files WHERE session = ? AND instr(?, path || '/') = 1"
                (raw,) = db.execute(bundle, (session, path)).fetchone()
            self._read_again(msgspec.json.decode(raw, type=IndexedFile), _UNLIKE_ANY_FILE)

    def commit(self, visibility: Visibility) -> None:
        db = self._db
        if not db.in_transaction:
            return
        for session in self._retyped:
            self._match_history(session)
        for session in self._sessions | self._retyped | copies.mark_copies(db, self._contested):
            derive(db, session, visibility, remark_rewound=session in self._remarked)
        db.execute("COMMIT")
        for pending in (self._sessions, self._retyped, self._remarked, self._contested):
            pending.clear()

    def touch(self, session: str) -> None:
        self._begin()
        self._sessions.add(session)

    def _begin(self) -> sqlite3.Connection:
        if not self._db.in_transaction:
            self._db.execute("BEGIN IMMEDIATE")
            self._db.execute("UPDATE state SET revision = revision + 1")
        return self._db

    def _read_bundles_again(self, removed: IndexedFile) -> None:
        """They were read for what this file lacked, and may now have more to give."""
        kind = source_of(removed.path).kind
        later = BUNDLES[BUNDLES.index(kind) + 1 :] if kind in BUNDLES else BUNDLES
        theirs = "SELECT path, entry FROM files WHERE session = ?1 AND ?1 != '' AND entry NOTNULL"
        for path, raw in self._db.execute(theirs, (removed.identity.session,)).fetchall():
            if source_of(path).kind in later:
                entry = msgspec.json.decode(raw, type=IndexedFile)
                self._read_again(entry, msgspec.structs.replace(entry.stamp, size=-1))

    def _read_again(self, entry: IndexedFile, stamp: Stamp) -> None:
        entry.stamp, entry.read_at = stamp, 0
        self._db.execute(
            "UPDATE files SET entry = ?, revision = (SELECT revision FROM state) WHERE id = ?",
            (msgspec.json.encode(entry), entry.id),
        )

    def _new_file(self, path: str, session: str = "") -> int:
        cursor = self._db.execute(
            "INSERT INTO files (path, session) VALUES (?, ?)", (path, session)
        )
        return cursor.lastrowid or 0

    def _save(self, entry: IndexedFile, mark: Bookmark) -> None:
        session = entry.identity.session if entry.shown else ""
        self._db.execute(
            "UPDATE files SET session = ?, entry = ?, revision = (SELECT revision FROM state)"
            " WHERE id = ?",
            (session, msgspec.json.encode(entry), entry.id),
        )
        bookmark = msgspec.msgpack.encode(mark)
        self._db.execute("REPLACE INTO bookmarks VALUES (?, ?)", (entry.id, bookmark))
        self._sessions.add(session)

    def _put_bundle(self, entry: IndexedFile, events: Sequence[Event]) -> None:
        """The subagents' events follow the main conversation's, and each gets a file of its own."""
        end = max((n + 1 for n, event in enumerate(events) if not event.agent), default=0)
        self._put_events(entry.id, events[:end], appended=False)
        subagents: dict[str, list[Event]] = {}
        for event in events[end:]:
            thread = subagents.setdefault(event.agent, [])
            event.number = len(thread)
            thread.append(event)
        for agent, thread in subagents.items():
            file = self._new_file(f"{entry.path}/{agent}", entry.identity.session)
            self._put_events(file, thread, appended=False)

    def _put_events(self, file: int, events: Sequence[Event], *, appended: bool) -> None:
        db, (first, last) = self._db, span(file)
        if not events:
            return
        for event in events:
            event.number += first
        changed = min(event.number for event in events)
        if appended:
            find = "SELECT max(first) FROM passages WHERE first BETWEEN ? AND ?"
            # From the passage before, since a changed event may now belong to that one.
            first = db.execute(find, (first, changed - 1)).fetchone()[0] or first
            passages.remove(db, events_between(db, first, last))
            db.executemany("DELETE FROM events WHERE number = ?", [(e.number,) for e in events])
        put_events(db, events)
        passages.add(db, events_between(db, first, last) if appended else events)
        self._contested.update(copies.shared_keys(db, changed, last))

    def _remove_file(self, file: int, *, scrub: bool) -> None:
        db = self._db
        self._contested.update(copies.contested_by_removal(db, file))
        passages.remove(db, events_between(db, *span(file)))
        gone = db.execute("DELETE FROM events WHERE number BETWEEN ? AND ?", span(file)).rowcount
        for table in (*effort_rows.TABLES, "sightings"):
            db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
        is_exposed = db.execute("SELECT 1 FROM files WHERE id = ? AND exposed", (file,)).fetchone()
        if is_exposed or (gone and scrub):
            db.execute("UPDATE state SET needs_scrub = 1")
        for table in ("files", "bookmarks"):
            db.execute(f"DELETE FROM {table} WHERE id = ?", (file,))

    def _match_history(self, session: str) -> None:
        """Give a session the prompts that only history.jsonl holds, as a file of their own."""
        db, path = self._db, typed_history.path_for(session)
        events = typed_history.missing_prompts(db, session, self._reader)
        for (file,) in db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchall():
            # Mostly the transcript has just caught up, and then no text is gone.
            still_typed = db.execute("SELECT 1 FROM history WHERE session = ?", (session,))
            self._remove_file(file, scrub=not still_typed.fetchone())
        if events:
            self._put_events(self._new_file(path, session), events, appended=False)


def comes_after_all_rewinds(batch: Batch, old: IndexedFile) -> bool:
    """Whether a batch only carries a main transcript on, and so moves no mark."""
    if source_of(old.path).kind != "main":
        return False
    rewinds = batch.bookmark.facts.rewinds
    last_prompt = rewinds[-1].prompt if rewinds else -1
    return last_prompt < old.offset and all(event.offset >= last_prompt for event in batch.events)


def _loses_text(old: Iterable[Event], new: Iterable[Event]) -> bool:
    staying = _lines_in(new)
    # A line that was only added to is still there.
    joined = "\n".join(staying)
    return any(line not in joined for line in _lines_in(old) - staying)


def _lines_in(events: Iterable[Event]) -> set[str]:
    texts = {value for event in events for value in astuple(event) if isinstance(value, str)}
    return {line for text in texts for line in text.split("\n")}
