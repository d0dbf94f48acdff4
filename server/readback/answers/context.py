"""What an answer is given: the index, the settings, and who is asking."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import starmap
from typing import Literal

from readback import periods
from readback.answers.answer import day, stamp
from readback.answers.catalog import MAX_LIMIT, Paged
from readback.config import Settings
from readback.index.database import FILE_BITS
from readback.index.refresh import Index
from readback.index.rows import Session
from readback.index.sources import Scan
from readback.privacy.reach import Caller
from readback.transcripts import live
from readback.transcripts.events import Event

Surface = Literal["cli", "plugin", "bundle", "mcp", "hook"]


def events_in(session: str) -> str:
    """A source of a session's events, given SQL for its id. Each file is one range of numbers."""
    return (
        f"files CROSS JOIN events NOT INDEXED ON files.session = {session} AND number"
        f" BETWEEN files.id << {FILE_BITS} AND ((files.id + 1) << {FILE_BITS}) - 1"
    )


OF_SESSION = events_in("?")


class Context:
    def __init__(
        self,
        index: Index,
        scan: Scan,
        settings: Settings,
        surface: Surface,
        caller: Caller,
        redact: Callable[[str], str],
        budgeted: bool,
    ) -> None:
        self.index = index
        self.scan = scan
        self.db: sqlite3.Connection = index.db
        self.settings = settings
        self.surface = surface
        self.caller = caller
        self.redact = redact
        self.budgeted = budgeted
        """The answer goes to a model as text, so it has a size budget."""
        self.now = periods.now()
        self._owners: dict[int, Session | None] = {}

    @cached_property
    def processes(self) -> live.Processes:
        return live.processes(self.index.store)

    def sessions(self, where: str = "1", values: Sequence[object] = ()) -> list[Session]:
        return list(self.each_session(where, values))

    def each_session(self, where: str, values: Sequence[object]) -> Iterator[Session]:
        return starmap(Session, self.db.execute(f"SELECT * FROM shown WHERE {where}", values))

    def owner(self, number: int) -> Session | None:
        """The session that an event belongs to, unless it is masked."""
        file = number >> FILE_BITS
        if file not in self._owners:
            found = self.sessions("id = (SELECT session FROM files WHERE id = ?)", (file,))
            self._owners[file] = found[0] if found else None
        return self._owners[file]

    def events(self, where: str, values: Sequence[object] = ()) -> Iterator[Event]:
        """`where` must bound `number`: that is the only way in."""
        sql = f"SELECT * FROM events NOT INDEXED WHERE {where}"
        return starmap(Event, self.db.execute(sql, values))

    def events_of(
        self, session: Session, where: str, values: Sequence[object] = (), *, copies: bool = False
    ) -> Iterator[Event]:
        """A session's own events, its subagents' included. `copies` adds its parent's."""
        sql = f"SELECT events.* FROM {OF_SESSION} WHERE copied <= {int(copies)} AND {where}"
        return starmap(Event, self.db.execute(sql, (session.id, *values)))

    def page(self, query: Paged, default: int = 50) -> slice:
        """A model gets no more than its budget shows, so no more than that is worked out."""
        most = 200 if self.budgeted else MAX_LIMIT
        size = query.limit or (min(default, 40) if self.budgeted else default)
        return slice(query.offset, query.offset + min(size, most))

    def coverage(self) -> str:
        """How far back the history goes, for an answer that found nothing."""
        sql = "SELECT min(started), max(ended) FROM shown WHERE started > 1 AND origin != 'note'"
        first, last = self.db.execute(sql).fetchone()
        if first:
            return f"The history runs from {day(stamp(first))} to {day(stamp(last))}."
        projects = self.index.places.store / "projects"
        if projects.is_symlink():
            return (
                f"{projects} is a link, and readback follows none out of the config folder. Set "
                "CLAUDE_CONFIG_DIR to the folder that really holds it."
            )
        return (
            f"No transcripts were found in {projects}. If Claude Code "
            "keeps its files elsewhere, set CLAUDE_CONFIG_DIR to that folder."
        )

    def how_to_set(self, name: str, value: str) -> str:
        return how_to_set(self.surface, self.index.places.config.as_posix(), name, value)


def how_to_set(surface: Surface, config: str, name: str, value: str) -> str:
    """A way to change a setting that works with only what this person has installed."""
    if surface in ("cli", "plugin"):
        return f"`{'readback ' if surface == 'cli' else '/readback:'}config set {name} {value}`"
    if surface == "bundle" and name in ("diffs", "output"):
        return f"the switch for {name} in the readback extension's settings"
    spelt = value if value in ("true", "false") else f'"{value}"'
    return f"`{name} = {spelt}` in {config}"
