"""The queries for sessions. None of them sees one that is hidden or deleted."""

import json
import sqlite3
from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

from readback.history import sql
from readback.history.sql import IS_WORK, Sql
from readback.index.database import FILE_BITS
from readback.index.rows import SESSION_COLUMN, session_of
from readback.model.session import Scope, Session

_EVERYTHING = slice(0, 2**62)


class ProjectTotals(NamedTuple):
    project: str
    sessions: int
    first: int
    last: int


class SessionQueries:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._owners: dict[int, Session | None] = {}

    def where(self, condition: Sql) -> Iterator[Session]:
        rows = Sql(f"SELECT {SESSION_COLUMN} FROM shown WHERE ?", condition).run(self._db)
        return map(session_of, rows)

    def by_id(self, name: str) -> Session | None:
        return next(self.where(Sql("id = ?", name)), None)

    def by_prefix(self, prefix: str) -> list[Session]:
        ranges = [Sql("id BETWEEN ? AND ?", p, p + "\uffff") for p in (prefix, f"note-{prefix}")]
        return list(self.where((ranges[0] | ranges[1]) & Sql("started")))

    def owner(self, number: int) -> Session | None:
        """The session that an event belongs to."""
        file = number >> FILE_BITS
        if file not in self._owners:
            found = self.where(Sql("id = (SELECT session FROM files WHERE id = ?)", file))
            self._owners[file] = next(found, None)
        return self._owners[file]

    def active(self, scope: Scope, page: slice = _EVERYTHING, *, but: str = "") -> list[Session]:
        """Those that did something in the period, newest first."""
        rest = Sql("ORDER BY ended DESC, id LIMIT ? OFFSET ?", page.stop - page.start, page.start)
        return list(self.where(Sql("? AND id != ? ?", sql.active(scope), but, rest)))

    def overlapping(self, scope: Scope) -> dict[str, tuple[str, float | None]]:
        """By id, the project of each session that overlaps the period, and its cost in that.

        The client records only one total, and a fork's may include its parent's.
        """
        start, end, _ = scope.period
        rows = Sql(
            "SELECT id, project, CASE WHEN started >= ? AND ended < ? AND forked_from = ''"
            " THEN dollars END FROM shown WHERE ? AND ended >= ? AND started < ?",
            *(start, end, sql.owners(scope) & IS_WORK, start, end),
        )
        return {name: (project, dollars) for name, project, dollars in rows.run(self._db)}

    def count(self, scope: Scope) -> int:
        counting = Sql("SELECT count(*) FROM shown WHERE ?", sql.active(scope))
        return int(counting.run(self._db).fetchone()[0])

    def notes(self, scope: Scope) -> list[Session]:
        """The owners of memory notes, newest first."""
        notes = Sql("? AND origin = 'note' ORDER BY ended DESC, id", sql.owners(scope))
        return list(self.where(notes))

    def titles(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT id, title FROM shown WHERE started ORDER BY ended"))

    def count_expiring(self, among: set[str]) -> int:
        """Those whose transcripts the client deletes when they are old."""
        counting = Sql(
            "SELECT count(*) FROM json_each(?) CROSS JOIN shown ON shown.id = value"
            " WHERE ? AND NOT in_desktop",
            json.dumps([*among]),
            IS_WORK,
        )
        return int(counting.run(self._db).fetchone()[0])

    def project_paths(self) -> list[str]:
        paths = "SELECT min(project) FROM workplaces WHERE session NOT IN masked GROUP BY key"
        return [path for (path,) in self._db.execute(paths)]

    def has_worked_in(self, session: Session, project: str) -> bool:
        return any(self.where(sql.owners(Scope(projects=(project,), session=session))))

    def projects(self, scope: Scope) -> list[ProjectTotals]:
        """The most recently active first."""
        totals = Sql(
            "SELECT project, count(*), min(started), max(ended) FROM shown WHERE ?"
            " GROUP BY project ORDER BY 4 DESC, 1",
            sql.active(scope),
        )
        return list(starmap(ProjectTotals, totals.run(self._db)))

    def has_fork_after(self, session: Session, moment: int) -> bool:
        owners = Sql("SELECT ? UNION SELECT file FROM sharing WHERE other = ?", *[session.file] * 2)
        copiers = Sql("SELECT other FROM sharing WHERE file IN (?)", owners)
        is_fork = Sql("instr(forked_from, ?) OR file IN (? UNION ?)", session.id, owners, copiers)
        later = Sql("ended > ? AND started > ? AND id != ?", moment, moment, session.id)
        return any(self.where(later & is_fork))

    def owner_of_key(self, key: int) -> str:
        """The session that has the original of an event."""
        row = self._db.execute(
            f"SELECT session FROM events JOIN files ON id = number >> {FILE_BITS}"
            " WHERE key = ? AND NOT copied",
            (key,),
        ).fetchone()
        return row[0] if row else ""
