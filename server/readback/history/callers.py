"""Which session is calling. It is worked out anew on every call: /clear changes it."""

import sqlite3
from collections.abc import Iterable

from readback.index.database import FILE_BITS
from readback.index.refresh import Index
from readback.index.sources import Scan
from readback.model.audience import Audience, Caller, Surface
from readback.model.events import key_of
from readback.transcripts import live
from readback.transcripts.layout import PROJECTS, stem_of
from readback.transcripts.repositories import project_of
from readback.transcripts.store import Store


def identify(index: Index, scan: Scan, surface: Surface, audience: Audience) -> tuple[Caller, bool]:
    """The caller, and whether waiting for its call to reach the disk could tell more."""
    if audience.is_hook:
        caller, may_learn = _of_session(index.db, audience.session, audience.folder), False
    elif surface == "cli":
        caller, may_learn = _of_command(index.db, audience, index.store, scan.files), False
    else:
        caller, may_learn = _of_tool_call(index.db, audience, index.store)
    budgeted = not (caller.owner or audience.wants_json)
    return caller._replace(
        surface=surface, budgeted=budgeted, wants_json=audience.wants_json
    ), may_learn


def _of_command(
    db: sqlite3.Connection, audience: Audience, store: Store, paths: Iterable[str]
) -> Caller:
    """The owner, unless Claude is running the command for one of this store's sessions."""
    known = audience.session and (
        any(stem_of(path) == audience.session for path in paths)
        or any(process.session_id == audience.session for process in live.registered(store))
    )
    if known:
        return _of_session(db, audience.session, audience.folder)
    return Caller(project=project_of(audience.folder), owner=True)


def _of_session(db: sqlite3.Connection, session: str, folder: str) -> Caller:
    row = db.execute("SELECT home_project FROM sessions WHERE id = ?", (session,)).fetchone()
    return Caller(session, row[0] if row and row[0] else project_of(folder) if folder else "")


def _of_tool_call(db: sqlite3.Connection, audience: Audience, store: Store) -> tuple[Caller, bool]:
    found = (
        audience.tool_use
        and db.execute(
            f"SELECT session FROM events JOIN files ON files.id = number >> {FILE_BITS}"
            f" WHERE key = ? AND files.path LIKE '{PROJECTS}/%' ORDER BY copied",
            (key_of(audience.tool_use),),
        ).fetchone()
    )
    if found:
        return _of_session(db, found[0], audience.folder), False
    pending = bool(audience.tool_use)
    # Even then the call is worth waiting for: the records just before it are as late as it is.
    if (pending or audience.session) and (client := live.parent_client(store)):
        return _of_session(db, client.session_id, client.cwd), pending
    if not audience.session:
        project = project_of(audience.folder) if audience.folder else ""
        return Caller(project=project, certain=not pending), pending
    guess = _of_session(db, audience.session, audience.folder)._replace(certain=False)
    cleared = db.execute(
        "SELECT 1 FROM sessions AS old JOIN sessions AS new ON new.first_project = old.home_project"
        " WHERE old.id = ? AND new.id != old.id"
        " AND (new.after_clear OR instr(new.forked_from, old.id))"
        " AND (new.ended >= old.ended OR NOT new.started)",
        (audience.session,),
    ).fetchone()
    return guess._replace(session="") if cleared else guess, pending
