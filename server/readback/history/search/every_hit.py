"""Every hit of a query, where ranking gives only each session's best."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import msgspec

from readback.history.search.filters import Filters
from readback.history.search.ranking import Phrasing
from readback.history.search.snippets import comparable_text, sight, terms_in
from readback.history.sql import Sql
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.model.events import Decision, Event, Title
from readback.model.session import Session


class Matching(NamedTuple):
    """A passage that holds enough of a phrasing."""

    weight: float
    """Of the terms that it holds, as a share of what the best passage holds."""
    time: int
    first: int
    last: int
    session: str
    phrasing: Phrasing
    enough: float


def matching_passages(
    history: History, filters: Filters, phrasing: Phrasing, sessions: Sequence[str] = ()
) -> list[Matching]:
    """With `sessions`, only theirs, and each session's are measured against its own best."""
    held = _weights(history, phrasing, sessions)
    rows = Sql(
        "SELECT first, last, time, session FROM (SELECT search.rowid AS hit FROM search"
        " WHERE search MATCH ? AND +search.rowid IN (SELECT value FROM json_each(?)) AND ?)"
        " CROSS JOIN passages ON first = hit CROSS JOIN events ON number = last"
        f" CROSS JOIN files ON files.id = hit >> {FILE_BITS} WHERE copied <= ?",
        phrasing._replace(pairs=[]).expression(filters.columns),
        msgspec.json.encode(list(held)).decode(),
        filters.on_passages(), filters.with_copies,
    ).run(history.index.db).fetchall()  # fmt: skip
    best: dict[str, float] = {}
    for first, _, _, session in rows:
        group = session if sessions else ""
        best[group] = max(best.get(group, 0), held[first])
    found = []
    for first, last, time, session in rows:
        most = best[session if sessions else ""]
        # Of two words, the rarer is enough.
        enough = most * (0.499 if len(phrasing.everything) < 3 else 0.7)
        if held[first] >= enough:
            found.append(Matching(held[first] / most, time, first, last, session, phrasing, enough))
    return found


def hits_in(
    history: History, filters: Filters, passage: Matching
) -> Iterator[tuple[Session, Event, set[str]]]:
    """Newest first, each with the words that it holds. Words that are spread out make one hit."""
    terms = passage.phrasing.everything
    events = filters.events_between(history, passage.first, passage.last)
    if not events or not (session := history.sessions.owner(passage.first)):
        return
    # These repeat what the events beside them say.
    events = [e for e in events if not isinstance(e, Decision | Title)] or events
    alone: dict[str, tuple[Event, set[str]]] = {}
    for event in events:
        found = terms_in(terms, text := comparable_text(event))
        if sum(term.weight for term in found) >= passage.enough:
            alone[text] = event, {term.word for term in found}
    if not alone and (seen := sight(terms, events)).words:
        alone[""] = seen.event, seen.words
    for event, words in reversed(alone.values()):
        yield session, event, words


def _weights(history: History, phrasing: Phrasing, sessions: Sequence[str]) -> dict[int, float]:
    finding = Sql("SELECT id FROM files WHERE session IN ?", tuple(sessions))
    files = [file for (file,) in finding.run(history.index.db)]
    held: dict[int, float] = defaultdict(float)
    for term in phrasing.everything:
        for first in chain(*map(term.holders_in, files)) if sessions else term.holders:
            held[first] += term.weight
    return held
