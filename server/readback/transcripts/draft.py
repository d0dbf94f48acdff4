"""Collects a file's events as it is read. No text gets into an event unredacted."""

from functools import lru_cache, partial
from typing import TypeVar

from msgspec import Struct, field

from readback.model.events import AnyEvent, AnyToolUse, Decision, key_of
from readback.model.session import FileFacts, Identity, Tail
from readback.privacy.inert import printable
from readback.privacy.redaction import Redactor

MAX_TEXT = 64_000
MAX_PATH = 4_096
_REDACTION_MARGIN = 4_000

E = TypeVar("E", bound=AnyEvent)


class Bookmark(Struct, omit_defaults=True, gc=False):
    """All that is needed to go on reading a file where the last pass stopped."""

    offset: int = 0
    fingerprint: int = 0
    mid_line: bool = False
    events: int = 0
    time: int = 0
    facts: FileFacts = field(default_factory=FileFacts)
    # The parent chain.
    tip: str = ""
    jump: str = ""
    turn_offset: int = -1
    summaries: dict[str, int] = {}
    # Work whose outcome a later record gives.
    calls: dict[str, AnyToolUse] = {}
    jobs: dict[str, str] = {}
    sensitive: list[str] = []
    queue: list[str] = []
    absorbed: list[str] = []
    pull_requests: list[str] = []
    own_turn: bool = False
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
        self.clean_name = partial(_clean_name, redactor)
        self._redactor = redactor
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

    def decide(self, name: str, decision: Decision) -> None:
        self.add(f"{name}/decision", decision)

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
