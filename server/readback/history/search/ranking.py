"""Ranks sessions for one phrasing: by their best passage, and by how often they have its words."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from readback.history import sql
from readback.history.search.filters import Filters
from readback.history.search.snippets import Sighting, sight
from readback.history.search.terms import Term, Vocabulary, phrase
from readback.history.sql import ANY, Sql
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.periods import DAY

_COLUMN_WEIGHTS = "1.0, 0.4, 0.4, 0.5, 0.3"  # user, assistant, action, error, decision
_SCORED = 1_500
"""BM25 runs on about this many passages: those that hold the query's rarer terms."""
_KEPT = 60
_READ = 10
"""So many of the best passages are read, to see how close together the words stand."""
_SESSION_WEIGHT = 1.5
_SATURATION = 2.2
"""The most that BM25 gives for repeating a word."""
_REWOUND, _ECHO, _THIS_TURN, _SAME_PROJECT, _RECENT = 0.5, 0.5, 0.5, 1.1, 0.03


class Phrasing(NamedTuple):
    terms: list[Term]
    required: list[Term]
    excluded: list[str]
    pairs: list[Term]
    """They find nothing new, but lift passages that have the words side by side."""

    @property
    def everything(self) -> list[Term]:
        return [*self.terms, *self.required]

    def expression(self, columns: frozenset[str]) -> str:
        found = " OR ".join(term.expression for term in (*self.everything, *self.pairs))
        whole = " AND ".join([f"({found})", *(term.expression for term in self.required)])
        if columns:
            whole = f"{{{' '.join(sorted(columns))}}}: ({whole})"
        return " NOT ".join([f"({whole})", *map(phrase, self.excluded)])


class Passage(NamedTuple):
    score: float
    key: int
    """Breaks ties the same way in any index."""
    boost: float
    session: str
    first: int
    last: int


class Candidate(NamedTuple):
    session: str
    score: float
    passages: list[Passage]
    """Best first."""


class Ranker:
    def __init__(
        self, history: History, vocabulary: Vocabulary, filters: Filters, phrasing: Phrasing
    ) -> None:
        self.terms = [*phrasing.everything, *phrasing.pairs]
        self._phrasing = phrasing
        self._history = history
        self._vocabulary = vocabulary
        self._filters = filters
        self._sightings: dict[int, Sighting | None] = {}

    def rank(self, wanted: int) -> list[Candidate]:
        """Scores are shares of the query's whole weight, so those of two phrasings add up."""
        best = sorted(self._reweighed(self._gather(wanted)), reverse=True)
        for n, passage in enumerate(best[:_READ]):
            if seen := self.sighting(passage):
                closeness = seen.closeness * passage.boost
                best[n] = passage._replace(score=passage.score + closeness)
        passages: dict[str, list[Passage]] = defaultdict(list)
        for passage in sorted(best, reverse=True):
            passages[passage.session].append(passage)
        whole = _session_scores(self._history, self._phrasing.everything, list(passages))
        weight = sum(term.weight for term in self._phrasing.everything)
        return [
            Candidate(
                s, (some[0].score + _SESSION_WEIGHT * whole[s] * some[0].boost) / weight, some
            )
            for s, some in passages.items()
        ]

    def _reweighed(self, passages: list[Passage]) -> list[Passage]:
        """BM25 again, a term at a time, since SQLite cannot be told what each term weighs."""
        scores = dict.fromkeys((passage.first for passage in passages), 0.0)
        size = self._vocabulary.size
        for term in self.terms if passages else ():
            rows = Sql(
                f"SELECT rowid, -bm25(search, {_COLUMN_WEIGHTS}) FROM search"
                " WHERE search MATCH ? AND +rowid IN ?",
                term.expression, tuple(scores),
            ).run(self._history.index.db).fetchall()  # fmt: skip
            held = term.passages or self._vocabulary.count(term.expression)
            rarity = max(math.log((size - held + 0.5) / (held + 0.5)), 1e-6)
            for first, score in rows:
                scores[first] += term.weight * min(score / rarity, _SATURATION)
        return [
            passage._replace(score=scores[passage.first] * passage.boost) for passage in passages
        ]

    def sighting(self, passage: Passage) -> Sighting | None:
        """What to quote of a passage. None if no event that passes the filters matches."""
        if passage.first not in self._sightings:
            filters = self._filters
            events = filters.events_between(self._history, passage.first, passage.last)
            seen = sight(self.terms, events) if events else None
            # Otherwise the words may be in the events that were left out.
            is_whole = len(events) > passage.last - passage.first
            matches = seen and (seen.words or is_whole or filters.solutions)
            self._sightings[passage.first] = seen if matches else None
        return self._sightings[passage.first]

    def _gather(self, wanted: int) -> list[Passage]:
        found: list[Passage] = []
        shortcut = self._shortcut()
        # A few long sessions can fill a round, so further rounds leave out the files seen.
        for round_number in range(4):
            seen = tuple({passage.first >> FILE_BITS for passage in found})
            among = shortcut & Sql(f"search.rowid >> {FILE_BITS} NOT IN ?", seen)
            limit = max(_KEPT, 4 * wanted) << round_number
            rows = _best_passages(self._history, self._filters, self._phrasing, among, limit)
            found += rows
            sessions = {passage.session for passage in found if passage.boost}
            if len(sessions) >= wanted or (len(rows) < limit and shortcut is ANY):
                break
            shortcut = shortcut if len(rows) == limit else ANY
        return [passage for passage in found if passage.boost]

    def _shortcut(self) -> Sql:
        """Where to look first, so that the cost does not grow with how common the words are."""
        phrasing = self._phrasing
        rare = _rarest(phrasing.required or phrasing.terms, _SCORED)
        where = ANY
        if not phrasing.required and len(rare) < len(phrasing.terms):
            any_rare = " OR ".join(term.expression for term in rare)
            where = Sql(
                "+search.rowid IN (SELECT rowid FROM search WHERE search MATCH ?)", any_rare
            )
        if rare[0].passages > 2 * _SCORED and not self._filters.scope.session:
            # Words that are everywhere tell sessions apart less than their dates do.
            most = int(2 * _SCORED / rare[0].passages * len(self._history.scan.files)) + 1
            newest = Sql(
                "SELECT id FROM shown WHERE ? ORDER BY ended DESC LIMIT ?",
                sql.owners(self._filters.scope),
                most,
            )
            where = sql.in_sessions("search.rowid", newest) & where
        return where


