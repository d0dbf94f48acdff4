"""The runs of lines that `why` finds, and how they are put together for reading."""

from collections.abc import Iterable, Iterator
from math import log10

from msgspec import field
from msgspec.structs import replace

from readback.model.answer import Item
from readback.model.turns import clip_quote
from readback.text import count, joined

MOST_RULINGS = 3
_MOST_RANGES = 12
_CLOSE_UP = 60
"""Up to so many lines, each reason is told; above it, one for each task."""


class Ruling(Item):
    """A decision, a refusal or a further instruction."""

    text: str
    session: str
    ref: str
    superseded: bool = False

    def line(self) -> str:
        source = joined(", ", self.ref, self.superseded and "superseded")
        return f"{clip_quote(self.text, 260)}  ({source})"


class LineRun(Item):
    path: str
    start: int
    end: int
    removed: bool
    """A commit took these lines out, and they are numbered as before it."""
    commit: str | None
    session: str | None = None
    ref: str | None = None
    time: str | None = None
    request: str | None = None
    reason: str | None = None
    certain: bool = False
    doubt: str | None = None
    decisions: list[Ruling] = field(default_factory=list)
    _task: str = ""
    _lines: str = ""
    _merit: float = 0
    """Of its reason."""

    def heading(self) -> str:
        return self._task or "No session is known to have written these"

    def line(self) -> str:
        rows = [f"  {joined('  ', self._lines, self.ref)}"]
        rows += [f"    Not certain: {self.doubt}"] if self.doubt else []
        rows += [f"    Reason: {self.reason}"] if self.reason else []
        return "\n".join([*rows, *(f"    {ruling.line()}" for ruling in self.decisions)])

    def sources(self) -> list[str]:
        return [*super().sources(), *(ruling.session for ruling in self.decisions)]


def by_task(runs: list[LineRun], *, of_commit: bool) -> list[LineRun]:
    """For reading: each task once, the one with most lines first, and last what none wrote."""
    tasks: dict[str, list[LineRun]] = {}
    for run in runs:
        tasks.setdefault(run._task, []).append(run)
    ranked = sorted(tasks.values(), key=lambda some: (not some[0].session, -length_of(some)))
    is_close_up = not of_commit and length_of(runs) <= _CLOSE_UP
    return [entry for some in ranked for entry in _entries(some, of_commit, is_close_up)]


def _entries(runs: list[LineRun], of_commit: bool, is_close_up: bool) -> Iterator[LineRun]:
    """One task's runs, joined where they have the same to say. Nothing is said twice."""
    groups: dict[tuple[object, ...], list[LineRun]] = {}
    for run in runs:
        detail = (run.reason, run.doubt, run._lines) if is_close_up else run.certain
        groups.setdefault((run.path, run.removed, detail), []).append(run)
    said: set[str | None] = set()
    for group in sorted(groups.values(), key=lambda some: (not some[0].certain, -length_of(some))):
        best = max(group, key=lambda run: run._merit + log10(length_of([run])))
        is_news = best.reason not in said and (is_close_up or not said)
        rulings = {r.ref: r for run in group for r in run.decisions if r.ref not in said}
        said.update([best.reason, *rulings])
        yield replace(
            best,
            reason=best.reason if is_news else None,
            doubt="; or ".join(dict.fromkeys(run.doubt for run in group if run.doubt)),
            decisions=[*rulings.values()][:MOST_RULINGS],
            _lines=_described(group, of_commit),
        )


def _described(group: list[LineRun], of_commit: bool) -> str:
    starts, ends = {run.start for run in group}, {run.end for run in group}
    firsts = sorted(start for start in starts if start - 1 not in ends)
    ranges = list(map(span_of, firsts, sorted(end for end in ends if end + 1 not in starts)))
    shown = ", ".join(ranges[:_MOST_RANGES])
    shown += f", … ({count(length_of(group), 'line')})" if ranges[_MOST_RANGES:] else ""
    if of_commit:
        return f"{group[0].path}{' lost' if group[0].removed else ''} {shown}"
    commits = {run._lines for run in group}
    return joined("  ", shown, len(commits) == 1 and commits.pop())


def span_of(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def length_of(runs: Iterable[LineRun]) -> int:
    return sum(run.end - run.start + 1 for run in runs)
