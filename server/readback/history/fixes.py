"""Follows a failed command forward, to the changes after it and the rerun that passed."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple, TypeVar

from readback.history.sql import NOT_REWOUND, Sql, of_kind
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.language.error_words import error_words
from readback.model.events import Change, Command, Event, Prompt, Reply
from readback.model.session import Session
from readback.paths import comparable, flavour
from readback.shell.checks import covers
from readback.shell.effects import changes_state
from readback.transcripts.layout import is_client_file

Verdict = Literal["verified", "flaky", "claimed", "unfixed"]
T = TypeVar("T")
_HORIZON = 400
_FEW = 3
_CLAIM = re.compile(
    r"\b(?:fixed|resolved|the fix (?:is|was)|should (?:now )?(?:work|pass|fix))", re.IGNORECASE
)
_LEADING_CD = re.compile(r"""\s*\(?cd\s+("[^"]+"|'[^']+'|[^\s;&|]+)""")
PROSE_FILE = re.compile(r"\.(?:md|rst|adoc)$", re.IGNORECASE)
_ABOUT_PROSE = re.compile(
    r"\.(?:md|rst|adoc)\b|\bdocs?\b|doctest|markdown|sphinx|readme|spell", re.IGNORECASE
)
_NARRATION = re.compile(
    r"(?:(?:\w+[.,!] )?(?:now,? )?(?:let me|let's|i'll)\b[^.\n]{0,120}[.:]?)", re.IGNORECASE
)


class Trail(NamedTuple):
    session: Session
    failed: Command
    steps: list[Command | Change]
    passed: Command | None
    said: list[Reply]
    """The diagnosis before the first step and the conclusion after the last, where given."""
    status: Verdict


def follow(history: History, session: Session, failed: Command) -> Trail:
    steps: list[Command | Change] = []
    replies: list[Reply] = []
    passed, changed = None, False
    later = _after(history, session, failed)
    for event in later:
        if isinstance(event, Reply):
            replies += [event] if _explains(event) else []
        elif isinstance(event, Command) and reruns(event, failed):
            # An inferred success had its exit code masked, and showed no sign of passing.
            if event.outcome == "ok" and not event.inferred:
                passed = event
                break
            # What was tried before the same error came back is not what mended it.
            changed = changed and not same_error(event.error, failed.error)
        elif isinstance(event, Command | Change) and _is_step(event, failed):
            steps.append(event)
            changed = True
    if not passed:
        return _unproven(history, session, failed, steps, replies)
    if passed.text != failed.text and changes_state(passed.text) and not changes_state(failed.text):
        steps, changed = [*steps, passed], True
    diagnosis = [reply for reply in replies if steps and reply.time <= steps[0].time][-1:]
    conclusion = [e for e in islice(later, 6) if isinstance(e, Reply) and _explains(e)][:1]
    return Trail(
        session, failed, steps, passed, diagnosis + conclusion, "verified" if changed else "flaky"
    )


@lru_cache(maxsize=4096)
def signature(error: str) -> tuple[str, ...]:
    """What is left of an error's first telling line once paths and numbers are gone."""
    return next(filter(None, (tuple(error_words(line)) for line in error.split("\n"))), ())


def spread(ranked: list[T], source: Callable[[T], object]) -> list[T]:
    """Each source's best few first, so that one loop of failures cannot crowd out an old fix."""
    seen: Counter[object] = Counter()
    turns = []
    for one in ranked:
        seen[source(one)] += 1
        turns.append(seen[source(one)] > _FEW)
    return [one for _, one in sorted(zip(turns, ranked, strict=True), key=lambda pair: pair[0])]


def same_error(one: str, other: str) -> bool:
    return (bool(one) and one == other) or (signature(one) or None) == signature(other)


def _after(history: History, session: Session, failed: Command) -> Iterator[Event]:
    """The same speaker's later events, and what the session's other speakers did meanwhile."""
    own = history.events.after(failed, (Command, Change, Reply), Sql("rewound = ?", failed.rewound))
    meanwhile = Sql("files.id != ? AND time > ?", failed.number >> FILE_BITS, failed.time)
    meanwhile &= of_kind(Command, Change) & NOT_REWOUND
    others = history.events.inside(
        (Command, Change), session, Sql("? ORDER BY time LIMIT ?", meanwhile, _HORIZON)
    )
    return islice(heapq.merge(own, others, key=lambda event: event.time), _HORIZON)


def reruns(event: Command, failed: Command) -> bool:
    same = covers(event.checks, failed.checks) if failed.checks else event.text == failed.text
    return same and folder_of_run(event) == folder_of_run(failed)


def folder_of_run(command: Command) -> str:
    """Where it really ran: `cd api && make test` and `cd web && make test` are two checks."""
    moved = _LEADING_CD.match(command.text)
    target = moved[1].strip("\"'") if moved else ""
    return comparable(flavour(command.folder).join(command.folder, target))


_changes_state = lru_cache(maxsize=1024)(changes_state)


def _is_step(event: Command | Change, failed: Command) -> bool:
    if event.outcome != "ok":
        return False
    if isinstance(event, Command):
        return _changes_state(event.text)
    if event.by_command or is_client_file(event.path):
        return False
    # Prose cannot mend a check, unless the check is about prose.
    return not PROSE_FILE.search(event.path) or bool(
        _ABOUT_PROSE.search(f"{failed.text} {failed.error}")
    )


def _explains(reply: Reply) -> bool:
    return not _NARRATION.fullmatch(reply.text)


def _unproven(
    history: History,
    session: Session,
    failed: Command,
    steps: list[Command | Change],
    replies: list[Reply],
) -> Trail:
    """With no passing rerun, only the rest of the same turn is evidence."""
    prompts = history.events.after(failed, (Prompt,))
    end = next((prompt.time for prompt in prompts), session.ended + 1)
    replies = [reply for reply in replies if reply.time < end]
    claims = [reply for reply in replies if _CLAIM.search(reply.text)][:1]
    tried = [step for step in steps if step.time < (claims[0].time if claims else end)]
    return Trail(
        session, failed, tried, None, claims or replies[:1], "claimed" if claims else "unfixed"
    )
