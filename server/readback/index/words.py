"""Prepares text for the tokenizer, which splits only on spaces and punctuation."""

import re
import string
from functools import cache, lru_cache

UNSPACED = "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
"""Chinese, Japanese and Korean, which are indexed a character at a time."""
# All but the bytes that begin those characters in UTF-8. Dashes, arrows and emoji have others.
_OTHER_BYTES = bytes([*range(0xE1), 0xE2, *range(0xF0, 0x100)])
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# In a text's outline, each byte is `a`, `A`, `0`, a blank between words, or else unchanged.
_BLANKS = string.punctuation + string.whitespace
_OUTLINE = bytes.maketrans(
    (string.ascii_lowercase + string.ascii_uppercase + string.digits + _BLANKS).encode(),
    b"a" * 26 + b"A" * 26 + b"0" * 10 + b" " * len(_BLANKS),
)
# From a word's first hump to its end. It opens with a literal, which is the quickest to find.
_FROM_HUMP = re.compile(rb"A(?:(?<=[a0]A)|(?<=AA)aa)[^ ]*")
_MARKER = re.compile(r"\[(?:redacted:[\w-]+|written text|paste)\]")


def searchable(text: str) -> str:
    """The text, followed by the parts of its camelCase words."""
    if not text:
        return ""
    if "[" in text:
        text = _MARKER.sub(" ", text)
    data = text.encode()
    outline = data.translate(_OUTLINE)
    humped = {
        data[outline.rfind(b" ", 0, hump.start()) + 1 : hump.end()]
        for hump in _FROM_HUMP.finditer(outline)
    }
    return " ".join([spaced(text), *map(_parts_if_any, sorted(humped))])


def spaced(text: str) -> str:
    if text.isascii() or not text.encode(errors="ignore").translate(None, _OTHER_BYTES):
        return text
    return _unspaced().sub(r" \g<0> ", text)


def parts_of(word: str) -> str:
    return _HUMP.sub(" ", word)


@lru_cache(maxsize=1 << 15)
def _parts_if_any(word: bytes) -> str:
    if word.istitle():  # Its capitals all follow digits, as in a timestamp or a hash.
        return ""
    parts = parts_of(word[:80].decode(errors="ignore"))
    return parts if " " in parts else ""


@cache
def _unspaced() -> re.Pattern[str]:
    return re.compile(f"[{UNSPACED}]")
