"""Finds what recurs across sessions: errors, workflows, topics, files and corrections."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from readback import periods
from readback.history import sql
from readback.history.fixes import follow, signature, spread
from readback.history.search.terms import STOP_WORDS, root_of
from readback.history.sql import NOT_REWOUND, Sql, of_kind
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.model.events import Change, Command, Event
from readback.model.session import Scope, place
from readback.paths import relative
from readback.shell.checks import steps_of
from readback.transcripts.layout import is_client_file
from readback.transcripts.repositories import in_main_tree

NEWEST = 4_000
"""Of each kind of event, so that the answer takes the same time on any store."""
_FOLLOWED = 30
_EVERYDAY = frozenset(
    """add again always can check code create don file fix get implement let look make need never
    new now okay one please run see stop think told try update use want work yes
    """.split()  # noqa: SIM905
)

Key = TypeVar("Key", bound=Hashable)


class Recurrence(Struct):
    text: str
    times: int
    sessions: int
    refs: list[str]
    fixed: bool | None = None


class Group(NamedTuple, Generic[Key]):
    key: Key
    numbers: list[int]
    """Of its events, newest first."""
    sessions: int


class Recurrences:
    def __init__(self, history: History, scope: Scope) -> None:
        self._history = history
        self._scope = scope
        self._sessions = dict(history.index.db.execute("SELECT id, session FROM files"))
        self._event = history.events.numbered
        self.sampled = False

    def errors(self) -> Iterator[Recurrence]:
        rows = self._rows("error", sql.FAILURE)
        signed = ((signature(error), number) for number, error in rows)
        for group in self._groups(pair for pair in signed if pair[0]):
            numbers = spread(group.numbers, lambda number: number >> FILE_BITS)[:_FOLLOWED]
            events = [e for e in map(self._event, numbers) if isinstance(e, Command)]
            owners = [(self._history.sessions.owner(event.number), event) for event in events]
            fixes = (e for s, e in owners if s and follow(self._history, s, e).status == "verified")
            fixed = next(fixes, None)
            pattern = self._recurrence(events[0].error.partition("\n")[0], group, fixed)
            pattern.fixed = bool(fixed)
            yield pattern

    def workflows(self) -> Iterator[Recurrence]:
        by_file: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for number, checks in self._rows("checks", sql.FINISHED_CHECK & sql.SUCCEEDED):
            by_file[number >> FILE_BITS].append((number, checks))
        runs: list[tuple[tuple[str, ...], int]] = []
        for commands in map(sorted, reversed(by_file.values())):
            steps = ((step, number) for number, checks in commands for step in _steps(checks))
            distinct = [next(same) for _, same in groupby(steps, key=lambda step: step[0])]
            names = [name for name, _ in distinct]
            for length in (2, 3):
                windows = zip(*(names[start:] for start in range(length)), strict=False)
                runs += [
                    (w, distinct[n][1]) for n, w in enumerate(windows) if len(set(w)) == length
                ]
        told: list[set[str]] = []
        groups = self._groups(reversed(runs))
        for group in sorted(groups, key=lambda g: -g.sessions * len(g.key) ** 2):
            if all(len(earlier.intersection(group.key)) < 2 for earlier in told):
                told.append(set(group.key))
                yield self._recurrence(" → ".join(group.key), group)

    def topics(self) -> Iterator[Recurrence]:
        titles = Sql(
            "SELECT substr(id, 1, 8), title FROM shown WHERE ? ORDER BY ended DESC, id LIMIT ?",
            sql.active(self._scope),
            NEWEST // 4,
        )
        sessions: dict[str, list[str]] = defaultdict(list)
        spelling: dict[str, str] = {}
        for session, title in titles.run(self._history.index.db):
            for root, word in _roots(title).items():
                sessions[root].append(session)
                spelling.setdefault(root, word)
        for root in sorted(sessions, key=lambda root: (-len(sessions[root]), root)):
            if (size := len(sessions[root])) > 1:
                yield Recurrence(spelling[root], size, size, sessions[root][:2])

    def files(self) -> Iterator[Recurrence]:
        rows = self._rows("events.path", sql.APPLIED_CHANGE)
        ours = ((number, path) for number, path in rows if not is_client_file(path))
        groups = self._groups(((in_main_tree(path), number) for number, path in ours), least=1)
        for group in sorted(groups, key=lambda group: -len(group.numbers)):
            session = self._history.sessions.owner(group.numbers[0])
            if session and len(group.numbers) > 1:
                name = f"{place(session.project)}: {relative(group.key, session.project)}"
                yield self._recurrence(name, group)

    def corrections(self) -> Iterator[Recurrence]:
        """A correction joins the first earlier one with which it shares most of its words."""
        rows = self._rows("substr(text, 1, 300)", Sql("is_correction"))
        leaders: dict[str, list[frozenset[str]]] = defaultdict(list)
        keyed: list[tuple[Hashable, int]] = []
        for number, text in rows[: NEWEST // 6]:
            roots = frozenset(_roots(text))
            shared = Counter(leader for root in sorted(roots) for leader in leaders[root])
            alike = (other for other, n in shared.most_common(5) if 2 * n >= len(roots | other))
            leader = next(alike, roots)
            for root in roots if leader is roots else ():
                leaders[root].append(roots)
            if roots:
                keyed.append((leader, number))
        for group in self._groups(keyed):
            yield self._recurrence(self._event(group.numbers[0]).text, group)

    def activity(self) -> list[list[int]]:
        """Commands and changes, by weekday and hour."""
        grid = [[0] * 24 for _ in range(7)]
        for kind in (Command, Change):
            source = sql.events_where(self._scope, of_kind(kind))
            half_hours = Sql("SELECT min(time), count(*) ? GROUP BY time / 1800000", source)
            for time, events in half_hours.run(self._history.index.db):
                moment = periods.local(time)
                grid[moment.weekday()][moment.hour] += events
        return grid

    def _rows(self, column: str, where: Sql) -> list[tuple[int, str]]:
        source = sql.events_where(self._scope, where & NOT_REWOUND)
        newest = Sql(f"SELECT number, {column} ? ORDER BY time DESC LIMIT ?", source, NEWEST)
        rows = newest.run(self._history.index.db).fetchall()
        self.sampled |= len(rows) == NEWEST
        return rows

    def _groups(self, keyed: Iterable[tuple[Key, int]], least: int = 2) -> list[Group[Key]]:
        """Those that occur in at least so many sessions, the most widespread first."""
        numbers: dict[Key, list[int]] = defaultdict(list)
        for key, number in keyed:
            numbers[key].append(number)
        groups = [
            Group(key, some, len({self._sessions[number >> FILE_BITS] for number in some}))
            for key, some in numbers.items()
            if len(some) >= least
        ]
        common = [group for group in groups if group.sessions >= least]
        return sorted(common, key=lambda group: (-group.sessions, -len(group.numbers)))

    def _recurrence(self, text: str, group: Group[Any], first: Event | None = None) -> Recurrence:
        events = [first or self._event(group.numbers[0]), self._event(group.numbers[-1])]
        refs = [
            s.ref(event) for event in events if (s := self._history.sessions.owner(event.number))
        ]
        return Recurrence(text, len(group.numbers), group.sessions, list(dict.fromkeys(refs)))


def _roots(text: str) -> dict[str, str]:
    words = re.findall(r"(?<![\w/.:])[^\W\d_]{3,}(?![\w/:])", text.lower())
    return {_root(w): w for w in words if w not in STOP_WORDS and w not in _EVERYDAY}


_root = lru_cache(maxsize=4096)(root_of)
_steps = lru_cache(maxsize=NEWEST)(steps_of)
