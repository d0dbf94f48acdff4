"""Follows a failed command forward, to the changes after it and the rerun that passed."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple, TypeVar

from readback.answers.context import Context
from readback.index.database import FILE_BITS, span
from readback.index.rows import Session
from readback.language.errors import error_words
from readback.paths import comparable, flavour
from readback.shell.checks import covers
from readback.shell.effects import changes_state
from readback.transcripts.events import Event

Status = Literal["verified", "flaky", "claimed", "unfixed"]
T = TypeVar("T")
_HORIZON = 400
_FEW = 3
_CLAIM = re.compile(
    r"\b(?:fixed|resolved|the fix (?:is|was)|should (?:now )?(?:work|pass|fix))", re.IGNORECASE
)
_LEADING_CD = re.compile(r"""\s*\(?cd\s+("[^"]+"|'[^']+'|[^\s;&|]+)""")
_PROSE = re.compile(r"\.(?:md|rst|adoc)$", re.IGNORECASE)
_ABOUT_PROSE = re.compile(
    r"\.(?:md|rst|adoc)\b|\bdocs?\b|doctest|markdown|sphinx|readme|spell", re.IGNORECASE
)
_NARRATION = re.compile(
    r"(?:(?:\w+[.,!] )?(?:now,? )?(?:let me|let's|i'll)\b[^.\n]{0,120}[.:]?)", re.IGNORECASE
)
CLIENT_FILE = re.compile(r"[\\/]\.claude[\\/](?:plans|projects)[\\/]")


class Trail(NamedTuple):
    session: Session
    failed: Event
    steps: list[Event]
    passed: Event | None
    said: list[Event]
    """The diagnosis before the first step and the conclusion after the last, where given."""
    status: Status


def follow(context: Context, session: Session, failed: Event) -> Trail:
    steps: list[Event] = []
    replies: list[Event] = []
    passed, changed = None, False
    later = _after(context, session, failed)
    for event in later:
        if event.kind == "reply":
            replies += [event] if _explains(event) else []
        elif event.kind == "command" and _reruns(event, failed):
            # An inferred success had its exit code masked, and showed no sign of passing.
            if event.outcome == "ok" and not event.inferred:
                passed = event
                break
            # What was tried before the same error came back is not what mended it.
            changed = changed and not same_error(event.error, failed.error)
        elif _is_step(event, failed):
            steps.append(event)
            changed = True
    if not passed:
        return _unproven(context, session, failed, steps, replies)
    if passed.text != failed.text and changes_state(passed.text) and not changes_state(failed.text):
        steps, changed = [*steps, passed], True
    diagnosis = [reply for reply in replies if steps and reply.time <= steps[0].time][-1:]
    conclusion = [e for e in islice(later, 6) if e.kind == "reply" and _explains(e)][:1]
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


def still_failing(context: Context, session: Session, *, copies: bool = False) -> list[Event]:
    """Failed commands that no later run in the session passed, the latest of each."""
    where = "kind = 'command' AND checks != '' AND NOT rewound AND outcome IN ('ok', 'failed')"
    order = "ORDER BY time DESC, number DESC"
    later_passes: dict[tuple[str, str], Event] = {}
    judged, failing = set(), []
    for event in context.events_of(session, f"{where} {order}", copies=copies):
        if event.outcome == "ok":
            later_passes[event.checks, _folder(event)] = event
        elif event.checks not in judged:
            judged.add(event.checks)
            if not any(_settles(later, event) for later in reversed(later_passes.values())):
                failing.append(event)
    return failing[::-1]


def _settles(later: Event, failed: Event) -> bool:
    """A conflict or a rejected push is ended by whatever git does next, not by a rerun."""
    return _reruns(later, failed) or (failed.checks.startswith("git ") and "git " in later.checks)


def _after(context: Context, session: Session, failed: Event) -> Iterator[Event]:
    """The same speaker's later events, and what the session's other speakers did meanwhile."""
    file = failed.number >> FILE_BITS
    own = context.events(
        "number > ? AND number <= ? AND kind IN ('command', 'change', 'reply') AND rewound = ?",
        (failed.number, span(file)[1], failed.rewound),
    )
    where = "files.id != ? AND kind IN ('command', 'change') AND time > ? AND NOT rewound"
    others = context.events_of(
        session, f"{where} ORDER BY time LIMIT {_HORIZON}", (file, failed.time)
    )
    return islice(heapq.merge(own, others, key=lambda event: event.time), _HORIZON)


def _reruns(event: Event, failed: Event) -> bool:
    same = covers(event.checks, failed.checks) if failed.checks else event.text == failed.text
    return same and _folder(event) == _folder(failed)


def _folder(command: Event) -> str:
    """Where it really ran: `cd api && make test` and `cd web && make test` are two checks."""
    moved = _LEADING_CD.match(command.text)
    target = moved[1].strip("\"'") if moved else ""
    return comparable(flavour(command.path).join(command.path, target))


_changes_state = lru_cache(maxsize=1024)(changes_state)


def _is_step(event: Event, failed: Event) -> bool:
    if event.outcome != "ok":
        return False
    if event.kind == "command":
        return _changes_state(event.text)
    if event.tool in ("Bash", "!") or CLIENT_FILE.search(event.path):
        return False
    # Prose cannot mend a check, unless the check is about prose.
    return not _PROSE.search(event.path) or bool(
        _ABOUT_PROSE.search(f"{failed.text} {failed.error}")
    )


def _explains(reply: Event) -> bool:
    return not _NARRATION.fullmatch(reply.text)


def _unproven(
    context: Context, session: Session, failed: Event, steps: list[Event], replies: list[Event]
) -> Trail:
    """With no passing rerun, only the rest of the same turn is evidence."""
    where = "number > ? AND number <= ? AND kind = 'prompt' LIMIT 1"
    prompts = context.events(where, (failed.number, span(failed.number >> FILE_BITS)[1]))
    end = next((prompt.time for prompt in prompts), session.ended + 1)
    replies = [reply for reply in replies if reply.time < end]
    claims = [reply for reply in replies if _CLAIM.search(reply.text)][:1]
    tried = [step for step in steps if step.time < (claims[0].time if claims else end)]
    return Trail(
        session, failed, tried, None, claims or replies[:1], "claimed" if claims else "unfixed"
    )
