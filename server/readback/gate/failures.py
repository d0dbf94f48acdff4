"""Turns any exception into an error that names its cause and a next step."""

import errno
import os
import sqlite3
from pathlib import Path

from readback.errors import ReadbackError
from readback.places import Places

_IN_USE = 32
"""Windows's ERROR_SHARING_VIOLATION."""


def explain(error: Exception, places: Places) -> ReadbackError:
    if isinstance(error, ReadbackError):
        return error
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    number = getattr(error, "errno", None)
    if code == sqlite3.SQLITE_FULL or number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return ReadbackError(
            f"The disk that holds {places.home} is full. Free some space and ask again."
        )
    if code == sqlite3.SQLITE_IOERR:
        return ReadbackError(
            f"Writing in {places.home} failed; the disk may be full. Free some space and ask again."
        )
    if isinstance(error, OSError) and getattr(error, "winerror", 0) == _IN_USE:
        return ReadbackError(
            f"Another program has {error.filename} open, so Windows will not let readback change "
            "it. Try again; if that fails, quit Claude Code and Claude Desktop first."
        )
    if code in (
        sqlite3.SQLITE_READONLY,
        sqlite3.SQLITE_CANTOPEN,
        sqlite3.SQLITE_PERM,
    ) or (isinstance(error, OSError) and _is_ours(error, places)):
        cause = getattr(error, "strerror", None) or str(error)
        return ReadbackError(
            f"readback cannot use {getattr(error, 'filename', None) or places.home} ({cause}). "
            "Make it writable, or set READBACK_HOME to a folder that is."
        )
    if isinstance(error, OSError):
        return ReadbackError(
            f"readback cannot use {error.filename} ({error.strerror}). Check that path."
        )
    if isinstance(error, ImportError):
        return ReadbackError(
            f"Part of readback's installation is missing ({error.name}), as after an update or "
            "`uv cache clean`. Start readback again: in Claude Code, reconnect it in /mcp."
        )
    if "no such module: fts5" in str(error):
        return ReadbackError(
            "This Python's SQLite has no FTS5. Use another: `uv python install 3.13`."
        )
    # An exception's message can quote a transcript, so only its type and place are told.
    import traceback

    frames = traceback.extract_tb(error.__traceback__)[-3:]
    where = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return ReadbackError(
        f"readback met a fault of its own ({type(error).__name__} at {where}). Please report this "
        f"line. Deleting {places.indexes} rebuilds the index, which may clear it."
    )


def _is_ours(error: OSError, places: Places) -> bool:
    path = Path(os.fsdecode(error.filename or places.home))
    return path.is_relative_to(places.home) or path in places.home.parents
