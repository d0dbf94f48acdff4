"""Turns `when`, `project` and `session` into the part of the history that they name."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

from readback import periods
from readback.answers.answer import clip, place
from readback.answers.catalog import Scoped
from readback.answers.context import OF_SESSION, Context, events_in
from readback.answers.lookup import find_projects, find_session
from readback.index.database import FILE_BITS
from readback.index.rows import ACTIVITY, IS_WORK, Session, placeholders
from readback.periods import Period
from readback.transcripts.events import Event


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
        inside = events_in("shown.id")
        return (
            f"{owners} AND {IS_WORK} AND ended >= ? AND started < ? AND (started >= ? OR ended < ?"
            f" OR EXISTS (SELECT 1 FROM {inside} WHERE time >= ? AND time < ? AND NOT copied"
            f" AND {ACTIVITY}))",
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
    page: slice = slice(0, 2**62),
) -> Iterator[tuple[Session, Event]]:
    source, bound = scope.source(where, values)
    sql = f"SELECT events.* {source} ORDER BY time DESC, number DESC LIMIT ? OFFSET ?"
    rows = context.db.execute(sql, [*bound, page.stop - page.start, page.start])
    for event in starmap(Event, rows):
        if session := context.owner(event.number):
            yield session, event


def one_page(
    context: Context, scope: Scope, where: str, values: Sequence[object], page: slice
) -> tuple[list[tuple[Session, Event]], bool]:
    """A page of `newest`, and whether more follow."""
    found = list(newest(context, scope, where, values, slice(page.start, page.stop + 1)))
    size = page.stop - page.start
    return found[:size], len(found) > size


def how_many(context: Context, scope: Scope, where: str, values: Sequence[object]) -> int:
    source, bound = scope.source(where, values)
    return int(context.db.execute(f"SELECT count(*) {source}", bound).fetchone()[0])
