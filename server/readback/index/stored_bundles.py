"""Brings the archived and pulled files under today's rules and known values, each one once."""

import os
import sqlite3
from contextlib import suppress
from functools import partial
from pathlib import Path

from readback.archive import folder
from readback.archive.bundle import SUFFIX
from readback.archive.masking import masked
from readback.config import Settings
from readback.places import Places
from readback.privacy.remembered import recall
from readback.privacy.switch import is_off


class BundleMasker:
    """`run` takes long and needs no lock on the index. `record` needs the write lock."""

    def __init__(self, db: sqlite3.Connection, places: Places, settings: Settings) -> None:
        self._db, self._places, self._settings = db, places, settings
        self.checked: dict[str, str] = {}
        self.rewritten: list[Path] = []

    def run(self) -> None:
        """A file that cannot be rewritten now is tried again the next time."""
        places, remembered = self._places, recall(self._places)
        mask = partial(masked, redactor=remembered.redactor(self._settings))
        done = dict(self._db.execute("SELECT path, version FROM masked_bundles"))
        for path in [*places.archive.glob(f"*{SUFFIX}"), *places.pulled.glob(f"*/*{SUFFIX}")]:
            name = path.relative_to(places.home).as_posix()
            with suppress(OSError):
                version = _version(path.stat(), remembered.edition)
                if done.get(name) == version or is_off(places):
                    continue
                if written := folder.rewrite(places, path, mask):
                    self.rewritten.append(path)
                    version = _version(written, remembered.edition)
                self.checked[name] = version

    def record(self) -> None:
        db = self._db
        with db:
            db.execute("BEGIN IMMEDIATE")
            db.executemany("REPLACE INTO masked_bundles VALUES (?, ?)", self.checked.items())
            # Otherwise the file would be taken for a damaged one, and written anew.
            db.executemany(
                "UPDATE archived SET size = ?1, whole_size = ?1 WHERE session = ?2",
                [
                    (folder.size_of(path), folder.session_in(path))
                    for path in self.rewritten
                    if path.parent == self._places.archive
                ],
            )


def _version(status: os.stat_result, edition: int) -> str:
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {edition}"
