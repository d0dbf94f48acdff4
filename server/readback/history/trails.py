"""An error, what was done about it, and the evidence that it worked."""

import heapq
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from readback.history.sql import NOT_REWOUND, Sql, of_kind
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.language.gists import says_something
from readback.language.markdown import sentences
from readback.model.events import Change, Command, Event, Reply, ToolUse
from readback.model.session import Session
from readback.paths import name_of
from readback.shell.effects import changes_state
from readback.transcripts.layout import is_client_file

Verdict = Literal["verified", "unconfirmed", "flaky", "unfixed", "mentioned"]
"""From the most useful to the least."""
Proof = Literal["check", "changed_command", "confirmation"]
PROSE_FILE = re.compile(r"\.(?:md|rst|adoc)$", re.IGNORECASE)
_HORIZON = 400
_ABOUT_PROSE = re.compile(
    r"\.(?:md|rst|adoc)\b|\bdocs?\b|doctest|markdown|sphinx|readme|spell", re.IGNORECASE
)
_NAME = re.compile(r"\w[\w.-]*\w")
_LEAD_UP = re.compile(r"(?:now,? )?(?:let me|let's|i'll)\b", re.IGNORECASE)


class Trail(NamedTuple):
    session: Session
    failed: Event
    """The call that failed, or the words in which the error was reported."""
    steps: Sequence[ToolUse]
    """The likeliest fix first."""
    said: list[Reply]
    """The diagnosis before the first step and the conclusion after the last, where given."""
    status: Verdict
    proof: Proof | None = None
    passed: ToolUse | None = None
    witness: Event | None = None
    """The person's confirmation, or else a later success that falls short of a proof."""


def events_after(
    history: History, session: Session, start: Event, *kinds: type[Event]
) -> Iterator[Event]:
    """The same speaker's later events, and what the session's other speakers did meanwhile."""
    own = history.events.after(start, kinds, Sql("rewound = ?", start.rewound))
    meanwhile = Sql("files.id != ? AND time > ?", start.number >> FILE_BITS, start.time)
    meanwhile &= of_kind(Command, Change) & NOT_REWOUND
    others = history.events.inside(
        (Command, Change), session, Sql("? ORDER BY time LIMIT ?", meanwhile, _HORIZON)
    )
    return islice(heapq.merge(own, others, key=lambda event: event.time), _HORIZON)


def has_passed(command: Command) -> bool:
    """An inferred success had its exit status masked, and showed no sign of passing."""
    return command.outcome == "ok" and not command.inferred and command.exit_code in (0, None)


_changes_state = lru_cache(maxsize=1024)(changes_state)


def is_step(event: Command | Change, error: str) -> bool:
    if event.outcome != "ok":
        return False
    if isinstance(event, Command):
        return _changes_state(event.text)
    if event.by_command or is_client_file(event.path):
        return False
    # Prose cannot mend an error, unless the error is about prose.
    return not PROSE_FILE.search(event.path) or bool(_ABOUT_PROSE.search(error))


def named_by(error: str, steps: Sequence[ToolUse]) -> list[ToolUse]:
    """The steps that touch a file, a function or a package that the error names."""
    names = set(_NAME.findall(error[:4_000]))

    def is_named(step: ToolUse) -> bool:
        if isinstance(step, Change):
            file = name_of(step.path)
            return not names.isdisjoint([file, file.partition(".")[0], *step.defines.split()])
        return isinstance(step, Command) and step.checks.rpartition(" ")[2] in names

    return list(filter(is_named, steps))


def likeliest_first(
    error: str, steps: Sequence[ToolUse], decisive: Sequence[ToolUse]
) -> list[ToolUse]:
    """`decisive` are the steps after which the error was not seen again."""
    named, last = ({step.number for step in some} for some in (named_by(error, steps), decisive))
    return sorted(steps, key=lambda step: (step.number not in named, step.number not in last))


def explanation(events: Sequence[Event], steps: Sequence[ToolUse]) -> list[Reply]:
    """The reply that led to the steps, and the last one after them."""
    replies = [event for event in events if isinstance(event, Reply) and _explains(event.text)]
    if not steps:
        return replies[-1:]
    first, last = min(step.time for step in steps), max(step.time for step in steps)
    before = [reply for reply in replies if reply.time <= first]
    during = [reply for reply in replies if first < reply.time <= last]
    return (before[-1:] or during[:1]) + [reply for reply in replies if reply.time > last][-1:]


def _explains(reply: str) -> bool:
    """Whether it does more than lead up to a call, or say that all is well."""
    said = sentences(reply[:600])
    said = said[:-1] if len(reply) < 300 and reply.endswith((":", "：")) else said
    return any(says_something(one) and not _LEAD_UP.match(one) for one in said)
