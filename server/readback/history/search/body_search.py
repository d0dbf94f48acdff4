"""Searches command output and written code, which the index does not hold.

Every hit, rank and count comes from redacted text. Raw text only gives an upper bound on a body's
score, since redaction can but take words away, and so tells which bodies need not be redacted.
"""

import heapq
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from readback.history.search.body_texts import Body, bodies_by_file, redacted_text
from readback.history.search.filters import Filters
from readback.history.search.found import Found
from readback.history.search.needles import Needles, Spot
from readback.history.search.query_box import Parsed
from readback.history.search.quoting import lines_around
from readback.history.search.terms import Vocabulary, folded
from readback.history.trails import PROSE_FILE
from readback.history.view import History
from readback.index.searchable import MARKER
from readback.language.code import defined_names
from readback.transcripts.skimming import as_lines, skim

_NEAR = {"output": 2, "code": 7}
"""So many lines on either side count as one place."""
_LONG_LINE, _LONG_RAW_LINE = 600, 5_000
"""Words on one huge line do not stand together. Escapes and secrets lengthen a raw one."""
_STRONG, _WORTHWHILE = 0.75, 0.65
"""Shares of the query's weight, and of the best hit's score."""
_PROSE, _NO_DEFINITION = 0.8, 0.3
"""What written prose counts for beside code, and a line of code beside one that defines a name."""
_ANY_SCORE = 1e-6
_COUNTED = 2


class _Candidate(NamedTuple):
    """Sorts best first, then newest first."""

    rank: float
    """Minus the most that it can score."""
    age: int
    body: Body
    path: str
    session: str
    is_weighed: bool = False
    found: Found | None = None
    line: int = 0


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
        self._history, self._filters, self._only_strong = history, filters, only_strong
        self._needles = needles = Needles(Vocabulary(history.index.db), phrasings)
        self._required = list(map(_pattern, phrasings[0].phrases))
        self._excluded = list(map(_pattern, phrasings[0].excluded))
        # It rises to a share of the best score, as better bodies are found.
        self._least = _WORTHWHILE * _STRONG * needles.asked if only_strong else 0.0
        self._least += _ANY_SCORE if needles.terms else 0
        self._candidates = [one for kind in kinds for one in self._skimmed(kind)]

    def best(self, *, one_a_session: bool) -> Iterator[Found]:
        """Best first, until the rest are plainly worse."""
        queue = sorted(self._candidates)
        shown: set[str] = set()
        while queue and -queue[0].rank >= self._least:
            one = heapq.heappop(queue)
            if one_a_session and one.session in shown:
                continue
            if one.found:
                shown.add(one.session)
                yield self._quoted(one, self._more(queue, one) if one_a_session else 0)
            elif closer := self._closer(one):
                heapq.heappush(queue, closer)

    def newest(self, *, one_a_session: bool) -> Iterator[Found]:
        """All that are not plainly worse than the best."""
        next(self.best(one_a_session=False), None)
        shown: set[str] = set()
        for one in sorted(self._candidates, key=lambda one: (one.age, one.body)):
            is_wanted = not (one_a_session and one.session in shown)
            if is_wanted and (read := self._scoring(one, self._least)):
                shown.add(one.session)
                yield self._quoted(read, 0)

    def _skimmed(self, kind: str) -> Iterator[_Candidate]:
        most_for, tried = self._needles.most_for, 0.0
        for path, session, bodies in bodies_by_file(self._history, self._filters, kind):
            texts = skim(self._history.index.store, path, [body.offset for body in bodies])
            for body, text in zip(bodies, texts, strict=False):
                most = (
                    self._needles.total
                    if text is None
                    else most_for(text + body.heading, self._least)
                )
                if most >= self._least:
                    yield (one := _Candidate(-most, -body.time, body, path, session))
                    # One good body, read early, lets most others be dropped after a word or two.
                    if most > tried:
                        tried = most * (
                            1.05 if self._scoring(one, self._least / _WORTHWHILE) else 0.99
                        )

    def _more(self, queue: list[_Candidate], hit: _Candidate) -> int:
        """Each takes a reading, so the count stops early."""
        least = max(-0.9 * hit.rank, self._least)
        others = sorted(one for one in queue if one.session == hit.session and -one.rank >= least)
        return len(
            list(islice(filter(None, (self._scoring(one, least) for one in others)), _COUNTED))
        )

    def _quoted(self, one: _Candidate, more: int) -> Found:
        assert one.found
        lines = lines_around(self._needles.terms, one.found.lines, one.line, one.body.kind)
        return one.found._replace(lines=lines, more=more)

    def _scoring(self, candidate: _Candidate | None, least: float) -> _Candidate | None:
        """Read in full, if it scores so much."""
        while candidate and -candidate.rank >= least:
            if candidate.found:
                return candidate
            candidate = self._closer(candidate)
        return None

    def _closer(self, one: _Candidate) -> _Candidate | None:
        """With a tighter bound, or else with its true score."""
        if one.is_weighed or not self._needles.terms:
            return self._read(one)
        raw = next(skim(self._history.index.store, one.path, [one.body.offset]), b"")
        if raw is None:
            return self._read(one)
        most = self._spot(one.body, as_lines(raw), _LONG_RAW_LINE, lambda _: 1).score
        return one._replace(rank=-most, is_weighed=True)

    def _read(self, one: _Candidate) -> _Candidate | None:
        history, needles, kind = self._history, self._needles, one.body.kind
        if not (session := history.sessions.owner(one.body.number)):
            return None
        event = history.events.numbered(one.body.number)
        text = redacted_text(history, session, event, kind)
        searched = MARKER.sub(" ", text)
        if not (text.strip() and self._admits(searched)):
            return None
        stress = _stress_on_definitions(searched) if kind == "code" else lambda _: 1
        spot = self._spot(one.body, searched.encode(errors="replace"), _LONG_LINE, stress)
        # Of two that match alike, the shorter is more about it.
        spot = spot._replace(score=spot.score * (1 + text.count("\n")) ** -0.015)
        is_strong = needles.weight(spot.near) >= _STRONG * needles.asked
        if self._only_strong and not is_strong:
            return None
        self._least = max(self._least, _WORTHWHILE * spot.score)
        found = Found(session, event, needles.terms, spot.score, is_strong, body=kind, lines=text)
        return one._replace(rank=-spot.score, found=found, line=spot.line)

    def _spot(self, body: Body, text: bytes, longest: int, stress: Callable[[int], float]) -> Spot:
        heading = self._needles.within(body.heading)
        spot = self._needles.spot(text, heading, _NEAR[body.kind], longest, stress)
        is_prose = body.kind == "code" and (
            not body.heading or PROSE_FILE.search(body.heading.decode())
        )
        return spot._replace(score=spot.score * _PROSE) if is_prose else spot

    def _admits(self, text: str) -> bool:
        plain = folded(text) if self._required or self._excluded else ""
        return all(one.search(plain) for one in self._required) and not any(
            one.search(plain) for one in self._excluded
        )


def _stress_on_definitions(code: str) -> Callable[[int], float]:
    lines = code.split("\n")
    return lambda number: 1 if defined_names(lines[number]) else _NO_DEFINITION


def _pattern(phrase: str) -> re.Pattern[str]:
    return re.compile(r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", folded(phrase)))))
