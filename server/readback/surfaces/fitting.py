"""Fits text to a terminal's columns, and finds the words to light in it."""

import re
from collections.abc import Iterable

from rich.cells import cell_len, chop_cells

_WIDE = r"\u3000-\u9fff\uff00-\uffef"
_UNBROKEN = re.compile(
    rf"""[{_WIDE}]                                   # Chinese and Japanese break anywhere
      | (?<=:\ ) (?: cd | chmod | uv ) \ \S.*\S     # advice that ends on a command to copy
      | (?: `[^`\n]{{1,60}}` | \(\+\d+\ - | PR\ \# | [^\s{_WIDE}] )+""",
    re.VERBOSE,
)


def lines_of(text: str, width: int, hang: int = 0) -> list[slice]:
    """Where one line breaks between words. Lines after the first are `hang` columns narrower.

    A word that is wider than a line stays whole, since it is a path or an address to be copied.
    """
    lines: list[slice] = []
    start = end = 0
    for word in _UNBROKEN.finditer(text):
        if end > start and cell_len(text[start : word.end()]) > width - (hang if lines else 0):
            lines.append(slice(start, end))
            start = word.start()
        end = word.end()
    return [*lines, slice(start, end)]


def margin_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def cut_to(text: str, width: int) -> str:
    """One line of exactly `width` columns."""
    text = " ".join(text.split())
    if cell_len(text) > width > 1:
        text = chop_cells(text[lines_of(text, width - 1)[0]], width - 1)[0] + "…"
    return text + " " * (width - cell_len(text))


def pattern_for(words: Iterable[str]) -> re.Pattern[str]:
    """It has one group. A short word is not lit where it is only part of another."""
    choices = (
        rf"(?<![a-z\d]){re.escape(word)}(?![a-z\d])"
        if len(word) < 4 and word.isascii()
        else re.escape(word)
        for word in sorted(set(filter(None, words)), key=len, reverse=True)
    )
    return re.compile(f"({'|'.join(choices) or '(?!)'})", re.IGNORECASE)
