"""Gives each event one owner, so that what a fork copied counts once.

The work goes by key and never by pair of files, so many forks of one session cost their sum.
A row of `sharing` says that `other` has copies of events that `file` owns, or once owned.
"""

import sqlite3
from collections.abc import Iterable
from functools import cache, partial
from typing import NamedTuple

import msgspec

from readback.index.database import FILE_BITS, span
from readback.index.sources import IndexedFile, source_of
from readback.transcripts.draft import Bookmark

_SHARED_KEYS = """
    SELECT key FROM events AS own WHERE number BETWEEN ? AND ?
    AND EXISTS (SELECT 1 FROM events WHERE key = own.key AND number != own.number)
"""


class Claim(NamedTuple):
    """How unlikely a file's events are to be the originals. The lowest claim wins."""

    is_second_hand: bool
    """From a bundle of another machine, a subagent in a bundle, or history.jsonl."""
    marked_copies: int = 0
    """This many of its first events are marked as copies by the client."""
    is_subagents: bool = False
    generation: int = 0
    ended: int = 0
    """Where the client marked nothing, the session that stopped first is the original."""
    path: str = ""


def claim_of(db: sqlite3.Connection, file: int) -> Claim:
    finding = "SELECT entry, bookmark FROM files JOIN bookmarks USING (id) WHERE id = ?"
    if not (row := db.execute(finding, (file,)).fetchone()):
        return Claim(is_second_hand=True)
    entry = msgspec.json.decode(row[0], type=IndexedFile)
    facts = msgspec.msgpack.decode(row[1], type=Bookmark).facts
    kind = source_of(entry.path).kind
    return Claim(
        is_second_hand=kind == "pulled",
        marked_copies=facts.copied_events,
        is_subagents=kind == "agent",
        generation=len(entry.identity.forked_from),
        ended=facts.ended,
        path=entry.path,
    )


def shared_keys(db: sqlite3.Connection, first: int, last: int) -> list[int]:
    """Those of the events between two numbers that another event has too."""
    return [key for (key,) in db.execute(_SHARED_KEYS, (first, last))]


def contested_by_growth(db: sqlite3.Connection, file: int, before: Claim) -> list[int]:
    """The keys whose owner may have changed with what a file gained."""
    after = claim_of(db, file)
    if after != before._replace(ended=after.ended):
        return shared_keys(db, *span(file))
    # By ending later it can only lose, and only to a file that it has now outlasted.
    others = db.execute("SELECT other FROM sharing WHERE file = ?", (file,)).fetchall()
    if any(before.ended <= claim_of(db, other).ended <= after.ended for (other,) in others):
        return _release(db, file)
    return []


def contested_by_removal(db: sqlite3.Connection, file: int) -> list[int]:
    """To be called while the file's events are still there."""
    db.execute("DELETE FROM sharing WHERE other = ?", (file,))
    return _release(db, file)


def mark_copies(db: sqlite3.Connection, keys: Iterable[int]) -> set[str]:
    """Choose the owner of each key. Returns the sessions in which that changed anything."""
    claim = cache(partial(claim_of, db))

    def rank(number: int) -> tuple[object, ...]:
        is_second_hand, marked_copies, *rest = claim(file := number >> FILE_BITS)
        return is_second_hand, number - (file << FILE_BITS) < marked_copies, *rest, number

    wrong: list[int] = []
    pairs: set[tuple[int, int]] = set()
    for key in keys:
        marks = dict(db.execute("SELECT number, copied FROM events WHERE key = ?", (key,)))
        owner = min(marks, key=rank, default=0)
        wrong += [number for number, copied in marks.items() if copied != (number != owner)]
        pairs.update((owner >> FILE_BITS, number >> FILE_BITS) for number in marks)
    db.executemany("UPDATE events SET copied = NOT copied WHERE number = ?", zip(sorted(wrong)))
    db.executemany("INSERT OR IGNORE INTO sharing SELECT ?1, ?2 WHERE ?1 != ?2", pairs)
    return {
        db.execute("SELECT session FROM files WHERE id = ?", (file,)).fetchone()[0]
        for file in {number >> FILE_BITS for number in wrong}
    }


def _release(db: sqlite3.Connection, file: int) -> list[int]:
    """The keys that a file owns and others have copies of."""
    if not db.execute("DELETE FROM sharing WHERE file = ?", (file,)).rowcount:
        return []
    return [key for (key,) in db.execute(f"{_SHARED_KEYS} AND NOT copied", span(file))]
