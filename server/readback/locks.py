"""A lock between processes, which the system releases if its holder is killed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def lock(path: Path, wait: float) -> Iterator[bool]:
    """Yields whether the lock was had within `wait` seconds.

    SQLite's file locking is portable and already loaded; `filelock` takes 40 ms to import.
    """
    with closing(sqlite3.connect(path, timeout=wait, isolation_level=None)) as holder:
        if path.stat().st_size:
            path.write_bytes(b"")
        try:
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        yield holder.in_transaction
