"""What recurs across sessions: errors, workflows, topics, files and corrections."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice
from typing import Any, Generic, NamedTuple, TypeVar

from readback import periods
from readback.answers import catalog
from readback.answers.answer import Answer, Item, clip, count, place, reference
from readback.answers.context import Context
from readback.answers.fixes import CLIENT_FILE, follow, signature, spread
from readback.answers.scope import Scope, resolve
from readback.answers.search.terms import STOP_WORDS, root_of
from readback.index.database import FILE_BITS
from readback.paths import relative
from readback.shell.checks import steps_of
from readback.transcripts.events import Event

_NEWEST = 4_000
"""Of each kind of event, so that the answer takes the same time on any store."""
_FOLLOWED = 30
_WORKTREE = re.compile(r"/(?:\.claude/worktrees|\.worktrees)/[^/]+/")
_HEADINGS = {
    "error": "Errors that recur",
    "workflow": "Command sequences that recur",
    "topic": "Topics",
    "file": "Files that change most",
    "correction": "Corrections that the user repeats (they belong in CLAUDE.md)",
}
_EVERYDAY = frozenset(
    """add again always can check code create don file fix get implement let look make need never
    new now okay one please run see stop think told try update use want work yes
    """.split()  # noqa: SIM905
)

Key = TypeVar("Key", bound=Hashable)


class Pattern(Item):
    kind: str
    text: str
    count: int
    sessions: int
    refs: list[str]
    fixed: bool | None = None

    def sources(self) -> list[str]:
        return [ref.partition(":")[0] for ref in self.refs]

    def heading(self) -> str:
        return _HEADINGS[self.kind]

    def line(self) -> str:
        fixed = {None: "", True: ", has a verified fix", False: ", no verified fix"}[self.fixed]
        times = f"{self.count} times in " if self.count != self.sessions else ""
        counts = f"{times}{count(self.sessions, 'session')}{fixed}"
        return f"  {clip(self.text, 160)}  [{counts}]  {' '.join(self.refs)}"


class Group(NamedTuple, Generic[Key]):
    key: Key
    numbers: list[int]
    """Of its events, newest first."""
    sessions: int


def answer(context: Context, query: catalog.Scoped) -> Answer:
    scope, size = resolve(context, query), max((query.limit or 0) // len(_HEADINGS), 5)
    finder = _Finder(context, scope)
    kinds = (finder.errors, finder.workflows, finder.topics, finder.files, finder.corrections)
    items = [item for kind in kinds for item in islice(kind(), size)]
    notes = [] if items else ["Nothing recurs here yet.", context.coverage()]
    if finder.sampled:
        notes.append(f"Counts cover the newest {_NEWEST:,} commands, changes and corrections.")
    result = Answer(
        f"{scope.label}: what recurs",
        items[query.offset :][: query.limit],
        len(items),
        notes,
        query.offset,
    )
    result.activity = finder.activity() if context.caller.owner else []
    return result


class _Finder:
    def __init__(self, context: Context, scope: Scope) -> None:
        self._context = context
        self._scope = scope
        self._sessions = dict(context.db.execute("SELECT id, session FROM files"))
        self.sampled = False

    def errors(self) -> Iterator[Pattern]:
        rows = self._rows("error", "kind = 'command' AND outcome = 'failed' AND error != ''")
        signed = ((signature(error), number) for number, error in rows)
        for group in self._groups(pair for pair in signed if pair[0]):
            numbers = spread(group.numbers, lambda number: number >> FILE_BITS)[:_FOLLOWED]
            events = [self._event(number) for number in numbers]
            owners = [(self._context.owner(event.number), event) for event in events]
            fixes = (e for s, e in owners if s and follow(self._context, s, e).status == "verified")
            fixed = next(fixes, None)
            pattern = self._pattern("error", events[0].error.partition("\n")[0], group, fixed)
            pattern.fixed = bool(fixed)
            yield pattern

    def workflows(self) -> Iterator[Pattern]:
        rows = sorted(self._rows("checks", "kind = 'command' AND outcome = 'ok' AND checks != ''"))
        runs: list[tuple[tuple[str, ...], int]] = []
        for _, commands in groupby(rows, key=lambda row: row[0] >> FILE_BITS):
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
                yield self._pattern("workflow", " → ".join(group.key), group)

    def topics(self) -> Iterator[Pattern]:
        where, values = self._scope.active()
        where += " ORDER BY ended DESC, id LIMIT ?"
        sql = f"SELECT substr(id, 1, 8), title FROM shown WHERE {where}"
        sessions: dict[str, list[str]] = defaultdict(list)
        spelling: dict[str, str] = {}
        for session, title in self._context.db.execute(sql, [*values, _NEWEST // 4]):
            for root, word in _roots(title).items():
                sessions[root].append(session)
                spelling.setdefault(root, word)
        for root in sorted(sessions, key=lambda root: (-len(sessions[root]), root)):
            if (size := len(sessions[root])) > 1:
                yield Pattern("topic", spelling[root], size, size, sessions[root][:2])

    def files(self) -> Iterator[Pattern]:
        rows = self._rows("events.path", "kind = 'change' AND outcome = 'ok'")
        ours = ((number, path) for number, path in rows if not CLIENT_FILE.search(path))
        groups = self._groups(
            ((_WORKTREE.sub("/", path), number) for number, path in ours), least=1
        )
        for group in sorted(groups, key=lambda group: -len(group.numbers)):
            session = self._context.owner(group.numbers[0])
            if session and len(group.numbers) > 1:
                name = f"{place(session.project)}: {relative(group.key, session.project)}"
                yield self._pattern("file", name, group)

    def corrections(self) -> Iterator[Pattern]:
        """A correction joins the first earlier one with which it shares most of its words."""
        rows = self._rows("substr(text, 1, 300)", "detail = 'correction'")
        leaders: dict[str, list[frozenset[str]]] = defaultdict(list)
        keyed: list[tuple[Hashable, int]] = []
        for number, text in rows[: _NEWEST // 6]:
            roots = frozenset(_roots(text))
            shared = Counter(leader for root in sorted(roots) for leader in leaders[root])
            alike = (other for other, n in shared.most_common(5) if 2 * n >= len(roots | other))
            leader = next(alike, roots)
            for root in roots if leader is roots else ():
                leaders[root].append(roots)
            if roots:
                keyed.append((leader, number))
        for group in self._groups(keyed):
            yield self._pattern("correction", self._event(group.numbers[0]).text, group)

    def activity(self) -> list[list[int]]:
        """Commands and changes, by weekday and hour."""
        grid = [[0] * 24 for _ in range(7)]
        for kind in ("command", "change"):
            source, values = self._scope.source(f"kind = '{kind}'")
            sql = f"SELECT min(time), count(*) {source} GROUP BY time / 1800000"
            for time, events in self._context.db.execute(sql, values):
                moment = periods.local(time)
                grid[moment.weekday()][moment.hour] += events
        return grid

    def _rows(self, column: str, where: str) -> list[tuple[int, str]]:
        source, values = self._scope.source(f"{where} AND NOT rewound")
        sql = f"SELECT number, {column} {source} ORDER BY time DESC LIMIT {_NEWEST}"
        rows = self._context.db.execute(sql, values).fetchall()
        self.sampled |= len(rows) == _NEWEST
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

    def _event(self, number: int) -> Event:
        return next(self._context.events("number = ?", (number,)))

    def _pattern(
        self, kind: str, text: str, group: Group[Any], first: Event | None = None
    ) -> Pattern:
        events = [first or self._event(group.numbers[0]), self._event(group.numbers[-1])]
        refs = [reference(s, event) for event in events if (s := self._context.owner(event.number))]
        return Pattern(kind, text, len(group.numbers), group.sessions, list(dict.fromkeys(refs)))


def _roots(text: str) -> dict[str, str]:
    words = re.findall(r"(?<![\w/.:])[^\W\d_]{3,}(?![\w/:])", text.lower())
    return {_root(w): w for w in words if w not in STOP_WORDS and w not in _EVERYDAY}


_root = lru_cache(maxsize=4096)(root_of)
_steps = lru_cache(maxsize=_NEWEST)(steps_of)
