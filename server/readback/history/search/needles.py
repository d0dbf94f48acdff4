"""Finds a query's words in a body, and weighs the lines that hold them."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from readback.history.search.query_box import Parsed, parse
from readback.history.search.terms import K, STOP_WORDS, Term, Vocabulary, folded, root_of
from readback.index.searchable import parts_of

_MOST = 10
_SHORT = 3
_GUESS, _PART = 0.4, 0.3
"""The weight of a word of a further phrasing, and of each part of a compound."""


class Needle(NamedTuple):
    term: Term
    forms: tuple[bytes, ...]
    """In UTF-8 with ASCII letters lowered, and as JSON may escape that."""
    pattern: re.Pattern[bytes]


class Spot(NamedTuple):
    score: float
    line: int
    near: int
    """The needles on it and around it, a bit for each."""


class Needles:
    def __init__(self, vocabulary: Vocabulary, phrasings: list[Parsed]) -> None:
        weighed: dict[bytes, Needle] = {}
        for word, share in sorted(_words(phrasings), key=lambda pair: -pair[1]):
            term = vocabulary.term(word)
            weight = share * vocabulary.weight(term.passages) ** K("BP", 1)
            needle = _needle(term._replace(weight=weight))
            weighed.setdefault(needle.forms[0], needle)
        self._all = sorted(weighed.values(), key=lambda one: -one.term.weight)[:_MOST]
        self.terms = [needle.term for needle in self._all]
        self._forms = [(1 << n, form) for n, one in enumerate(self._all) for form in one.forms]
        self.weight = cache(self._weight)
        asked = set(phrasings[0].words) | {w for p in phrasings[0].phrases for w in parse(p).words}
        self.whole = sum(term.weight for term in self.terms if term.word in asked)

    def may_be_in(self, text: bytes) -> int:
        """A bit for each needle. Quick, and never less than `spot` finds."""
        found = 0
        for bit, form in self._forms:
            if form in text:
                found |= bit
        return found

    def are_in(self, text: bytes) -> int:
        return sum(1 << n for n, one in enumerate(self._all) if one.pattern.search(text))

    def spot(self, text: bytes, heading: int, reach: int, longest: int) -> Spot:
        """The best line. `heading` has the needles in the command or the path above the body."""
        lines: dict[int, int] = {}
        anywhere = 0
        for bit, line, length in self._places(text):
            anywhere |= bit
            lines[line] = lines.get(line, 0) | (bit if length <= longest else 0)
        best = Spot(0, 0, 0)
        for line, own in lines.items():
            near = own | heading
            for other in range(line - reach, line + reach + 1):
                near |= lines.get(other, 0)
            score = self.score(own, near, anywhere | heading)
            if score > best.score:
                best = Spot(score, line, near)
        return best

    def score(self, own: int, near: int, anywhere: int) -> float:
        a,b=K("OWN_",.25),K("NEAR",.45)
        return a * self.weight(own) + b * self.weight(near) + (1-a-b) * self.weight(anywhere)

    def _places(self, text: bytes) -> Iterator[tuple[int, int, int]]:
        """Each needle's bit, with each line that holds it and that line's length."""
        for number, needle in enumerate(self._all):
            line = end = 0
            while found := needle.pattern.search(text, end):
                line += text.count(b"\n", end, found.start())
                start, end = text.rfind(b"\n", 0, found.start()), text.find(b"\n", found.end())
                end = len(text) if end < 0 else end
                yield 1 << number, line, end - start

    def _weight(self, bits: int) -> float:
        return sum(one.term.weight for n, one in enumerate(self._all) if bits >> n & 1)


def _words(phrasings: list[Parsed]) -> Iterator[tuple[str, float]]:
    for parsed in phrasings:
        share = 1.0 if parsed is phrasings[0] else _GUESS
        for word in [*parsed.words, *(w for text in parsed.phrases for w in parse(text).words)]:
            yield word, share
            parts = re.findall(r"[^\W_]+", parts_of(word)) if word.isascii() else []
            for part in parts if parts[1:] else ():
                if len(part) > 2 and part.lower() not in STOP_WORDS:
                    yield part, share * _PART


def _needle(term: Term) -> Needle:
    word = term.word.lower()
    root = root_of(word) if word.isascii() and word.isalpha() else word
    cased = [root] if root.isascii() else [root, root.capitalize(), root.upper(), folded(root)]
    spelt = [unicodedata.normalize(form, one) for one in cased for form in ("NFC", "NFD")]
    encoded = [one.encode(errors="replace") for one in (*spelt, *(json.dumps(s)[1:-1] for s in spelt))]
    forms = tuple(dict.fromkeys(one.lower() for one in encoded))
    if root.isascii() and len(root) <= _SHORT:  # It would be found inside other words.
        whole = re.escape(forms[0])
        ending = rb"(?:s|e[sd]?|\w?(?:ing|ed|er))?" if root != word else rb"s?"
        pattern = whole + rb"(?<![a-z]" + whole + rb")" + ending + rb"(?![a-z])"
    else:
        pattern = b"|".join(map(re.escape, forms))
    return Needle(term._replace(needles=(folded(root),)), forms, re.compile(pattern))
