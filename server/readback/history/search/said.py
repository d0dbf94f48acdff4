"""Searches what was said and done, which is what the index holds."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from readback.history import sql
from readback.history.search.every_hit import Matching, hits_in, matching_passages
from readback.history.search.filters import Filters
from readback.history.search.found import Found
from readback.history.search.query_box import Parsed
from readback.history.search.ranking import Candidate, Ranker
from readback.history.search.terms import Vocabulary
from readback.history.search.understanding import understand
from readback.history.sql import ANY, Sql, of_kind
from readback.history.view import History
from readback.model.events import Event, Note, Notice, OwnCall, Plan, Prompt, Reply, Title
from readback.model.turns import text_of

_STRONG = 0.55
"""The share of a phrasing's weight that a good hit holds."""


class IndexSearch:
    """One question, in one or more phrasings."""

    def __init__(self, history: History, phrasings: list[Parsed]) -> None:
        self._history = history
        self._vocabulary = Vocabulary(history.index.db)
        self._understood = [
            understand(history, self._vocabulary, parsed, phrasings[0].excluded)
            for parsed in phrasings
        ]
        self._phrasings = [each.phrasing for each in self._understood if each.phrasing.everything]
        # The other phrasings are guesses, so their words are expected to miss.
        self.notes = self._understood[0].notes

    def best(self, filters: Filters, wanted: int) -> tuple[list[Found], int]:
        """One hit for each session or memory note, and how many of those there are at least."""
        scores: dict[str, float] = {}
        best: dict[str, tuple[Candidate, Ranker]] = {}
        for phrasing in self._phrasings:
            ranker = Ranker(self._history, self._vocabulary, filters, phrasing)
            for candidate in ranker.rank(wanted + 2):
                name = candidate.session
                # Squared, so that one phrasing that fits well outweighs several that fit a little.
                scores[name] = scores.get(name, 0) + candidate.score**2
                if name not in best or candidate.score > best[name][0].score:
                    best[name] = candidate, ranker
        found, total = [], len(scores)
        for name in sorted(scores, key=lambda name: -scores[name]):
            candidate, ranker = best[name]
            seen = next(filter(None, map(ranker.sighting, candidate.passages[:10])), None)
            if seen and (session := self._history.sessions.owner(seen.event.number)):
                score, is_strong = scores[name] ** 0.5, self._is_strong(seen.words)
                found.append(Found(session, seen.event, ranker.terms, score, is_strong))
            else:
                total -= 1
            if len(found) == wanted:
                break
        return self._with_counts(filters, found), total

    def every(self, filters: Filters, wanted: int, *, by_time: bool) -> list[Found]:
        """Newest first, or else those first that hold most of the words."""
        passages = sorted(
            self._matching(filters, []),
            key=lambda one: (0 if by_time else one.weight, one.time, one.first),
            reverse=True,
        )
        found: list[Found] = []
        for passage in passages:
            # A passage's hits are no newer than its end, but may be older than the next one's.
            if len(found) >= wanted and (
                not by_time or found[wanted - 1].event.time > passage.time
            ):
                break
            terms = passage.phrasing.everything
            for session, event, words in hits_in(self._history, filters, passage):
                found.append(Found(session, event, terms, passage.weight, self._is_strong(words)))
            if by_time:
                found.sort(key=lambda hit: -hit.event.time)
        return found[:wanted]

    def _with_counts(self, filters: Filters, found: list[Found]) -> list[Found]:
        sessions = [hit.session.id for hit in found if hit.is_strong]
        counts = (
            Counter(one.session for one in self._matching(filters, sessions)) if sessions else {}
        )
        return [hit._replace(more=max(counts.get(hit.session.id, 0) - 1, 0)) for hit in found]

    def _matching(self, filters: Filters, sessions: list[str]) -> list[Matching]:
        each = (matching_passages(self._history, filters, p, sessions) for p in self._phrasings)
        passages = sorted((one for some in each for one in some), key=lambda one: one.weight)
        return list({one.first: one for one in passages}.values())

    def _is_strong(self, words: set[str]) -> bool:
        return any(each.share(words) >= _STRONG for each in self._understood)


def newest(history: History, narrowing: Filters, excluded: list[str]) -> Iterator[Found]:
    """For filters without words: each session's latest event that passes them."""
    scope = narrowing.scope
    period = Sql("ended >= ? AND started < ?", scope.period.start, scope.period.end)
    sessions = history.sessions.where(Sql("? ORDER BY ended DESC, id", sql.owners(scope) & period))
    pending: list[Found] = []
    # A session's match is no newer than its end, so earlier finds can be let out as ends pass them.
    for session in sessions:
        while pending and pending[0].event.time >= session.ended:
            yield pending.pop(0)
        inside = narrowing._replace(scope=scope._replace(session=session))
        pending += islice(all_newest(history, inside, excluded), 1)
        pending.sort(key=lambda hit: -hit.event.time)
    yield from pending


def all_newest(history: History, narrowing: Filters, excluded: list[str]) -> Iterator[Found]:
    """For filters without words: every event that passes them."""
    for session, event in history.events.newest(Event, narrowing.scope, _listed(narrowing)):
        unwanted = any(word.lower() in text_of(event, "").lower() for word in excluded)
        if not unwanted and narrowing.admits(history, event):
            yield Found(session, event, [])


def _listed(narrowing: Filters) -> Sql:
    if narrowing.where is ANY:
        return of_kind(Prompt, Reply, Plan, Note)
    return narrowing.where & Sql("NOT ?", of_kind(OwnCall, Title, Notice))
