"""Gives each event one owner, so that what a fork copied counts once."""

import sqlite3
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

import msgspec

from readback.index.database import FILE_BITS, span
from readback.index.sources import IndexedFile, source_of
from readback.transcripts.draft import Bookmark

_SAME_KEY = """
    FROM events AS own JOIN events AS other ON other.key = own.key AND other.number != own.number
    WHERE own.number BETWEEN ? AND ?
"""


class _Claim(NamedTuple):
    """How unlikely an event is to be the original. Of those with one key, the lowest claim wins."""

    is_second_hand: bool
    """From a bundle of another machine, a subagent in a bundle, or history.jsonl."""
    is_marked_as_copy: bool = False
    is_subagents: bool = False
    generation: int = 0
    ended: int = 0
    """Where the client marked nothing, the session that stopped first is the original."""
    path: str = ""
    number: int = 0


class FileClaim(NamedTuple):
    """The part of a claim that all events of a file share, and how many are marked as copies."""

    claim: _Claim
    marked_copies: int = 0


def claim_of(db: sqlite3.Connection, file: int) -> FileClaim:
    row = db.execute("SELECT entry, bookmark FROM files WHERE id = ?", (file,)).fetchone()
    if not row[0]:
        return FileClaim(_Claim(is_second_hand=True))
    entry = msgspec.json.decode(row[0], type=IndexedFile)
    facts = msgspec.msgpack.decode(row[1], type=Bookmark).facts
    kind = source_of(entry.path).kind
    claim = _Claim(
        is_second_hand=kind == "pulled",
        is_subagents=kind == "agent",
        generation=len(entry.identity.forked_from),
        ended=facts.ended,
        path=entry.path,
    )
    return FileClaim(claim, facts.copied_events)


def affected_by_growth(db: sqlite3.Connection, file: int, before: FileClaim) -> set[int]:
    """The files to mark again, if what this one gained may have changed whose claim wins."""
    sharing, after = sharing_with(db, file), claim_of(db, file)
    first, last = before.claim.ended, after.claim.ended
    only_ends_later = after == before._replace(claim=before.claim._replace(ended=last))
    passes_another = any(first <= claim_of(db, o).claim.ended <= last for o in sharing - {file})
    return set() if only_ends_later and not passes_another else sharing


def sharing_with(db: sqlite3.Connection, file: int) -> set[int]:
    """The file and those that share events with it; nothing if none does."""
    others = {other for (other,) in db.execute("SELECT other FROM sharing WHERE file = ?", (file,))}
    return others | {file} if others else set()


def note_sharing(db: sqlite3.Connection, file: int, first: int) -> set[int]:
    found = db.execute(
        f"SELECT DISTINCT other.number >> {FILE_BITS} {_SAME_KEY}", (first, span(file)[1])
    )
    others = {other for (other,) in found}
    pairs = [pair for other in others for pair in ((file, other), (other, file))]
    db.executemany("INSERT OR IGNORE INTO sharing VALUES (?, ?)", pairs)
    return sharing_with(db, file) if others else set()


def forget_sharing(db: sqlite3.Connection, file: int) -> set[int]:
    others = sharing_with(db, file)
    pairs = [pair for other in others for pair in ((file, other), (other, file))]
    db.executemany("DELETE FROM sharing WHERE file = ? AND other = ?", pairs)
    return others


def mark_copies(db: sqlite3.Connection, files: set[int]) -> set[str]:
    """Mark the copies in these files. Returns the sessions in which that changed anything."""
    file_claim = cache(partial(claim_of, db))

    def claim(number: int) -> _Claim:
        file = number >> FILE_BITS
        shared, marked_copies = file_claim(file)
        is_marked = number - span(file)[0] < marked_copies
        return shared._replace(is_marked_as_copy=is_marked, number=number)

    changed = set()
    for file in files:
        alike = db.execute(f"SELECT own.number, other.number {_SAME_KEY} ORDER BY 1", span(file))
        copied = {
            own
            for own, pairs in groupby(alike, key=lambda pair: pair[0])
            if min(claim(other) for _, other in pairs) < claim(own)
        }
        marked = "SELECT number FROM events WHERE number BETWEEN ? AND ? AND copied"
        if wrong := copied ^ {number for (number,) in db.execute(marked, span(file))}:
            flip = "UPDATE events SET copied = NOT copied WHERE number = ?"
            db.executemany(flip, [(number,) for number in wrong])
            changed.add(db.execute("SELECT session FROM files WHERE id = ?", (file,)).fetchone()[0])
    return changed
