"""Inline filters, as conditions that apply before the cut to the top results."""

from functools import reduce
from operator import or_
from typing import NamedTuple

from readback import periods
from readback.errors import NotFoundError, UsageError
from readback.history import sql
from readback.history.lookup import find_projects, find_session, near
from readback.history.sql import ANY, Sql, of_kind
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.model.events import (
    TYPED,
    Change,
    Command,
    Compaction,
    Decision,
    Event,
    Note,
    Plan,
    Prompt,
    Question,
    Reply,
)
from readback.model.session import Scope
from readback.paths import name_of
from readback.periods import Period
from readback.text import joined


class _Kept(NamedTuple):
    where: Sql
    columns: str = ""
    """The search columns that can hold such events; empty for all."""


_ROLES = {
    "user": _Kept(of_kind(*TYPED) | Sql("author = 'user'"), "user decision"),
    "assistant": _Kept(
        of_kind(Reply, Plan, Question) | Sql("author = 'assistant'"), "assistant decision"
    ),
    "subagent": _Kept(Sql("agent != ''")),
    "tool": _Kept(Sql("tool != ''"), "action error"),
}
_KINDS = {
    "decision": _Kept(of_kind(Decision), "decision"),
    "solution": _Kept(sql.FAILURE),
    "plan": _Kept(of_kind(Plan), "assistant"),
    "command": _Kept(of_kind(Command), "action error"),
    "memory": _Kept(of_kind(Note), "assistant"),
    # These two are not in the index, and are searched by other means.
    "output": _Kept(Sql("0")),
    "code": _Kept(Sql("0")),
}


class Filters(NamedTuple):
    scope: Scope
    where: Sql = ANY
    """A condition on events."""
    columns: frozenset[str] = frozenset()
    touched: Sql | None = None
    """For `file:` with words: the words may be anywhere in a session that has such a change."""
    solutions: bool = False

    @property
    def narrows_events(self) -> bool:
        period = self.scope.period
        return self.where is not ANY or period.start > 0 or period.end < periods.FOREVER

    @property
    def with_copies(self) -> bool:
        """Within one fork, the turns that it was forked with are part of it."""
        return self.scope.session is not None

    def events_between(self, history: History, first: int, last: int) -> list[Event]:
        where = Sql("copied <= ?", self.with_copies) & sql.during(self.scope.period) & self.where
        events = history.events.between(first, last, where)
        return _out_of_view(history, [event for event in events if self.admits(history, event)])

    def on_passages(self) -> Sql:
        """A condition on the rows of `search`."""
        where = self.on_sessions("search.rowid")
        if self.narrows_events:
            where &= Sql(
                "EXISTS (SELECT 1 FROM passages CROSS JOIN events NOT INDEXED"
                " ON number BETWEEN first AND last WHERE first = search.rowid AND ?)",
                sql.during(self.scope.period) & self.where,
            )
        return where

    def on_sessions(self, number: str) -> Sql:
        """A condition on a column of event numbers."""
        where = sql.in_scope(number, self.scope)
        if self.touched:
            files = Sql(f"SELECT number >> {FILE_BITS} FROM events WHERE ?", self.touched)
            where &= sql.in_sessions(
                number, Sql("SELECT session FROM files WHERE id IN (?)", files)
            )
        return where

    def admits(self, history: History, event: Event) -> bool:
        """What SQL cannot tell: whether a failure was fixed."""
        if not (self.solutions and isinstance(event, Command)):
            return True
        from readback.history.fixes import follow

        session = history.sessions.owner(event.number)
        return session is not None and follow(history, session, event).status == "verified"


def _out_of_view(history: History, events: list[Event]) -> list[Event]:
    """The caller can see its own turn, except for what a compaction in it has taken away."""
    session = events and history.caller.session and history.sessions.owner(events[0].number)
    if not session or session.id != history.caller.session or events[-1].time < session.turn_began:
        return events
    summaries = history.events.of(session, Compaction, period=Period(session.turn_began))
    compacted = max((summary.time for summary in summaries), default=0)
    return [
        e
        for e in events
        if e.time < session.turn_began or (not isinstance(e, Prompt) and e.time < compacted)
    ]


