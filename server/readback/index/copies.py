"""Gives each event one owner, so that what a fork copied counts once."""

import sqlite3
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

import msgspec

from readback.index.catalog import Entry
from readback.index.database import FILE_BITS, span
from readback.index.sources import source_of
from readback.transcripts.draft import Bookmark

_TWINS = """
    FROM events AS own JOIN events AS twin ON twin.key = own.key AND twin.number != own.number
    WHERE own.number BETWEEN ? AND ?
"""


class _Claim(NamedTuple):
    """How well an event stands as the original. Of its twins, the least one is."""

    is_second_hand: bool
    """From a bundle of another machine, a subagent in a bundle, or history.jsonl."""
    is_marked_as_copy: bool = False
    is_subagents: bool = False
    generation: int = 0
    ended: int = 0
    """Where the client marked nothing, the session that stopped first is the original."""
    path: str = ""
    number: int = 0


class Standing(NamedTuple):
    """What the claims of a file's events are made from."""

    claim: _Claim
    marked_copies: int = 0


def standing_of(db: sqlite3.Connection, file: int) -> Standing:
    row = db.execute("SELECT entry, bookmark FROM files WHERE id = ?", (file,)).fetchone()
    if not row[0]:
        return Standing(_Claim(is_second_hand=True))
    entry = msgspec.json.decode(row[0], type=Entry)
    facts = msgspec.msgpack.decode(row[1], type=Bookmark).facts
    kind = source_of(entry.path).kind
    claim = _Claim(
        is_second_hand=kind == "pulled",
        is_subagents=kind == "agent",
        generation=len(entry.identity.forked_from),
        ended=facts.ended,
        path=entry.path,
    )
    return Standing(claim, facts.copied_events)


def unsettled_by_growth(db: sqlite3.Connection, file: int, before: Standing) -> set[int]:
    """A file's kin, if what was appended to it may have changed its rank among them."""
    kin, after = kin_of(db, file), standing_of(db, file)
    first, last = before.claim.ended, after.claim.ended
    only_ends_later = after == before._replace(claim=before.claim._replace(ended=last))
    passes_another = any(first <= standing_of(db, o).claim.ended <= last for o in kin - {file})
    return set() if only_ends_later and not passes_another else kin


def kin_of(db: sqlite3.Connection, file: int) -> set[int]:
    """The file and those that share events with it; nothing if none does."""
    others = {other for (other,) in db.execute("SELECT other FROM kin WHERE file = ?", (file,))}
    return others | {file} if others else set()


def note_kin(db: sqlite3.Connection, file: int, first: int) -> set[int]:
    found = db.execute(
        f"SELECT DISTINCT twin.number >> {FILE_BITS} {_TWINS}", (first, span(file)[1])
    )
    others = {other for (other,) in found}
    pairs = [pair for other in others for pair in ((file, other), (other, file))]
    db.executemany("INSERT OR IGNORE INTO kin VALUES (?, ?)", pairs)
    return kin_of(db, file) if others else set()


def forget_kin(db: sqlite3.Connection, file: int) -> set[int]:
    others = kin_of(db, file)
    pairs = [pair for other in others for pair in ((file, other), (other, file))]
    db.executemany("DELETE FROM kin WHERE file = ? AND other = ?", pairs)
    return others


def settle(db: sqlite3.Connection, files: set[int]) -> set[str]:
    """Mark the copies in these files. Returns the sessions in which that changed anything."""
    standing = cache(partial(standing_of, db))

    def claim(number: int) -> _Claim:
        file = number >> FILE_BITS
        shared, marked_copies = standing(file)
        is_marked = number - span(file)[0] < marked_copies
        return shared._replace(is_marked_as_copy=is_marked, number=number)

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
