"""Finds a query's words in a body, and weighs the lines that hold them."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, reduce
from itertools import repeat
from operator import or_
from typing import NamedTuple

from readback.history.search.query_box import Parsed, parse
from readback.history.search.terms import STOP_WORDS, Term, Vocabulary, folded, root_of
from readback.index.searchable import parts_of
from readback.matching import word_set

_MOST = 10
_SHORT = 3
_GUESS, _PART, _ASIDE = 0.4, 0.3, 0.3
"""The weight of a word of a further phrasing, of each part of a compound, and of these:"""
_ABOUT_BODIES = word_set(
    "code function method helper script write wrote written output say print printed show shown"
)
_ON_THE_LINE, _NEARBY, _ELSEWHERE = 0.35, 0.45, 0.2
_EXTENSIONS = {
    "python": "py", "rust": "rs", "elixir": "ex", "ruby": "rb", "javascript": "js",
    "typescript": "ts", "kotlin": "kt", "golang": "go", "bash": "sh", "shell": "sh",
}  # fmt: skip


class Needle(NamedTuple):
    term: Term
    forms: tuple[bytes, ...]
    """In UTF-8 with ASCII letters lowered, and as JSON may escape that."""
    pattern: re.Pattern[bytes]
    is_cased: bool
    """The pattern is for text whose letters are not lowered."""


class Spot(NamedTuple):
    score: float
    line: int
    near: int
    """The needles on it and around it."""


class Needles:
    """A set of them is a number, with a bit for each."""

    def __init__(self, vocabulary: Vocabulary, phrasings: list[Parsed]) -> None:
        weighed: dict[bytes, Needle] = {}
        for word, share in sorted(_words(phrasings), key=lambda pair: -pair[1]):
            term = vocabulary.term(word)
            # What was said tells how rare a word is. Counting it in raw bodies would count secrets.
            weight = share * math.sqrt(term.weight * vocabulary.weight(term.passages))
            needle = _needle(term._replace(weight=weight))
            weighed.setdefault(needle.forms[0], needle)
        self._all = sorted(weighed.values(), key=lambda one: -one.term.weight)[:_MOST]
        self.terms = [needle.term for needle in self._all]
        self.weight = cache(self._weight)
        self.total = self.weight(-1)
        asked = {word for word, share in _words(phrasings) if share == 1}
        self.asked = sum(term.weight for term in self.terms if term.word in asked)
        """The weight of the first phrasing's own words."""
        self._quick = [(one.term.weight, one.forms[0], one.forms[1:]) for one in self._all]

    def most_for(self, text: bytes, least: float) -> float:
        """A quick bound on the score of a text, which stops at the first that is below `least`."""
        text, most = text.lower(), self.total
        for weight, form, others in self._quick:
            if form not in text and not (others and any(map(text.__contains__, others))):
                most -= weight
                if most < least:
                    break
        return most

    def within(self, text: bytes) -> int:
        return sum({bit for bit, _, _ in self._places(text)})

    def spot(
        self, text: bytes, heading: int, reach: int, longest: int, stress: Callable[[int], float]
    ) -> Spot:
        """The best line. `heading` has the needles in the command or the path above the body."""
        lines: dict[int, int] = {}
        anywhere = heading
        for bit, line, length in self._places(text):
            anywhere |= bit
            lines[line] = lines.get(line, 0) | (bit if length <= longest else 0)
        best, elsewhere = Spot(0, 0, 0), _ELSEWHERE * self.weight(anywhere)
        most_around = elsewhere + _NEARBY * self.weight(anywhere)
        for line in sorted(lines, key=lambda line: (-self.weight(lines[line]), line)):
            on_it = _ON_THE_LINE * self.weight(lines[line])
            if on_it + most_around <= best.score:
                break
            near = reduce(
                or_, map(lines.get, range(line - reach, line + reach + 1), repeat(0)), heading
            )
            around = elsewhere + _NEARBY * self.weight(near)
            if around + on_it > best.score and around + on_it * stress(line) > best.score:
                best = Spot(around + on_it * stress(line), line, near)
        return best

    def _places(self, text: bytes) -> Iterator[tuple[int, int, int]]:
        """Each needle, with each line that holds it and that line's length."""
        lowered = text.lower()
        for number, needle in enumerate(self._all):
            line = end = 0
            while found := needle.pattern.search(text if needle.is_cased else lowered, end):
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
            yield word, share * (_ASIDE if word.lower() in _ABOUT_BODIES else 1)
            parts = re.findall(r"[^\W_]+", parts_of(word)) if word.isascii() else []
            for part in parts if parts[1:] else ():
                if len(part) > 2 and part.lower() not in STOP_WORDS:
                    yield part, share * _PART


def _needle(term: Term) -> Needle:
    word = term.word.lower()
    root = root_of(word) if word.isascii() and word.isalpha() else word
    # A runner is not every run, and the weight is that of the longer word.
    root = word.removesuffix("s") if word.endswith(("er", "ers")) else root
    cased = [root] if root.isascii() else [root, root.capitalize(), root.upper(), folded(root)]
    spelt = [unicodedata.normalize(form, one) for one in cased for form in ("NFC", "NFD")]
    spelt += [json.dumps(one)[1:-1] for one in spelt]
    spelt += [f".{_EXTENSIONS[word]}"] if word in _EXTENSIONS else []
    forms = tuple(dict.fromkeys(one.encode(errors="replace").lower() for one in spelt))
    pattern = b"|".join(map(re.escape, forms))
    # A short word would be found inside others, where only a capital may begin it.
    if is_short := root.isascii() and root.isalpha() and len(root) <= _SHORT:
        ending = r"(?:s|e[sd]?|\w?(?:ing|ed|er))?" if root != word else "s?"
        starts = f"{root}(?<![A-Za-z]{root})|{root.title()}|{root.upper()}(?<![A-Z]{root.upper()})"
        pattern = f"(?:{starts}){ending}(?![a-z])".encode()
    return Needle(term._replace(needles=(folded(root),)), forms, re.compile(pattern), is_short)
