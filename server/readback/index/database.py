"""The index's tables, and finding, creating, scrubbing and discarding its file."""

import math
import os
import sqlite3
import time
import zlib
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path

from readback import __version__
from readback.config import Settings
from readback.errors import ReadbackError
from readback.index.rows import EVENT_COLUMNS
from readback.language.code_blocks import CODE_BLOCK
from readback.model.session import Session
from readback.places import Places, lock, shipped
from readback.privacy.redaction import RULES_VERSION
from readback.shell.written import WRITTEN_TEXT

FORMAT = 17
FILE_BITS = 24
"""An event's number is its file's id, shifted by this, plus its place in the file."""
SEARCH_COLUMNS = ("user", "assistant", "action", "error", "decision")
TOKENIZER = "porter unicode61 remove_diacritics 2 categories ''L* N* Co M*''"
"""With `M*`, a vowel sign stays inside its word."""
BODY_CONDITIONS = {
    "output": "kind = 'command' AND result_offset >= 0",
    "code": "(kind = 'change' AND outcome = 'ok' AND NOT inferred"
    f" OR kind = 'command' AND instr(text, '{WRITTEN_TEXT}') OR instr(text, '{CODE_BLOCK}'))",
}
"""The events that have a body in their transcript."""
IDLE_SECONDS = 3_600
"""Another version that is in use keeps its own index clean. One that is not, cannot."""
CREATION_SECONDS = 20.0
"""How long to wait for another process to create the index, which takes it milliseconds."""

_EVENT_COLUMNS = [
    f"{name} INTEGER PRIMARY KEY" if name == "number" else name for name in EVENT_COLUMNS
]
_TABLES = f"""
-- `edition` is that of the remembered values for which the stored text was last swept.
CREATE TABLE state (revision INTEGER, removals INTEGER, needs_scrub INTEGER, edition INTEGER);
INSERT INTO state VALUES (0, 0, 0, 0);

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, session TEXT, revision INTEGER,
    exposed INTEGER DEFAULT 0, entry BLOB
);
-- Apart from `files`, which every command reads whole.
CREATE TABLE bookmarks (id INTEGER PRIMARY KEY, bookmark BLOB);
CREATE INDEX exposed_files ON files (session) WHERE exposed;
CREATE INDEX files_by_session ON files (session);
CREATE INDEX files_by_revision ON files (revision);

CREATE TABLE sessions (
    id TEXT PRIMARY KEY, {", ".join(Session.__struct_fields__[1:])}
);
CREATE INDEX sessions_by_end ON sessions (ended);
CREATE INDEX sessions_by_project ON sessions (project_key);
-- Every project in which a session worked. `key` is the same for all spellings of one.
CREATE TABLE workplaces (key TEXT, session TEXT, project, PRIMARY KEY (key, session)) WITHOUT ROWID;
CREATE INDEX workplaces_by_session ON workplaces (session);

CREATE TABLE events ({", ".join(_EVENT_COLUMNS)});
CREATE INDEX events_by_key ON events (key);
CREATE INDEX commands ON events (time, outcome, copied, kind) WHERE kind = 'command';
CREATE INDEX failures ON events (time, copied, rewound, kind, outcome, error)
    WHERE kind = 'command' AND outcome = 'failed';
CREATE INDEX changes ON events (time, outcome, copied, rewound, kind, path) WHERE kind = 'change';
CREATE INDEX whole_reads ON events (time, copied, path) WHERE read_whole;
CREATE INDEX writing_calls ON events (time, delegates) WHERE may_write;
CREATE INDEX commits ON events (time) WHERE kind = 'commit';
CREATE INDEX decisions ON events (time) WHERE kind = 'decision';
CREATE INDEX handed_plans ON events (time) WHERE kind = 'plan' AND call = '';
CREATE INDEX messages ON events (time) WHERE kind IN ('prompt', 'feedback');
CREATE INDEX with_output ON events (number) WHERE {BODY_CONDITIONS["output"]};
CREATE INDEX with_code ON events (number) WHERE {BODY_CONDITIONS["code"]};

CREATE TABLE stretches (
    file INTEGER, start, end, branch, model, PRIMARY KEY (file, start)
) WITHOUT ROWID;
CREATE TABLE spendings (
    file INTEGER, key INTEGER, time, branch, model, input, output, cache_read, cache_write,
    is_repeat, PRIMARY KEY (file, time, key)
) WITHOUT ROWID;
-- Another file had the response already. Whose it is, is decided when it is counted.
CREATE INDEX repeats ON spendings (key) WHERE is_repeat;
CREATE UNIQUE INDEX spendings_by_key ON spendings (key, file);
-- The sums of `spendings` for the quarter of an hour from `time`.
CREATE TABLE tokens (
    file INTEGER, time, branch, model, responses, input, output, cache_read, cache_write,
    PRIMARY KEY (file, time, branch, model)
) WITHOUT ROWID;

CREATE TABLE sightings (file INTEGER, time, identity, anchor, kind, label, taught, listed);
CREATE INDEX sightings_by_file ON sightings (file);
-- The archived and pulled files as they were when last found to hold nothing that is to be hidden.
CREATE TABLE masked_bundles (path TEXT PRIMARY KEY, version) WITHOUT ROWID;

-- The size of each session's file in the archive: now, and when it was last written whole.
CREATE TABLE archived (session TEXT PRIMARY KEY, size, whole_size, failed_at) WITHOUT ROWID;
CREATE INDEX archive_failures ON archived (failed_at) WHERE failed_at;

-- `other` has copies of events that `file` owns, as a fork has of its parent's.
CREATE TABLE sharing (file INTEGER, other INTEGER, PRIMARY KEY (file, other)) WITHOUT ROWID;
-- Where each session's lines are in the list of typed prompts, and if its transcript has them.
CREATE TABLE history (
    session TEXT, offset INTEGER, matched INTEGER, PRIMARY KEY (session, offset)
) WITHOUT ROWID;

-- `echo` marks a passage that asked readback, and so may only repeat what is found elsewhere.
CREATE TABLE passages (first INTEGER PRIMARY KEY, last INTEGER, echo INTEGER, failed INTEGER);
CREATE VIRTUAL TABLE search USING fts5 (
    {", ".join(SEARCH_COLUMNS)}, content = '', tokenize = '{TOKENIZER}'
);
INSERT INTO search (search, rank) VALUES ('hashsize', 8000000);
"""

