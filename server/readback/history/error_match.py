"""Finds the failures that an error line, a traceback or a description is about, and their fixes."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, get_args

from readback.errors import NotFoundError
from readback.history.error_search import Wording, passages
from readback.history.fixes import follow, spread
from readback.history.reported_fixes import follow_report
from readback.history.search.terms import Vocabulary, phrase
from readback.history.trails import Trail, Verdict
from readback.history.view import History
from readback.language.error_lines import error_lines, failure_lines
from readback.language.error_words import error_words
from readback.model.events import Call, Command, Event, Feedback, Prompt, Reply
from readback.model.session import Scope, Session
from readback.model.turns import text_of
from readback.text import clip

_FAILURES, _REPORTS, _MENTIONS = 40, 20, 5
_FOLLOWED_REPORTS = 8
_MAX_WORDS = 24
_DESCRIPTION = 400
_FAR_BEHIND = 0.2
_SAME, _SIMILAR, _DESCRIBED, _MENTIONED = 0.95, 0.8, 0.6, 0.5


class ErrorMatch(NamedTuple):
    session: Session
    failed: Event
    error: str
    """As it was recorded or told."""
    score: float
    same: bool
    """It holds all that identifies the error asked about."""
    sure: bool = False
    """The most telling line of each is the same, word for word, and says enough."""


Found = tuple[ErrorMatch, Trail]


def trails_for(history: History, scope: Scope, error: str) -> list[Found]:
    """Best first. If no episode starts with this error, the places where it is mentioned."""
    asked = _Asked(history, scope, error)
    if not asked.lines:
        return []
    matches = [*asked.failures(), *asked.reports()]
    if not any(match.same for match in matches):
        matches += asked.indirect({match.failed.number for match in matches})
    found = _followed(history, matches)
    least = max((match.score for match, _ in found), default=0) - _FAR_BEHIND
    close = [
        (match, trail)
        for match, trail in found
        if match.same or match.score >= least or isinstance(match.failed, Command)
    ]
    return close or list(asked.mentions())


def sure_trails_for(history: History, scope: Scope, output: str) -> list[Found]:
    """Only those of the very error that a command has just printed."""
    asked = _Asked(history, scope, output)
    matches = [*asked.failures(), *asked.reports()] if asked.lines else []
    return _followed(history, [match for match in matches if match.sure])


def _followed(history: History, matches: list[ErrorMatch]) -> list[Found]:
    """Failures that one fix mended are told once, from the first."""
    matches.sort(key=lambda match: (-match.score, -match.failed.time))
    trails: dict[object, Found] = {}
    reports = 0
    for match in spread(matches, lambda match: match.session.id)[:_FAILURES]:
        session, failed = match.session, match.failed
        if isinstance(failed, Command):
            trail = follow(history, session, failed)
        elif (reports := reports + 1) <= _FOLLOWED_REPORTS:
            trail = follow_report(history, session, failed, match.error)
        else:
            continue
        if not trail.steps and (
            isinstance(failed, Reply) or not (match.same or isinstance(failed, Command))
        ):
            continue  # Words that are only alike, and led to nothing, are no episode.
        episode = _identity(trail)
        known = trails.get(episode)
        if not known or (match.score, -failed.time) > (known[0].score, -known[0].failed.time):
            trails[episode] = match, trail

    def rank(found: Found) -> tuple[object, ...]:
        match, trail = found
        proof = get_args(Verdict).index(trail.status)
        elsewhere = match.session.project != history.caller.project
        # Of errors that are only alike, the likeness matters more than the proof.
        likeness = 0 if match.same else -round(match.score, 1)
        failed = match.failed
        return (
            not match.same,
            likeness,
            proof,
            not trail.steps,
            failed.rewound,
            -match.score,
            elsewhere,
            -failed.time,
        )

    return sorted(trails.values(), key=rank)


def _identity(trail: Trail) -> object:
    if trail.passed:
        return trail.passed.number
    if isinstance(trail.failed, Command):
        return trail.session.id, trail.failed.checks, trail.status
    return max((step.number for step in trail.steps), default=trail.failed.number)


class _Asked:
    """One error, and the ways to look for it. Rare words count most in each."""

    def __init__(self, history: History, scope: Scope, error: str) -> None:
        self._history, self._scope = history, scope
        self._error = history.redact(error)
        self._vocabulary = Vocabulary(history.index.db)
        self._is_shaped = bool(error_lines(self._error))
        self._texts = failure_lines(self._error) or [self._error[:2000]]
        self.lines = [words for line in self._texts if (words := error_words(line)[:_MAX_WORDS])]

    @cached_property
    def _wording(self) -> Wording:
        texts = [text for text in self._texts if error_words(text)]
        told = texts[:1] if self._is_shaped else texts
        words = [word for text in told for word in error_words(text)]
        if len(words) < 3:  # A short message is told apart by its logger's tag too.
            words = error_words(" ".join(told).replace("[", " ")) or words
        return Wording(self._vocabulary, words, sum(map(len, told)))

    def failures(self) -> Iterator[ErrorMatch]:
        """Commands whose error lines match, so another module's ImportError is not this one."""
        weights = {
            word: self._vocabulary.rarity(f"error: {phrase(word)}", failures=True)
            for words in self.lines
            for word in words
        }
        rarest = " OR ".join(map(phrase, sorted(weights, key=lambda word: -weights[word])[:16]))
        found = passages(self._history, self._scope, f"error: ({rarest})", _FAILURES, failed=True)
        for session, events in found:
            for failed in events:
                if not (isinstance(failed, Command) and failed.error):
                    continue
                recorded = [
                    words for line in failed.error.split("\n") if (words := error_words(line))
                ]
                pairs = [
                    (_likeness(asked, words, weights), asked == words, -number)
                    for number, asked in enumerate(self.lines)
                    for words in recorded
                ]
                share, whole, line = max(pairs, default=(0.0, False, 0))
                if share >= _SIMILAR:
                    score = share + 0.2 * whole + 0.1 * self._detail(failed.error) + 0.1 * line
                    sure = self._is_sure(recorded[:1])
                    yield ErrorMatch(
                        session, failed, failed.error, round(score, 3), share >= _SAME, sure
                    )

    def reports(self) -> Iterator[ErrorMatch]:
        """What the person pasted or described."""
        least = _SIMILAR if self._is_shaped else _DESCRIBED
        for session, events in self._passages("user"):
            for said in events:
                if isinstance(said, Prompt | Feedback):
                    share, quote = self._wording.within(said.text)
                    if share >= least:
                        yield self._told(session, said, share, quote)

    def indirect(self, known: set[int]) -> Iterator[ErrorMatch]:
        """A failed call that is described, or a reply that quotes what some tool returned."""
        for session, events in self._passages("{assistant action error}"):
            if not known.isdisjoint(event.number for event in events):
                continue
            for at, event in enumerate(events):
                if isinstance(event, Reply):
                    share, quote = self._wording.within(event.text)
                    if share >= (_SIMILAR if self._is_shaped else _SAME):
                        yield self._told(session, event, share, quote)._replace(
                            score=share - 0.3, same=False
                        )
                        break
                elif isinstance(event, Call | Command) and event.outcome == "failed":
                    if self._is_shaped and isinstance(event, Command) and event.error:
                        continue
                    if match := self._described(session, event, events[at + 1 : at + 4]):
                        yield match
                        break

    def mentions(self) -> Iterator[Found]:
        from readback.history.search.results import Search

        words = " ".join(dict.fromkeys(word for line in self.lines for word in line))
        try:
            hits = Search(self._history, self._scope, [words]).results(_MENTIONS).found[:_MENTIONS]
        except NotFoundError:
            return
        for hit in hits:
            reply = self._history.events.reply_to(hit.event)
            text = text_of(hit.event, hit.session.project)
            share = self._wording.within(text).share
            if share >= (_SIMILAR if self._is_shaped else _MENTIONED):
                match = ErrorMatch(hit.session, hit.event, hit.quote(), share, same=False)
                yield (
                    match,
                    Trail(hit.session, hit.event, [], [reply] if reply else [], "mentioned"),
                )

    def _passages(self, columns: str) -> Iterator[tuple[Session, list[Event]]]:
        if expression := self._wording.expression:
            yield from passages(self._history, self._scope, f"{columns}: ({expression})", _REPORTS)

    def _told(self, session: Session, said: Event, share: float, quote: str) -> ErrorMatch:
        score = round(share + 0.1 * self._detail(quote), 3)
        lines = [error_words(line) for line in quote.split("\n")]
        sure = self._is_sure(lines)
        is_quoted = len(self.lines[0]) > 2 and any(_runs_through(self.lines[0], w) for w in lines)
        # A word or two may stand together by chance.
        same = is_quoted or (share >= _SAME and len(self._wording.weights) > 2)
        return ErrorMatch(session, said, quote, score, same, sure)

    def _described(
        self, session: Session, failed: Call | Command, after: list[Event]
    ) -> ErrorMatch | None:
        """A description may use the words of the call, or of what was said about it."""
        own = clip(text_of(failed, session.project), _DESCRIPTION)
        said = " ".join(event.text[:200] for event in after if isinstance(event, Reply))
        direct = self._wording.within(own).share
        share = max(direct, self._wording.within(f"{own[-120:]} {said}").share)
        if share < _DESCRIBED or len(self._wording.weights) < 2:
            return None
        error = failed.error if isinstance(failed, Command) else ""
        return ErrorMatch(session, failed, error, round(0.7 * share + 0.2 * direct, 3), same=False)

    def _is_sure(self, lines: list[list[str]]) -> bool:
        return len(self.lines[0]) > 2 and self.lines[0] in [words[:_MAX_WORDS] for words in lines]

    def _detail(self, recorded: str) -> float:
        """Among equals, prefer the one whose paths and numbers also agree."""
        tokens, others = (set(re.findall(r"\w+", text)) for text in (self._error, recorded))
        return len(tokens & others) / len(tokens) + len(tokens & others) / len(tokens | others) / 4


def _likeness(asked: list[str], recorded: list[str], weights: dict[str, float]) -> float:
    """Lines that were run together when they were pasted still hold each of them whole."""
    share = sum(weights[word] for word in asked if word in recorded) / sum(
        map(weights.__getitem__, asked)
    )
    return max(share, _SAME) if len(recorded) > 4 and _runs_through(recorded, asked) else share


def _runs_through(part: list[str], whole: list[str]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "
