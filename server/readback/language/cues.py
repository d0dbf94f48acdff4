"""Finds any of many short phrases in a text, in one pass."""

from collections.abc import Iterable

# Lower-case letters stay, capitals are lowered, and all else becomes a space.
_FOLDING = bytes(byte if 97 <= byte <= 122 else 32 for byte in bytes(range(256)).lower())


def _folded(text: str) -> bytes:
    """Return a byte for each character, between two spaces, so that offsets carry over."""
    return f" {text} ".encode("ascii", "replace").translate(_FOLDING)


class Cues:
    """Phrases that match as whole words, whatever their case and punctuation.

    Each is looked up by its first word, which is faster than searching the text for every one.
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first_word: dict[bytes, dict[bytes, str]] = {}
        for phrase in phrases:
            folded = _folded(phrase)
            self._by_first_word.setdefault(folded.split()[0], {})[folded] = phrase
        self._first_words = frozenset(self._by_first_word)

    def found_in(self, text: str) -> list[str]:
        """Return the phrases that `text` holds."""
        return [phrase for _, phrase in self._present(_folded(text))]

    def lines_in(self, text: str) -> list[tuple[int, int]]:
        """Return the start and end of each line that holds a phrase, in order."""
        folded = _folded(text)
        lines: set[tuple[int, int]] = set()
        for needle, _ in self._present(folded):
            end = 0
            while (at := folded.find(needle, end)) >= 0:
                end = text.find("\n", at)
                end = len(text) if end < 0 else end
                lines.add((text.rfind("\n", 0, at) + 1, end))
        return sorted(lines)

    def _present(self, folded: bytes) -> list[tuple[bytes, str]]:
        return [
            (needle, phrase)
            for word in self._first_words.intersection(folded.split())
            for needle, phrase in self._by_first_word[word].items()
            if needle in folded
        ]
