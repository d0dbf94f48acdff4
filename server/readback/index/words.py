"""Prepares text for the tokenizer, which splits only on spaces and punctuation."""

import re
import string
from functools import cache, lru_cache
from itertools import filterfalse

UNSPACED = "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
"""Chinese, Japanese and Korean, which are indexed a character at a time."""
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_MARKER = re.compile(r"\[(?:redacted:[\w-]+|written text|paste)\]")


def searchable(text: str) -> str:
    """The text, followed by the parts of its camelCase words."""
    if not text:
        return ""
    if "[" in text:
        text = _MARKER.sub(" ", text)
    words = text.encode().translate(_PUNCTUATION).split()
    humped = filterfalse(bytes.istitle, set(filterfalse(bytes.islower, words)))
    parts = " ".join(filter(None, map(_parts_if_any, sorted(humped))))
    return f"{spaced(text)} {parts}"


def spaced(text: str) -> str:
    return text if text.isascii() else _unspaced().sub(r" \g<0> ", text)


def parts_of(word: str) -> str:
    return _HUMP.sub(" ", word)


@lru_cache(maxsize=1 << 15)
def _parts_if_any(word: bytes) -> str:
    parts = parts_of(word[:80].decode(errors="ignore"))
    return parts if " " in parts else ""


@cache
def _unspaced() -> re.Pattern[str]:
    return re.compile(f"[{UNSPACED}]")
