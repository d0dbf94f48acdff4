"""How well one body answers a query: ever tighter bounds, and then its score.

The score, and all that is shown, comes from redacted text. Raw text gives only upper bounds, since
redaction can but take words away, and so tells which bodies need not be redacted at all.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from readback.history.search.body_texts import Body, redacted_text, saved_output
from readback.history.search.found import Found
from readback.history.search.needles import Needles, Spot
from readback.history.search.query_box import Parsed
from readback.history.search.quoting import lines_around
from readback.history.search.terms import Vocabulary, folded
from readback.history.trails import PROSE_FILE
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.index.searchable import MARKER, parts_of
from readback.language.code import defined_names
from readback.transcripts.skimming import as_lines, skim

STRONG = 0.75
"""The share of the query's weight that a good hit holds in one place."""
_NEAR = {"output": 2, "code": 7}
"""So many lines on either side count as one place."""
_LONG_LINE, _LONG_RAW_LINE = 600, 5_000
"""Words on one huge line do not stand together. Escapes and secrets lengthen a raw one."""
_PROSE, _NO_DEFINITION = 0.8, 0.3
"""What written prose counts for beside code, and a line of code beside one that defines a name."""
_UNSPOKEN = 0.2
"""What a body loses if nothing that was said around it has the query's words."""
_LENGTH = -0.015


class Scored(NamedTuple):
    found: Found
    text: str
    line: int

    def quoted(self, more: int = 0) -> Found:
        lines = lines_around(self.found.terms, self.text, self.line, self.found.body)
        return self.found._replace(lines=lines, more=more)


class Scorer:
    def __init__(self, history: History, phrasings: list[Parsed]) -> None:
        self.needles = Needles(Vocabulary(history.index.db), phrasings)
        self._history = history
        self._required = list(map(_pattern, phrasings[0].phrases))
        self._excluded = list(map(_pattern, phrasings[0].excluded))

    def raw_texts(self, bodies: list[Body]) -> Iterator[bytes]:
        """Of bodies that are all in one file."""
        texts = skim(self._history.index.store, bodies[0].file, [body.offset for body in bodies])
        for body, text in zip(bodies, texts, strict=False):
            yield saved_output(self._history, body) if text is None else text

    def tightening(self, body: Body, most: float) -> Iterator[tuple[float, Scored | None]]:
        """Each step costs more. The last has the score, unless the body is no hit."""
        share = self._share(body)
        if self.needles.terms:
            yield most * share, None
            raw = as_lines(next(self.raw_texts([body]), b""))
            bound = self._spot(body, raw, _LONG_RAW_LINE, lambda _: 1).score
            del raw  # Thousands of these wait their turn.
            yield bound * share, None
        if scored := self._read(body, share):
            yield scored.found.score, scored

    def _share(self, body: Body) -> float:
        """What it can keep of its score, whatever its text."""
        finding = "SELECT max(first) FROM passages WHERE first <= ?"
        (passage,) = self._history.index.db.execute(finding, (body.number,)).fetchone()
        terms, file = self.needles.terms, body.number >> FILE_BITS
        unspoken = sum(term.weight for term in terms if passage not in term.holders_in(file))
        path = body.heading.decode(errors="replace")
        is_prose = body.kind == "code" and (not path or PROSE_FILE.search(path))
        return (1 - _UNSPOKEN * unspoken / (self.needles.total or 1)) * (_PROSE if is_prose else 1)

    def _read(self, body: Body, share: float) -> Scored | None:
        history, needles = self._history, self.needles
        if not (session := history.sessions.owner(body.number)):
            return None
        event = history.events.numbered(body.number)
        text = redacted_text(history, session, event, body.kind)
        searched = MARKER.sub(" ", text)
        if not (text.strip() and self._admits(searched)):
            return None
        stress = self._stress_on_definitions(searched) if body.kind == "code" else lambda _: 1
        spot = self._spot(body, searched.encode(errors="replace"), _LONG_LINE, stress)
        # Of two that match alike, the shorter is more about it.
        score = spot.score * share * (1 + text.count("\n")) ** _LENGTH
        is_strong = needles.weight(spot.near) >= STRONG * needles.asked
        found = Found(session, event, needles.terms, score, is_strong, body=body.kind)
        return Scored(found, text, spot.line)

    def _spot(self, body: Body, text: bytes, longest: int, stress: Callable[[int], float]) -> Spot:
        heading = self.needles.within(body.heading)
        return self.needles.spot(text, heading, _NEAR[body.kind], longest, stress)

    def _stress_on_definitions(self, code: str) -> Callable[[int], float]:
        """A line counts most if it defines a name that is made of the query's words."""
        lines = code.split("\n")

        def stress(number: int) -> float:
            parts = parts_of(" ".join(defined_names(lines[number]))).replace("_", " ").split()
            named = sum(bool(self.needles.within(part.encode())) for part in parts)
            return 0.6 + 0.4 * named / len(parts) if parts else _NO_DEFINITION

        return stress

    def _admits(self, text: str) -> bool:
        plain = folded(text) if self._required or self._excluded else ""
        has_all = all(phrase.search(plain) for phrase in self._required)
        return has_all and not any(phrase.search(plain) for phrase in self._excluded)


def _pattern(phrase: str) -> re.Pattern[str]:
    return re.compile(r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", folded(phrase)))))
