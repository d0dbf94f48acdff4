"""Finds the failures that an error line, a traceback or a description is about, and their fixes."""

import re
from typing import NamedTuple, get_args

from readback.history.fixes import Trail, Verdict, follow, spread
from readback.history.search.terms import STOP_WORDS, Vocabulary, phrase, root_of
from readback.history.sql import Sql, during, in_scope
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.language.error_lines import error_lines
from readback.language.error_words import error_words
from readback.model.events import Command, Event, Prompt
from readback.model.session import Scope, Session

_PASSAGES = _FOLLOWED = 40
_MAX_WORDS = 24
_SAME, _SIMILAR, _DESCRIBED = 0.95, 0.8, 0.7
_FILLER = frozenset(
    ("fix", "fixed", "error", "errors", "fail", "failed", "fails", "failing", "problem")
)


class ErrorMatch(NamedTuple):
    session: Session
    failed: Command
    score: float
    same: bool
    """It holds all that identifies the error asked about."""
    sure: bool = False
    """The most telling line of each is the same, word for word, and says enough."""


def trails_for(history: History, scope: Scope, error: str) -> list[tuple[ErrorMatch, Trail]]:
    """Best first. Failures that one rerun mended are told once, from the first."""
    trails: dict[object, tuple[ErrorMatch, Trail]] = {}
    matches = _matching_failures(history, scope, history.redact(error))
    for match in spread(matches, lambda match: match.session.id)[:_FOLLOWED]:
        trail = follow(history, match.session, match.failed)
        episode = trail.passed.number if trail.passed else (match.session.id, match.failed.checks)
        known = trails.get(episode)
        if not known or (match.score, -match.failed.time) > (known[0].score, -known[0].failed.time):
            trails[episode] = match, trail

    def rank(found: tuple[ErrorMatch, Trail]) -> tuple[object, ...]:
        match, trail = found
        proof = get_args(Verdict).index(trail.status)
        elsewhere = match.session.project != history.caller.project
        return (
            not match.same,
            proof,
            match.failed.rewound,
            -match.score,
            elsewhere,
            -match.failed.time,
        )

    return sorted(trails.values(), key=rank)


def _matching_failures(history: History, scope: Scope, error: str) -> list[ErrorMatch]:
    """Best first. Rare words count most, so another module's ImportError is not this one."""
    lines = error_lines(error)
    asked = [words for line in lines or [error[:2000]] if (words := error_words(line)[:_MAX_WORDS])]
    if not asked:
        return []
    vocabulary = Vocabulary(history.index.db)
    weights = {
        word: vocabulary.rarity(f"error: {phrase(word)}", failures=True)
        for words in asked
        for word in words
    }
    expression = " OR ".join(map(phrase, sorted(weights, key=lambda word: -weights[word])[:16]))
    tokens = set(re.findall(r"\w+", error))
    matches = []
    for session, failed, _ in _failures(history, scope, f"error: ({expression})"):
        recorded = [words for line in failed.error.split("\n") if (words := error_words(line))]
        pairs = [
            (_share(a, set(b), weights), a == b, -n) for n, a in enumerate(asked) for b in recorded
        ]
        share, whole, line = max(pairs, default=(0.0, False, 0))
        if share >= _SIMILAR:
            # Among equals, prefer the one whose paths and numbers also agree.
            others = set(re.findall(r"\w+", failed.error))
            detail = (
                len(tokens & others) / len(tokens) + len(tokens & others) / len(tokens | others) / 4
            )
            score = share + 0.2 * whole + 0.1 * detail + 0.1 * line
            sure = bool(lines) and asked[0] == recorded[0] and len(asked[0]) > 2
            matches.append(ErrorMatch(session, failed, round(score, 3), share >= _SAME, sure))
    if not matches and not lines:
        matches = _described(history, scope, asked[0], vocabulary)
    return sorted(matches, key=lambda match: (-match.score, -match.failed.time))


def _described(
    history: History, scope: Scope, words: list[str], vocabulary: Vocabulary
) -> list[ErrorMatch]:
    """A description may use the words of the command, or of what was said around it."""
    words = [word for word in words if word not in STOP_WORDS and word not in _FILLER]
    if len(words) < 2:
        return []
    weights = {root_of(word): vocabulary.rarity(phrase(word)) for word in words}
    matches = []
    for session, failed, passage in _failures(history, scope, " OR ".join(map(phrase, words))):
        own = f"{failed.error} {failed.text} {failed.description}".lower()
        near = [
            e.text[:1000]
            for e in passage
            if isinstance(e, Prompt) or 0 < e.number - failed.number < 8
        ]
        said = f"{own} {' '.join(near).lower()}"
        share, direct = (
            _share([*weights], {w for w in weights if w in text}, weights) for text in (said, own)
        )
        if share >= _DESCRIBED and direct:
            matches.append(ErrorMatch(session, failed, round(share + direct / 2, 3), same=False))
    return matches


def _share(asked: list[str], found: set[str], weights: dict[str, float]) -> float:
    return sum(weights[word] for word in asked if word in found) / sum(
        map(weights.__getitem__, asked)
    )


def _failures(
    history: History, scope: Scope, expression: str
) -> list[tuple[Session, Command, list[Event]]]:
    start, end, _ = scope.period
    rows = Sql(
        "SELECT first, last FROM search CROSS JOIN passages ON first = search.rowid"
        " WHERE search MATCH ? AND failed AND ? AND EXISTS (SELECT 1 FROM events NOT INDEXED"
        " WHERE number BETWEEN first AND last AND ? AND NOT copied) ORDER BY bm25(search) LIMIT ?",
        expression, in_scope("first", scope), during(scope.period), 10 * _PASSAGES,
    ).run(history.index.db)  # fmt: skip
    found = []
    for first, last in spread(rows.fetchall(), lambda row: row[0] >> FILE_BITS)[:_PASSAGES]:
        passage = list(history.events.between(first, last, Sql("NOT copied")))
        session = history.sessions.owner(first)
        for event in passage:
            if session and isinstance(event, Command) and event.error and start <= event.time < end:
                found.append((session, event, passage))
    return found
