"""Finds the few places in a text where a rule is worth trying.

This is the hot path. A text is split into words once, in C, and a word that has been seen to
cue nothing is never examined again, so ordinary text costs little more than a set lookup a word.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse, product
from typing import AnyStr

from readback.privacy.redaction.rule import Rule

_WORDS_ONLY = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_MAX_REMEMBERED_WORDS = 100_000
_MAX_REMEMBERED_LENGTH = 64
# One search of the text for each distinct word would be quadratic beyond a small block.
_BLOCK = 16_384


class CueFinder:
    """Safe to share between threads: it remembers only what any of them would work out."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._words: dict[str, list[int]] = defaultdict(list)
        self._strings: dict[str, list[int]] = defaultdict(list)
        self._tests: dict[Callable[[str], object], list[int]] = defaultdict(list)
        for rank, rule in enumerate(rules):
            if callable(rule.cues):
                self._tests[rule.cues].append(rank)
                continue
            for cue in rule.cues.split():
                is_word = cue.isascii() and cue.rstrip("*").isalnum()
                (self._words if is_word else self._strings)[cue].append(rank)
        self._beginnings = tuple(cue[:-1] for cue in self._words if cue.endswith("*"))
        self._ascii_strings = [cue for cue in self._strings if cue.isascii()]
        self._plain: set[bytes] = set()
        self._cued: dict[bytes, list[int]] = {}

    def find(self, text: str) -> list[tuple[int, int]]:
        """Return (the rule's rank, a position) for each cue in the text, in no order."""
        cues: list[tuple[int, int]] = []
        for cue in self._ascii_strings if text.isascii() else self._strings:
            if cue in text:
                cues += product(self._strings[cue], _occurrences(cue, text))
        # "replace" gives one byte for each character, so offsets carry over to the text.
        letters = text.encode("ascii", "replace").translate(_WORDS_ONLY)
        start = 0
        while start < len(letters):
            end = letters.find(b" ", start + _BLOCK) + 1 or len(letters)
            block = letters[start:end]
            for word in set(filterfalse(self._plain.__contains__, block.split())):
                if ranks := self._cued.get(word) or self._examine(word):
                    places = _occurrences(b" %b " % word, b" %b " % block)
                    cues += product(ranks, [start + place for place in places])
            start = end
        return cues

    def _examine(self, word: bytes) -> list[int]:
        spelling = word.decode()
        lower = spelling.lower()
        ranks = [*self._words.get(lower, ())]
        if lower.startswith(self._beginnings):
            for beginning in filter(lower.startswith, self._beginnings):
                ranks += self._words[f"{beginning}*"]
        for test, tested in self._tests.items():
            if test(spelling):
                ranks += tested
        if len(self._plain) + len(self._cued) > _MAX_REMEMBERED_WORDS:
            self._plain.clear()
            self._cued.clear()
        if len(word) <= _MAX_REMEMBERED_LENGTH:
            if ranks:
                self._cued[word] = ranks
            else:
                self._plain.add(word)
        return ranks


def _occurrences(needle: AnyStr, haystack: AnyStr) -> Iterator[int]:
    at = -1
    while (at := haystack.find(needle, at + 1)) >= 0:
        yield at
