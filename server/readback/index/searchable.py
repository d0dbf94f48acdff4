"""Prepares a text, or a query, for the tokenizer: one Unicode form, and words set apart."""

import re
import string
import unicodedata
from functools import lru_cache

from readback.matching import lazy

IDEOGRAPHIC = "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
"""Chinese, Japanese and Korean."""
UNSPACED = f"{IDEOGRAPHIC}\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"
"""Those, and Thai, Lao, Tibetan, Burmese and Khmer. They are indexed a character at a time."""
_UNSPACED = lazy(f"[{UNSPACED}]")
# What people type or leave out as they please: an emoji's selector, and Hebrew and Arabic vowels.
_OPTIONAL = lazy("[\\ufe00-\\ufe0f\\u0591-\\u05bd\\u05c1\\u05c2\\u0640\\u064b-\\u0652]")
# The tokenizer takes the accents off Latin letters only.
_ACCENTED = lazy("[\\u0386-\\u0390\\u03ac-\\u03b0\\u03ca-\\u03ceЁё]")
# In UTF-8 these bytes begin no letter: they belong to dashes, arrows and emoji, or continue one.
_NO_LETTER = bytes([*range(0xC2), 0xE2, *range(0xF0, 0x100)])
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# In a text's outline, each byte is `a`, `A`, `0`, a blank between words, or else unchanged.
_BLANKS = string.punctuation + string.whitespace
_OUTLINE = bytes.maketrans(
    (string.ascii_lowercase + string.ascii_uppercase + string.digits + _BLANKS).encode(),
    b"a" * 26 + b"A" * 26 + b"0" * 10 + b" " * len(_BLANKS),
)
# From a word's first hump to its end. It opens with a literal, which is the quickest to find.
_FROM_HUMP = re.compile(rb"A(?:(?<=[a0]A)|(?<=AA)aa)[^ ]*")
MARKER = re.compile(r"\[(?:redacted:[\w-]+|written text|code block|paste)\]")


def searchable(text: str) -> str:
    """The text, followed by the parts of its camelCase words."""
    if not text:
        return ""
    if "[" in text:
        text = MARKER.sub(" ", text)
    data = text.encode()
    outline = data.translate(_OUTLINE)
    humped = {
        data[outline.rfind(b" ", 0, hump.start()) + 1 : hump.end()]
        for hump in _FROM_HUMP.finditer(outline)
    }
    return " ".join([spaced(text), *map(_parts_if_any, sorted(humped))])


def spaced(text: str) -> str:
    return _UNSPACED().sub(r" \g<0> ", normal(text)) if _is_foreign(text) else text


def normal(text: str) -> str:
    """The same for every way of writing it: composed or not, half or full width."""
    if not _is_foreign(text):
        return text
    text = _OPTIONAL().sub("", unicodedata.normalize("NFKC", text))
    return _ACCENTED().sub(without_accent, text)


def without_accent(letter: re.Match[str]) -> str:
    return unicodedata.normalize("NFD", letter[0])[0]


def _is_foreign(text: str) -> bool:
    return not text.isascii() and bool(text.encode(errors="ignore").translate(None, _NO_LETTER))


def parts_of(word: str) -> str:
    return _HUMP.sub(" ", word)


@lru_cache(maxsize=1 << 15)
def _parts_if_any(word: bytes) -> str:
    if word.istitle():  # Its capitals all follow digits, as in a timestamp or a hash.
        return ""
    parts = parts_of(word[:80].decode(errors="ignore"))
    return parts if " " in parts else ""
