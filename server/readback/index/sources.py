"""Everything that gets indexed, as it is on disk and as the index knows it."""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from readback.archive.bundle import SUFFIX
from readback.model.session import Identity
from readback.places import Places
from readback.transcripts.layout import Source, SourceKind, source_in_store, stem_of
from readback.transcripts.listing import Lister
from readback.transcripts.store import Stamp, stamp_of


class Scan(NamedTuple):
    time: int
    files: dict[str, Stamp]
    markers: list[str]


def source_of(path: str) -> Source:
    if not path.startswith(("archive/", "pulled/")):
        return source_in_store(path)
    root, *folders, name = path.split("/")
    kind: SourceKind = "archive" if root == "archive" else "pulled"
    return Source(kind, "".join(folders), name.removesuffix(SUFFIX))


def bundle_path(places: Places, path: str) -> Path:
    root, _, rest = path.partition("/")
    return (places.archive if root == "archive" else places.pulled) / rest


def scan(lister: Lister, places: Places) -> Scan:
    began = time.time_ns()
    files, markers = lister.look()
    folders = {"archive": places.archive}
    folders |= {f"pulled/{name}": places.pulled / name for name in sorted(_names(places.pulled))}
    bundles = [(prefix, name) for prefix, folder in folders.items() for name in _names(folder)]
    # A session has one source: its transcript, else the archive, else another machine.
    present = (path for path, stamp in files.items() if stamp.size) if bundles else ()
    taken = set(map(stem_of, present))
    for prefix, name in bundles:
        if name.endswith(SUFFIX) and (session := name.removesuffix(SUFFIX)) not in taken:
            with suppress(OSError):
                files[f"{prefix}/{name}"] = stamp_of(os.stat(f"{folders[prefix]}/{name}"))
                taken.add(session)
    return Scan(began, files, markers)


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

    def has_grown(self, stamp: Stamp) -> bool:
        return stamp.size > self.stamp.size and stamp.inode == self.stamp.inode


_decode = msgspec.json.Decoder(IndexedFile).decode


class Inventory:
    def __init__(self) -> None:
        self.entries: dict[str, IndexedFile] = {}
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
            self.entries, since = {}, -1
            self.generation += 1
        rows = db.execute("SELECT path, entry FROM files WHERE revision > ?", (since,))
        for entry in (_decode(raw) for path, raw in rows if path.startswith(self.focus)):
            old = self.entries.get(entry.path)
            self.generation += not old or (old.identity, old.shown) != (entry.identity, entry.shown)
            self.entries[entry.path] = entry
            self.touched.add(entry.path)
        self._seen = seen
