"""Gives each event one owner, so that what a fork copied counts once."""

import sqlite3
from functools import cache
from itertools import groupby

import msgspec

from readback.index.catalog import Entry
from readback.index.database import FILE_BITS, span
from readback.index.sources import source_of
from readback.transcripts.draft import Bookmark

_TWINS = """
    FROM events AS own JOIN events AS twin ON twin.key = own.key AND twin.number != own.number
    WHERE own.number BETWEEN ? AND ?
"""


def kin_of(db: sqlite3.Connection, file: int) -> set[int]:
    """The file and those that share events with it; nothing if none does."""
    others = {other for (other,) in db.execute("SELECT other FROM kin WHERE file = ?", (file,))}
    return others and others | {file}


def note_kin(db: sqlite3.Connection, file: int, first: int) -> set[int]:
    found = db.execute(
        f"SELECT DISTINCT twin.number >> {FILE_BITS} {_TWINS}", (first, span(file)[1])
    )
    others = {other for (other,) in found}
    pairs = [pair for other in others for pair in ((file, other), (other, file))]
    db.executemany("INSERT OR IGNORE INTO kin VALUES (?, ?)", pairs)
    return others and kin_of(db, file)


def forget_kin(db: sqlite3.Connection, file: int) -> set[int]:
    others = kin_of(db, file)
    pairs = [pair for other in others for pair in ((file, other), (other, file))]
    db.executemany("DELETE FROM kin WHERE file = ? AND other = ?", pairs)
    return others


def settle(db: sqlite3.Connection, files: set[int]) -> set[str]:
    """Mark the copies in these files. Returns the sessions in which that changed anything."""

    @cache
    def standing(file: int) -> tuple[int, tuple[object, ...]]:
        row = db.execute("SELECT entry, bookmark FROM files WHERE id = ?", (file,)).fetchone()
        if not row[0]:
            return 0, (True,)
        entry = msgspec.json.decode(row[0], type=Entry)
        facts = msgspec.msgpack.decode(row[1], type=Bookmark).facts
        kind, generation = source_of(entry.path).kind, len(entry.identity.forked_from)
        # Where the client marked nothing, the session that stopped first is the original.
        order = (kind == "pulled", kind == "agent", generation, facts.ended, entry.path)
        return facts.copied_events, order

    def claim(number: int) -> tuple[object, ...]:
        marked, order = standing(number >> FILE_BITS)
        return order[0], number - span(number >> FILE_BITS)[0] < marked, order, number

    changed = set()
    for file in files:
        twins = db.execute(f"SELECT own.number, twin.number {_TWINS} ORDER BY 1", span(file))
        copied = {
            own
            for own, pairs in groupby(twins, key=lambda pair: pair[0])
            if min(claim(twin) for _, twin in pairs) < claim(own)
        }
        marked = "SELECT number FROM events WHERE number BETWEEN ? AND ? AND copied"
        if wrong := copied ^ {number for (number,) in db.execute(marked, span(file))}:
            flip = "UPDATE events SET copied = NOT copied WHERE number = ?"
            db.executemany(flip, [(number,) for number in wrong])
            changed.add(db.execute("SELECT session FROM files WHERE id = ?", (file,)).fetchone()[0])
    return changed
