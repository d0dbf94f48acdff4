"""Ranks sessions for one phrasing: BM25 over passages, fused with TF-IDF over whole sessions."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from readback.history import sql
from readback.history.search.filters import Filters
from readback.history.search.snippets import Sighting, sight
from readback.history.search.terms import Term, phrase
from readback.history.sql import ANY, Sql
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.model.events import Compaction, Event, Prompt
from readback.periods import DAY, Period

_COLUMN_WEIGHTS = "1.0, 1.0, 1.0, 1.0, 0.3"  # user, assistant, action, error, decision
_SCORED = 1_500
"""BM25 runs on about this many passages: those that hold the query's rarer terms."""
_KEPT = 60
_READ = 15
"""So many of the best passages are read, to see how close together the words stand."""
_COUNTED = 3_000
"""The session view counts terms, rarest first, until it has met this many passages."""
_FUSION_K, _SESSION_WEIGHT, _CLOSENESS = 2, 0.4, 0.8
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
    def __init__(self, history: History, filters: Filters, phrasing: Phrasing) -> None:
        self.terms = [*phrasing.everything, *phrasing.pairs]
        self._history = history
        self._filters = filters
        self._phrasing = phrasing
        self._sightings: dict[int, Sighting | None] = {}

    def rank(self, wanted: int) -> list[Candidate]:
        best = sorted(self._gather(wanted), reverse=True)
        for n, passage in enumerate(best[:_READ]):
            if seen := self.sighting(passage):
                closeness = _CLOSENESS * seen.closeness * passage.boost
                best[n] = passage._replace(score=passage.score + closeness)
        passages: dict[str, list[Passage]] = defaultdict(list)
        for passage in sorted(best, reverse=True):
            passages[passage.session].append(passage)
        whole = _session_scores(self._history, self._phrasing.everything, list(passages))
        places = {s: n for n, s in enumerate(sorted(passages, key=lambda s: -whole[s]))}
        return [
            Candidate(s, 1 / (_FUSION_K + n) + _SESSION_WEIGHT / (_FUSION_K + places[s]), some)
            for n, (s, some) in enumerate(passages.items())
        ]

    def sighting(self, passage: Passage) -> Sighting | None:
        """What to quote of a passage. None if no event that passes the filters matches."""
        if passage.first not in self._sightings:
            filters = self._filters
            events = filters.events_between(self._history, passage.first, passage.last)
            if passage.session == self._history.caller.session:
                events = _out_of_view(self._history, passage, events)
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


def _out_of_view(history: History, passage: Passage, events: list[Event]) -> list[Event]:
    """The caller can see its own turn, except for what a compaction in it has taken away."""
    session = history.sessions.owner(passage.first)
    if not session or not events or events[-1].time < session.turn_began:
        return events
    summaries = history.events.of(session, Compaction, period=Period(session.turn_began))
    compacted = max((summary.time for summary in summaries), default=0)
    return [
        e
        for e in events
        if e.time < session.turn_began or (not isinstance(e, Prompt) and e.time < compacted)
    ]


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
    where = among & sql.in_scope("search.rowid", filters.scope)
    if filters.touched:
        files = Sql(f"SELECT number >> {FILE_BITS} FROM events WHERE ?", filters.touched)
        where &= sql.in_sessions(
            "search.rowid", Sql("SELECT session FROM files WHERE id IN (?)", files)
        )
    if filters.narrows_events:
        where &= Sql(
            "EXISTS (SELECT 1 FROM passages CROSS JOIN events NOT INDEXED"
            " ON number BETWEEN first AND last WHERE first = search.rowid AND ?)",
            sql.during(filters.scope.period) & filters.where,
        )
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
        where,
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
    """TF-IDF, where a term's frequency is the number of the session's passages that hold it."""
    db, scores = history.index.db, dict.fromkeys(sessions, 0.0)
    files = (
        Sql(
            f"SELECT CAST(id AS TEXT), session, (SELECT count(*) FROM passages WHERE first"
            f" BETWEEN id << {FILE_BITS} AND ((id + 1) << {FILE_BITS}) - 1)"
            " FROM files WHERE session IN ?",
            tuple(sessions),
        )
        .run(db)
        .fetchall()
    )
    sizes: Counter[str] = Counter()
    for _, session, size in files:
        sizes[session] += size
    for term in _rarest(terms, _COUNTED):
        counting = f"SELECT group_concat(rowid >> {FILE_BITS}) FROM search WHERE search MATCH ?"
        by_file = Counter((db.execute(counting, (term.expression,)).fetchone()[0] or "").split(","))
        frequencies: dict[str, int] = defaultdict(int)
        for file, session, _ in files:
            frequencies[session] += by_file.get(file, 0)
        rarity = math.log(1 + len(history.scan.files) / len(by_file))
        for session, frequency in frequencies.items():
            scores[session] += rarity * frequency / (frequency + 0.5 + 0.5 * sizes[session])
    return scores
