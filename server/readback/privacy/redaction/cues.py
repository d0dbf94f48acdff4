"""Finds the few places in a text where a rule is worth trying.

This is the hot path. A text is split into words once, in C, and a word that has been seen to
cue nothing is never examined again, so ordinary text costs little more than a set lookup a word.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import filterfalse

from readback.privacy.redaction.rule import Rule

_WORDS_ONLY = bytes(
    byte if bytes([byte]).isalnum() or byte == ord("@") else ord(" ") for byte in range(256)
)
_MAX_REMEMBERED_WORDS = 100_000
_MAX_REMEMBERED_LENGTH = 64
# One search of the text for each distinct word would be quadratic beyond a small block.
_BLOCK = 16_384


class CueFinder:
    """Safe to share between threads: it remembers only what any of them would work out."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._words: dict[str, list[int]] = defaultdict(list)
        self._stems: dict[str, list[int]] = defaultdict(list)
        self._non_ascii: dict[str, list[int]] = defaultdict(list)
        self._shapes = [(rank, rule.cues) for rank, rule in enumerate(rules) if callable(rule.cues)]
        for rank, rule in enumerate(rules):
            for cue in rule.cues.split() if isinstance(rule.cues, str) else ():
                table = self._stems if cue.endswith("*") else self._words
                (table if cue.isascii() else self._non_ascii)[cue.rstrip("*")].append(rank)
        self._stem = re.compile("|".join(sorted(self._stems, key=len, reverse=True)) or "(?!)")
        self._plain: set[bytes] = set()
        self._cued: dict[bytes, list[tuple[int, int]]] = {}

    def find(self, text: str) -> list[tuple[int, int]]:
        """Return (the rule's rank, a position) for each cue in the text, in no order."""
        # "replace" gives one byte for each character, so offsets carry over to the text.
        letters = text.encode("ascii", "replace").translate(_WORDS_ONLY)
        cues = [] if text.isascii() else list(self._non_ascii_cues(text))
        start = 0
        while start < len(letters):
            end = letters.find(b" ", start + _BLOCK) + 1 or len(letters)
            block = letters[start:end]
            for word in set(filterfalse(self._plain.__contains__, block.split())):
                if inside := self._cued.get(word) or self._examine(word):
                    for at in _occurrences(word, block):
                        cues += [(rank, start + at + offset) for rank, offset in inside]
            start = end
        return cues

    def _examine(self, word: bytes) -> list[tuple[int, int]]:
        spelling = word.decode()
        lower = spelling.lower()
        inside = [(rank, 0) for rank in self._words.get(lower, ())]
        for stem in self._stem.finditer(lower):
            inside += [(rank, stem.start()) for rank in self._stems[stem[0]]]
        inside += [(rank, 0) for rank, has_shape in self._shapes if has_shape(spelling)]
        if len(self._plain) + len(self._cued) > _MAX_REMEMBERED_WORDS:
            self._plain.clear()
            self._cued.clear()
        if len(word) <= _MAX_REMEMBERED_LENGTH:
            if inside:
                self._cued[word] = inside
            else:
                self._plain.add(word)
        return inside

    def _non_ascii_cues(self, text: str) -> Iterator[tuple[int, int]]:
        for cue, ranks in self._non_ascii.items():
            at = -1
            while (at := text.find(cue, at + 1)) >= 0:
                yield from ((rank, at) for rank in ranks)


def _occurrences(word: bytes, block: bytes) -> Iterator[int]:
    needle, haystack = b" %b " % word, b" %b " % block
    at = -1
    while (at := haystack.find(needle, at + 1)) >= 0:
        yield at
