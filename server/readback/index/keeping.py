"""Keeps the archive level with the index: what is read is archived in the same refresh."""

import sqlite3
import time
from collections.abc import Iterable

from readback.archive import bundle, folder, trouble
from readback.archive.bundle import SESSION_ID, SMALL_BYTES, Bundle
from readback.errors import ReadbackError
from readback.index.bundling import bundle_of, growth_of
from readback.index.reading import Batch
from readback.index.sources import IndexedFile, is_transcript
from readback.places import Places


class Keeper:
    """Used while the write lock is held. A session that it misses stays marked as not kept."""

    def __init__(self, db: sqlite3.Connection, places: Places) -> None:
        self._db = db
        self._places = places
        self._growth: dict[str, list[Batch] | None] = {}
        """Since the last commit. None for a session that has to be written whole."""

    def keep(self, sessions: Iterable[str]) -> None:
        """A failure stops neither the other sessions nor the answer."""
        for session in sessions:
            if whole := bundle_of(self._db, session):
                self._write(whole)

    def catch_up(self, leaving: IndexedFile) -> None:
        """To be called before a file's text leaves the index, which may have the last copy."""
        session = leaving.identity.session
        self._growth[session] = None
        if (
            leaving.shown
            and is_transcript(leaving.path)
            and self._is_behind(session)
            and (whole := bundle_of(self._db, session))
            and (failure := self._write(whole))
        ):
            raise ReadbackError(
                f"The transcript of session {session[:8]} is gone, and only the index has it. "
                f"{failure} To let it go instead, set keep = false."
            )

    def note(self, batch: Batch, *, only_adds: bool) -> None:
        """To be called for each batch that is about to be written."""
        own = batch.entry.identity.session
        for session in {own, *(session for session, _ in batch.history)}:
            if session not in self._growth:
                row = self._db.execute("SELECT kept FROM sessions WHERE id = ?", (session,))
                self._growth[session] = [] if row.fetchone() == (1,) else None
        if not (only_adds and batch.entry.shown):
            self._growth[own] = None
        elif (batches := self._growth[own]) is not None and is_transcript(batch.entry.path):
            batches.append(batch)

    def append(self) -> None:
        """After a commit: add what was noted to the sessions that were level before it."""
        growth, self._growth = self._growth, {}
        for session, batches in growth.items():
            sizes = "SELECT size, whole_size FROM archived WHERE session = ? AND NOT failed_at"
            size, whole_size = self._db.execute(sizes, (session,)).fetchone() or (0, 0)
            # Writing a file anew once it has doubled keeps it compact, at a bounded cost a byte.
            if batches is None or not 0 < size < 2 * whole_size + SMALL_BYTES:
                continue
            if size != self._size_of(session):
                continue
            if added := growth_of(self._db, session, batches):
                self._write(added, onto=size)
            else:
                self._db.execute("UPDATE sessions SET kept = 1 WHERE id = ?", (session,))

    def _is_behind(self, session: str) -> bool:
        row = self._db.execute(
            "SELECT kept, size FROM sessions LEFT JOIN archived ON session = id"
            " WHERE id = ? AND origin = 'transcript' AND started",
            (session,),
        ).fetchone()
        return bool(row and SESSION_ID.fullmatch(session)) and row != (1, self._size_of(session))

    def _size_of(self, session: str) -> int:
        return folder.size_of(bundle.path_in(self._places.archive, session))

    def _write(self, fresh: Bundle, onto: int | None = None) -> str:
        """Returns why it failed, if it did."""
        db, places, session = self._db, self._places, fresh.session
        try:
            size = folder.store(places, places.archive, fresh, onto=onto)
        except OSError as error:
            db.execute("REPLACE INTO archived VALUES (?, 0, 0, ?)", (session, time.time()))
            db.execute("UPDATE sessions SET kept = 0 WHERE id = ?", (session,))
            path = bundle.path_in(places.archive, session)
            failure = trouble.cannot_write(path, error.strerror or str(error))
            trouble.record(places, failure)
            return failure
        if onto is None:
            had_failed = failures(db)
            db.execute("REPLACE INTO archived VALUES (?1, ?2, ?2, 0)", (session, size))
            if had_failed and not failures(db):
                trouble.clear(places)
        else:
            db.execute("UPDATE archived SET size = ? WHERE session = ?", (size, session))
        db.execute("UPDATE sessions SET kept = 1 WHERE id = ?", (session,))
        return ""


def failures(db: sqlite3.Connection) -> int:
    """How many sessions could not be archived at the last try."""
    failed = "SELECT count(*) FROM archived JOIN sessions ON id = session WHERE failed_at"
    return int(db.execute(f"{failed} AND origin = 'transcript'").fetchone()[0])
