"""Reads the query box. No text is a syntax error."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from readback.history.search.terms import STOP_WORDS
from readback.index.searchable import IDEOGRAPHIC, UNSPACED, normal

FILTERS = (
    "project",
    "branch",
    "session",
    "file",
    "tool",
    "role",
    "kind",
    "machine",
    "before",
    "after",
)
MAX_WORDS = 24
_FRAMING = frozenset(
    """actually ago already asked back bring brought came choose chose come decide decided discuss
    discussed earlier get gets go got happened like made make mentioned never one previously put
    rather really recall remember remind rid said still take talked thing things told took use used
    using versus vs want wanted way went wondered yesterday""".split()  # noqa: SIM905
)
"""Words that carry a question, not its topic. In a history of code they look rare."""
_PIECE = re.compile(
    rf"""(?P<filter>{"|".join(FILTERS)}):(?!//)(?P<value>"[^"]+"|[^\s"]+)
    | (?P<minus>-(?=["\w]))? (?: "(?P<quoted>[^"]*)" | (?P<bare>[^\s"]+) )""",
    re.VERBOSE | re.IGNORECASE,
)
# To `re`, an accent or a vowel sign of the Indic scripts is no part of a word.
_LETTERS = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])+"
_WORD = re.compile(rf"{_LETTERS}(?:[-_./:\\@]+{_LETTERS})*(?:\+\+|#(?!\w))?")


class Parsed(NamedTuple):
    words: list[str]
    phrases: list[str]
    excluded: list[str]
    filters: dict[str, list[str]]
    pairs: list[tuple[str, str]]
    """Words that stood side by side."""


def parse(query: str) -> Parsed:
    parsed = Parsed([], [], [], {}, [])
    text = unicodedata.normalize("NFC", query).replace("“", '"').replace("”", '"')
    for piece in _PIECE.finditer(text):
        content = normal(piece["quoted"] or piece["bare"] or "")
        if piece["filter"]:
            parsed.filters.setdefault(piece["filter"].lower(), []).append(piece["value"].strip('"'))
        elif not _WORD.search(content):
            continue
        # One or two letters after a dash are a command's flag, as in `claude -p` or `rm -rf`.
        elif piece["minus"] and (len(content) > 2 or not content.isascii()):
            parsed.excluded.append(content)
        elif piece["quoted"]:
            parsed.phrases.append(content)
        else:
            parsed.words.extend(_words(content))
    telling = [word for word in parsed.words if word.lower() not in STOP_WORDS]
    topical = [word for word in telling if word.lower() not in _FRAMING]
    words = topical or telling or ([] if parsed.phrases else parsed.words)
    unique = list({word.lower(): word for word in words}.values())
    longest = set(sorted(unique, key=len, reverse=True)[:MAX_WORDS])
    return Parsed(
        [word for word in unique if word in longest],
        parsed.phrases[:MAX_WORDS],
        parsed.excluded[:MAX_WORDS],
        parsed.filters,
        [pair for pair in pairwise(parsed.words) if longest.issuperset(pair)],
    )


def _words(text: str) -> list[str]:
    """Identifiers and paths stay whole. Text without spaces is taken in overlapping pieces."""
    if text.isascii():
        return _WORD.findall(text)
    words: list[str] = []
    for number, run in enumerate(re.split(f"([{UNSPACED}]+)", text)):
        size = 2 if re.match(f"[{IDEOGRAPHIC}]", run) else 4
        pieces = [run[start : start + size] for start in range(max(len(run) - size + 1, 1))]
        words += pieces if number % 2 else _WORD.findall(run)
    return words
