"""Finds the project, session or event that a person or a model names."""

import os
import re
from collections.abc import Iterable

from readback import catalog, periods
from readback.errors import NotFoundError, UsageError
from readback.history.coverage import coverage
from readback.history.view import History
from readback.model.events import Event, OwnCall, key_of
from readback.model.session import Placed, Scope, Session
from readback.paths import absolute, comparable, loosely, name_of
from readback.text import clip
from readback.transcripts.layout import TOOL_USE_PREFIX
from readback.transcripts.repositories import project_of

REFERENCE = re.compile(r"([\w.-]{1,8}):([0-9a-f]{7})")


def resolve(history: History, query: catalog.Scoped, *, default_to_caller: bool = False) -> Scope:
    caller, projects = history.caller, find_projects(history, query.project)
    named = query.session.strip()
    is_wider = projects or query.when.strip()
    if not named and default_to_caller and not is_wider and not caller.owner:
        named = "current" if caller.session or not caller.certain else ""
    session = find_session(history, named, projects) if named.lower() not in ("", "all") else None
    return Scope(periods.parse(query.when), projects, session)


def names_an_event(typed: str) -> bool:
    return bool(REFERENCE.fullmatch(typed.lower())) or typed.startswith(TOOL_USE_PREFIX)


def find_projects(history: History, typed: str) -> tuple[str, ...]:
    """A path names one project. A name gives every project that has it."""
    name = typed.strip()
    if name.lower() in ("", "all"):
        return ()
    listing = history.caller.tool(catalog.PROJECTS)
    known = history.sessions.project_paths()
    if name.lower() == "current":
        if not history.caller.project:
            raise NotFoundError(f"There is no current project here. {listing} shows the names.")
        return (history.caller.project,)
    spelt, full = loosely(comparable(name)), absolute(name)
    is_path = os.path.isabs(name) or name.startswith(("~", "."))
    found = (
        [p for p in known if comparable(p) == comparable(name)]
        or [p for p in known if is_path and comparable(p) == comparable(project_of(full))]
        or [p for p in known if f"/{loosely(comparable(p))}".endswith(f"/{spelt.lstrip('/')}")]
        or [p for p in known if not is_path and spelt in loosely(name_of(p))]
    )
    if not found:
        hint = near(name_of(name), map(name_of, known)) or coverage(history)
        raise NotFoundError(f"No project matches '{name}'. {hint} {listing} shows them all.")
    return tuple(sorted(found))


def find_session(history: History, typed: str, projects: tuple[str, ...] = ()) -> Session:
    name, listing = typed.strip(), history.caller.tool(catalog.SESSIONS)
    match name.lower():
        case "current":
            return _current(history)
        case "last":
            return _last(history, projects)
        case "all":
            raise UsageError(f"This takes one session. {listing} shows their ids.")
    found = _by_prefix(history, name.lower()) or _by_prefix(history, name)
    if not found:
        titled = history.sessions.active(Scope(projects=projects))
        found = [s for s in titled if loosely(name) in loosely(s.title)]
        found = [s for s in found if loosely(name) == loosely(s.title)] or found
    if not found:
        raise NotFoundError(f"No session matches '{name}'. {listing} shows valid ids.")
    if len(found) > 1:
        some = "; ".join(f"{s.id} ({clip(s.title, 40)})" for s in found[:5])
        raise NotFoundError(f"{len(found)} sessions match '{name}'. Give one id: {some}")
    return found[0]


def find_event(history: History, typed: str) -> Placed[Event]:
    """By reference, tool use id or record uuid."""
    name = typed.strip()
    reference = REFERENCE.fullmatch(name.lower())
    low = int(reference[2], 16) << 32 if reference else key_of(name)
    high = low + (1 << 32) - 1 if reference else low
    for session, event in history.events.with_key(low, high):
        if not isinstance(event, OwnCall) and (
            not reference or session.short.lower() == reference[1]
        ):
            return Placed(session, event)
    search, files, commands = map(
        history.caller.tool, (catalog.SEARCH, catalog.FILES, catalog.COMMANDS)
    )
    raise NotFoundError(
        f"Nothing has the reference '{name}'. {search}, {files} and {commands} give valid ones."
    )


def near(name: str, names: Iterable[str]) -> str:
    from rapidfuzz import fuzz, process

    choices = sorted(set(filter(None, names)))
    close = process.extract(name, choices, scorer=fuzz.ratio, processor=str.lower, limit=3)
    return f"Near names: {', '.join(match[0] for match in close)}." if close else ""


def _current(history: History) -> Session:
    if found := history.sessions.by_id(history.caller.session):
        return found
    if history.caller.session:
        reason = "The calling session has no history that readback may show."
    elif history.caller.certain:
        reason = "No Claude Code session is calling, so none is current."
    else:
        reason = "readback cannot tell which session is calling, and will not guess."
    listing = history.caller.tool(catalog.SESSIONS)
    raise NotFoundError(f"{reason} Name a session from {listing}; the lists also take 'all'.")


def _by_prefix(history: History, prefix: str) -> list[Session]:
    if exact := history.sessions.by_id(prefix):
        return [exact]
    return history.sessions.by_prefix(prefix) if len(prefix) >= 4 else []


def _last(history: History, projects: tuple[str, ...]) -> Session:
    """In the project named, else the caller's. The owner may be in none, and then it is any."""
    caller = history.caller
    own = [(caller.project,)] if caller.project else []
    places = [projects] if projects else [*own, ()]
    for some in places[:1] if caller.session else places:
        if found := history.sessions.active(Scope(projects=some), slice(0, 1), but=caller.session):
            return found[0]
    listing = caller.tool(catalog.SESSIONS)
    raise NotFoundError(f"There is no earlier session here. {listing} shows all of them.")
