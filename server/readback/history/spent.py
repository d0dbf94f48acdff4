"""Adds up active time and tokens, with each moment of a session and each response counted once."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from itertools import groupby
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from readback.history import sql
from readback.history.sql import Sql
from readback.history.view import History
from readback.model.effort import LONGEST_PAUSE, QUARTER_HOUR, Spending, Stretch
from readback.model.session import Scope
from readback.periods import FOREVER, Calendar, Period

Division = Literal["project", "branch", "day", "session", "model"]
_ByPlace = dict[tuple[int, str], list[Spending]]
"""By file and label."""
_LABELS = {
    "branch": "branch",
    "model": "model",
    "day": "date(time / 1000, 'unixepoch', 'localtime')",
}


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
    for session, earliest, begins, ends, branch, model in rows:
        stretches = found.setdefault(session, [])
        if not stretches or begins - (reached := stretches[-1].end) > LONGEST_PAUSE:
            stretches.append(Stretch(max(begins, earliest), ends, branch, model))
        elif ends > reached:
            stretches.append(Stretch(reached, ends, branch, model))
    return found


def by_day(stretches: list[Stretch], calendar: Calendar) -> dict[str, list[Stretch]]:
    """By their dates, in ISO form."""
    days: dict[str, list[Stretch]] = {}
    for rest in stretches:
        while rest.start <= rest.end:
            day, midnight = calendar.day_of(rest.start)
            if rest.end < midnight:
                days.setdefault(day, []).append(rest)
                break
            days.setdefault(day, []).append(replace(rest, end=midnight))
            rest = replace(rest, start=midnight)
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
    calendar = Calendar()
    for session, some in stretches.items():
        parts = found[session]
        if by == "day":
            for day, pieces in by_day(some, calendar).items():
                parts[day].milliseconds += length_of(pieces)
        for stretch in some if by != "day" else ():
            label = stretch.branch if by == "branch" else stretch.model if by == "model" else ""
            parts[label].milliseconds += stretch.end - stretch.start
    for session, name, tokens in _tokens(history, scope, _LABELS.get(by, "''")):
        found[session][name].add(tokens)
    return found


def _tokens(history: History, scope: Scope, label: str) -> Iterator[tuple[str, str, Spent]]:
    """Nearly every response is stored once. So all are added up, and the others then corrected."""
    db = history.index.db
    sums = Sql(
        f"SELECT session, file, {label}, sum(responses), sum(input), sum(output), sum(cache_read),"
        " sum(cache_write) FROM (?) GROUP BY file, 3",
        _sums(scope),
    )
    copies, originals = _repeated(db, scope.period, label)
    for session, file, name, responses, *tokens in sums.run(db):
        total, counted = Spent(0, *tokens), (file, name)
        if counted in copies:
            for one in copies[counted]:
                total.add(Spent.of(one, -1))
            for one in originals[counted]:
                total.add(Spent.of(one))
            responses += len(originals[counted]) - len(copies[counted])
        if responses:
            yield session, name, total


def _sums(scope: Scope) -> Sql:
    """Quarters of an hour. In one that the period cuts, each response is a row of its own."""
    start, end, _ = scope.period
    quarters = Sql(
        "SELECT session, tokens.* FROM (SELECT id FROM shown WHERE ? AND ended >= ?) AS own"
        " CROSS JOIN files ON session = own.id CROSS JOIN tokens ON file = files.id"
        " WHERE time > ? AND time < ?",
        *(sql.owners(scope) & sql.IS_WORK, start, start - QUARTER_HOUR, end),
    )
    is_whole = Sql("time >= ? AND time <= ?", start, end - QUARTER_HOUR)
    whole = Sql("SELECT * FROM (?) WHERE ?", quarters, is_whole)
    if not start % QUARTER_HOUR and (end == FOREVER or not end % QUARTER_HOUR):
        return whole
    return Sql(
        "? UNION ALL SELECT session, file, time, branch, model, 1, input, output, cache_read,"
        " cache_write FROM (SELECT DISTINCT session, file, time AS began FROM (?) WHERE NOT (?))"
        " CROSS JOIN spendings USING (file) WHERE time >= began AND time < began + ? AND ?",
        *(whole, quarters, is_whole, QUARTER_HOUR, sql.during(scope.period)),
    )


def _repeated(db: sqlite3.Connection, period: Period, label: str) -> tuple[_ByPlace, _ByPlace]:
    """Every copy of the responses that have several, and each one once, where it counts.

    A fork has its parent's responses too. They belong to the session that started first.
    """
    repeated = Sql(
        f"SELECT {label}, file, key, time, branch, model, input, output, cache_read, cache_write"
        " FROM (SELECT spendings.*, started, session FROM spendings"
        " CROSS JOIN files ON files.id = spendings.file CROSS JOIN shown ON shown.id = session"
        " WHERE key IN (SELECT key FROM spendings WHERE is_repeat))"
        " WHERE ? ORDER BY key, started = 0, started, session",
        sql.during(period),
    )
    copies: _ByPlace = defaultdict(list)
    originals: _ByPlace = defaultdict(list)
    for _, rows in groupby(repeated.run(db), key=lambda row: row[2]):
        each = [((file, name), Spending(*values)) for name, file, *values in rows]
        place, fullest = each[0][0], copy(each[0][1])
        originals[place].append(fullest)
        for place, one in each:
            fullest.take_in(one)
            copies[place].append(one)
    return copies, originals
