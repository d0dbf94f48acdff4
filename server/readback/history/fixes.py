"""Follows a failed command forward, to the changes after it and the run that passed."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import TypeVar

from readback.history.trails import (
    Proof,
    Trail,
    events_after,
    explanation,
    has_passed,
    is_step,
    likeliest_first,
    named_by,
)
from readback.history.view import History
from readback.language.confirmations import confirms
from readback.language.error_shapes import Shape, shape_of
from readback.language.error_words import error_words
from readback.model.events import Change, Command, Event, Prompt, Reply, ToolUse
from readback.model.session import Session
from readback.paths import comparable, flavour, is_inside
from readback.shell import variants
from readback.shell.checks import covers, is_build_or_test
from readback.shell.effects import changes_state

T = TypeVar("T")
_FEW = 3
_NEXT_TRIES = 4
_SHORT_REPLY = 600
_LEADING_CD = re.compile(r"""\s*\(?cd\s+("[^"]+"|'[^']+'|[^\s;&|]+)""")
_OF_THE_CODE = (
    Shape.EXCEPTION,
    Shape.DIAGNOSTIC,
    Shape.ASSERTION,
    Shape.FAILED_TEST,
    Shape.TRAILER,
)


def follow(history: History, session: Session, failed: Command) -> Trail:
    later = events_after(history, session, failed, Command, Change, Reply, Prompt)
    return _Episode(session, failed).trail(later)


class _Episode:
    def __init__(self, session: Session, failed: Command) -> None:
        self.session = session
        self.failed = failed
        self.seen: list[Event] = []
        self.steps: list[ToolUse] = []
        self.decisive: list[ToolUse] = []
        """The steps since the error last showed, up to the first rerun that was rid of it."""
        self.has_moved_on = False
        self.tries = 0
        self.next_prompt: Prompt | None = None
        self.near_miss: Command | None = None

    def trail(self, later: Iterator[Event]) -> Trail:
        about = f"{self.failed.text} {self.failed.error}"
        for event in later:
            if isinstance(event, Command) and self._ends_with(event):
                return self._passed(event, later)
            self.seen.append(event)
            if isinstance(event, Prompt):
                self.next_prompt = self.next_prompt or event
            elif isinstance(event, Command) and reruns(event, self.failed):
                self._note_rerun(event)
            elif isinstance(event, Command | Change) and is_step(event, about):
                self.steps.append(event)
                self.decisive += [] if self.has_moved_on else [event]
        return self._unproven()

    def _ends_with(self, command: Command) -> bool:
        is_next = not self.next_prompt and command.agent == self.failed.agent
        self.tries += is_next
        if reruns(command, self.failed):
            return has_passed(command)
        if not is_next or self.tries > _NEXT_TRIES or command.outcome != "ok":
            return False
        if not variants.resembles(self.failed.text, command.text):
            return False
        if has_passed(command) and self._is_corrected_by(command):
            return True
        self.near_miss = self.near_miss or command
        return False

    def _is_corrected_by(self, command: Command) -> bool:
        """Whether the command was at fault, and this one does what it was meant to."""
        failed = self.failed
        if any(map(_has_acted, self.seen)) or not variants.is_corrected(failed.text, command.text):
            return False
        if not is_build_or_test(failed.checks):
            return True
        # Fewer tests, or another package's, pass whether or not these were mended.
        old, new = folder_of_run(failed), folder_of_run(command)
        return (
            (is_inside(old, new) or is_inside(new, old))
            and not (old == new and covers(failed.checks, command.checks))
            and not _is_of_the_code(failed)
        )

    def _note_rerun(self, rerun: Command) -> None:
        if rerun.outcome == "ok":
            self.near_miss = self.near_miss or rerun
        elif rerun.outcome == "failed" and _repeats(rerun, self.failed):
            self.decisive, self.has_moved_on, self.near_miss = [], False, None
        elif rerun.outcome == "failed":
            self.has_moved_on = bool(self.decisive)

    def _passed(self, passed: Command, later: Iterator[Event]) -> Trail:
        failed, proof = self.failed, self._proof(passed)
        if proof == "changed_command":
            self.steps, self.decisive = [*self.steps, passed], [passed]
        elif proof and not self._is_about_the_error():
            return self._unproven()._replace(witness=passed)
        elif _prepares(passed, failed):
            self.steps.append(passed)
        said = explanation(self._told(later), self.decisive or self.steps)
        steps = likeliest_first(failed.error, self.steps, self.decisive)
        return Trail(
            self.session, failed, steps, said, "verified" if proof else "flaky", proof, passed
        )

    def _told(self, later: Iterator[Event]) -> list[Event]:
        """A long reply, or one to a later request, counts only if it names the error."""
        began = self.decisive[0].time if self.decisive else math.inf
        asked = (e.time for e in self.seen if isinstance(e, Prompt) and e.time > began)
        moved_on = next(asked, math.inf)
        return [
            event
            for event in (*self.seen, *_closing_reply(later))
            if (len(event.text) <= _SHORT_REPLY and event.time < moved_on)
            or _names(event.text, self.failed.error)
        ]

    def _proof(self, passed: Command) -> Proof | None:
        failed = self.failed
        if not reruns(passed, failed):
            return "changed_command"
        if self.decisive:
            return "check"
        is_changed = _prepares(passed, failed) or _was_at_fault(failed, passed)
        return "changed_command" if is_changed else None

    def _is_about_the_error(self) -> bool:
        """Work on a later request can come before a pass without being its cause."""
        prompts = [event for event in self.seen if isinstance(event, Prompt)]
        is_at_once = len(prompts) < 2 or self.decisive[0].time < prompts[0].time
        return is_at_once or bool(named_by(self.failed.error, self.decisive))

    def _unproven(self) -> Trail:
        """With no passing run, only the rest of the turn and the person's reply are evidence."""
        failed, reply = self.failed, self.next_prompt
        turn = list(takewhile(lambda event: event is not reply, self.seen))
        numbers = {event.number for event in turn}
        tried = [step for step in self.steps if step.number in numbers]
        if not failed.checks:  # Work goes on after a failed look, without being about it.
            tried = named_by(failed.error, tried)
        decisive = [step for step in self.decisive if step in tried]
        witness = self.near_miss if self.near_miss and self.near_miss.number in numbers else None
        if (
            witness
            and not reruns(witness, failed)
            and not any(isinstance(e, Change) and e.time < witness.time for e in turn)
        ):
            tried = decisive = [witness]
            turn = [event for event in turn if event.time <= witness.time]
        steps, said = likeliest_first(failed.error, tried, decisive), explanation(turn, tried)
        if not decisive:
            return Trail(self.session, failed, steps, said, "unfixed", witness=witness)
        is_the_subject = failed.checks and (len(tried) <= _FEW or named_by(failed.error, decisive))
        if reply and is_the_subject and confirms(reply.text):
            return Trail(
                self.session, failed, steps, said, "verified", "confirmation", witness=reply
            )
        return Trail(self.session, failed, steps, said, "unconfirmed", witness=witness)


