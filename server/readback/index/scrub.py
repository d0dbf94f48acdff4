"""Takes removed text out of the index's bytes. Deleting rows only frees the space."""

import sqlite3
from contextlib import closing
from pathlib import Path

from readback.errors import ReadbackError


def is_due(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT needs_scrub FROM state").fetchone()[0])


def scrub(path: Path) -> None:
    """Rewrite the search segments, then the whole file, and empty the log. Needs the write lock."""
    folder = str(path.parent).replace("'", "''")
    with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
        db.execute("INSERT INTO search (search) VALUES ('optimize')")
        # The copy that VACUUM makes goes to a nameless file in our own folder, not to memory.
        db.execute(f"PRAGMA temp_store_directory = '{folder}'")
        try:
            db.execute("VACUUM")
        finally:
            db.execute("PRAGMA temp_store_directory = ''")
        if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise ReadbackError("Another process is holding the index open. Try again.")
        db.execute("UPDATE state SET needs_scrub = 0")
