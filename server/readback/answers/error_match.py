"""Finds the recorded failures that an error line, a traceback or a description is about."""

import re
from typing import NamedTuple

from readback.answers.context import Context
from readback.answers.fixes import spread
from readback.answers.scope import Scope
from readback.answers.search.terms import STOP_WORDS, Vocabulary, phrase, root_of
from readback.index.database import FILE_BITS
from readback.index.rows import Session
from readback.language.errors import error_lines, error_words
from readback.transcripts.events import Event

_PASSAGES = 40
_MAX_WORDS = 24
_SAME, _SIMILAR, _DESCRIBED = 0.95, 0.8, 0.7
_FILLER = frozenset(
    ("fix", "fixed", "error", "errors", "fail", "failed", "fails", "failing", "problem")
)


class Match(NamedTuple):
    session: Session
    failed: Event
    score: float
    same: bool
    """It holds all that identifies the error asked about."""
    sure: bool = False
    """The most telling line of each is the same, word for word, and says enough."""


def matching_failures(context: Context, scope: Scope, error: str) -> list[Match]:
    """Best first. Rare words count most, so another module's ImportError is not this one."""
    lines = error_lines(error)
    asked = [words for line in lines or [error[:2000]] if (words := error_words(line)[:_MAX_WORDS])]
    if not asked:
        return []
    vocabulary = Vocabulary(context.db)
    weights = {
        word: vocabulary.rarity(f"error: {phrase(word)}", failures=True)
        for words in asked
        for word in words
    }
    expression = " OR ".join(map(phrase, sorted(weights, key=lambda word: -weights[word])[:16]))
    tokens = set(re.findall(r"\w+", error))
    matches = []
    for session, failed, _ in _failures(context, scope, f"error: ({expression})"):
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
            matches.append(Match(session, failed, round(score, 3), share >= _SAME, sure))
    if not matches and not lines:
        matches = _described(context, scope, asked[0], vocabulary)
    return sorted(matches, key=lambda match: (-match.score, -match.failed.time))


def _described(
    context: Context, scope: Scope, words: list[str], vocabulary: Vocabulary
) -> list[Match]:
    """A description may use the words of the command, or of what was said around it."""
    words = [word for word in words if word not in STOP_WORDS and word not in _FILLER]
    if len(words) < 2:
        return []
    weights = {root_of(word): vocabulary.rarity(phrase(word)) for word in words}
    matches = []
    for session, failed, passage in _failures(context, scope, " OR ".join(map(phrase, words))):
        own = f"{failed.error} {failed.text} {failed.detail}".lower()
        near = [
            e.text[:1000] for e in passage if e.kind == "prompt" or 0 < e.number - failed.number < 8
        ]
        said = f"{own} {' '.join(near).lower()}"
        share, direct = (
            _share([*weights], {w for w in weights if w in text}, weights) for text in (said, own)
        )
        if share >= _DESCRIBED and direct:
            matches.append(Match(session, failed, round(share + direct / 2, 3), same=False))
    return matches


def _share(asked: list[str], found: set[str], weights: dict[str, float]) -> float:
    return sum(weights[word] for word in asked if word in found) / sum(
        map(weights.__getitem__, asked)
    )


def _failures(
    context: Context, scope: Scope, expression: str
) -> list[tuple[Session, Event, list[Event]]]:
    files, values = scope.files("first")
    start, end, _ = scope.period
    rows = context.db.execute(
        "SELECT first, last FROM search CROSS JOIN passages ON first = search.rowid"
        f" WHERE search MATCH ? AND failed AND {files} AND EXISTS (SELECT 1 FROM events NOT INDEXED"
        " WHERE number BETWEEN first AND last AND time >= ? AND time < ? AND NOT copied)"
        f" ORDER BY bm25(search) LIMIT {10 * _PASSAGES}",
        [expression, *values, start, end],
    ).fetchall()
    found = []
    for bounds in spread(rows, lambda row: row[0] >> FILE_BITS)[:_PASSAGES]:
        passage = list(context.events("number BETWEEN ? AND ? AND NOT copied", bounds))
        session = context.owner(bounds[0])
        for event in passage if session else ():
            if session and event.error and start <= event.time < end:
                found.append((session, event, passage))
    return found
