"""Collects a file's events as it is read. No text gets into an event unredacted."""

from functools import cache, lru_cache, partial
from typing import TypeVar

from msgspec import Struct, field

from readback.model.effort import LONGEST_PAUSE, Spending, Stretch
from readback.model.events import AnyEvent, AnyToolUse, Decision, key_of
from readback.model.session import FileFacts, Identity, Tail
from readback.privacy.inert import printable
from readback.privacy.redaction import Redactor
from readback.transcripts.records import Billed
from readback.transcripts.repositories import repository_of

MAX_TEXT = 64_000
MAX_PATH = 4_096
_REDACTION_MARGIN = 4_000

E = TypeVar("E", bound=AnyEvent)


class Tentative(Struct, array_like=True, gc=False):
    """What becomes a decision if changes follow."""

    name: str
    time: int
    quote: str
    how: str
    weight: int
    author: str = "user"


class Exchange(Struct, omit_defaults=True, gc=False):
    """What the next prompt or change must be read against."""

    reply: str = ""
    tentative: list[Tentative] = []
    changed: list[str] = []
    changed_before: list[str] = []
    has_chosen: bool = False
    """The assistant has stated a choice in this turn."""


class Bookmark(Struct, omit_defaults=True, gc=False):
    """All that is needed to go on reading a file where the last pass stopped."""

    offset: int = 0
    fingerprint: int = 0
    checksum: int = 0
    """Of all that was read. The fingerprint is of samples."""
    mid_line: bool = False
    events: int = 0
    time: int = 0
    facts: FileFacts = field(default_factory=FileFacts)
    # The parent chain.
    tip: str = ""
    jump: str = ""
    turn_offset: int = -1
    rewind_announced: bool = False
    summaries: dict[str, int] = {}
    # Work whose outcome a later record gives.
    calls: dict[str, AnyToolUse] = {}
    jobs: dict[str, str] = {}
    sensitive: list[str] = []
    queue: list[str] = []
    absorbed: list[str] = []
    pull_requests: list[str] = []
    own_turn: bool = False
    timer_prompt: int = 0
    unanswered: Tail | None = None
    """A question to the person that turns of others have come after."""
    stretch: Stretch | None = None
    exchange: Exchange | None = None
    warm_ups: list[str] = []


class Draft:
    def __init__(
        self, identity: Identity, mark: Bookmark, redactor: Redactor, *, error_lines: bool
    ) -> None:
        self.identity = identity
        self.mark = mark
        self.facts = mark.facts
        self.tail = mark.facts.tail = mark.facts.tail or Tail()
        self.error_lines = error_lines
        self.events: dict[int, AnyEvent] = {}
        """New events, and earlier ones that changed, by number."""
        self.stretches: list[Stretch] = [mark.stretch] if mark.stretch else []
        self.spendings: dict[str, Spending] = {}
        self.clean_name = partial(_clean_name, redactor)
        self._redactor = redactor
        self._repository_of = cache(repository_of)
        # Of the record being read.
        self.offset = 0
        self.agent = ""
        self.cwd = ""

    def clean(self, text: str, limit: int = MAX_TEXT) -> str:
        return _clean(self._redactor, text, limit) if text else ""

    def add(self, name: str, event: E) -> E:
        """Append an event whose text is already clean. `name` is the same in all its copies."""
        mark = self.mark
        event.number, event.key, event.time = mark.events, key_of(name), mark.time
        event.agent, event.branch, event.offset = self.agent, self.facts.branch, self.offset
        self.events[mark.events] = event
        mark.events += 1
        return event

    def decide(self, name: str, decision: Decision) -> Decision:
        return self.add(f"{name}/decision", decision)

    def note_activity(self, model: str = "") -> None:
        """Count the time up to the record being read, unless that was a long pause."""
        now, branch, last = self.mark.time, self.facts.branch, self.mark.stretch
        goes_on = last and last.start - LONGEST_PAUSE <= now <= last.end + LONGEST_PAUSE
        if last and goes_on:
            is_alike = branch == last.branch and (model in ("", last.model) or not last.model)
            if is_alike or last.start == last.end:
                last.end, last.branch, last.model = max(last.end, now), branch, model or last.model
                return
        if now:
            start = last.end if last and goes_on else now
            self.mark.stretch = Stretch(
                start, max(start, now), branch, model or (last.model if last else "")
            )
            self.stretches.append(self.mark.stretch)

    def note_tokens(self, response: Billed) -> str:
        """Returns the model, if one really answered."""
        if not response.model or response.model.startswith("<"):
            return ""
        model, usage = self.clean_name(response.model, 100), response.usage
        if usage:
            name = response.id or f"{self.identity.session}@{self.offset}"
            counts = Spending(
                0, self.mark.time, self.facts.branch, model,
                usage.input_tokens or 0, usage.output_tokens or 0,
                usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0,
            )  # fmt: skip
            if known := self.spendings.get(name):
                known.take_in(counts)
            else:
                counts.key, self.spendings[name] = key_of(name), counts
        return model

    def note_work(self, folder: str) -> None:
        """Count a change or a commit for the project that holds this folder."""
        identity, work = self.identity, self.facts.work
        project = self._repository_of(folder) or self.facts.moved_to or identity.project
        if project != identity.project:
            self.note_project(project)
        key = "" if project == identity.project else project
        work[key] = work.get(key, 0) + 1

    def note_project(self, project: str) -> None:
        if project not in (self.identity.project, *self.identity.other_projects):
            self.identity.other_projects.append(project)

    def skip(self, what: str) -> None:
        skipped = self.facts.skipped
        what = what if what in skipped or len(skipped) < 100 else "other types"
        skipped[what] = skipped.get(what, 0) + 1


def _clean(redactor: Redactor, text: str, limit: int = MAX_TEXT) -> str:
    """Redact, then cut. Of a huge text only the head is examined, and its edge is dropped."""
    if len(text) > limit + 2 * _REDACTION_MARGIN:
        head = redactor(printable(text[: limit + 2 * _REDACTION_MARGIN]))
        return head[:-_REDACTION_MARGIN][:limit] + "…"
    text = redactor(printable(text))
    return text if len(text) <= limit else text[:limit] + "…"


@lru_cache(maxsize=4096)
def _clean_name(redactor: Redactor, name: str, limit: int = MAX_PATH) -> str:
    """For paths, tool names and descriptions, which recur."""
    return _clean(redactor, name, limit)
