"""Collects a file's events as it is read. No text gets into an event unredacted."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TypeVar

from msgspec import Struct, field

from readback.model.effort import LONGEST_PAUSE, Spending, Stretch
from readback.model.events import AnyEvent, AnyToolUse, Decision, Event, key_of
from readback.model.session import FileFacts, Identity, Tail
from readback.privacy.inert import printable
from readback.privacy.redaction import GUESSED, Redactor, Secret, asks_for_credential
from readback.transcripts.records import Billed, Usage
from readback.transcripts.repositories import project_of, repository_of

MAX_TEXT = 64_000
MAX_PATH = 4_096
_REDACTION_MARGIN = 4_000
_MAX_DUMP = 256_000
_CUT_REACH = 64
_RUN = re.compile(r"[A-Za-z0-9]{4,}")

E = TypeVar("E", bound=AnyEvent)


class Tentative(Struct, array_like=True, gc=False):
    """What becomes a decision if changes follow."""

    name: str
    time: int
    quote: str
    how: str
    weight: int
    author: str = "user"


class Exchange(Struct, array_like=True, gc=False):
    """What the next prompt or change must be read against."""

    reply: int | None = None
    """The number of its event."""
    tentative: list[Tentative] = []
    changed: list[str] = []
    changed_before: list[str] = []
    has_chosen: bool = False
    """The assistant has stated a choice in this turn."""


class Bookmark(Struct, array_like=True, gc=False):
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
    last_words: int | None = None
    """The number of the event in which the assistant last spoke, until the person answers."""

    @property
    def quoted(self) -> set[int]:
        """The numbers of the events whose text the next pass may need."""
        numbers = self.last_words, self.exchange.reply if self.exchange else None
        return {number for number in numbers if number is not None}


class Folders:
    """What the disk says of folders, asked once for all the files that are read in one run."""

    def __init__(self) -> None:
        self.repository_of = cache(repository_of)
        self.project_of = cache(project_of)


class Draft:
    def __init__(
        self,
        identity: Identity,
        mark: Bookmark,
        redactor: Redactor,
        *,
        error_lines: bool,
        folders: Folders | None = None,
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
        self.secrets: list[tuple[int, Secret]] = []
        """Each with the time of its record."""
        self.earlier_texts: dict[int, str] = {}
        """Of the events that the bookmark quoted, by number."""
        self._last_counted: tuple[str | None, Usage] | None = None
        self._redactor = redactor
        self.folders = folders or Folders()
        # Of the record being read.
        self.offset = 0
        self.agent = ""
        self.cwd = ""

    def clean(self, text: str, limit: int = MAX_TEXT, *, asked: bool = False) -> str:
        """`asked` says that the text answers a request for a credential."""
        if not text:
            return ""
        text, secrets = _clean(self._redactor, text, limit, asked)
        if secrets:
            self._note_secrets(secrets)
        return text

    def clean_name(self, name: str, limit: int = MAX_PATH) -> str:
        """For paths, tool names and descriptions, which recur."""
        name, secrets = _clean_name(self._redactor, name, limit, False)
        if secrets:
            self._note_secrets(secrets)
        return name

    def clean_typed(self, text: str, limit: int = MAX_TEXT) -> str:
        """For the person's words, which may answer the assistant's."""
        # Few could be a credential, and that is quicker to tell than whether one was wanted.
        as_an_answer, secrets = _clean(self._redactor, text, limit, True) if text else ("", [])
        if not secrets:
            return as_an_answer
        asked = asks_for_credential(self.text_of(self.mark.last_words))
        return self.clean(text, limit, asked=asked)

    def note_last_words(self, said: Event | None) -> None:
        """What the assistant said to the person, or None once that is answered."""
        if not self.agent:
            self.mark.last_words = said.number if said else None

    def text_of(self, number: int | None) -> str:
        if number is None:
            return ""
        return self.events[number].text if number in self.events else self.earlier_texts[number]

    def note_dump(self, text: str) -> None:
        """The content of a credential file, or what a command that prints secrets printed."""
        whole_lines = text if len(text) <= _MAX_DUMP else text[:_MAX_DUMP].rpartition("\n")[0]
        self._note_secrets(self._redactor.secrets_in_dump(printable(whole_lines)))

    def _note_secrets(self, secrets: Sequence[Secret]) -> None:
        self.secrets += [(self.mark.time, secret) for secret in secrets]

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
                last.branch, last.model = branch, model or last.model
                if now > last.end:
                    last.end = now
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
        # Each block of a response is a record of its own, mostly with the same counts.
        if usage and not (response.id and (response.id, usage) == self._last_counted):
            self._last_counted = response.id, usage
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
        project = self.folders.repository_of(folder) or self.facts.moved_to or identity.project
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


def _clean(redactor: Redactor, text: str, limit: int, asked: bool) -> tuple[str, list[Secret]]:
    """Redact, then cut. Of a huge text only the head is examined, and its edge is dropped."""
    examined = text[: limit + 2 * _REDACTION_MARGIN]
    redacted, secrets = redactor.examine(printable(examined), asked)
    if len(examined) < len(text):
        limit = max(0, min(limit, len(redacted) - _REDACTION_MARGIN))
    elif len(redacted) <= limit:
        return redacted, secrets
    return redacted[:limit] + "…", [*secrets, *_cut_through(redacted, limit)]


_clean_name = lru_cache(maxsize=4096)(_clean)


def _cut_through(text: str, cut: int) -> list[Secret]:
    """Half of a value cannot be recognised later, so the word that is cut counts as a guess."""
    before, after = text[max(0, cut - _CUT_REACH) : cut], text[cut : cut + _CUT_REACH]
    if not (before[-1:].strip() and after[:1].strip()):
        return []
    word = before.split()[-1] + after.split()[0]
    return [Secret(run, GUESSED, "") for run in _RUN.findall(word)]
