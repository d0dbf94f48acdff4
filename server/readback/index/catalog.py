"""What the index knows about each file, held in memory and kept up by revision."""

import sqlite3
from collections.abc import Callable

import msgspec

from readback.transcripts.events import Identity
from readback.transcripts.store import INODE, SIZE, Stamp


class Entry(msgspec.Struct, array_like=True, gc=False):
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
        return stamp[SIZE] > self.stamp[SIZE] and stamp[INODE] == self.stamp[INODE]


_decode = msgspec.json.Decoder(Entry).decode


class Catalog:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.touched: set[str] = set()
        """Paths whose entries have changed, for the planner to take and clear."""
        self.focus: Callable[[str], bool] = bool
        """Says which files, by path, are taken in."""
        self.shape = 0
        """Moves on when a file comes, goes or changes hands; not when one only grows."""
        self._seen = (-1, -1)

    def load(self, db: sqlite3.Connection) -> None:
        seen = db.execute("SELECT revision, removals FROM state").fetchone()
        if seen == self._seen:
            return
        since = self._seen[0]
        if seen[1] != self._seen[1]:
            self.touched.update(self.entries)
            self.entries, since = {}, -1
            self.shape += 1
        rows = db.execute("SELECT path, entry FROM files WHERE revision > ?", (since,))
        for entry in (_decode(raw) for path, raw in rows if self.focus(path)):
            old = self.entries.get(entry.path)
            self.shape += not old or (old.identity, old.shown) != (entry.identity, entry.shown)
            self.entries[entry.path] = entry
            self.touched.add(entry.path)
        self._seen = seen
