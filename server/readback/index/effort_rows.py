"""Stores active time and tokens."""

import sqlite3

from msgspec.structs import astuple

from readback.model.effort import QUARTER_HOUR, Spending, Stretch

TABLES = ("stretches", "spendings", "tokens")
# An earlier pass may have met the first rows of a response.
_SPEND = """
    INSERT OR FAIL INTO spendings VALUES (
        ?1, ?2, ?, ?, ?, ?, ?, ?, ?, EXISTS (SELECT 1 FROM spendings WHERE key = ?2)
    ) ON CONFLICT DO UPDATE SET
        input = max(input, excluded.input), output = max(output, excluded.output),
        cache_read = max(cache_read, excluded.cache_read),
        cache_write = max(cache_write, excluded.cache_write)
"""
_ADD_UP = f"""
    INSERT OR FAIL INTO tokens SELECT file, time / {QUARTER_HOUR} * {QUARTER_HOUR}, branch, model,
        count(*), sum(input), sum(output), sum(cache_read), sum(cache_write)
    FROM spendings WHERE file = ? AND time >= ? GROUP BY 2, 3, 4
"""


def put_stretches(db: sqlite3.Connection, file: int, stretches: list[Stretch]) -> None:
    """An earlier pass may have met the start of one."""
    rows = [(file, *astuple(stretch)) for stretch in stretches]
    db.executemany("REPLACE INTO stretches VALUES (?, ?, ?, ?, ?)", rows)


def put_spendings(
    db: sqlite3.Connection, file: int, spendings: list[Spending], *, appended: bool
) -> None:
    if not spendings:
        return
    db.executemany(_SPEND, [(file, *astuple(spending)) for spending in spendings])
    since = 0
    if appended:
        time_of = "SELECT time FROM spendings WHERE key = ? AND file = ?"
        earliest = min(db.execute(time_of, (one.key, file)).fetchone()[0] for one in spendings)
        since = earliest - earliest % QUARTER_HOUR
        db.execute("DELETE FROM tokens WHERE file = ? AND time >= ?", (file, since))
    db.execute(_ADD_UP, (file, since))


def stretches_in(db: sqlite3.Connection, file: int) -> list[Stretch]:
    rows = db.execute("SELECT * FROM stretches WHERE file = ?", (file,))
    return [Stretch(*values) for _, *values in rows]


def spendings_in(db: sqlite3.Connection, file: int) -> list[Spending]:
    rows = db.execute("SELECT * FROM spendings WHERE file = ?", (file,))
    return [Spending(*values) for _, *values, _ in rows]
