"""The one way from a surface to an answer. `Gate._answer` is the whole pipeline, in order."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from readback import answers, config, periods
from readback.archive import trouble
from readback.catalog import Tool
from readback.config import Settings
from readback.errors import ReadbackError
from readback.gate import outgoing, requests
from readback.gate.failures import explain
from readback.history.callers import identify
from readback.history.session_queries import SessionQueries
from readback.history.view import History
from readback.index import background, database
from readback.index.refresh import Index, Need
from readback.index.sources import Scan
from readback.model.answer import NOTHING, Answer
from readback.model.audience import Audience, Caller, Progress, Surface
from readback.model.session import Scope
from readback.places import Places
from readback.privacy import audit, hiding, inert, switch
from readback.privacy.redaction import Redactor, kinds_in
from readback.text import count
from readback.transcripts import exposure

_CALL_ARRIVES_WITHIN = 0.4


class Response(NamedTuple):
    text: str
    """Ready for whoever asked: JSON, text for the owner, or wrapped text for a model."""
    answer: Answer
    caller: Caller


class Gate:
    def __init__(
        self,
        places: Places,
        surface: Surface,
        allow: tuple[str, ...] = (),
        progress: Progress | None = None,
    ) -> None:
        """`allow` names the bodies, diffs or output, that the server was started with in full."""
        self.places = places
        self.surface = surface
        self._allow = allow
        self._progress = progress
        self._index: Index | None = None
        self._redactor = Redactor()
        self._turn = threading.RLock()

    def ask(self, tool: Tool, arguments: dict[str, Any], audience: Audience) -> Response:
        """Raises only ReadbackError, with a message that is safe to show."""
        with self._turn:
            try:
                with self.discarding_a_corrupt_index():
                    return self._answer(tool, arguments, audience)
                return self._answer(tool, arguments, audience)
            except Exception as error:
                failure = self.explain(error)
            with suppress(OSError, sqlite3.Error):
                self.places.make(self.places.home)
                self._log(tool, audience, str(failure), None)
            raise failure

    def _answer(self, tool: Tool, arguments: dict[str, Any], audience: Audience) -> Response:
        index = self.open()
        query = requests.parse(tool, arguments, as_command=self.surface == "cli")
        need = requests.need(tool, query, audience, self.surface, index.store)
        needs_caller = requests.depends_on_caller(tool, query)
        if self.surface == "hook":
            index.narrow(need.project)

        # The client writes a call to its transcript a moment after making it.
        deadline = time.monotonic() + _CALL_ARRIVES_WITHIN
        while True:
            scan = self.checked_scan(index)
            with index.snapshot(scan, need) as behind:
                self._redactor = index.redactor()
                redact = cache(partial(outgoing.safe_text, self._redactor))
                if audience.is_hook:
                    index.mask_pulled()
                caller, may_learn = identify(index, scan, self.surface, audience)
                if audience.is_hook and index.hides(scan, audience.session, audience.folder):
                    answer = NOTHING
                    break
                if not (needs_caller and may_learn and time.monotonic() < deadline):
                    history = History(index, scan, self._in_force(index.settings), caller, redact)
                    answer = answers.answer(history, query)
                    break
            time.sleep(0.02)

        self._check_switch()  # It may have been turned off during a long wait.
        notes = [*_caveats(caller, needs_caller, behind), *answer.notes]
        if not (audience.is_hook or index.settings.allow_shared_store):
            notes += filter(None, [exposure.exposed_prompts(self.places.store)])
        answer = replace(answer, notes=notes)
        answer = outgoing.redacted(answer, redact)
        text, shown = outgoing.laid_out(answer, query, audience, caller)
        self._log(tool, audience, text, {name for item in shown for name in item.sources()})
        return Response(text, answer, caller)

    def warm_up(self) -> None:
        """Start indexing before the first question. Whatever is wrong, that question will say."""
        with self._turn:
            try:
                index = self.open()
                with index.snapshot(self.checked_scan(index), Need(seconds=0)):
                    pass
            except Exception:
                self.keep_in_background()

    def index_everything(self, *, alone: bool = False) -> int:
        """Returns the number of sessions. With `alone`, no other version's index is left."""
        if self._is_keeping():
            self._keep()
        index = self.open()
        index.complete(self.checked_scan(index))
        if alone:
            index.discard_other_versions()
        return SessionQueries(self.open().db).count(Scope())

    def keep_in_background(self) -> None:
        """With `keep` on, archive whatever is new, without making anyone wait. Never raises."""
        with suppress(Exception):
            if self._is_keeping():
                background.start_indexing(self.places)

    def keeping_trouble(self) -> str:
        """What the person has to know if sessions may not be reaching the archive."""
        if not self._is_keeping():
            return ""
        try:
            settings, fault = self._settings_for_keeping()
            hiding.load(self.places)
            with self.discarding_a_corrupt_index():
                self._index_under(settings)
        except Exception as error:
            return f"Sessions are not being archived. {self.explain(error)}"
        if reason := trouble.reason(self.places):
            return f"Some sessions are not archived. {self.explain(ReadbackError(reason))}"
        return fault and f"{fault} Until then, sessions are archived under the earlier settings."

    def _settings_for_keeping(self) -> tuple[Settings, str]:
        """With what is wrong in the config, if they are the last that were sound."""
        try:
            return config.load(self.places), ""
        except ReadbackError as error:
            if not (earlier := config.last_sound(self.places)):
                raise
            return replace(earlier, keep=True), str(self.explain(error))

    def _is_keeping(self) -> bool:
        return not switch.is_off(self.places) and config.wants_keep(self.places)

    def _keep(self) -> None:
        """This serves nothing, so it goes on where a broken config or preflight would refuse."""
        from readback.archive.folder import take_back
        from readback.index.keeping import failures

        settings, _ = self._settings_for_keeping()
        try:
            index = self._index_under(settings)
            take_back(self.places)
            index.complete(index.scan())
        except Exception as error:
            trouble.record(self.places, str(self.explain(error)))
            raise
        if failed := failures(index.db):
            reason = trouble.reason(self.places)
            raise ReadbackError(f"{count(failed, 'session')} could not be archived. {reason}")
        trouble.clear(self.places)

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
        return self._index_under(config.load(self.places))

    def _index_under(self, settings: Settings) -> Index:
        if not self._index or self._index.settings != settings or not self._index.path.exists():
            self.close()
            self._redactor = Redactor(pii=settings.redact_pii, patterns=settings.redact_patterns)
            watch = self.surface not in ("cli", "hook")
            self._index = Index(self.places, settings, self._progress, watch=watch)
        return self._index

    def checked_scan(self, index: Index) -> Scan:
        scan = index.scan()
        if not index.settings.allow_shared_store:
            exposure.check_transcripts(self.places.store, scan.files)
        return scan

    @contextmanager
    def discarding_a_corrupt_index(self) -> Iterator[None]:
        """The index is a cache. If the block fails on its damage, what follows can try again."""
        try:
            yield
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            if isinstance(error, sqlite3.DatabaseError) and not database.is_corruption(error):
                raise
            harmed = self._index
            self.close()  # Windows cannot delete a file that is open.
            if harmed:
                database.discard(harmed.path)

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

    def _in_force(self, settings: Settings) -> Settings:
        diffs, output = (
            "all" if name in self._allow and extent != "none" else extent
            for name, extent in (("diffs", settings.diffs), ("output", settings.output))
        )
        return replace(settings, diffs=diffs, output=output)

    def _log(
        self, tool: Tool, audience: Audience, text: str, sessions: Iterable[str] | None
    ) -> None:
        """`sessions` is None for a call that was refused or failed."""
        line = audit.AuditLine(
            time=periods.stamp(periods.now()),
            surface="hook" if audience.is_hook else "cli" if self.surface == "cli" else "mcp",
            tool=tool.name,
            outcome="refused" if sessions is None else "ok",
            sessions=sorted(sessions or ()),
            bytes=len(text.encode(errors="replace")),
            rules=dict(kinds_in(text)),
        )
        audit.append(self.places, line)


def _caveats(caller: Caller, needs_caller: bool, behind: int) -> list[str]:
    notes = []
    if behind:
        notes.append(
            f"Partial answer: the index is still being built, newest first, with "
            f"{count(behind, 'file')} to go. Ask again in a moment."
        )
    if needs_caller and caller.session and not caller.certain:
        notes.append(
            f"Not sure which session is calling: {caller.session[:8]} is inferred from the "
            "server's environment."
        )
    return notes
