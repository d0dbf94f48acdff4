"""Everything that gets indexed, as it is on disk and as the index knows it."""

import os
import sqlite3
import time
from array import array
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from readback.archive.bundle import SUFFIX, Held, path_in
from readback.index.database import span
from readback.model.session import Identity
from readback.places import Places
from readback.transcripts.layout import PROJECTS, Source, SourceKind, source_in_store, stem_of
from readback.transcripts.listing import Lister
from readback.transcripts.store import Stamp, stamp_of

BUNDLES = ("archive", "pulled")
"""The sources of a session after its transcripts. Each gives only what those before it lack."""


class Scan(NamedTuple):
    time: int
    files: dict[str, Stamp]
    markers: list[str]
    links_out: tuple[str, ...]


def source_of(path: str) -> Source:
    if not path.startswith(("archive/", "pulled/")):
        return source_in_store(path)
    root, *folders, name = path.split("/")
    kind: SourceKind = "archive" if root == "archive" else "pulled"
    return Source(kind, "".join(folders), name.removesuffix(SUFFIX))


def is_transcript(path: str) -> bool:
    return source_of(path).kind in ("main", "agent")


def bundle_files(places: Places, source: Source) -> list[Path]:
    """Of a pulled session, the copy of every machine that has pushed it."""
    if source.kind == "archive":
        return [path_in(places.archive, source.session)]
    copies = (path_in(places.pulled / name, source.session) for name in _names(places.pulled))
    return sorted(filter(Path.exists, copies))


def scan(lister: Lister, places: Places) -> Scan:
    began = time.time_ns()
    files, markers, links_out = lister.look()
    files |= _archived(places, files)
    files |= _pulled(places)
    return Scan(began, files, markers, links_out)


def _archived(places: Places, in_store: dict[str, Stamp]) -> dict[str, Stamp]:
    try:
        bundles = [file for file in os.scandir(places.archive) if file.name.endswith(SUFFIX)]
    except OSError:
        return {}
    found, live = {}, {stem_of(path) for path, stamp in in_store.items() if stamp.size}
    for file in bundles:
        with suppress(OSError):
            if file.name.removesuffix(SUFFIX) in live:
                # It grows with its transcript, so only its being replaced can bring anything new.
                found[f"archive/{file.name}"] = Stamp(0, 0, 0, file.inode(), 0)
            else:
                found[f"archive/{file.name}"] = stamp_of(os.stat(file))
    return found


def _pulled(places: Places) -> dict[str, Stamp]:
    """The copies of a session are one source, named for the machine that has most of it."""
    copies: dict[str, list[tuple[str, Stamp]]] = {}
    folder = places.pulled
    for machine in sorted(_names(folder)):
        for name in _names(folder / machine):
            with suppress(OSError):
                stamp = stamp_of(os.stat(f"{folder}/{machine}/{name}"))
                copies.setdefault(name, []).append((machine, stamp))
    found = {}
    for name, each in copies.items():
        if name.endswith(SUFFIX):
            machine, largest = max(each, key=lambda copy: copy[1].size)
            found[f"pulled/{machine}/{name}"] = msgspec.structs.replace(
                largest,
                size=sum(stamp.size for _, stamp in each),
                modified_ns=max(stamp.modified_ns for _, stamp in each),
            )
    return found


def held_before(db: sqlite3.Connection, source: Source) -> Held:
    """What the index has of a bundle's session from the sources that come before it."""
    roots = (PROJECTS, *BUNDLES[: BUNDLES.index(source.kind)])
    keys = array("q")
    stretches: list[tuple[int, int]] = []
    files = db.execute("SELECT id, path FROM files WHERE session = ?", (source.session,))
    for file, path in files.fetchall():
        if path.partition("/")[0] in roots:
            rows = db.execute(
                "SELECT key FROM events WHERE number BETWEEN ? AND ?"
                " UNION ALL SELECT key FROM spendings WHERE file = ?",
                (*span(file), file),
            )
            keys.extend(key for (key,) in rows)
            stretches += db.execute("SELECT start, end FROM stretches WHERE file = ?", (file,))
    return Held(keys, stretches)


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def subagent_files(db: sqlite3.Connection, bundle: str) -> list[int]:
    """Each subagent in a bundle has a file of its own in the index, under the bundle's path."""
    # "0" is the character after "/".
    inside = "SELECT id FROM files WHERE path > ?1 || '/' AND path < ?1 || '0' ORDER BY id"
    return [file for (file,) in db.execute(inside, (bundle,))]


class IndexedFile(msgspec.Struct, array_like=True, gc=False):
    path: str
    stamp: Stamp
    """Its size is 0 while there is more to read."""
    read_at: int
    offset: int
    identity: Identity
    shown: bool
    """False if its text was left out."""
    skipped: dict[str, int]
    id: int = 0
    unchecked_since: int = 0
    """When it first grew with only samples to show that its older part was unchanged."""

    def has_grown(self, stamp: Stamp) -> bool:
        return stamp.size > self.stamp.size and stamp.inode == self.stamp.inode

    def may_be_unchanged(self, stamp: Stamp) -> bool:
        """As after `touch`, `chmod` or a backup. Only its checksum can tell."""
        return stamp.size == self.stamp.size and stamp.inode == self.stamp.inode


_decode = msgspec.json.Decoder(IndexedFile).decode_lines


class Inventory:
    def __init__(self) -> None:
        self.entries: dict[str, IndexedFile] = {}
        self.unchecked: dict[str, int] = {}
        self.touched: set[str] = set()
        """Paths whose entries have changed, for the planner to take and clear."""
        self.focus: tuple[str, ...] = ("",)
        """Only a file whose path starts with one of these is taken in."""
        self.generation = 0
        """Goes up when a file comes, goes or changes hands; not when one only grows."""
        self._seen = (-1, -1)

    def load(self, db: sqlite3.Connection) -> None:
        seen = db.execute("SELECT revision, removals FROM state").fetchone()
        if seen == self._seen:
            return
        since = self._seen[0]
        if seen[1] != self._seen[1]:
            self.touched.update(self.entries)
            self.entries, self.unchecked, since = {}, {}, -1
            self.generation += 1
        rows = db.execute("SELECT path, entry FROM files WHERE revision > ?", (since,))
        fresh = _decode(b"\n".join([raw for path, raw in rows if path.startswith(self.focus)]))
        self.generation += any(map(self._is_new_or_moved, fresh))
        by_path = {entry.path: entry for entry in fresh}
        self.entries |= by_path
        self.touched.update(by_path)
        self.unchecked = {p: since for p, since in self.unchecked.items() if p not in by_path} | {
            e.path: e.unchecked_since for e in fresh if e.unchecked_since and e.shown
        }
        self._seen = seen

    def _is_new_or_moved(self, entry: IndexedFile) -> bool:
        old = self.entries.get(entry.path)
        return not old or (old.identity, old.shown) != (entry.identity, entry.shown)