def build(history: History, scope: Scope, given: dict[str, list[str]], has_words: bool) -> Filters:
    """Raises NotFoundError, with near names, for a filter that matches nothing."""
    scope, where, touched = _narrowed(history, scope, given), ANY, None
    columns: set[str] = set()
    for name, table in (("role", _ROLES), ("kind", _KINDS)):
        if chosen := [_choice(name, value, table) for value in _each(given, name)]:
            where &= reduce(or_, (choice.where for choice in chosen))
            if all(choice.columns for choice in chosen):
                columns = {column for choice in chosen for column in choice.columns.split()}
    for name in filter(given.__contains__, ("branch", "tool", "file", "machine")):
        condition = reduce(or_, (_condition(name, value) for value in given[name]))
        _require_match(history, name, given[name][0], condition)
        if name == "file" and has_words:
            touched = condition
        else:
            where &= condition
    solutions = kinds_in(given) == ["solution"]
    return Filters(scope, where, frozenset(columns), touched, solutions)


def kinds_in(given: dict[str, list[str]]) -> list[str]:
    return [kind.lower().rstrip("s") for kind in _each(given, "kind")]


def _condition(name: str, value: str) -> Sql:
    match name:
        case "file":
            return of_kind(Change) & sql.path_like(value)
        case "machine":
            machines = ("", value) if value.lower() in ("local", "this", "here") else (value,)
            there = Sql("SELECT id FROM shown WHERE machine COLLATE NOCASE IN ?", machines)
            return sql.in_sessions("number", there)
    return sql.like(name, value, whole=name == "tool" and "_" not in value)


def _require_match(history: History, name: str, value: str, where: Sql) -> None:
    db, visible = history.index.db, sql.in_scope("number", Scope())
    if Sql("SELECT 1 FROM events WHERE ?", where & visible).run(db).fetchone():
        return
    source = {
        "file": Sql("path FROM events WHERE ?", of_kind(Change) & visible),
        "tool": Sql("tool FROM events WHERE call != '' AND ?", visible),
    }.get(name, Sql(f"{name} FROM shown"))
    names = [known for (known,) in Sql("SELECT DISTINCT ?", source).run(db)]
    hint = near(name_of(value), map(name_of, names)) if name == "file" else near(value, names)
    raise NotFoundError(f"The filter {name}:{value} matches nothing. {hint}".strip())


def _choice(name: str, value: str, table: dict[str, _Kept]) -> _Kept:
    if chosen := table.get(value.lower()) or table.get(value.lower().rstrip("s")):
        return chosen
    raise NotFoundError(f"The filter {name}:{value} matches nothing. Use {', '.join(table)}.")


def _each(given: dict[str, list[str]], name: str) -> list[str]:
    return [part for value in given.get(name, ()) for part in value.replace(",", "|").split("|")]


def _narrowed(history: History, scope: Scope, given: dict[str, list[str]]) -> Scope:
    (start, end, label), projects, session, _ = scope
    if "project" in given:
        named = {path for name in given["project"] for path in find_projects(history, name)}
        projects = tuple(sorted(named & set(projects) if projects else named))
        if named and not projects:
            raise NotFoundError("The project: filter and the project parameter exclude each other.")
    for name in given.get("session", ()):
        session = session if name.lower() == "all" else find_session(history, name, projects)
    try:
        start = max([start, *(periods.parse(text).start for text in given.get("after", ()))])
        end = min([end, *(periods.parse(text).start for text in given.get("before", ()))])
    except UsageError as error:
        raise NotFoundError(f"In before: or after:, {error}") from None
    if (start, end) != (scope.period.start, scope.period.end):
        since = start and f"from {periods.day_name(periods.local(start))}"
        until = end != periods.FOREVER and f"before {periods.day_name(periods.local(end))}"
        label = joined(" ", since, until) or label
        label = label[0].upper() + label[1:]
    return Scope(Period(start, end, label), projects, session)
