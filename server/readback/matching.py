"""Regular expressions and word lists that cost nothing to import."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

Lazy = Callable[[], re.Pattern[str]]
WORDS_ONLY = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
"""For `bytes.translate`: a space for all but ASCII letters and digits."""


def lazy(pattern: str, flags: int = 0) -> Lazy:
    """Return a function that compiles the verbose `pattern` on its first call."""
    return cache(lambda: re.compile(pattern, flags | re.VERBOSE))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """For a short ASCII pattern written where it is used. `re` has no timeout: keep it linear."""
    return re.compile(pattern, re.ASCII)


def word_set(words: str) -> frozenset[str]:
    """Return the blank-separated `words` as a set."""
    return frozenset(words.split())


def mentions(text: str, words: frozenset[str]) -> bool:
    """Whether one of the ASCII `words` stands in `text`. A pattern takes several times as long."""
    return not words.isdisjoint(_words_in(text))


@lru_cache(maxsize=8)
def _words_in(text: str) -> list[str]:
    return text.encode("ascii", "replace").translate(WORDS_ONLY).decode().split()


def any_of(*alternatives: str) -> str:
    """Return a group of `alternatives`, in which a space is a space even in a verbose pattern."""
    return f"(?-x:{'|'.join(alternatives)})"
