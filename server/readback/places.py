"""Where the store and readback's own files are, and how processes share the latter safely."""

import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

REPLACEABLE = "the settings, the index, the hashes of known secrets and the audit log"
IRREPLACEABLE = {
    "archive": "the kept and pulled sessions",
    "key": "the sync key and the record of what was pushed",
    "forgotten": "the list of forgotten sessions",
}
"""What the home holds that may exist nowhere else, by the name under which it can be purged."""
_PACKAGE = Path(__file__).parent
_ABANDONED_SECONDS = 600


class Places(NamedTuple):
    store: Path
    """Claude Code's config folder, with links resolved. Never written to."""
    home: Path
    """readback's own folder."""

    @classmethod
    def find(cls, store: str = "") -> "Places":
        """hooks/run.sh and run.ps1 find the home in the same way, to set the switch."""
        home = os.environ.get("READBACK_HOME") or _user_data_folder()
        return cls(usual_store(store).resolve(), Path(home).expanduser().absolute())

    @property
    def config(self) -> Path:
        return self.home / "config.toml"

    @property
    def indexes(self) -> Path:
        return self.home / "index" / self.store_name

    @property
    def archive(self) -> Path:
        return self.home / "archive" / self.store_name

    @property
    def pulled(self) -> Path:
        """Bundles from other machines, in a folder for each."""
        return self.home / "pulled" / self.store_name

    @property
    def store_name(self) -> str:
        return store_name_of(self.store)

    def environment(self) -> dict[str, str]:
        """The variables that lead another readback process to these places."""
        return {"CLAUDE_CONFIG_DIR": str(self.store), "READBACK_HOME": str(self.home)}

    def make(self, folder: Path) -> Path:
        """Create a folder of ours, inside a home that only its owner can enter."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.name == "posix" and self.home.stat().st_mode & 0o077:
            self.home.chmod(0o700)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder


def usual_store(typed: str = "") -> Path:
    """Claude Code's config folder as the person names it, links and all."""
    return Path(typed or os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser().absolute()


def store_name_of(store: Path) -> str:
    return f"{zlib.crc32(os.fsencode(store)):08x}"


def shipped(name: str) -> Path:
    """A file from the repository's root. A wheel carries those that it needs under data/."""
    packaged = _PACKAGE / "data"
    return (packaged if packaged.is_dir() else _PACKAGE.parents[1]) / name


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file so that a reader, or a kill, never meets half of it. Its mode is 600."""
    import tempfile

    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
    try:
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        _replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def clear_drafts(places: Places) -> None:
    """Remove what a killed process was writing. A recent draft may be a living one's."""
    # The home may be a folder that others use too.
    ours = (
        "config.*",
        "hidden.json",
        "keep-failure-*",
        "remembered.jsonl",
        "stores.json",
        "worktrees.json",
    )
    patterns = [f".{name}.????????.tmp" for name in ours]
    patterns += ["sync/.key.txt.*.tmp", "index/*/*.db-draft*"]
    patterns += [f"{name}/{'[0-9a-f]' * 8}/**/.*.tmp" for name in ("archive", "pulled", "sync")]
    for path in [path for pattern in patterns for path in places.home.glob(pattern)]:
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink()


def _replace(draft: str, path: Path) -> None:
    # Windows refuses for as long as another process has the file open, which is a moment.
    for _ in range(50 if os.name == "nt" else 0):
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(0.02)
    return os.replace(draft, path)


def _user_data_folder() -> str:
    if sys.platform == "win32":
        # Under AppData, Claude Desktop and a terminal would each see a copy of their own.
        return "~/.readback"
    from platformdirs import user_data_dir

    return user_data_dir("readback", appauthor=False)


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