_CONNECTION = """
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -6000;
PRAGMA journal_size_limit = 4000000;
PRAGMA temp_store = MEMORY;
-- Sessions that are deleted or hidden, but whose rows another process has yet to remove.
CREATE TEMP TABLE masked (session TEXT PRIMARY KEY);
CREATE TEMP VIEW shown AS SELECT * FROM sessions WHERE id NOT IN masked;
CREATE VIRTUAL TABLE temp.stems USING fts5vocab (main, search, row);
"""


class Database:
    """An index is named for the code and the privacy settings that built it.

    So two versions of readback can share a home, and a stricter setting never meets old text.
    """

    def __init__(self, places: Places, settings: Settings) -> None:
        code = (__version__, FORMAT, RULES_VERSION, shipped("schema/records.json").read_bytes())
        privacy = (settings.redact_pii, settings.redact_patterns, settings.output == "none")
        self._places = places
        self._privacy = f"{zlib.crc32(repr(privacy).encode()):08x}"
        self._name = f"{self._privacy}-{zlib.crc32(repr(code).encode()):08x}"

    def find(self) -> Path | None:
        return min(self._places.indexes.glob(f"{self._name}-*.db"), default=None)

    def find_or_create(self) -> Path:
        deadline = time.monotonic() + CREATION_SECONDS
        while not (path := self.find()):
            with self.writing(wait=0.02) as held:
                if held and not self.find():
                    self._create()
            if not held and time.monotonic() > deadline:
                raise ReadbackError(
                    f"The index in {self._places.indexes} is missing, and another readback process"
                    " holds the lock that is needed to create it. Try again when that process has"
                    " finished, or end it."
                )
        return path

    def writing(self, wait: float) -> AbstractContextManager[bool]:
        return lock(self._places.make(self._places.indexes) / f"{self._name}.lock", wait)

    def discard_others(self, current: Path, *, unused_for: float = -math.inf) -> None:
        others: dict[str, list[Path]] = {}
        for path in self._places.indexes.glob("*.db*"):
            others.setdefault(path.stem, []).append(path)
        others.pop(current.stem, None)
        for files in others.values():
            with suppress(OSError):
                if all(time.time() - path.stat().st_mtime > unused_for for path in files):
                    discard(files[0].with_suffix(".db"))

    def _create(self) -> None:
        for path in self._places.indexes.glob("*.db*"):
            if path.name.startswith(self._name) or not path.name.startswith(self._privacy):
                with suppress(OSError):
                    path.unlink()
        # A new name each time: another process may still hold the last one's log open.
        path = self._places.indexes / f"{self._name}-{os.urandom(4).hex()}.db"
        draft = path.with_suffix(".db-draft")
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(draft, isolation_level=None)) as db:
            db.executescript(
                "PRAGMA page_size = 8192; PRAGMA synchronous = OFF;"
                f"BEGIN; {_TABLES} COMMIT; PRAGMA journal_mode = WAL"
            )
        draft.replace(path)


def connect(path: Path) -> sqlite3.Connection:
    """Never creates the file. One that turns out to be corrupt is discarded."""
    # With an empty authority, a network path's host stays part of the path, as SQLite needs.
    uri = path.as_uri().replace(
        "file://", "file:////" if path.drive.startswith("\\\\") else "file://", 1
    )
    db = sqlite3.connect(
        f"{uri}?mode=rw", uri=True, timeout=30, isolation_level=None, check_same_thread=False
    )
    try:
        db.executescript(_CONNECTION)
    except sqlite3.DatabaseError as error:
        db.close()
        if is_corruption(error):
            discard(path)
        raise
    return db


def discard(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        with suppress(OSError):
            os.unlink(f"{path}{suffix}")


def is_corruption(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(
        ("no such table", "Could not decode", "JSON cannot hold", "vtable constructor failed")
    )


def check_search_support() -> None:
    """Raises sqlite3.Error if this SQLite cannot make the search table."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE probe USING fts5 (text, tokenize = '{TOKENIZER}')")


def span(file: int) -> tuple[int, int]:
    """The first and last event numbers that a file can have."""
    return file << FILE_BITS, ((file + 1) << FILE_BITS) - 1


def needs_scrub(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT needs_scrub FROM state").fetchone()[0])


def scrub(path: Path) -> None:
    """Take removed text out of the file: deleting rows only frees the space. Needs the lock."""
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
