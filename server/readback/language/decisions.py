"""Sentences in which a choice is stated."""

import re

from .patterns import lazy

_CHOICE = lazy(r"\b(?: decided | going\ with | go\ with | chose | opted )\b", re.IGNORECASE)
_ORDER = lazy(r"(?:let's\ )? (?:use|keep|switch) \b .* \b(?:instead|not|drop)\b", re.IGNORECASE)
_BREAK = lazy(r"(?<=[.!?]) \s+ | \n")


def decisions(text: str, *, by_user: bool) -> list[str]:
    """Return up to three sentences of `text`, verbatim, in which a choice is stated."""
    return [
        sentence
        for sentence in _BREAK().split(text)
        if len(sentence) <= 300
        and not sentence.endswith("?")
        and (_CHOICE().search(sentence) or (by_user and _ORDER().match(sentence)))
    ][:3]
