"""Finds where in a passage a query's words stand closest together."""

import re
from typing import NamedTuple

from readback.history.search.terms import Term, folded
from readback.index.passages import error_of, searched_text
from readback.index.searchable import normal
from readback.model.events import TYPED, Call, Event, Title
from readback.text import clip

_WINDOW = 220
_OWN_WORDS = 0.4
"""The bonus for words that the person typed, or that title the session."""
_SHORT_MESSAGE = 600
_MAX_OCCURRENCES = 12


class Sighting(NamedTuple):
    event: Event
    """The one to quote."""
    closeness: float
    words: set[str]
    """Those found in any event of the passage."""


def sight(terms: list[Term], events: list[Event]) -> Sighting:
    best, merit, closest, own = events[0], -1.0, 0.0, 0.0
    words: set[str] = set()
    for event in events:
        text = comparable_text(event)
        found = terms_in(terms, text)
        words.update(term.word for term in found)
        weight = sum(term.weight for term in found)
        if isinstance(event, (*TYPED, Title)):
            own = max(own, weight * min(1, _SHORT_MESSAGE / len(text)) ** 0.5)
        if len(text) > _WINDOW and len(found) > 1 and weight > merit / 1.2:
            weight = _densest(found, text)[0]
        closest = max(closest, weight)
        weight *= 1.2 if isinstance(event, TYPED) else 0.6 if isinstance(event, Title | Call) else 1
        if weight > merit:
            best, merit = event, weight
    return Sighting(best, closest + _OWN_WORDS * own, words)


def terms_in(terms: list[Term], text: str) -> list[Term]:
    return [term for term in terms if any(map(text.__contains__, term.needles))]


def comparable_text(event: Event) -> str:
    return folded(normal(f"{searched_text(event)} {error_of(event)}"))


def snippet(terms: list[Term], text: str, length: int) -> str:
    lead = length // 5
    start = _densest(terms, folded(text), length - lead)[1] if len(text) > length else 0
    if start < lead:
        return clip(text, length)
    start = text.find(" ", start - lead, start) + 1 or start - lead // 3
    return "…" + clip(text[start:], length)


def matched_words(terms: list[Term], text: str) -> list[str]:
    """As they stand in the text, each to the end of its word."""
    needles = sorted({needle for term in terms for needle in term.needles if needle}, reverse=True)
    found = re.finditer(f"(?:{'|'.join(map(re.escape, needles))})[a-z]*", folded(text))
    starts = (m for m in found if m[0] and not _is_inside_a_word(text, m.start()))
    return list(dict.fromkeys(text[m.start() : m.end()] for m in starts)) if needles else []


def _is_inside_a_word(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return (
        at > 0
        and pair.isascii()
        and pair.isalpha()
        and not (pair[1].isupper() and pair[0].islower())
    )


def _densest(terms: list[Term], text: str, window: int = _WINDOW) -> tuple[float, int]:
    """The greatest weight of different terms within one window, and where that starts."""
    places = sorted(
        (place, number)
        for number, term in enumerate(terms)
        for needle in term.needles
        for place in _occurrences(text, needle)
    )
    inside, first = [0] * len(terms), 0
    weight, best = 0.0, (0.0, 0)
    for place, number in places:
        weight += 0 if inside[number] else terms[number].weight
        inside[number] += 1
        while place - places[first][0] > window:
            leaving = places[first][1]
            inside[leaving] -= 1
            weight -= 0 if inside[leaving] else terms[leaving].weight
            first += 1
        if weight > best[0] + 1e-9:
            best = weight, places[first][0]
    return best


def _occurrences(text: str, needle: str) -> list[int]:
    found = [text.find(needle)]
    while found[-1] >= 0 and len(found) <= _MAX_OCCURRENCES:
        found.append(text.find(needle, found[-1] + 1))
    return found[:-1]
