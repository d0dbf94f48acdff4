"""Adds up active time and tokens, with each moment of a session and each response counted once."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from datetime import date
from functools import cache
from itertools import groupby
from operator import attrgetter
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


class Spent(Struct, gc=False):
    milliseconds: int = 0
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    @classmethod
    def of(cls, response: Spending, times: int = 1) -> "Spent":
        tokens = response.input, response.output, response.cache_read, response.cache_write
        return cls(0, *(times * amount for amount in tokens))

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
        start, last_day = stretch.start, periods.local(stretch.end).date()
        while start <= stretch.end and (day := periods.local(start).date()) < last_day:
            midnight = periods.whole_day(day).end
            days[day].append(Stretch(start, midnight, stretch.branch, stretch.model))
            start = midnight
        if start <= stretch.end:
            days[last_day].append(Stretch(start, stretch.end, stretch.branch, stretch.model))
    return days


def length_of(stretches: list[Stretch]) -> int:
    return sum(stretch.end - stretch.start for stretch in stretches)


def by_the_clock(stretches: list[Stretch]) -> int:
    """The time during which any of them was going on."""
    total = reached = 0
    for stretch in sorted(stretches, key=attrgetter("start")):
        if stretch.end > reached:
            total += max(stretch.end - max(stretch.start, reached), 0)
            reached = stretch.end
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
    for session, label, tokens in _tokens(history, scope, by):
        found[session][label].add(tokens)
    return found


def _tokens(history: History, scope: Scope, by: Division) -> Iterator[tuple[str, str, Spent]]:
    """Nearly every response is stored once. So all are added up, and the others then corrected."""
    db, label = history.index.db, _LABELS.get(by, "''")
    named = cache(lambda name: periods.local(name).date().isoformat() if by == "day" else name)
    owners = Sql(
        "SELECT id FROM shown WHERE ? AND ? AND ended >= ?",
        *(sql.owners(scope), sql.IS_WORK, scope.period.start),
    )
    sessions = dict(Sql("SELECT id, session FROM files WHERE session IN (?)", owners).run(db))
    # A fork has its parent's responses too. They belong to the session that started first.
    repeated = Sql(
        f"SELECT {label}, spendings.* FROM (SELECT key FROM spendings GROUP BY key"
        " HAVING count(*) > 1) CROSS JOIN spendings USING (key) CROSS JOIN (SELECT files.id AS"
        " file, shown.id, started FROM files JOIN shown ON shown.id = session) USING (file)"
        " WHERE ? ORDER BY key, started = 0, started, id",
        sql.during(scope.period),
    )
    surplus: dict[tuple[int, object], list[Spending]] = defaultdict(list)
    for _, rows in groupby(repeated.run(db), key=lambda row: row[2]):
        copies = [(file, name, Spending(*values)) for name, file, *values in rows]
        file, name, one = copies[0]
        one = copy(one)
        for its_file, its_name, other in copies:
            one.take_in(other)
            surplus[its_file, its_name].append(other)
        if file in sessions:
            yield sessions[file], named(name), Spent.of(one)
    sums = Sql(
        f"SELECT file, {label}, count(*), sum(input), sum(output), sum(cache_read),"
        " sum(cache_write) FROM spendings WHERE file IN (SELECT id FROM files WHERE session IN (?))"
        f" AND ? GROUP BY file{', 2' if by in _LABELS else ''}",
        *(owners, sql.during(scope.period)),
    )
    for file, name, responses, *tokens in sums.run(db):
        counted = surplus.get((file, name), ())
        if responses > len(counted):
            total = Spent(0, *tokens)
            for other in counted:
                total.add(Spent.of(other, -1))
            yield sessions[file], named(name), total
