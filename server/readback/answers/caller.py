"""Which session is calling. It is worked out anew on every call: /clear changes it."""

import os
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from readback.index.database import FILE_BITS
from readback.privacy.reach import Caller
from readback.transcripts import live
from readback.transcripts.events import key_of
from readback.transcripts.projects import project_of
from readback.transcripts.store import Store


class Clues(NamedTuple):
    tool_use: str = ""
    session: str = ""
    """From the environment. A server's goes stale after /clear; a command's or hook's does not."""
    folder: str = ""


def of_command(db: sqlite3.Connection, clues: Clues, store: Store, paths: Iterable[str]) -> Caller:
    """The owner, unless Claude is running the command for one of this store's sessions."""
    known = clues.session and (
        any(path.endswith(f"/{clues.session}.jsonl") for path in paths)
        or any(process.session_id == clues.session for process in live.registered(store))
    )
    if known:
        return of_session(db, clues.session, clues.folder)
    return Caller(project=project_of(clues.folder), owner=True)


def of_session(db: sqlite3.Connection, session: str, folder: str) -> Caller:
    row = db.execute("SELECT project FROM sessions WHERE id = ?", (session,)).fetchone()
    return Caller(session, row[0] if row and row[0] else project_of(folder) if folder else "")


def of_tool_call(db: sqlite3.Connection, clues: Clues, store: Store) -> tuple[Caller, bool]:
    """The caller, and whether waiting for its call to reach the disk could tell more."""
    found = (
        clues.tool_use
        and db.execute(
            f"SELECT session FROM events JOIN files ON files.id = number >> {FILE_BITS}"
            " WHERE key = ? AND files.path LIKE 'projects/%' ORDER BY copied",
            (key_of(clues.tool_use),),
        ).fetchone()
    )
    if found:
        return of_session(db, found[0], clues.folder), False
    pending = bool(clues.tool_use)
    # Even then the call is worth waiting for: the records just before it are as late as it is.
    if (pending or clues.session) and (client := live.parent_client(store)):
        return of_session(db, client.session_id, client.cwd), pending
    if not clues.session:
        project = project_of(clues.folder) if clues.folder else ""
        return Caller(project=project, certain=not pending), pending
    guess = of_session(db, clues.session, clues.folder)._replace(certain=False)
    cleared = db.execute(
        "SELECT 1 FROM sessions AS old JOIN sessions AS new ON new.project = old.project"
        " WHERE old.id = ? AND new.id != old.id"
        " AND (new.after_clear OR instr(new.forked_from, old.id))"
        " AND (new.ended >= old.ended OR NOT new.started)",
        (clues.session,),
    ).fetchone()
    return guess._replace(session="") if cleared else guess, pending


def from_environment(tool_use: str = "") -> Clues:
    session = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    return Clues(tool_use, session, os.environ.get("CLAUDE_PROJECT_DIR", ""))
