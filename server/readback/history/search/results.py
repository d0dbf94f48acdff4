"""From a query to its hits: one for each session or memory note, best first."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, takewhile
from typing import NamedTuple

from readback.history import sql
from readback.history.search import filters, query_box
from readback.history.search.filters import Filters
from readback.history.search.ranking import Candidate, Ranker
from readback.history.search.snippets import snippet
from readback.history.search.terms import Term, Vocabulary
from readback.history.search.understanding import Understood, understand
from readback.history.sql import ANY, Sql, of_kind
from readback.history.view import History
from readback.model.events import (
    TYPED,
    Commit,
    Event,
    Note,
    Notice,
    OwnCall,
    Plan,
    Prompt,
    Reply,
    Title,
)
from readback.model.session import Scope, Session
from readback.model.turns import text_of
from readback.periods import Period

_ONLY_EXCLUSIONS = "A leading minus leaves a word out. To search for it, put it in double quotes."
_LEADING = 3
_STRONG = 0.55
"""The share of a query's weight that the best hit must hold."""


class Found(NamedTuple):
    session: Session
    event: Event
    terms: list[Term]
    words: set[str]

    def quote(self) -> str:
        return snippet(self.terms, text_of(self.event, self.session.project))


class Results(NamedTuple):
    scope: Scope
    """As the filters narrowed it."""
    found: list[Found]
    total: int
    notes: list[str]
    is_ranked: bool


def search(history: History, scope: Scope, queries: list[str], wanted: int) -> Results:
    """`queries` are phrasings of one question. A filter that matches nothing is a NotFoundError."""
    phrasings = list(map(query_box.parse, queries))
    excluded = phrasings[0].excluded
    has_words = any(parsed.words or parsed.phrases for parsed in phrasings)
    given = {
        name: values for parsed in reversed(phrasings) for name, values in parsed.filters.items()
    }
    narrowing = filters.build(history, scope, given, has_words)
    if not has_words:
        found = list(islice(_newest(history, narrowing, excluded), wanted + 1)) if given else []
        notes = [_ONLY_EXCLUSIONS] if excluded and not given else []
        return Results(narrowing.scope, found, len(found), notes, is_ranked=False)
    vocabulary = Vocabulary(history.index.db)
    understood = [understand(history, vocabulary, parsed, excluded) for parsed in phrasings]
    found, total = _ranked(history, narrowing, understood, wanted)
    if narrowing.columns == {"decision"}:
        plain = filters.build(history, scope, {**given, "kind": []}, has_words)
        leading = list(takewhile(partial(_is_strong, understood), found[:_LEADING]))
        later = _said_since(history, plain, understood, leading) if leading else []
        found, total = [*leading, *later, *found[len(leading) :]], total + len(later)
    notes = [note for each in understood for note in each.notes]
    if found and not any(_is_strong(understood, hit) for hit in found[:_LEADING]):
        notes.insert(0, "Only weak matches: none of these holds most of what was asked.")
    return Results(narrowing.scope, found, total, notes, is_ranked=True)


def _ranked(
    history: History, narrowing: Filters, understood: list[Understood], wanted: int
) -> tuple[list[Found], int]:
    scores: dict[str, float] = {}
    best: dict[str, tuple[Candidate, Ranker]] = {}
    for phrasing in (each.phrasing for each in understood if each.phrasing.everything):
        ranker = Ranker(history, narrowing, phrasing)
        for candidate in ranker.rank(wanted + 2):
            name = candidate.session
            scores[name] = scores.get(name, 0) + candidate.score
            if name not in best or candidate.score > best[name][0].score:
                best[name] = candidate, ranker
    found, total = [], len(scores)
    for name in sorted(scores, key=lambda name: -scores[name]):
        candidate, ranker = best[name]
        seen = next(filter(None, map(ranker.sighting, candidate.passages[:10])), None)
        if seen and (session := history.sessions.owner(seen.event.number)):
            found.append(Found(session, seen.event, ranker.terms, seen.words))
        else:
            total -= 1
        if len(found) == wanted:
            break
    return found, total


def _is_strong(understood: list[Understood], hit: Found) -> bool:
    return any(each.share(hit.words) >= _STRONG for each in understood)


def _said_since(
    history: History, plain: Filters, understood: list[Understood], decided: list[Found]
) -> list[Found]:
    """A choice may have been reversed in words that were not taken for a decision."""
    start, end, label = plain.scope.period
    since = Period(max(start, min(hit.event.time for hit in decided) + 1), end, label)
    later = plain._replace(
        scope=plain.scope._replace(period=since),
        where=plain.where & of_kind(*TYPED, Reply, Commit) & Sql("agent = ''"),
    )
    shown = {hit.event.time for hit in decided}
    return [
        hit
        for hit in _ranked(history, later, understood, _LEADING + 1)[0]
        if hit.event.time not in shown and _is_strong(understood, hit)
    ][:_LEADING]


def _newest(history: History, narrowing: Filters, excluded: list[str]) -> Iterator[Found]:
    scope = narrowing.scope
    where = narrowing.where & Sql("NOT ?", of_kind(OwnCall, Title, Notice))
    if narrowing.where is ANY:
        where = of_kind(Prompt, Reply, Plan, Note)
    period = Sql("ended >= ? AND started < ?", scope.period.start, scope.period.end)
    sessions = history.sessions.where(Sql("? ORDER BY ended DESC, id", sql.owners(scope) & period))
    pending: list[Found] = []
    # A session's match is no newer than its end, so earlier finds can be let out as ends pass them.
    for session in sessions:
        while pending and pending[0].event.time >= session.ended:
            yield pending.pop(0)
        for _, event in history.events.newest(Event, scope._replace(session=session), where):
            unwanted = any(word.lower() in text_of(event, "").lower() for word in excluded)
            if not unwanted and narrowing.admits(history, event):
                pending = sorted(
                    [*pending, Found(session, event, [], set())], key=lambda f: -f.event.time
                )
                break
    yield from pending
