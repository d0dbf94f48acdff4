"""Off switch, preflight, refresh, hiding, redaction, size budget, wrapper and audit line."""

import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from readback import config, periods
from readback.answers import caller as callers
from readback.answers.answer import Answer, count, stamp
from readback.answers.caller import Clues
from readback.answers.catalog import Tool
from readback.answers.context import Context, Surface
from readback.config import Settings
from readback.errors import ReadbackError
from readback.gate import outgoing, requests
from readback.gate.failures import explain
from readback.index import database
from readback.index.refresh import Index, Need
from readback.index.sources import Scan
from readback.places import Places
from readback.privacy import audit, inert, preflight, switch
from readback.privacy.reach import Caller
from readback.privacy.redaction import Redactor, kinds_in
from readback.transcripts.store import MODE

MODEL_PATIENCE = 4.0
"""Seconds that an MCP call waits for a first index before it answers from what is there."""
_CALL_ARRIVES_WITHIN = 0.4

T = TypeVar("T")


class Request(NamedTuple):
    name: str
    answer: Callable[[Context], Answer]
    clues: Clues = Clues()
    need: Need = Need()
    json: bool = False
    needs_caller: bool = False
    room: int = 0
    """Overrides the answer's own budget."""
    hook: bool = False


class Reply(NamedTuple):
    text: str
    """Ready for whoever asked: JSON, text for the owner, or wrapped text for a model."""
    answer: Answer
    to_owner: bool


