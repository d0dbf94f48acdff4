"""Searches command output and written code, which the index does not hold.

Every body within reach is skimmed. Only one that may still be the next best is read further.
"""

import heapq
from collections.abc import Iterator
from itertools import islice

from readback.history.search.body_scores import STRONG, Scored, Scorer
from readback.history.search.body_texts import Body, bodies_by_file
from readback.history.search.filters import Filters
from readback.history.search.found import Found
from readback.history.search.query_box import Parsed
from readback.history.view import History

_WORTHWHILE = 0.7
"""Of the best hit's score."""
_ANY_SCORE = 1e-6
_COUNTED = 2
"""Each further hit of a session takes a reading, so the count stops early."""


class _Candidate:
    __slots__ = ("body", "most", "scored", "steps")

    def __init__(self, body: Body, most: float) -> None:
        self.body = body
        self.most = most
        """The most that it can score. Negative, once it is known to be no hit."""
        self.scored: Scored | None = None
        self.steps: Iterator[tuple[float, Scored | None]] | None = None

    def place(self) -> tuple[float, int, int, str]:
        """Best first, then newest first."""
        return -self.most, -self.body.time, self.body.number, self.body.kind


class BodySearch:
    """With `only_strong`, a hit must hold most of the query in one place."""

    def __init__(
        self,
        history: History,
        filters: Filters,
        phrasings: list[Parsed],
        kinds: tuple[str, ...],
        *,
        only_strong: bool,
    ) -> None:
        self._scorer, self._only_strong = Scorer(history, phrasings), only_strong
        needles = self._scorer.needles
        self._needed = STRONG * needles.asked - _ANY_SCORE if only_strong else 0.0
        # It rises to a share of the best score, as better bodies are found.
        self._least = _ANY_SCORE if needles.terms else 0.0
        self._candidates: list[_Candidate] = []
        self._tried = 8
        for kind in kinds:
            for bodies in bodies_by_file(history, filters, kind):
                self._skim(bodies)

    def best(self, *, one_a_session: bool) -> Iterator[Found]:
        """Best first, until the rest are plainly worse."""
        queue = sorted((one.place(), one) for one in self._candidates if one.most >= self._least)
        shown: set[str] = set()
        while queue and -queue[0][0][0] >= self._least:
            place, one = heapq.heappop(queue)
            if one_a_session and one.body.session in shown:
                continue
            if one.scored and place == one.place():
                shown.add(one.body.session)
                yield one.scored.quoted(self._more(one) if one_a_session else 0)
            else:
                self._tighten(one)
                heapq.heappush(queue, (one.place(), one))

    def newest(self, *, one_a_session: bool) -> Iterator[Found]:
        """All that are not plainly worse than the best."""
        if self._scorer.needles.terms:
            next(self.best(one_a_session=False), None)
        shown: set[str] = set()
        for one in sorted(self._candidates, key=lambda one: one.place()[1:]):
            is_wanted = not (one_a_session and one.body.session in shown)
            if is_wanted and (scored := self._scoring(one, self._least)):
                shown.add(one.body.session)
                yield scored.quoted()

    def _skim(self, bodies: list[Body]) -> None:
        most_for, found = self._scorer.needles.most_for, self._candidates
        least = max(self._least, self._needed)
        for body, text in zip(bodies, self._scorer.raw_texts(bodies), strict=False):
            if (most := most_for(text + body.heading, least)) >= least:
                found.append(_Candidate(body, most))
        # One good body, read early, lets most others be dropped after a word or two.
        if len(found) >= 2 * self._tried:
            for one in heapq.nsmallest(3, found[self._tried :], key=_Candidate.place):
                self._scoring(one, self._least / _WORTHWHILE)
            self._tried = len(found)

    def _more(self, hit: _Candidate) -> int:
        least, session = max(0.9 * hit.most, self._least), hit.body.session
        others = [one for one in self._candidates if one.body.session == session and one is not hit]
        hits = (one for one in sorted(others, key=_Candidate.place) if self._scoring(one, least))
        return len(list(islice(hits, _COUNTED)))

    def _scoring(self, one: _Candidate, least: float) -> Scored | None:
        """Read in full, if it scores so much."""
        while one.most >= least and not one.scored:
            self._tighten(one)
        return one.scored if one.most >= least else None

    def _tighten(self, one: _Candidate) -> None:
        if one.scored:
            return
        one.steps = one.steps or self._scorer.tightening(one.body, one.most)
        one.most, one.scored = next(one.steps, (-1, None))
        if one.scored and self._only_strong and not one.scored.found.is_strong:
            one.most, one.scored = -1, None
        if one.scored:
            self._least = max(self._least, _WORTHWHILE * one.most)
