"""Carries out a plan, while the write lock is held.

A run reads with the values that were known when it began. What it learns makes a sweep due, and
the next run begins with that.
"""

import sqlite3
import time
from collections import deque
from collections.abc import Iterable, Iterator

import msgspec

from readback.config import Settings
from readback.index import sweep
from readback.index.database import span
from readback.index.keeping import Keeper
from readback.index.plan import Backlog, Planner
from readback.index.reading import Batch, Job, SourceReader
from readback.index.sources import BUNDLES, IndexedFile, Scan, held_before, source_of
from readback.index.worktrees import Worktrees
from readback.index.writer import Writer, comes_after_all_rewinds
from readback.model.audience import Progress
from readback.places import Places
from readback.privacy.redaction import Fingerprint
from readback.privacy.remembered import remember
from readback.privacy.switch import is_off
from readback.transcripts.draft import Bookmark
from readback.transcripts.layout import is_note, project_folder

_PARALLEL_FROM = 48 << 20  # Below this, starting the workers takes longer than they save.
# The first commit brings the newest files to whoever waits. Each one costs a search segment.
_FIRST_COMMIT_SECONDS, _LATER_COMMIT_SECONDS = 0.7, 2.5


class Updater:
    def __init__(
        self, db: sqlite3.Connection, planner: Planner, places: Places, settings: Settings
    ) -> None:
        self._db = db
        self._planner = planner
        self._places = places
        self._settings = settings
        self._reader = SourceReader(places, settings)
        self._learnt: set[Fingerprint] = set()
        self._keeper: Keeper | None = None
        self._thorough = False

    def run(self, plan: Backlog, scan: Scan, progress: Progress | None) -> None:
        """`progress` is told of each file's bytes as it is done."""
        self._thorough = plan.thorough
        total = sum(stamp.size for stamp in plan.reads.values())
        self._keeper = Keeper(self._db, self._places) if self._settings.keep else None
        if self._keeper:
            self._keeper.keep(plan.unkept)
            for entry in plan.gone:
                self._catch_up(self._keeper, entry)
        writer = Writer(self._db, self._reader)
        generation = self._planner.inventory.generation
        try:
            self._sweep(writer)
            for entry in plan.gone:
                writer.remove(entry)
            for entry in plan.hidden:
                writer.withhold(entry)
            self._commit(writer)
            for paths in _in_stages(plan.reads):
                cost = sum(self._planner.cost(path, plan.reads[path]) for path in paths)
                parallel = cost > _PARALLEL_FROM and not is_note(paths[0])
                for size in self._read(writer, paths, scan, parallel=parallel):
                    if progress:
                        progress(size, total)
            if self._planner.inventory.generation != generation:
                self._replace_notes(writer, scan)
        finally:
            self._db.rollback()

    def _sweep(self, writer: Writer) -> None:
        places, remembered = self._places, self._reader.remembered
        if sweep.is_due(self._db, remembered):
            # Bundles may hold what the index does not, and whoever scrubs it also masks them.
            has_bundles = places.archive.exists() or places.pulled.exists()
            scrub = has_bundles and bool(self._planner.inventory.entries)
            writer.expose(
                sweep.exposed_files(self._db, remembered), remembered.edition, scrub=scrub
            )

    def _read(
        self, writer: Writer, paths: list[str], scan: Scan, *, parallel: bool
    ) -> Iterator[int]:
        """Yields the size of each file that is done."""
        entries = self._planner.inventory.entries
        worktrees = Worktrees(self._places)
        jobs = deque(self._job(path, scan) for path in paths)
        commit_due = time.monotonic() + _FIRST_COMMIT_SECONDS
        for batch in self._batches(jobs, parallel):
            if is_off(self._places):
                break
            if batch.postponed:
                continue
            self._learnt.update(batch.learnt)
            entry, old = batch.entry, entries.get(batch.entry.path)
            if project_folder(entry.path):
                worktrees.place(entry.identity)
            entry.shown = self._planner.learn(entry, scan)
            if old and batch.appended and entry.shown and not old.shown:
                jobs.appendleft(Job(entry.path, scan.files[entry.path]))
                continue
            self._tell_keeper(batch, old)
            writer.write(batch, old)
            if batch.more or time.monotonic() > commit_due:
                self._commit(writer)
                entries = self._planner.inventory.entries
                commit_due = time.monotonic() + _LATER_COMMIT_SECONDS
            if batch.more:
                jobs.appendleft(self._job(entry.path, scan))
            else:
                yield entry.stamp.size
        self._commit(writer)

    def _tell_keeper(self, batch: Batch, old: IndexedFile | None) -> None:
        if not self._keeper:
            return
        if old and not batch.appended:
            self._catch_up(self._keeper, old)
        kind = source_of(batch.entry.path).kind
        only_adds = kind == "agent" or bool(old and comes_after_all_rewinds(batch, old))
        # A bundle that adds nothing leaves its session as it was.
        self._keeper.note(batch, only_adds=only_adds or (kind in BUNDLES and not batch.events))

    def _catch_up(self, keeper: Keeper, leaving: IndexedFile) -> None:
        if leaving.identity.session not in self._planner.visibility.hidden:
            keeper.catch_up(leaving)

    def _batches(self, jobs: deque[Job], parallel: bool) -> Iterator[Batch]:
        if parallel:
            from readback.index.workers import read_in_parallel

            yield from read_in_parallel(self._reader, self._places, self._settings, jobs)
        while jobs:
            yield self._reader.read(jobs.popleft())

    def _job(self, path: str, scan: Scan) -> Job:
        if (source := source_of(path)).kind in BUNDLES:
            return Job(path, scan.files[path], held=held_before(self._db, source))
        entry = self._planner.inventory.entries.get(path)
        stamp = scan.files[path]
        is_as_long = bool(entry and entry.shown and entry.may_be_unchanged(stamp))
        if not entry or not (entry.has_grown(stamp) or is_as_long or not entry.read_at):
            return Job(path, stamp)
        finding = "SELECT bookmark FROM bookmarks WHERE id = ?"
        (bookmark,) = self._db.execute(finding, (entry.id,)).fetchone()
        # Between the passes over a long file, samples will do. The next round checks it whole.
        thorough = (self._thorough or is_as_long) and bool(entry.read_at)
        first, text = span(entry.id)[0], "SELECT text FROM events WHERE number = ?"
        quoted = tuple(
            (number, self._db.execute(text, (first + number,)).fetchone()[0])
            for number in msgspec.msgpack.decode(bookmark, type=Bookmark).quoted
        )
        return Job(path, stamp, entry, bookmark, thorough=thorough, quoted=quoted)

    def _commit(self, writer: Writer) -> None:
        if self._learnt:  # First, or a kill would leave a file as read and its values unlearnt.
            remember(self._places, self._reader.remembered.key, self._learnt)
            self._learnt.clear()
        writer.commit(self._planner.visibility)
        self._planner.inventory.load(self._db)
        if self._keeper:
            self._keeper.append()

    def _replace_notes(self, writer: Writer, scan: Scan) -> None:
        """A note's project comes from other files, so it can change when they do."""
        self._planner.plan(self._db, scan)
        notes = dict(self._db.execute("SELECT id, project FROM sessions WHERE origin = 'note'"))
        for path in scan.files if notes else ():
            note = source_of(path).session if is_note(path) else ""
            if note in notes and notes[note] != self._planner.visibility.project_of_note(path):
                writer.touch(note)
        self._commit(writer)


def _in_stages(paths: Iterable[str]) -> list[list[str]]:
    """A bundle is read for what the transcripts lack, and a note's project comes from both."""
    stages: dict[str, list[str]] = {name: [] for name in ("transcripts", *BUNDLES, "note")}
    for path in paths:
        stages.get(source_of(path).kind, stages["transcripts"]).append(path)
    return list(stages.values())
