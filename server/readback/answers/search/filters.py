"""Inline filters, as conditions that apply before the cut to the top results."""

from collections.abc import Callable
from typing import NamedTuple

from readback import periods
from readback.answers.answer import joined
from readback.answers.context import Context
from readback.answers.lookup import find_projects, find_session, near
from readback.answers.path_filter import like, path_condition
from readback.answers.scope import Scope
from readback.errors import NotFoundError, UsageError
from readback.index.database import FILE_BITS
from readback.index.rows import placeholders
from readback.paths import name_of
from readback.periods import Period
from readback.transcripts.events import Event

_TYPED = (
    "(kind IN ('prompt', 'slash', 'answer', 'feedback') OR kind = 'decision' AND detail = 'user')"
)
_ROLES = {
    "user": (_TYPED, "user decision"),
    "assistant": (
        f"kind IN ('reply', 'plan', 'question', 'decision') AND NOT {_TYPED}",
        "assistant decision",
    ),
    "subagent": ("agent != ''", ""),
    "tool": ("tool != '' AND kind != 'decision'", "action error"),
}
_KINDS = {
    "decision": ("kind = 'decision'", "decision"),
    "solution": ("kind = 'command' AND outcome = 'failed' AND error != ''", ""),
    "plan": ("kind = 'plan'", "assistant"),
    "command": ("kind = 'command'", "action error"),
    "memory": ("kind = 'memory'", "assistant"),
}


class Filters(NamedTuple):
    scope: Scope
    where: str = "1"
    """A condition on events."""
    values: tuple[object, ...] = ()
    columns: frozenset[str] = frozenset()
    """The search columns that can hold such events; empty for all."""
    files: tuple[str, tuple[object, ...]] = ("", ())
    """For `file:` with words: the words may be anywhere in a session that touched the file."""
    solutions: bool = False

    @property
    def narrows_events(self) -> bool:
        return self.where != "1" or self.scope.period[:2] != Period()[:2]

    @property
    def with_copies(self) -> bool:
        """Within one fork, the turns that it was forked with are part of it."""
        return self.scope.session is not None

    def events_between(self, context: Context, first: int, last: int) -> list[Event]:
        where = "number BETWEEN ? AND ? AND copied <= ? AND time >= ? AND time < ?"
        values = (first, last, self.with_copies, *self.scope.period[:2], *self.values)
        events = context.events(f"{where} AND {self.where}", values)
        return [event for event in events if self.admits(context, event)]

    def admits(self, context: Context, event: Event) -> bool:
        """What SQL cannot tell: whether a failure was fixed."""
        if not self.solutions:
            return True
        from readback.answers.fixes import follow

        session = context.owner(event.number)
        return session is not None and follow(context, session, event).status == "verified"


def build(context: Context, scope: Scope, given: dict[str, list[str]], has_words: bool) -> Filters:
    """Raises NotFoundError, with near names, for a filter that matches nothing."""
    scope = _narrowed(context, scope, given)
    terms: list[str] = []
    values: list[object] = []
    columns: set[str] = set()
    files: tuple[str, tuple[object, ...]] = ("", ())
    for name, table in (("role", _ROLES), ("kind", _KINDS)):
        chosen = [_choice(name, value, table) for value in _each(given, name)]
        if chosen:
            terms.append("(" + " OR ".join(f"({where})" for where, _ in chosen) + ")")
        if chosen and all(names for _, names in chosen):
            columns = {column for _, names in chosen for column in names.split()}
    for name, condition in _CONDITIONS.items():
        parts = [condition(value) for value in given.get(name, ())]
        if not parts:
            continue
        where = "(" + " OR ".join(where for where, _ in parts) + ")"
        bound = [value for _, some in parts for value in some]
        _require_match(context, name, given[name][0], where, bound)
        if name == "file" and has_words:
            files = where, tuple(bound)
        else:
            terms.append(where)
            values += bound
    solutions = [kind.lower().rstrip("s") for kind in _each(given, "kind")] == ["solution"]
    return Filters(
        scope, " AND ".join(terms) or "1", tuple(values), frozenset(columns), files, solutions
    )


def _on_machine(name: str) -> tuple[str, list[object]]:
    machines = ["", name] if name.lower() in ("local", "this", "here") else [name]
    sessions = (
        f"SELECT id FROM shown WHERE machine COLLATE NOCASE IN ({placeholders(len(machines))})"
    )
    return f"number >> {FILE_BITS} IN (SELECT id FROM files WHERE session IN ({sessions}))", [
        *machines
    ]


def _touching(path: str) -> tuple[str, list[object]]:
    where, values = path_condition(path)
    return f"(kind = 'change' AND {where})", values


_CONDITIONS: dict[str, Callable[[str], tuple[str, list[object]]]] = {
    "branch": lambda name: ("branch LIKE ? ESCAPE '^'", [like(name)]),
    "tool": lambda name: (
        "(tool LIKE ? ESCAPE '^' AND kind != 'decision')",
        [like(name) if "_" in name else like(name)[1:-1]],
    ),
    "file": _touching,
    "machine": _on_machine,
}


def _require_match(
    context: Context, name: str, value: str, where: str, values: list[object]
) -> None:
    visible, _ = Scope().files("number")
    if context.db.execute(f"SELECT 1 FROM events WHERE {where} AND {visible}", values).fetchone():
        return
    source = {
        "file": f"path FROM events WHERE kind = 'change' AND {visible}",
        "tool": f"tool FROM events WHERE call != '' AND {visible}",
    }.get(name, f"{name} FROM shown")
    names = [known for (known,) in context.db.execute(f"SELECT DISTINCT {source}")]
    hint = near(name_of(value), map(name_of, names)) if name == "file" else near(value, names)
    raise NotFoundError(f"The filter {name}:{value} matches nothing. {hint}".strip())


def _choice(name: str, value: str, table: dict[str, tuple[str, str]]) -> tuple[str, str]:
    if chosen := table.get(value.lower()) or table.get(value.lower().rstrip("s")):
        return chosen
    raise NotFoundError(f"The filter {name}:{value} matches nothing. Use {', '.join(table)}.")


def _each(given: dict[str, list[str]], name: str) -> list[str]:
    return [part for value in given.get(name, ()) for part in value.replace(",", "|").split("|")]


def _narrowed(context: Context, scope: Scope, given: dict[str, list[str]]) -> Scope:
    (start, end, label), projects, session, _ = scope
    if "project" in given:
        named = {path for name in given["project"] for path in find_projects(context, name)}
        projects = tuple(sorted(named & set(projects) if projects else named))
        if named and not projects:
            raise NotFoundError("The project: filter and the project parameter exclude each other.")
    for name in given.get("session", ()):
        session = session if name.lower() == "all" else find_session(context, name, projects)
    try:
        start = max([start, *(periods.parse(text).start for text in given.get("after", ()))])
        end = min([end, *(periods.parse(text).start for text in given.get("before", ()))])
    except UsageError as error:
        raise NotFoundError(f"In before: or after:, {error}") from None
    if (start, end) != scope.period[:2]:
        since = start and f"from {periods.day_name(periods.local(start))}"
        until = end != periods.FOREVER and f"before {periods.day_name(periods.local(end))}"
        label = joined(" ", since, until) or label
        label = label[0].upper() + label[1:]
    return Scope(Period(start, end, label), projects, session)
