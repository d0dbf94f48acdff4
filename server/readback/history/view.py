"""The history as one caller may see it, at one moment. Every answer is made from this."""

from collections.abc import Callable
from functools import cached_property

from readback import periods
from readback.config import Settings
from readback.history.event_queries import EventQueries
from readback.history.session_queries import SessionQueries
from readback.index.refresh import Index
from readback.index.sources import Scan
from readback.model.audience import Caller
from readback.transcripts import live


class History:
    def __init__(
        self,
        index: Index,
        scan: Scan,
        settings: Settings,
        caller: Caller,
        redact: Callable[[str], str],
    ) -> None:
        self.index = index
        self.scan = scan
        self.settings = settings
        self.caller = caller
        self.redact = redact
        self.places = index.places
        self.now = periods.now()
        self.sessions = SessionQueries(index.db)
        self.events = EventQueries(index.db, self.sessions)

    @cached_property
    def processes(self) -> live.Processes:
        return live.processes(self.index.store, self.now)

    def how_to_set(self, name: str, value: str) -> str:
        """A way to change a setting that works with only what this person has installed."""
        surface = self.caller.surface
        if surface in ("cli", "plugin"):
            return f"`{'readback ' if surface == 'cli' else '/readback:'}config set {name} {value}`"
        if surface == "bundle" and name in ("diffs", "output"):
            return f"the switch for {name} in the readback extension's settings"
        spelt = value if value in ("true", "false") else f'"{value}"'
        return f"`{name} = {spelt}` in {self.places.config.as_posix()}"
