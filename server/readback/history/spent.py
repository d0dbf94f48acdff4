"""Adds up active time and tokens, with each moment of a session and each response counted once."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import Literal

from msgspec import Struct

from readback import periods
from readback.history import sql
from readback.history.sql import Sql
from readback.history.view import History
from readback.model.effort import LONGEST_PAUSE, Spending, Stretch
from readback.model.session import Scope

Division = Literal["project", "branch", "day", "session", "model"]
_QUARTER_HOUR = 900_000
"""In every time zone, a day begins on one."""
_LABELS = {"branch": "branch", "model": "model", "day": f"time / {_QUARTER_HOUR} * {_QUARTER_HOUR}"}
_REPEATED = Sql("(SELECT key FROM spendings GROUP BY key HAVING count(*) > 1)")


class Spent(Struct, gc=False):
    milliseconds: int = 0
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    def add(self, other: "Spent") -> None:
        self.milliseconds += other.milliseconds
        self.input += other.input
        self.output += other.output
        self.cache_read += other.cache_read
        self.cache_write += other.cache_write


def active_stretches(history: History, scope: Scope) -> dict[str, list[Stretch]]:
    """By session, in order, within the period. Subagents that work side by side count once."""
    start, end, _ = scope.period
    rows = Sql(
        "SELECT own.id, max(started, ?), start, min(end, ?), stretches.branch, model"
        " FROM (SELECT id, started FROM shown WHERE ? AND ? AND ended >= ?) AS own"
        " CROSS JOIN files ON files.session = own.id CROSS JOIN stretches ON file = files.id"
        " WHERE end >= max(started, ?) AND start < ? ORDER BY 1, 3",
        *(start, end - 1, sql.owners(scope), sql.IS_WORK, start, start, end),
    ).run(history.index.db)
    found: dict[str, list[Stretch]] = {}
    for session, some in groupby(rows, key=lambda row: row[0]):
        stretches = found[session] = []
        for _, earliest, begins, ends, branch, model in some:
            reached = stretches[-1].end if stretches else None
            if reached is None or begins - reached > LONGEST_PAUSE:
                stretches.append(Stretch(max(begins, earliest), ends, branch, model))
            elif ends > reached:
                stretches.append(Stretch(reached, ends, branch, model))
    return found


def by_day(stretches: list[Stretch]) -> dict[date, list[Stretch]]:
    days: dict[date, list[Stretch]] = defaultdict(list)
    for stretch in stretches:
        start = stretch.start
        while start <= stretch.end:
            day = periods.local(start).date()
            is_last = day == periods.local(stretch.end).date()
            midnight = stretch.end + 1 if is_last else periods.whole_day(day).end
            days[day].append(
                Stretch(start, min(stretch.end, midnight), stretch.branch, stretch.model)
            )
            start = midnight
    return days


def length_of(stretches: list[Stretch]) -> int:
    return sum(stretch.end - stretch.start for stretch in stretches)


def by_the_clock(stretches: list[Stretch]) -> int:
    """The time during which any of them was going on."""
    total = reached = 0
    for stretch in sorted(stretches, key=lambda stretch: stretch.start):
        total += max(stretch.end - max(stretch.start, reached), 0)
        reached = max(reached, stretch.end)
    return total


def spent(
    history: History, scope: Scope, stretches: dict[str, list[Stretch]], by: Division
) -> dict[str, dict[str, Spent]]:
    """For each session, by branch, day or model; under "" for the other divisions."""
    found: dict[str, dict[str, Spent]] = defaultdict(lambda: defaultdict(Spent))
    for session, some in stretches.items():
        if by == "day":
            for day, pieces in by_day(some).items():
                found[session][day.isoformat()].milliseconds += length_of(pieces)
        for stretch in some if by != "day" else ():
            label = stretch.branch if by == "branch" else stretch.model if by == "model" else ""
            found[session][label].milliseconds += stretch.end - stretch.start
    for session, name, tokens in _tokens(history, scope, by):
        label = periods.local(name).date().isoformat() if isinstance(name, int) else name
        found[session][label].add(tokens)
    return found


def _tokens(history: History, scope: Scope, by: Division) -> Iterator[tuple[str, str | int, Spent]]:
    db, label = history.index.db, _LABELS.get(by, "''")
    owners = Sql(
        "SELECT id FROM shown WHERE ? AND ? AND ended >= ?",
        sql.owners(scope),
        sql.IS_WORK,
        scope.period.start,
    )
    sessions = dict(Sql("SELECT id, session FROM files WHERE session IN (?)", owners).run(db))
    once = Sql(
        f"SELECT file, {label}, sum(input), sum(output), sum(cache_read), sum(cache_write)"
        " FROM spendings WHERE file IN (SELECT id FROM files WHERE session IN (?))"
        f" AND ? AND key NOT IN ? GROUP BY file{', 2' if by in _LABELS else ''}",
        *(owners, sql.during(scope.period), _REPEATED),
    )
    for file, name, *tokens in once.run(db):
        yield sessions[file], name, Spent(0, *tokens)
    # A fork has its parent's responses too. They belong to the session that started first.
    copies = Sql(
        "SELECT spendings.* FROM spendings CROSS JOIN files ON files.id = spendings.file"
        " CROSS JOIN shown ON shown.id = files.session WHERE key IN ? AND ?"
        " ORDER BY key, started = 0, started, shown.id",
        *(_REPEATED, sql.during(scope.period)),
    )
    for _, rows in groupby(copies.run(db), key=lambda row: row[1]):
        (file, one), *others = ((file, Spending(*values)) for file, *values in rows)
        for _, other in others:
            one.take_in(other)
        if file in sessions:
            name = (
                one.time if by == "day" else {"branch": one.branch, "model": one.model}.get(by, "")
            )
            yield (
                sessions[file],
                name,
                Spent(0, one.input, one.output, one.cache_read, one.cache_write),
            )
