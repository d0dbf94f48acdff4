"""Compares the disk with the index, and says what has to be done."""

import os
import sqlite3
import time
from collections.abc import Collection, Set
from typing import NamedTuple

from readback.archive.bundle import SESSION_ID, SMALL_BYTES, SUFFIX
from readback.config import Settings
from readback.index import sweep
from readback.index.hidden import Rules, Visibility, current_rules
from readback.index.sources import IndexedFile, Inventory, Scan
from readback.places import Places
from readback.privacy import hiding
from readback.privacy.remembered import recall
from readback.transcripts.store import Stamp

_KEEPABLE = "SELECT id FROM sessions WHERE origin = 'transcript' AND started"
_RETRY_SECONDS = 60
"""After a failure, so that a full disk does not make every call dear."""


class Backlog(NamedTuple):
    reads: dict[str, Stamp]
    """Newest first."""
    gone: list[IndexedFile]
    hidden: list[IndexedFile]
    rewritten: list[IndexedFile]
    unkept: list[str]
    cost: int
    """Roughly, in bytes to read."""
    unswept: bool
    """Values were learnt that the stored text may hold."""
    thorough: bool

    @property
    def is_empty(self) -> bool:
        return not (self.reads or self.gone or self.hidden or self.unkept or self.unswept)

    def stale_sessions(self) -> set[str]:
        """Sessions whose indexed text must not be served until the plan is carried out."""
        stale = (*self.gone, *self.hidden, *self.rewritten)
        return {entry.identity.session for entry in stale if entry.shown}


class _Basis(NamedTuple):
    """What visibility was last worked out from."""

    generation: int
    rules: Rules
    paths: Set[str]


