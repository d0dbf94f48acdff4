"""Finds the project, session or event that a person or a model names."""

import os
import re
from collections.abc import Iterable

from readback.answers.answer import clip
from readback.answers.context import Context
from readback.errors import NotFoundError, UsageError
from readback.index.rows import IS_WORK, Session, placeholders
from readback.paths import absolute, comparable, name_of
from readback.transcripts.events import Event, key_of
from readback.transcripts.projects import project_of

REFERENCE = re.compile(r"([\w.-]{1,8}):([0-9a-f]{7})")


def find_projects(context: Context, typed: str) -> tuple[str, ...]:
    """A path names one project. A name gives every project that has it."""
    name = typed.strip()
    if name.lower() in ("", "all"):
        return ()
    known = [project for (project,) in context.db.execute("SELECT DISTINCT project FROM shown")]
    if name.lower() == "current":
        if not context.caller.project:
            raise NotFoundError("There is no current project here. list_projects shows the names.")
        return (context.caller.project,)
    spelt, full = comparable(name).casefold(), absolute(name)
    is_path = os.path.isabs(name) or name.startswith(("~", "."))
    found = (
        [p for p in known if comparable(p) == comparable(name)]
        or [p for p in known if is_path and p == project_of(full)]
        or [p for p in known if f"/{comparable(p).casefold()}".endswith(f"/{spelt.lstrip('/')}")]
        or [p for p in known if not is_path and spelt in name_of(p).casefold()]
    )
    if not found:
        hint = near(name_of(name), map(name_of, known)) or context.coverage()
        raise NotFoundError(f"No project matches '{name}'. {hint} list_projects shows them all.")
    return tuple(sorted(found))


def find_session(context: Context, typed: str, projects: tuple[str, ...] = ()) -> Session:
    name = typed.strip()
    match name.lower():
        case "current":
            return _current(context)
        case "last":
            return _last(context, projects)
        case "all":
            raise UsageError("This takes one session. list_sessions shows their ids.")
    found = _by_prefix(context, name.lower()) or _by_prefix(context, name)
    if not found:
        owners, values = _among(projects)
        titled = context.sessions(f"{owners} AND {IS_WORK} ORDER BY ended DESC", values)
        found = [s for s in titled if name.casefold() in s.title.casefold()]
        found = [s for s in found if name.casefold() == s.title.casefold()] or found
    if not found:
        raise NotFoundError(f"No session matches '{name}'. list_sessions shows valid ids.")
    if len(found) > 1:
        some = "; ".join(f"{s.id} ({clip(s.title, 40)})" for s in found[:5])
        raise NotFoundError(f"{len(found)} sessions match '{name}'. Give one id: {some}")
    return found[0]


def find_event(context: Context, typed: str) -> tuple[Session, Event]:
    """By reference, tool use id or record uuid."""
    name = typed.strip()
    reference = REFERENCE.fullmatch(name.lower())
    low = int(reference[2], 16) << 32 if reference else key_of(name)
    high = low + (1 << 32) - 1 if reference else low
    where = "number IN (SELECT number FROM events WHERE key BETWEEN ? AND ?) ORDER BY copied"
    for event in context.events(where, (low, high)):
        session = context.owner(event.number)
        if (
            session
            and event.kind != "own"
            and (not reference or session.short.lower() == reference[1])
        ):
            return session, event
    raise NotFoundError(
        f"Nothing has the reference '{name}'. search_history, list_file_changes and "
        "list_bash_history give valid ones."
    )


def near(name: str, names: Iterable[str]) -> str:
    from rapidfuzz import fuzz, process

    choices = sorted(set(filter(None, names)))
    close = process.extract(name, choices, scorer=fuzz.ratio, processor=str.lower, limit=3)
    return f"Near names: {', '.join(match[0] for match in close)}." if close else ""


def _current(context: Context) -> Session:
    if found := context.sessions("id = ?", (context.caller.session,)):
        return found[0]
    if context.caller.session:
        reason = "The calling session has no history that readback may show."
    elif context.caller.certain:
        reason = "No Claude Code session is calling, so none is current."
    else:
        reason = "readback cannot tell which session is calling, and will not guess."
    raise NotFoundError(f"{reason} Name a session from list_sessions; the lists also take 'all'.")


def _by_prefix(context: Context, prefix: str) -> list[Session]:
    exact = context.sessions("id = ?", (prefix,))
    if exact or len(prefix) < 4:
        return exact
    ranges = [bound for start in (prefix, f"note-{prefix}") for bound in (start, start + "\uffff")]
    return context.sessions("(id BETWEEN ? AND ? OR id BETWEEN ? AND ?) AND started", ranges)


def _among(projects: tuple[str, ...]) -> tuple[str, list[object]]:
    return (f"project IN ({placeholders(len(projects))})" if projects else "1"), [*projects]


def _last(context: Context, projects: tuple[str, ...]) -> Session:
    """In the project named, else the caller's. The owner may be in none, and then it is any."""
    caller = context.caller
    own = [(caller.project,)] if caller.project else []
    places = [projects] if projects else [*own, ()]
    for some in places[:1] if caller.session else places:
        where, values = _among(some)
        order = "AND id != ? ORDER BY ended DESC, id LIMIT 1"
        if found := context.sessions(f"{where} AND {IS_WORK} {order}", [*values, caller.session]):
            return found[0]
    raise NotFoundError("There is no earlier session here. list_sessions shows all of them.")
