"""Finds the few places in a text where a rule is worth trying.

This is the hot path. A text is split into words once, in C, and a word that has been seen to
cue nothing is never examined again, so ordinary text costs little more than a set lookup a word.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from readback.matching import compiled
from readback.privacy.redaction.rule import Rule

_WORDS_ONLY = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_MAX_REMEMBERED_WORDS = 100_000
_MAX_REMEMBERED_LENGTH = 64
# Each cue word is searched for in its block, which would be quadratic in a whole large text.
_BLOCK = 2048

# A rule's rank, and a position in the text.
Cue = tuple[int, int]


class _Gate(NamedTuple):
    rank: int
    opens: Callable[[str, int], re.Match[str] | None]


def _rarest(string: str) -> str:
    signs = [sign for sign in string if not (sign.isascii() and sign.isalpha())]
    return max(signs or string)


class CueFinder:
    """Safe to share between threads: it remembers only what any of them would work out."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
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
        # The search for one character is several times quicker than for a string.
        self._all_strings = [(_rarest(cue), cue) for cue in self._strings]
        self._ascii_strings = [(rare, cue) for rare, cue in self._all_strings if cue.isascii()]
        self._at_start = self._gates(rank for rank, rule in enumerate(rules) if not rule.cues)
        self._plain: set[bytes] = set()
        self._cued: dict[bytes, list[_Gate]] = {}

    def find(self, text: str) -> list[Cue]:
        """Return each cue at which its rule's gate opens, in no order."""
        cues: list[Cue] = []
        for rank, opens in self._at_start:
            if opens(text, 0):
                cues.append((rank, 0))
        for rare, string in self._ascii_strings if text.isascii() else self._all_strings:
            if rare in text and string in text:
                self._find_string(string, text, cues)
        # "replace" gives one byte for each character, so offsets carry over to the text.
        letters = text.encode("ascii", "replace").translate(_WORDS_ONLY)
        if len(letters) <= _BLOCK:
            self._find_words(letters, 0, text, cues)
            return cues
        start = 0
        while start < len(letters):
            end = letters.find(b" ", start + _BLOCK) + 1 or len(letters)
            self._find_words(letters[start:end], start, text, cues)
            start = end
        return cues

    def _find_string(self, string: str, text: str, cues: list[Cue]) -> None:
        for rank, opens in self._gates(self._strings[string]):
            at = -1
            while (at := text.find(string, at + 1)) >= 0:
                if opens(text, at):
                    cues.append((rank, at))

    def _find_words(self, block: bytes, offset: int, text: str, cues: list[Cue]) -> None:
        words = block.split()
        if self._plain.issuperset(words):
            return
        block = b" %b " % block
        for word in set(filterfalse(self._plain.__contains__, words)):
            if not (gates := self._cued.get(word) or self._examine(word)):
                continue
            needle, at = b" %b " % word, -1
            while (at := block.find(needle, at + 1)) >= 0:
                position = offset + at
                for rank, opens in gates:
                    if opens(text, position):
                        cues.append((rank, position))

    def _examine(self, word: bytes) -> list[_Gate]:
        if len(self._plain) + len(self._cued) > _MAX_REMEMBERED_WORDS:
            self._plain.clear()
            self._cued.clear()
        spelling = word.decode()
        lower = spelling.lower()
        ranks = [*self._words.get(lower, ())]
        if lower.startswith(self._beginnings):
            for beginning in filter(lower.startswith, self._beginnings):
                ranks += self._words[f"{beginning}*"]
        for test, tested in self._tests.items():
            if test(spelling):
                ranks += tested
        gates = self._gates(ranks) if ranks else []
        if len(word) <= _MAX_REMEMBERED_LENGTH:
            if gates:
                self._cued[word] = gates
            else:
                self._plain.add(word)
        return gates

    def _gates(self, ranks: Iterable[int]) -> list[_Gate]:
        return [_Gate(rank, compiled(self._rules[rank].gate).match) for rank in ranks]