class Gate:
    def __init__(self, places: Places, surface: Surface, allow: tuple[str, ...] = ()) -> None:
        """`allow` names the bodies, diffs or output, that the server was started with in full."""
        self.places = places
        self.surface = surface
        self._allow = allow
        self._index: Index | None = None
        self._redactor = Redactor()
        self._turn = threading.RLock()

    def ask(
        self,
        tool: Tool,
        arguments: dict[str, Any],
        clues: Clues,
        *,
        json: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> Reply:
        def request() -> Request:
            store = self.open().store
            query = requests.parse(tool, arguments)
            wanted = requests.wanted(tool, query, store)
            return Request(
                tool.name,
                lambda context: tool.answer(context, query),
                clues,
                Need(
                    wanted, math.inf if self.surface == "cli" else MODEL_PATIENCE, progress=progress
                ),
                json,
                requests.depends_on_caller(tool, query),
                outgoing.MAX_BYTES if getattr(query, "limit", None) else 0,
            )

        return self.serve(tool.name, request)

    def serve(self, name: str, request: Callable[[], Request]) -> Reply:
        """Raises only ReadbackError, with a message that is safe to show."""
        with self._turn:
            try:
                return self.repairing(lambda: self._serve(request()))
            except Exception as error:
                failure = self.explain(error)
            with suppress(OSError, sqlite3.Error):
                self.places.make(self.places.home)
                self._log(name, str(failure), None)
            raise failure

    def warm_up(self) -> None:
        """Start indexing before the first question. Whatever is wrong, that question will say."""
        with self._turn, suppress(Exception):
            index = self.open()
            with index.snapshot(self.checked_scan(index), Need(seconds=0)):
                pass

    def explain(self, error: Exception) -> ReadbackError:
        known = explain(error, self.places)
        # An error can quote titles and paths from the history.
        message = inert.defused(self._redactor(inert.printable(str(known))))
        return type(known)(message[:2_000])

    def open(self) -> Index:
        """The index, unless readback is off."""
        self._check_switch()
        return self.index()

    def index(self) -> Index:
        """The one for the settings in force now."""
        settings = config.load(self.places)
        if not self._index or self._index.settings != settings or not self._index.path.exists():
            self.close()
            self._redactor = Redactor(pii=settings.redact_pii, patterns=settings.redact_patterns)
            self._index = Index(self.places, settings, watch=self.surface not in ("cli", "hook"))
        return self._index

    def checked_scan(self, index: Index) -> Scan:
        scan = index.scan()
        if not index.settings.allow_shared_store:
            loose = ((path, s[MODE]) for path, s in scan.files.items() if s[MODE] & 0o044)
            preflight.check(self.places.store, loose)
        return scan

    def repairing(self, work: Callable[[], T]) -> T:
        """The index is a cache: one that is corrupt is discarded, and the work is done again."""
        try:
            return work()
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            if isinstance(error, sqlite3.DatabaseError) and not database.is_corruption(error):
                raise
        harmed = self._index
        self.close()  # Windows cannot delete a file that is open.
        if harmed:
            database.discard(harmed.path)
        return work()

    def close(self) -> None:
        with self._turn:
            if self._index:
                self._index.close()
            self._index = None

    def _check_switch(self) -> None:
        if switch.is_off(self.places):
            ways = {"cli": "with `readback on`", "plugin": "with /readback:on"}
            way = ways.get(self.surface, f"by deleting the file {switch.flag(self.places)}")
            raise ReadbackError(f"readback is off. The user can turn it on {way}.")

    def _log(
        self, tool: str, text: str, sessions: Iterable[str] | None, *, hook: bool = False
    ) -> None:
        """`sessions` is None for a call that was refused or failed."""
        surface = "hook" if hook else self.surface if self.surface in ("cli", "hook") else "mcp"
        entry = audit.Entry(
            time=stamp(periods.now()),
            surface=surface,
            tool=tool,
            outcome="refused" if sessions is None else "ok",
            sessions=sorted(sessions or ()),
            bytes=len(text.encode(errors="replace")),
            rules=dict(kinds_in(text)),
        )
        audit.append(self.places, entry)

    def _serve(self, request: Request) -> Reply:
        index = self.open()
        redact = cache(partial(outgoing.safe_text, self._redactor))
        deadline = time.monotonic() + _CALL_ARRIVES_WITHIN
        while True:
            scan = self.checked_scan(index)
            with index.snapshot(scan, request.need) as behind:
                caller, may_learn = self._caller(index, scan, request)
                if not (may_learn and request.needs_caller and time.monotonic() < deadline):
                    budgeted = not (caller.owner or request.json)
                    settings = self._in_force(index.settings)
                    context = Context(index, scan, settings, self.surface, caller, redact, budgeted)
                    answer = request.answer(context)
                    break
            time.sleep(0.02)
        self._check_switch()  # It may have been turned off during a long wait.
        answer = replace(answer, notes=[*_caveats(request, caller, behind), *answer.notes])
        return self._send(request, outgoing.redacted(answer, redact), caller)

    def _caller(self, index: Index, scan: Scan, request: Request) -> tuple[Caller, bool]:
        if request.hook:
            return callers.of_session(index.db, request.clues.session, request.clues.folder), False
        if self.surface == "cli":
            return callers.of_command(index.db, request.clues, index.store, scan.files), False
        return callers.of_tool_call(index.db, request.clues, index.store)

    def _in_force(self, settings: Settings) -> Settings:
        widened = {name: "all" for name in self._allow if getattr(settings, name) != "none"}
        return replace(settings, **widened)

    def _send(self, request: Request, answer: Answer, caller: Caller) -> Reply:
        shown = len(answer.items)
        if request.json:
            text = outgoing.as_json(answer)
        else:
            room = None if caller.owner else request.room or answer.room
            text, shown = (
                outgoing.as_reminder(answer, request.room)
                if request.hook
                else outgoing.as_text(answer, room)
            )
            text = text if caller.owner or not text else inert.wrapped(text)
        sessions = {name for item in answer.items[:shown] for name in item.sources()}
        self._log(request.name, text, sessions, hook=request.hook)
        return Reply(text, answer, caller.owner)


def _caveats(request: Request, caller: Caller, behind: int) -> list[str]:
    notes = []
    if behind and not request.hook:
        notes.append(
            f"Partial answer: the index is still being built, newest first, with "
            f"{count(behind, 'file')} to go. Ask again in a moment."
        )
    if request.needs_caller and caller.session and not caller.certain:
        notes.append(
            f"Not sure which session is calling: {caller.session[:8]} is inferred from the "
            "server's environment."
        )
    return notes
