"""The geometry of the page's timeline and bars, in percent of their width."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from math import ceil
from typing import NamedTuple

from readback import periods
from readback.model.exported import TaskReport
from readback.surfaces.exports.document import ProjectWork
from readback.text import joined

_MOST_BARS = 8
_MOST_LABELS = 7
_EVERY_DAY_UP_TO = 45
"""Over more days than this, only those with work get a column."""


class Mark(NamedTuple):
    left: float
    width: float
    task: TaskReport


class Tick(NamedTuple):
    left: float
    label: str


class Timeline(NamedTuple):
    lanes: list[tuple[str, list[Mark]]]
    ticks: list[Tick]
    caption: str


class Bar(NamedTuple):
    label: str
    width: float
    amount: str
    colour: int


class _Piece(NamedTuple):
    """Work within one day, from hour to hour by the clock."""

    day: date
    start: float
    end: float
    task: TaskReport


def timeline(projects: Sequence[ProjectWork]) -> Timeline | None:
    """A column for each day. The hours in which no day had work are left out of all of them."""
    if len(projects) > _MOST_BARS:
        rest = projects[_MOST_BARS - 1 :]
        others = ProjectWork(f"{len(rest)} others", [one for p in rest for one in p.sessions])
        projects = [*projects[: _MOST_BARS - 1], others]
    pieces = [[piece for task in p.tasks for piece in _pieces(task)] for p in projects]
    if not (everything := [piece for some in pieces for piece in some]):
        return None
    first = int(min(piece.start for piece in everything))
    last = max(ceil(max(piece.end for piece in everything)), first + 1)
    worked = sorted({piece.day for piece in everything})
    span = (worked[-1] - worked[0]).days + 1
    days = [worked[0] + timedelta(n) for n in range(span)] if span <= _EVERY_DAY_UP_TO else worked
    columns, hour = {day: n for n, day in enumerate(days)}, 100 / len(days) / (last - first)

    def left(day: date, hours: float) -> float:
        return round((columns[day] * (last - first) + hours - first) * hour, 3)

    lanes = [
        (
            project.name,
            [Mark(left(p.day, p.start), round((p.end - p.start) * hour, 3), p.task) for p in some],
        )
        for project, some in zip(projects, pieces, strict=True)
    ]
    if len(days) == 1:
        step = next(s for s in (0.25, 0.5, 1, 2, 3, 4) if (last - first) / s < _MOST_LABELS)
        marks = (first + n * step for n in range(ceil((last - first) / step)))
        ticks = [Tick(left(days[0], at), f"{int(at):02}:{int(at % 1 * 60):02}") for at in marks]
        return Timeline(lanes, ticks, periods.day_name(days[0]))
    step = ceil(len(days) / _MOST_LABELS)
    labels = (f"{d:%a} {d.day}" if step == 1 else f"{d.day} {d:%b}" for d in days[::step])
    ticks = [Tick(left(day, first), label) for day, label in zip(days[::step], labels, strict=True)]
    hours = last - first < 24 and f"{first:02}:00 to {last:02}:00 each day"
    return Timeline(lanes, ticks, joined("; ", hours, len(days) < span and "only days with work"))


def bars(amounts: Sequence[tuple[str, int, int]], spell: Callable[[int], str]) -> list[Bar]:
    """From labels with their amounts and colours. The smallest are added up in one last bar."""
    rows = [row for row in amounts if row[1]]
    if len(rows) > _MOST_BARS:
        kept = sorted(rows, key=lambda row: -row[1])[: _MOST_BARS - 1]
        rest = sum(row[1] for row in rows) - sum(row[1] for row in kept)
        rows = [*kept, (f"{len(rows) - len(kept)} others", rest, -1)]
    most = max((amount for _, amount, _ in rows), default=0)
    return [Bar(label, round(100 * n / most, 1), spell(n), colour) for label, n, colour in rows]


def _pieces(task: TaskReport) -> Iterator[_Piece]:
    for stretch in task.stretches:
        start, end = periods.local(stretch.start), periods.local(stretch.end)
        for number in range((end.date() - start.date()).days + 1):
            midnight = datetime.combine(start.date() + timedelta(number), time())
            since, until = ((at - midnight) / timedelta(hours=1) for at in (start, end))
            yield _Piece(midnight.date(), max(since, 0), min(max(until, since), 24), task)
