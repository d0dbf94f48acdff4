"""Searches command output and written code, which the index does not hold.

Every hit, rank and count comes from redacted text. Raw text only gives an upper bound on a body's
score, since redaction can but take words away, and so tells which bodies need not be redacted.
"""

import heapq
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from readback.history.search.body_texts import Body, bodies_by_file, redacted_text
from readback.history.search.filters import Filters
from readback.history.search.found import Found
from readback.history.search.needles import Needles
from readback.history.search.query_box import Parsed
from readback.history.search.quoting import lines_around
from readback.history.search.terms import K, Vocabulary, folded
from readback.history.view import History
from readback.index.searchable import MARKER
from readback.transcripts.skimming import as_lines, skim

_NEAR = {"output": 2, "code": 5}
"""So many lines on either side count as one place."""
_LONG_LINE, _LONG_RAW_LINE = 600, 5_000
"""Words on one huge line do not stand together. Escapes and secrets lengthen a raw one."""
_STRONG, _WORTHWHILE = 0.75, 0.6
"""Shares of the query's weight, and of the best hit's score."""
_COUNTED = 3


class _Candidate(NamedTuple):
    """Sorts best first, then newest first."""

    rank: float
    """Minus the most that it can score."""
    age: int
    number: int
    body: Body
    path: str
    session: str
    is_weighed: bool = False
    found: Found | None = None


class BodySearch:
    def __init__(
        self, history: History, filters: Filters, phrasings: list[Parsed], kinds: tuple[str, ...]
    ) -> None:
        self._history, self._filters, self._kinds = history, filters, kinds
        self._needles = Needles(Vocabulary(history.index.db), phrasings)
        self._required = list(map(_pattern, phrasings[0].phrases))
        self._excluded = list(map(_pattern, phrasings[0].excluded))

    def best(self, *, one_a_session: bool, only_strong: bool) -> Iterator[Found]:
        """Best first, until the rest are plainly worse."""
        queue = list(self._candidates())
        heapq.heapify(queue)
        least = _STRONG * self._needles.whole * 0.7 if only_strong else 1e-9
        shown: set[str] = set()
        while queue and -queue[0].rank >= least:
            one = heapq.heappop(queue)
            if one_a_session and one.session in shown:
                continue
            if one.found:
                least = max(least, K("WW",.6) * one.found.score)
                shown.add(one.session)
                more = self._more(queue, one) if one_a_session else 0
                yield one.found._replace(more=more)
            elif closer := self._closer(one):
                heapq.heappush(queue, closer)

    def newest(self, *, one_a_session: bool) -> Iterator[Found]:
        """All that are not plainly worse than the best."""
        best = next(self.best(one_a_session=False, only_strong=False), None)
        least = _WORTHWHILE * best.score if best else 0
        shown: set[str] = set()
        for one in sorted(self._candidates(), key=lambda one: (one.age, one.number)):
            if not (one_a_session and one.session in shown) and (found := self._scoring(one, least)):
                shown.add(one.session)
                yield found

    def _candidates(self) -> list[_Candidate]:
        needles, found = self._needles, []
        for kind in self._kinds:
            for path, session, bodies in bodies_by_file(self._history, self._filters, kind):
                texts = skim(self._history.index.store, path, (body.offset for body in bodies))
                for body, text in zip(bodies, texts, strict=False):
                    inside = -1 if text is None else needles.may_be_in(text)
                    if inside or not needles.terms:
                        near = inside | needles.may_be_in(_comparable(body.heading))
                        most = needles.score(inside, near, near)
                        found.append(_Candidate(-most, -body.time, body.number, body, path, session))
        return found

    def _more(self, queue: list[_Candidate], hit: _Candidate) -> int:
        """Each takes a reading, so the count stops early."""
        least = -0.8 * hit.rank
        others = sorted(one for one in queue if one.session == hit.session and -one.rank >= least)
        hits = filter(None, (self._scoring(one, least) for one in others))
        return len(list(islice(hits, _COUNTED)))

    def _scoring(self, candidate: _Candidate | None, least: float) -> Found | None:
        while candidate and -candidate.rank >= least:
            if candidate.found:
                return candidate.found
            candidate = self._closer(candidate)
        return None

    def _closer(self, one: _Candidate) -> _Candidate | None:
        """With a tighter bound, or else with its true score."""
        needles, (number, _, offset, heading, kind) = self._needles, one.body
        above = needles.are_in(_comparable(heading))
        if not one.is_weighed and needles.terms:
            raw = next(skim(self._history.index.store, one.path, [offset]), b"")
            if raw is not None:
                spot = needles.spot(as_lines(raw), above, _NEAR[kind], _LONG_RAW_LINE)
                return one._replace(rank=-spot.score, is_weighed=True) if spot.score else None
        session, event = self._history.sessions.owner(number), self._history.events.numbered(number)
        text = redacted_text(self._history, session, event, kind) if session else ""
        searched = MARKER.sub(" ", text)
        spot = needles.spot(_comparable(searched), above, _NEAR[kind], _LONG_LINE)
        if not (session and text.strip() and self._admits(searched)) or (needles.terms and not spot.score):
            return None
        is_strong = needles.weight(spot.near) >= _STRONG * needles.whole
        lines = lines_around(needles.terms, text, spot.line, kind)
        found = Found(session, event, needles.terms, spot.score, is_strong, body=kind, lines=lines)
        return one._replace(rank=-spot.score, found=found)

    def _admits(self, text: str) -> bool:
        plain = folded(text) if self._required or self._excluded else ""
        return all(one.search(plain) for one in self._required) and not any(
            one.search(plain) for one in self._excluded
        )


def _pattern(phrase: str) -> re.Pattern[str]:
    return re.compile(r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", folded(phrase)))))


def _comparable(text: str) -> bytes:
    return text.encode(errors="replace").lower()
