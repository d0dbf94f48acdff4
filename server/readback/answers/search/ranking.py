"""Ranks sessions for one phrasing: BM25 over passages, fused with TF-IDF over whole sessions."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from readback.answers.context import Context
from readback.answers.search.filters import Filters
from readback.answers.search.terms import Term, phrase
from readback.index.database import FILE_BITS
from readback.periods import DAY

_COLUMN_WEIGHTS = "2.0, 1.0, 0.7, 0.7, 0.3"  # user, assistant, action, error, decision
_SCORED = 1_500
"""BM25 runs on about this many passages: those that hold the query's rarer terms."""
_KEPT = 200
_COUNTED = 6_000
"""The session view counts terms, rarest first, until it has met this many passages."""
_FUSION_K, _SESSION_WEIGHT = 2, 0.6
_REWOUND, _ECHO, _SAME_PROJECT, _RECENT = 0.5, 0.5, 1.1, 0.08


class Wording(NamedTuple):
    terms: list[Term]
    required: list[Term]
    excluded: list[str]

    @property
    def everything(self) -> list[Term]:
        return [*self.terms, *self.required]

    def expression(self, columns: frozenset[str]) -> str:
        found = " OR ".join(term.expression for term in self.everything)
        whole = " AND ".join([f"({found})", *(term.expression for term in self.required)])
        if columns:
            whole = f"{{{' '.join(sorted(columns))}}}: ({whole})"
        return " NOT ".join([f"({whole})", *map(phrase, self.excluded)])


class Passage(NamedTuple):
    score: float
    first: int
    last: int


class Candidate(NamedTuple):
    session: str
    score: float
    passages: list[Passage]
    """Best first."""


def rank(context: Context, filters: Filters, wording: Wording, wanted: int) -> list[Candidate]:
    passages: dict[str, list[Passage]] = defaultdict(list)
    files: dict[str, set[int]] = defaultdict(set)
    rare = [] if wording.required else _rarest(wording.terms, _SCORED)
    rare = rare if len(rare) < len(wording.terms) else []
    # A few long sessions can fill a round, so further rounds leave out the files already seen.
    for _ in range(6):
        seen = [file for group in files.values() for file in group]
        rows = _best_passages(context, filters, wording, rare, seen, max(_KEPT, 3 * wanted))
        for session, passage in rows:
            files[session].add(passage.first >> FILE_BITS)
            passages[session] += [passage] if passage.score else []
        is_full = len(rows) >= _KEPT
        if sum(map(bool, passages.values())) >= wanted or not (is_full or rare):
            break
        rare = rare if is_full else []
    found = {session: sorted(some, reverse=True) for session, some in passages.items() if some}
    by_passage = sorted(found, key=lambda session: (-found[session][0].score, session))
    whole = _session_scores(context, wording.everything, {s: files[s] for s in found})
    by_session = {s: n for n, s in enumerate(sorted(by_passage, key=lambda s: -whole[s]))}
    return [
        Candidate(s, 1 / (_FUSION_K + n) + _SESSION_WEIGHT / (_FUSION_K + by_session[s]), found[s])
        for n, s in enumerate(by_passage)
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
    context: Context,
    filters: Filters,
    wording: Wording,
    rare: list[Term],
    seen: list[int],
    limit: int,
) -> list[tuple[str, Passage]]:
    where, values = filters.scope.files("search.rowid")
    where += f" AND search.rowid >> {FILE_BITS} NOT IN ({','.join(map(str, seen))})"
    if rare:
        where += " AND +search.rowid IN (SELECT rowid FROM search WHERE search MATCH ?)"
        values.append(" OR ".join(term.expression for term in rare))
    if filters.files[0]:
        touched = f"SELECT number >> {FILE_BITS} FROM events WHERE {filters.files[0]}"
        sessions = f"SELECT session FROM files WHERE id IN ({touched})"
        their_files = f"SELECT id FROM files WHERE session IN ({sessions})"
        where += f" AND search.rowid >> {FILE_BITS} IN ({their_files})"
        values += filters.files[1]
    if filters.narrows_events:
        where += (
            " AND EXISTS (SELECT 1 FROM passages CROSS JOIN events ON number BETWEEN first AND last"
            f" WHERE first = search.rowid AND +time >= ? AND +time < ? AND {filters.where})"
        )
        values += (*filters.scope.period[:2], *filters.values)
    rows = context.db.execute(
        f"""
        SELECT shown.id, -score, first, last, echo, opening.rewound, opening.time, shown.project,
            shown.turn_began, opening.copied AND (SELECT copied FROM events WHERE number = last)
        FROM (
            SELECT search.rowid AS hit, bm25(search, {_COLUMN_WEIGHTS}) AS score FROM search
            WHERE search MATCH ? AND {where} ORDER BY score LIMIT {limit}
        )
        CROSS JOIN passages ON first = hit
        CROSS JOIN events AS opening ON opening.number = hit
        CROSS JOIN files ON files.id = hit >> {FILE_BITS}
        CROSS JOIN shown ON shown.id = files.session
        """,
        [wording.expression(filters.columns), *values],
    )
    caller, found = context.caller, []
    for session, score, first, last, echo, rewound, time, project, turn_began, copied in rows:
        score *= (_ECHO if echo else 1) * (_REWOUND if rewound else 1)
        score *= _SAME_PROJECT if project == caller.project else 1
        score *= 1 + _RECENT * 0.5 ** (max(context.now - time, 0) / (30 * DAY))
        is_the_question = session == caller.session and time >= turn_began
        found.append((session, Passage(0 if copied or is_the_question else score, first, last)))
    return found


def _session_scores(
    context: Context, terms: list[Term], files: dict[str, set[int]]
) -> dict[str, float]:
    """TF-IDF, where a term's frequency is the number of the session's passages that hold it."""
    db, scores = context.db, dict.fromkeys(files, 0.0)
    (sessions,) = db.execute("SELECT count(*) FROM files").fetchone()
    sizes = {
        session: sum(
            db.execute(
                "SELECT count(*) FROM passages WHERE first >= ? AND first < ?",
                (file << FILE_BITS, (file + 1) << FILE_BITS),
            ).fetchone()[0]
            for file in group
        )
        for session, group in files.items()
    }
    for term in _rarest(terms, _COUNTED):
        sql = f"SELECT group_concat(rowid >> {FILE_BITS}) FROM search WHERE search MATCH ?"
        counts = Counter((db.execute(sql, (term.expression,)).fetchone()[0] or "").split(","))
        rarity = math.log(1 + sessions / len(counts))
        for session, group in files.items():
            frequency = sum(counts.get(str(file), 0) for file in group)
            scores[session] += rarity * frequency / (frequency + 0.5 + 0.03 * sizes[session])
    return scores
