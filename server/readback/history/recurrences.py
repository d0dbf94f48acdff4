"""Finds what recurs across sessions: errors, workflows, topics, files and corrections."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import groupby, pairwise
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from readback import periods
from readback.history import sql
from readback.history.fixes import follow, signature, spread
from readback.history.instructions import MESSAGES, instructions_in, newest_messages
from readback.history.sql import NOT_REWOUND, Sql, of_kind
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.language.clauses import phrases_in
from readback.language.repeats import examples_of
from readback.matching import word_set
from readback.model.events import Change, Command, Event
from readback.model.session import Scope, place
from readback.paths import relative
from readback.shell.checks import steps_of
from readback.transcripts.layout import is_client_file
from readback.transcripts.repositories import in_main_tree

NEWEST = 4_000
"""Of each kind of event, so that the answer takes the same time on any store."""
_FOLLOWED = 30
_SAME_EVERYWHERE = word_set("git gh glab mkdir rm mv cp touch chmod")

Key = TypeVar("Key", bound=Hashable)


class Quote(Struct):
    text: str
    ref: str


class Recurrence(Struct):
    text: str
    times: int
    sessions: int
    refs: list[str]
    fixed: bool | None = None
    quotes: list[Quote] = []
    project: str = ""
    """The one in which it was always said, if any."""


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
        """Sequences in which each step is mostly followed by the next, and none is git's."""
        by_file: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for number, checks in self._passes:
            by_file[number >> FILE_BITS].append((number, checks))
        runs: list[tuple[tuple[str, ...], int]] = []
        for commands in map(sorted, reversed(by_file.values())):
            steps = ((step, number) for number, checks in commands for step in _steps(checks))
            distinct = [next(same) for _, same in groupby(steps, key=lambda step: step[0])]
            names = [name for name, _ in distinct]
            for length in (1, 2, 3):
                windows = zip(*(names[start:] for start in range(length)), strict=False)
                runs += [(window, distinct[n][1]) for n, window in enumerate(windows)]
        times = Counter(window for window, _ in runs)
        habits = {window for window in times if _is_habit(window, times)}
        told: set[str] = set()
        groups = self._groups((run for run in reversed(runs) if run[0] in habits), least=3)
        for group in sorted(groups, key=lambda g: -g.sessions * len(g.key) ** 2):
            if told.isdisjoint(group.key):
                told.update(group.key)
                yield self._recurrence(" → ".join(group.key), group)

    def topics(self) -> Iterator[Recurrence]:
        """Phrases of two words that differing titles share. One word alone says too little."""
        titles = Sql(
            "SELECT substr(id, 1, 8), title FROM shown WHERE ? AND driver = 'person' AND work"
            " ORDER BY ended DESC, id LIMIT ?",
            sql.active(self._scope),
            NEWEST // 4,
        )
        sessions: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        spelling: dict[tuple[str, ...], str] = {}
        for session, title in titles.run(self._history.index.db):
            for terms, phrase in phrases_in(title).items():
                sessions[terms].setdefault(title, session)
                spelling.setdefault(terms, phrase)
        for terms in sorted(sessions, key=lambda terms: -len(sessions[terms])):
            if len(some := list(sessions[terms].values())) > 2:
                yield Recurrence(spelling[terms], len(some), len(some), some[:2])

    def files(self) -> Iterator[Recurrence]:
        main = cache(in_main_tree)
        groups = self._groups(((main(path), number) for number, path in self._changes), least=1)
        for group in sorted(groups, key=lambda group: -len(group.numbers)):
            session = self._history.sessions.owner(group.numbers[0])
            if session and len(group.numbers) > 1:
                name = f"{place(session.project)}: {relative(group.key, session.project)}"
                yield self._recurrence(name, group)

    def corrections(self) -> Iterator[Recurrence]:
        messages = newest_messages(self._history, self._scope)
        self.sampled |= len(messages) == MESSAGES
        changed, commands = {path for _, path in self._changes}, {line for _, line in self._passes}
        for sayings in instructions_in(messages, changed, commands):
            owners = {
                saying: session
                for saying in sayings
                if (session := self._history.sessions.owner(saying.message.number))
            }
            quotes = [
                Quote(saying.sentence, owners[saying].ref(self._event(saying.message.number)))
                for saying in examples_of(list(owners))
            ]
            projects = {session.project for session in owners.values()}
            yield Recurrence(
                quotes[0].text,
                len(owners),
                len({session.id for session in owners.values()}),
                [quote.ref for quote in quotes],
                quotes=quotes,
                project=projects.pop() if len(projects) == 1 else "",
            )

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

    @cached_property
    def _changes(self) -> list[tuple[int, str]]:
        rows = self._rows("events.path", sql.APPLIED_CHANGE)
        clients = set(filter(is_client_file, {path for _, path in rows}))
        return [(number, path) for number, path in rows if path not in clients]

    @cached_property
    def _passes(self) -> list[tuple[int, str]]:
        return self._rows("checks", sql.FINISHED_CHECK & sql.SUCCEEDED)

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


def _is_habit(steps: tuple[str, ...], times: Counter[tuple[str, ...]]) -> bool:
    if len(steps) < 2 or len(set(steps)) < len(steps):
        return False
    if any(step.partition(" ")[0] in _SAME_EVERYWHERE for step in steps):
        return False
    return all(2 * times[pair] >= times[pair[:1]] for pair in pairwise(steps))


_steps = lru_cache(maxsize=NEWEST)(steps_of)
