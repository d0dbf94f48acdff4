"""Finds the few places in a text where a rule is worth trying.

This is the hot path. A text is split into words once, in C, and a word that has been seen to
cue nothing is never examined again, so ordinary text costs little more than a set lookup a word.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import length_hint
from typing import NamedTuple

from readback.matching import WORDS_ONLY, compiled
from readback.privacy.redaction.looks import DIGITS, LETTERS
from readback.privacy.redaction.rule import Rule

# In a text's outline, `a` is any letter, `0` any digit and `-` any sign that joins words.
_OUTLINE = bytes.maketrans(
    f"{LETTERS}{DIGITS}-_.!@#$%^&*".encode(), b"a" * 52 + b"0" * 10 + b"-" * 11
)
_JOINED_NUMBER = b"aaa-0"
# Less these, UTF-8 keeps a byte for each letter outside ASCII, and none for dashes or emoji.
_NO_LETTER = bytes([*range(0xC3), 0xE2, 0xF0])
_MAX_REMEMBERED_WORDS = 100_000
_MAX_REMEMBERED_LENGTH = 64
# The words of a whole large text would take several times its memory.
_BLOCK = 16_384

# A rule's rank, and a position in the text.
Cue = tuple[int, int]
Watch = Callable[[list[bytes]], bool]
WATCHED: Cue = (-1, 0)


class _Gate(NamedTuple):
    """The gates of one or more rules, as one pattern."""

    ranks: tuple[int, ...]
    opens: Callable[[str, int], re.Match[str] | None]


def _rarest(string: str) -> str:
    signs = [sign for sign in string if not (sign.isascii() and sign.isalpha())]
    return max(signs or string)


def blocks_of(letters: bytes) -> Iterator[tuple[int, bytes]]:
    """Cut a text between words. Yield each block's offset, and the block between two spaces."""
    start = 0
    while start < len(letters):
        end = letters.find(b" ", start + _BLOCK) + 1 or len(letters)
        yield start, b" %b " % letters[start:end]
        start = end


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
        self._at_start = [rank for rank, rule in enumerate(rules) if not rule.cues]
        self._at_numbers = [rank for rank, rule in enumerate(rules) if rule.at_numbers]
        self._gate_of = cache(self._shared_gate)
        self._plain: set[bytes] = set()
        self._cued: dict[bytes, list[_Gate]] = {}

    def find(self, text: str, watch: Watch | None = None) -> list[Cue]:
        """Return each cue at which its rule's gate opens, in no order.

        `watch` is shown the text's words, which saves splitting it twice. If it wants any of them,
        `WATCHED` is among the cues.
        """
        cues: list[Cue] = []
        if self._at_start:
            self._try(self._at_start, text, 0, cues)
        is_plain = text.isascii() or not text.encode("utf-8", "replace").translate(None, _NO_LETTER)
        for rare, string in self._ascii_strings if is_plain else self._all_strings:
            if rare in text and string in text:
                self._find_string(string, text, cues)
        # "replace" gives one byte for each character, so offsets carry over to the text.
        encoded = text.encode("ascii", "replace")
        if encoded.translate(_OUTLINE).find(_JOINED_NUMBER) >= 0:
            self._find_numbers(encoded.translate(_OUTLINE), text, cues)
        letters = encoded.translate(WORDS_ONLY)
        if len(letters) <= _BLOCK:
            self._find_words(b" %b " % letters, 0, text, cues, watch)
        else:
            for offset, block in blocks_of(letters):
                self._find_words(block, offset, text, cues, watch)
        return cues

    def _try(self, ranks: Iterable[int], text: str, position: int, cues: list[Cue]) -> None:
        for rank in ranks:
            if compiled(self._rules[rank].gate).match(text, position):
                cues.append((rank, position))

    def _find_string(self, string: str, text: str, cues: list[Cue]) -> None:
        at = -1
        while (at := text.find(string, at + 1)) >= 0:
            self._try(self._strings[string], text, at, cues)

    def _find_numbers(self, outline: bytes, text: str, cues: list[Cue]) -> None:
        at = -1
        while (at := outline.find(_JOINED_NUMBER, at + 1)) >= 0:
            self._try(self._at_numbers, text, at + len(_JOINED_NUMBER) - 1, cues)

    def _find_words(
        self, block: bytes, offset: int, text: str, cues: list[Cue], watch: Watch | None
    ) -> None:
        words = block.split()
        if watch and watch(words):
            cues.append(WATCHED)
        rest, at = iter(words), -1
        # `issuperset` stops at the first word that it lacks, and the next call goes on from there.
        # That is three times as quick as a loop or a filter over the words.
        while not self._plain.issuperset(rest):
            word = words[-1 - length_hint(rest)]
            if gates := self._cued.get(word) or self._examine(word):
                at = block.index(b" %b " % word, at + 1)
                for ranks, opens in gates:
                    if opens(text, offset + at):
                        self._try(ranks, text, offset + at, cues)

    def _examine(self, word: bytes) -> list[_Gate]:
        if len(self._plain) + len(self._cued) > _MAX_REMEMBERED_WORDS:
            self._plain.clear()
            self._cued.clear()
        spelling = word.decode()
        lower = spelling.lower()
        gates = self._gates(self._words[lower]) if lower in self._words else []
        if lower.startswith(self._beginnings):
            for beginning in filter(lower.startswith, self._beginnings):
                gates += self._gates(self._words[f"{beginning}*"])
        for test in self._tests:
            if test(spelling):
                gates.append(self._gate_of(test))
        if len(word) <= _MAX_REMEMBERED_LENGTH:
            if gates:
                self._cued[word] = gates
            else:
                self._plain.add(word)
        return gates

    def _gates(self, ranks: list[int]) -> list[_Gate]:
        return [_Gate((rank,), compiled(self._rules[rank].gate).match) for rank in ranks]

    def _shared_gate(self, test: Callable[[str], object]) -> _Gate:
        """A name such as `apiKey` cues a dozen rules. One call that tries them all is quicker."""
        ranks = self._tests[test]
        either = "|".join(dict.fromkeys(self._rules[rank].gate for rank in ranks))
        return _Gate(tuple(ranks), compiled(either).match)