def _rarest(terms: list[Term], passages: int) -> list[Term]:
    chosen: list[Term] = []
    for term in sorted(terms, key=lambda term: term.passages):
        passages -= term.passages
        if passages < 0 and chosen:
            break
        chosen.append(term)
    return chosen


def _best_passages(
    history: History, filters: Filters, phrasing: Phrasing, among: Sql, limit: int
) -> list[Passage]:
    rows = Sql(
        f"""
        SELECT shown.id, -score, first, last, echo, opening.rewound, opening.time, opening.key,
            shown.project, shown.turn_began,
            opening.copied AND (SELECT copied FROM events WHERE number = last)
        FROM (
            SELECT search.rowid AS hit, bm25(search, {_COLUMN_WEIGHTS}) AS score FROM search
            WHERE search MATCH ? AND ? ORDER BY score LIMIT {limit}
        )
        CROSS JOIN passages ON first = hit
        CROSS JOIN events AS opening ON opening.number = hit
        CROSS JOIN files ON files.id = hit >> {FILE_BITS}
        CROSS JOIN shown ON shown.id = files.session
        """,
        phrasing.expression(filters.columns),
        among & filters.on_passages(),
    ).run(history.index.db)
    caller, found = history.caller, []
    for session, score, first, last, echo, rewound, time, key, project, turn_began, copied in rows:
        is_this_turn = session == caller.session and time >= turn_began
        boost = 0.0 if copied and not filters.with_copies else _THIS_TURN if is_this_turn else 1.0
        boost *= (_ECHO if echo else 1) * (_REWOUND if rewound else 1)
        boost *= _SAME_PROJECT if project == caller.project else 1
        boost *= 1 + _RECENT * 0.5 ** (max(history.now - time, 0) / (30 * DAY))
        found.append(Passage(score * boost, key, boost, session, first, last))
    return found


def _session_scores(history: History, terms: list[Term], sessions: list[str]) -> dict[str, float]:
    """A term's frequency in a session is the number of its passages that hold the term."""
    files = Sql(
        f"SELECT id, session, (SELECT count(*) FROM passages WHERE first"
        f" BETWEEN id << {FILE_BITS} AND ((id + 1) << {FILE_BITS}) - 1)"
        " FROM files WHERE session IN ?",
        tuple(sessions),
    ).run(history.index.db).fetchall()  # fmt: skip
    sizes: Counter[str] = Counter()
    for _, session, size in files:
        sizes[session] += size
    scores = dict.fromkeys(sessions, 0.0)
    for term in terms:
        frequencies = dict.fromkeys(sessions, 0)
        for file, session, _ in files:
            frequencies[session] += len(term.holders_in(file))
        for session, times in frequencies.items():
            scores[session] += term.weight * times / (times + 0.3 + 0.5 * sizes[session])
    return scores
