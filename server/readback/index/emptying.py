"""Empties an index that cannot be deleted. Windows deletes no file that a server has open."""

import sqlite3
from contextlib import closing
from pathlib import Path

from readback.index.database import scrub
from readback.places import lock

_LOCK_SECONDS = 30


def empty(path: Path) -> bool:
    """Whether no text is left in it. Whoever has it open finds it as new, and fills it again."""
    name = path.stem.rpartition("-")[0]
    try:
        with lock(path.with_name(f"{name}.lock"), _LOCK_SECONDS) as held:
            if held:
                _delete_every_row(path)
                scrub(path)
            return held
    except sqlite3.DatabaseError:
        return False


def _delete_every_row(path: Path) -> None:
    listing = "SELECT name, sql LIKE 'CREATE VIRTUAL%' FROM sqlite_master WHERE type = 'table'"
    with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS)) as db, db:
        tables = dict(db.execute(listing))
        searches = [name for name, is_virtual in tables.items() if is_virtual]
        for name in searches:
            db.execute(f"INSERT INTO {name} ({name}) VALUES ('delete-all')")
        # A search table keeps its rows in others that are named after it.
        for name in tables:
            if not name.startswith(("state", "sqlite_", *searches)):
                db.execute(f"DELETE FROM {name}")
        db.execute("UPDATE state SET revision = revision + 1, removals = removals + 1")