class Planner:
    """Remembers between calls whatever stays true, so that a warm call costs only its `stat`s."""

    _FILE_COST = 50_000

    def __init__(self, places: Places, settings: Settings) -> None:
        self.inventory = Inventory()
        self._places = places
        self._settings = settings
        self._files: dict[str, Stamp] = {}
        self._differing: set[str] = set()
        self._folders: set[str] = set()
        self._candidates: set[str] = set()
        self._looked_at = -1
        self._basis: _Basis | None = None
        self._flipped: list[str] = []
        self._archive_was_whole = -1
        self.visibility: Visibility
        self.retry_before = 0.0
        """A thorough plan tries again whatever could not be archived before this time."""

    def plan(
        self,
        db: sqlite3.Connection,
        scan: Scan,
        only: Collection[str] | None = None,
        *,
        thorough: bool = False,
    ) -> Backlog:
        self.inventory.load(db)
        self._update_visibility(scan)
        entries, files, now = self.inventory.entries, scan.files, time.time_ns()

        def is_older_than_scan(entry: IndexedFile) -> bool:
            """Another process may have read the file since, and then it knows better."""
            return not scan.time < entry.read_at <= now

        differing = [
            p for p in self._compare(files) if p not in entries or is_older_than_scan(entries[p])
        ]
        changed = [path for path in differing if path in files]
        gone = [entries[path] for path in differing if path not in files]
        flipped = [entries[path] for path in self._flipped if path in files]
        hidden = [entry for entry in flipped if entry.shown]
        # A file of the archive never loses text, however it is rewritten.
        known = (entries[p] for p in changed if p in entries and not p.startswith("archive/"))
        rewritten = [entry for entry in known if not entry.has_grown(files[entry.path])]
        paths = {*changed, *(entry.path for entry in flipped if not entry.shown)}
        paths |= self.inventory.unchecked.keys() & files.keys() if thorough else set()
        reads = {
            path: files[path]
            for path in sorted(paths, key=lambda path: (-files[path].modified_ns, path))
            if only is None or path in only
        }
        unkept = self._unkept(db, thorough) if self._settings.keep else []
        cost = sum(self.cost(path, stamp) for path, stamp in reads.items())
        cost += sum(entry.offset // 2 for entry in (*gone, *hidden) if entry.shown)
        cost += len(unkept) * 10 * self._FILE_COST
        unswept = sweep.is_due(db, recall(self._places))
        return Backlog(reads, gone, hidden, rewritten, unkept, cost, unswept, thorough)

    def learn(self, entry: IndexedFile, scan: Scan) -> bool:
        """Take in a file that was just read. True if its text may be stored."""
        if fresh := self._watch([entry]):
            rules = self._look_for_markers(scan, fresh)
            if rules != self.visibility.rules:
                self.visibility = Visibility(rules, self.inventory.entries.values(), scan.files)
        self.visibility.learn(entry)
        return self.visibility.shows(entry)

    def cost(self, path: str, stamp: Stamp) -> int:
        entry = self.inventory.entries.get(path)
        size = stamp.size - (entry.offset if entry and entry.has_grown(stamp) else 0)
        return self._FILE_COST + size * (60 if path.endswith(SUFFIX) else 1)

    def _compare(self, files: dict[str, Stamp]) -> set[str]:
        """The paths on which disk and index disagree. Only those that moved are looked at again."""
        entries = self.inventory.entries
        if not self._files:
            stamps = {path: entry.stamp for path, entry in entries.items()}
            suspects = {path for path, _ in files.items() ^ stamps.items()}
        else:
            moved = files.items() ^ self._files.items() if files is not self._files else ()
            suspects = {*self._differing, *self.inventory.touched, *(path for path, _ in moved)}
        self.inventory.touched.clear()
        self._files = files
        self._differing = {
            p for p in suspects if files.get(p) != (entries[p].stamp if p in entries else None)
        }
        return self._differing

    def _watch(self, entries: Collection[IndexedFile]) -> set[str]:
        """Add the places where a marker would hide these files. Returns those that are new."""
        folders = {folder for entry in entries for folder in entry.identity.places}
        fresh = hiding.marker_paths(folders - self._folders) - self._candidates
        self._folders |= folders
        self._candidates |= fresh
        return fresh

    def _look_for_markers(self, scan: Scan, candidates: set[str]) -> Rules:
        return current_rules(self._places, scan.markers, candidates, self._settings.exclude)

    def _update_visibility(self, scan: Scan) -> None:
        entries, generation = self.inventory.entries, self.inventory.generation
        if not self._basis or self._basis.generation != generation:
            self._watch(entries.values())
        elif self._looked_at == scan.time:
            return
        rules = self._look_for_markers(scan, self._candidates)
        self._looked_at = scan.time
        if self._basis != _Basis(generation, rules, scan.files.keys()):
            self._basis = _Basis(generation, rules, set(scan.files))
            self.visibility = Visibility(rules, entries.values(), scan.files)
            if self.visibility.hidden and (parents := self.visibility.lineage.new_parents()):
                hiding.remember(self._places, parents)
            self._flipped = [p for p, e in entries.items() if e.shown != self.visibility.shows(e)]

    def _unkept(self, db: sqlite3.Connection, thorough: bool) -> list[str]:
        resting = "SELECT session FROM archived WHERE failed_at AND failed_at BETWEEN ? AND ?"
        now = time.time()
        since = self.retry_before if thorough else now - _RETRY_SECONDS
        rows = db.execute(f"{_KEEPABLE} AND NOT kept AND id NOT IN ({resting})", (since, now))
        return [
            session
            for (session,) in (*rows, *self._changed_in_archive(db, thorough))
            if session not in self.visibility.hidden and SESSION_ID.fullmatch(session)
        ]

    def _changed_in_archive(self, db: sqlite3.Connection, thorough: bool) -> list[tuple[str]]:
        """Bundles that were deleted; if `thorough`, also those cut, replaced or worth tidying."""
        folder = self._places.archive
        modified = folder.stat().st_mtime_ns if folder.is_dir() else 0
        if modified == self._archive_was_whole and not thorough:
            return []
        stored = {file.name: file for file in os.scandir(folder)} if folder.is_dir() else {}
        written = f"SELECT * FROM archived WHERE session IN ({_KEEPABLE} AND kept)"
        changed = [
            (session,)
            for session, size, whole_size, _ in db.execute(written)
            if not (file := stored.get(session + SUFFIX))
            or (thorough and (file.stat().st_size != size or whole_size < size <= SMALL_BYTES))
        ]
        self._archive_was_whole = -1 if changed else modified
        return changed