def _has_acted(event: Event) -> bool:
    """Any edit or any command that does more than look may be why a later try went better."""
    if isinstance(event, Command):
        return event.outcome == "ok" and bool(event.checks)
    return isinstance(event, Change) and event.outcome == "ok"


def _prepares(passed: Command, failed: Command) -> bool:
    return changes_state(passed.text) and not changes_state(failed.text)


def _closing_reply(later: Iterator[Event]) -> list[Event]:
    """A reply that more calls follow is about those."""
    following = list(takewhile(lambda event: not isinstance(event, Prompt), islice(later, 3)))
    return following if all(isinstance(event, Reply) for event in following) else []


def _names(text: str, error: str) -> bool:
    words = {word for word in signature(error) if len(word) > 3}
    return 2 * len(words.intersection(error_words(text))) >= len(words)


def _was_at_fault(failed: Command, passed: Command) -> bool:
    """Of two runs of one check: it was started another way, or without an argument it refused."""
    dropped, _ = variants.difference(failed.text, passed.text)
    is_refused = not _is_of_the_code(failed) and any(
        len(w) > 2 and w in failed.error for w in dropped
    )
    return is_refused or variants.is_started_differently(failed.text, passed.text)


def _is_of_the_code(failed: Command) -> bool:
    return any(shape_of(line) in _OF_THE_CODE for line in failed.error.split("\n"))


def _repeats(rerun: Command, failed: Command) -> bool:
    return not rerun.error or same_error(rerun.error, failed.error)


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


def reruns(event: Command, failed: Command) -> bool:
    same = covers(event.checks, failed.checks) if failed.checks else event.text == failed.text
    return same and folder_of_run(event) == folder_of_run(failed)


def folder_of_run(command: Command) -> str:
    """Where it really ran: `cd api && make test` and `cd web && make test` are two checks."""
    moved = _LEADING_CD.match(command.text)
    target = moved[1].strip("\"'") if moved else ""
    return comparable(flavour(command.folder).join(command.folder, target))
