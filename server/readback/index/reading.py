"""Reads one source into a batch for the writer. This is what worker processes run."""

import errno
import os
import time
from functools import reduce
from typing import BinaryIO, NamedTuple

import msgspec

from readback.archive.bundle import Held
from readback.archive.conversion import restore
from readback.archive.folder import salvage
from readback.archive.merging import merged, remainder
from readback.config import Settings
from readback.index.sightings import HiddenValue, hashed
from readback.index.sources import BUNDLES, IndexedFile, bundle_files, source_of
from readback.model.effort import Spending, Stretch
from readback.model.events import AnyEvent
from readback.model.session import Identity
from readback.places import Places
from readback.privacy.redaction import Fingerprint
from readback.privacy.remembered import recall
from readback.transcripts.checksums import COVERED_BY_SAMPLES, is_intact, seal
from readback.transcripts.draft import Bookmark, Draft, Folders
from readback.transcripts.layout import Source
from readback.transcripts.reader import read_pass
from readback.transcripts.repositories import follow_rename
from readback.transcripts.side_files import read_note, typed_lines
from readback.transcripts.store import Stamp, Store, stamp_of

# These say nothing about the file, which may well be read the next time.
_PASSING_FAULTS = (
    *(errno.EIO, errno.ESTALE, errno.ETIMEDOUT, errno.EAGAIN, errno.EBUSY),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM),
)


class Job(NamedTuple):
    path: str
    stamp: Stamp
    entry: IndexedFile | None = None
    """With `bookmark`, where the last pass stopped."""
    bookmark: bytes = b""
    held: Held = Held()
    thorough: bool = False
    """Check all that was read before, and not only samples of it."""
    quoted: tuple[tuple[int, str], ...] = ()
    """The number and the text of each event that the bookmark quotes."""


class Batch(msgspec.Struct, array_like=True):
    entry: IndexedFile
    bookmark: Bookmark
    events: list[AnyEvent] = []
    stretches: list[Stretch] = []
    spendings: list[Spending] = []
    history: list[tuple[str, int]] = []
    sightings: list[HiddenValue] = []
    learnt: list[Fingerprint] = []
    appended: bool = False
    more: bool = False
    postponed: bool = False
    """Nothing was learnt of the file, so the index must stay as it is."""


class SourceReader:
    def __init__(self, places: Places, settings: Settings) -> None:
        self.store = Store(places.store)
        self._places = places
        self.remembered = recall(places)
        self._redactor = self.remembered.redactor(settings)
        self._error_lines = settings.output != "none"
        self._folders = Folders()

    def draft(self, identity: Identity, mark: Bookmark) -> Draft:
        return Draft(
            identity, mark, self._redactor, error_lines=self._error_lines, folders=self._folders
        )

    def read(self, job: Job) -> Batch:
        source, began = source_of(job.path), time.time_ns()

        def unread(reason: str = "") -> Batch:
            skipped = {reason: 1} if reason else {}
            entry = IndexedFile(
                job.path, job.stamp, began, 0, Identity(source.session), True, skipped
            )
            return Batch(entry, Bookmark())

        if source.kind == "ignored":
            return unread()
        try:
            if source.kind in BUNDLES:
                return self._read_bundles(job, source, unread())
            with self.store.open(job.path) as file:
                return self._read(file, job, source, unread())
        except OSError as error:
            batch = unread("unreadable files")
            batch.postponed = error.errno in _PASSING_FAULTS
            return batch

    def _take(self, draft: Draft, batch: Batch) -> None:
        batch.events = list(draft.events.values())
        batch.stretches, batch.spendings = draft.stretches, list(draft.spendings.values())
        if draft.secrets:
            batch.sightings, batch.learnt = hashed(draft.secrets, self.remembered.known)

    def _read_bundles(self, job: Job, source: Source, batch: Batch) -> Batch:
        entry = batch.entry
        copies = [salvage(path.read_bytes()) for path in bundle_files(self._places, source)]
        if not all(copy.is_whole for copy in copies):
            entry.skipped = {"unreadable bundles": 1}
        readable = [copy.found for copy in copies if copy.found]
        if readable and (rest := remainder(reduce(merged, readable), job.held)):
            draft = self.draft(entry.identity, batch.bookmark)
            restore(rest, draft)
            self._take(draft, batch)
        return batch

    def _read(self, file: BinaryIO, job: Job, source: Source, batch: Batch) -> Batch:
        entry = batch.entry
        entry.stamp = stamp_of(os.fstat(file.fileno()))
        if job.entry and job.bookmark and source.kind in ("main", "agent", "history"):
            mark = msgspec.msgpack.decode(job.bookmark, type=Bookmark)
            may_go_on = job.entry.has_grown(entry.stamp) or job.entry.may_be_unchanged(entry.stamp)
            if may_go_on and is_intact(file, mark, certainly=job.thorough):
                batch.bookmark, batch.appended = mark, True
                if not job.thorough and mark.offset > COVERED_BY_SAMPLES:
                    entry.unchecked_since = job.entry.unchecked_since or int(time.time())
                # A copy: the inventory's own must stay as it is until the batch is written.
                entry.identity = msgspec.json.decode(
                    msgspec.json.encode(job.entry.identity), type=Identity
                )
        draft, unsummed = self.draft(entry.identity, batch.bookmark), batch.bookmark.offset
        draft.earlier_texts = dict(job.quoted)
        match source.kind:
            case "note":
                read_note(file, draft, job.path)
            case "history":
                for start, end, typed in typed_lines(file, draft.mark.offset):
                    draft.mark.offset = end
                    if typed:
                        batch.history.append((typed.session_id, start))
                        draft.clean(typed.display)  # For its secrets: it outlasts the transcript.
            case _:
                batch.more = read_pass(file, draft, source.agent)
                unsummed = draft.mark.offset
                if not draft.facts.moved_to:
                    follow_rename(entry.identity, source.folder)
        seal(file, draft.mark, unsummed)
        self._take(draft, batch)
        entry.offset, entry.skipped = draft.mark.offset, draft.facts.skipped
        if batch.more:
            entry.stamp, entry.read_at = msgspec.structs.replace(entry.stamp, size=0), 0
        return batch
