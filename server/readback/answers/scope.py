"""Turns `when`, `project` and `session` into the part of the history that they name."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

from readback import periods
from readback.answers.answer import clip, place
from readback.answers.catalog import Scoped
from readback.answers.context import OF_SESSION, Context
from readback.errors import NotFoundError
from readback.index.database import FILE_BITS
from readback.index.rows import Session, placeholders
from readback.paths import comparable, is_inside, name_of
from readback.periods import Period
from readback.transcripts.events import Event, key_of
from readback.transcripts.projects import project_of

REFERENCE = re.compile(r"([\w.-]{1,8}):([0-9a-f]{7})")
IS_WORK = "started AND origin != 'note'"


class Scope(NamedTuple):
    period: Period = Period()
    projects: tuple[str, ...] = ()
    session: Session | None = None
    local: bool = False
    """Leaves out what was pulled from other machines."""

    @property
    def label(self) -> str:
        names = ", ".join(dict.fromkeys(map(place, self.projects)))
        session = f"session {self.session.short}" if self.session else ""
        return ", ".join(filter(None, (self.period.label, clip(names, 80), session)))

    def why_empty(self, context: Context) -> str:
        if self.session and self.session.forked_from:
            parent = self.session.forked_from.split()[-1][:8]
            return f"This session is a fork: what was done before that is in session {parent}."
        if self.session:
            return "Only one session was looked at; session 'all' widens that."
        return context.coverage()

    def owners(self) -> tuple[str, list[object]]:
        """A condition on `shown`, whatever the period."""
        terms, values = ["origin != 'pulled'" if self.local else "1"], list[object]()
        if self.projects:
            terms.append(f"project IN ({placeholders(len(self.projects))})")
            values += self.projects
        if self.session:
            terms.append("id = ?")
            values.append(self.session.id)
        return " AND ".join(terms), values

    def files(self, number: str) -> tuple[str, list[object]]:
        """A condition on a column of event numbers."""
        file = f"{number} >> {FILE_BITS}"
        if not (self.projects or self.session or self.local):
            return f"{file} NOT IN (SELECT id FROM files WHERE session IN masked)", []
        owners, values = self.owners()
        inner = f"SELECT id FROM files WHERE session IN (SELECT id FROM shown WHERE {owners})"
        return f"{file} IN ({inner})", values

    def active(self) -> tuple[str, list[object]]:
        """A condition on `shown`: the session did something in the period."""
        owners, values = self.owners()
        start, end, _ = self.period
        inside = OF_SESSION.replace("?", "shown.id")
        return (
            f"{owners} AND {IS_WORK} AND ended >= ? AND started < ? AND (started >= ? OR ended < ?"
            f" OR EXISTS (SELECT 1 FROM {inside} WHERE time >= ? AND time < ? AND NOT copied"
            " AND kind IN ('prompt', 'reply', 'command', 'change', 'call')))",
            [*values, *(start, end) * 3],
        )

    def source(self, where: str, values: Sequence[object] = ()) -> tuple[str, list[object]]:
        """`FROM ... WHERE ...` for the events in scope that meet a condition."""
        start, end, _ = self.period
        rest = f"time >= ? AND time < ? AND NOT copied AND {where}"
        if self.session:
            return f"FROM {OF_SESSION} WHERE {rest}", [self.session.id, start, end, *values]
        files, owners = self.files("number")
        return f"FROM events WHERE {files} AND {rest}", [*owners, start, end, *values]


def resolve(context: Context, query: Scoped, *, default_to_caller: bool = False) -> Scope:
    projects = find_projects(context, query.project)
    named = query.session.strip()
    if not named and default_to_caller and not projects and not context.caller.owner:
        named = "current" if context.caller.session or not context.caller.certain else ""
    session = find_session(context, named, projects) if named.lower() not in ("", "all") else None
    return Scope(periods.parse(query.when), projects, session)


def newest(
    context: Context,
    scope: Scope,
    where: str,
    values: Sequence[object] = (),
    page: slice = slice(0, -1),
) -> Iterator[tuple[Session, Event]]:
    source, bound = scope.source(where, values)
    sql = f"SELECT events.* {source} ORDER BY time DESC, number DESC LIMIT ? OFFSET ?"
    rows = context.db.execute(sql, [*bound, page.stop - page.start, page.start])
    for event in starmap(Event, rows):
        if session := context.owner(event.number):
            yield session, event


def one_page(
    context: Context, scope: Scope, where: str, values: Sequence[object], page: slice
) -> tuple[list[tuple[Session, Event]], int]:
    """A page of `newest`, and how many there are in all."""
    found = list(newest(context, scope, where, values, page))
    if not page.start and len(found) < page.stop:
        return found, len(found)
    source, bound = scope.source(where, values)
    return found, context.db.execute(f"SELECT count(*) {source}", bound).fetchone()[0]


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
    spelt, full = comparable(name).casefold(), os.path.abspath(os.path.expanduser(name))
    is_path = os.path.isabs(name) or name.startswith(("~", "."))
    enclosing = [p for p in known if is_path and is_inside(full, p) and os.path.isdir(full)]
    found = (
        [p for p in known if comparable(p) == comparable(name)]
        or [p for p in known if is_path and p == project_of(full)]
        or [p for p in known if f"/{comparable(p).casefold()}".endswith(f"/{spelt.lstrip('/')}")]
        or [p for p in enclosing if p == project_of(os.path.realpath(full))]
        or [p for p in known if not is_path and spelt in name_of(p).casefold()]
    )
    if not found:
        hint = near(name_of(name), map(name_of, known)) or context.coverage()
        raise NotFoundError(f"No project matches '{name}'. {hint} list_projects shows them all.")
    return tuple(sorted(found))


def find_session(context: Context, typed: str, projects: tuple[str, ...] = ()) -> Session:
    name, caller = typed.strip(), context.caller
    if name.lower() == "current":
        return _current(context)
    if name.lower() == "last":
        projects = projects or ((caller.project,) if caller.session and caller.project else ())
        owners, values = Scope(projects=projects).owners()
        where = f"{owners} AND {IS_WORK} AND id != ? ORDER BY ended DESC, id LIMIT 1"
        if found := context.sessions(where, [*values, caller.session]):
            return found[0]
        raise NotFoundError("There is no earlier session here. list_sessions shows all of them.")
    found = _by_prefix(context, name.lower()) or _by_prefix(context, name)
    if not found:
        owners, values = Scope(projects=projects).owners()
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
    raise NotFoundError(f"{reason} Name a session from list_sessions, or pass session 'all'.")


def _by_prefix(context: Context, prefix: str) -> list[Session]:
    exact = context.sessions("id = ?", (prefix,))
    if exact or len(prefix) < 4:
        return exact
    ranges = [bound for start in (prefix, f"note-{prefix}") for bound in (start, start + "\uffff")]
    return context.sessions("(id BETWEEN ? AND ? OR id BETWEEN ? AND ?) AND started", ranges)
