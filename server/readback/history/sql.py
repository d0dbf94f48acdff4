"""Pieces of SQL that carry their own values, and the conditions that the queries share."""

import os
import sqlite3
import unicodedata
from functools import reduce
from operator import or_

from readback.index.database import FILE_BITS
from readback.model.events import KINDS, Call, Change, Command, Event, Prompt, Reply
from readback.model.session import Scope
from readback.paths import comparable
from readback.periods import Period


class Sql:
    """Each `?` takes one part: a value, a tuple of values for `IN`, or another piece."""

    def __init__(self, template: str, *parts: object) -> None:
        self.text, *rest = template.split("?")
        self.values: list[object] = []
        for part, following in zip(parts, rest, strict=True):
            if isinstance(part, Sql):
                self.text += part.text
                self.values += part.values
            elif isinstance(part, tuple):
                self.text += f"({', '.join('?' * len(part))})"
                self.values += part
            else:
                self.text += "?"
                self.values.append(part)
            self.text += following

    def __and__(self, other: "Sql") -> "Sql":
        return Sql("(?) AND (?)", self, other)

    def __or__(self, other: "Sql") -> "Sql":
        return Sql("((?) OR (?))", self, other)

    def run(self, db: sqlite3.Connection) -> sqlite3.Cursor:
        return db.execute(self.text, self.values)


def of_kind(*types: type[Event]) -> Sql:
    """Spelt out, since SQLite uses a partial index only for the literal that defines it."""
    names = [f"'{KINDS[type_]}'" for type_ in types]
    return Sql(f"kind IN ({', '.join(names)})" if names[1:] else f"kind = {names[0]}")


ANY = Sql("1")
NOT_REWOUND = Sql("NOT rewound")
SUCCEEDED = Sql("outcome = 'ok'")
APPLIED_CHANGE = of_kind(Change) & SUCCEEDED
FAILURE = of_kind(Command) & Sql("outcome = 'failed' AND error != ''")
FINISHED_CHECK = of_kind(Command) & Sql("checks != '' AND outcome IN ('ok', 'failed')")
ACTIVITY = of_kind(Prompt, Reply, Command, Change, Call)
"""The events that show a session to have been at work."""
IS_WORK = Sql("started AND origin != 'note'")
"""The rows of `sessions` that are listed as sessions."""


def during(period: Period) -> Sql:
    return Sql("time >= ? AND time < ?", period.start, period.end)


def events_in(session: str | Sql) -> Sql:
    """A source of a session's events. Each of its files is one range of numbers."""
    return Sql(
        "files CROSS JOIN events NOT INDEXED ON files.session = ? AND number"
        f" BETWEEN files.id << {FILE_BITS} AND ((files.id + 1) << {FILE_BITS}) - 1",
        session,
    )


def owners(scope: Scope) -> Sql:
    """A condition on `shown`, whatever the period."""
    where = Sql("origin != 'pulled'") if scope.local else ANY
    if scope.projects:
        keys = tuple(map(comparable, scope.projects))
        where &= Sql("id IN (SELECT session FROM workplaces WHERE key IN ?)", keys)
    return where & Sql("id = ?", scope.session.id) if scope.session else where


def active(scope: Scope) -> Sql:
    """A condition on `shown`: the session did something in the period."""
    start, end = scope.period.start, scope.period.end
    acts = during(scope.period) & Sql("NOT copied") & ACTIVITY
    acted = Sql("EXISTS (SELECT 1 FROM ? WHERE ?)", events_in(Sql("shown.id")), acts)
    overlaps = Sql("ended >= ? AND started < ?", start, end)
    return (
        owners(scope) & IS_WORK & overlaps & (Sql("started >= ? OR ended < ?", start, end) | acted)
    )


def in_sessions(number: str, sessions: Sql) -> Sql:
    """A condition on a column of event numbers, given a query for the ids of their sessions."""
    return Sql(f"{number} >> {FILE_BITS} IN (SELECT id FROM files WHERE session IN (?))", sessions)


def in_scope(number: str, scope: Scope) -> Sql:
    """A condition on a column of event numbers, whatever the period."""
    if scope.projects or scope.session or scope.local:
        return in_sessions(number, Sql("SELECT id FROM shown WHERE ?", owners(scope)))
    return Sql(f"{number} >> {FILE_BITS} NOT IN (SELECT id FROM files WHERE session IN masked)")


def events_where(scope: Scope, where: Sql) -> Sql:
    """`FROM ... WHERE ...` for the events in scope that meet a condition."""
    where = during(scope.period) & Sql("NOT copied") & where
    if scope.session:
        return Sql("FROM ? WHERE ?", events_in(scope.session.id), where)
    return Sql("FROM events WHERE ?", in_scope("number", scope) & where)


def like(column: str, text: str, *, whole: bool = False) -> Sql:
    """The column holds the text, in any letter case."""
    pattern = text.replace("^", "^^").replace("%", "^%").replace("_", "^_")
    return Sql(f"{column} LIKE ? ESCAPE '^'", pattern if whole else f"%{pattern}%")


def path_like(typed: str) -> Sql:
    """For a path, a fragment or a glob. Letter case and the direction of slashes do not matter."""
    text = os.path.expanduser(typed.strip()).replace("\\", "/").removeprefix("./")
    # A keyboard gives composed letters, where macOS may have recorded them decomposed.
    forms = dict.fromkeys(unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    return reduce(or_, map(_path_like, forms)) if text else ANY


def _path_like(text: str) -> Sql:
    slashed = "replace(events.path, '\\', '/')"
    contains = like(slashed if "/" in text else "events.path", text)
    if not any(sign in text for sign in "*?["):
        return contains
    # Brackets are also common in real names, such as app/[id]/page.tsx.
    glob = text.replace("**/", "*").replace("[!", "[^").lower()
    glob = glob if glob.startswith(("/", "*")) or glob[1:2] == ":" else f"*/{glob}"
    return contains | Sql(f"lower({slashed}) GLOB ?", glob)
