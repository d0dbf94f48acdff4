"""Picks the event of a passage that best shows a match, and the stretch of it to quote."""

from readback.answers.answer import clip
from readback.answers.search.terms import Term, folded
from readback.index.passages import text_of
from readback.transcripts.events import TYPED, Event

LENGTH = 280


def matched(terms: list[Term], text: str) -> list[Term]:
    lower = folded(text)
    return [term for term in terms if any(needle in lower for needle in term.needles)]


def best_event(terms: list[Term], events: list[Event]) -> tuple[Event, set[str]]:
    """The event to quote, and the words found in any of them."""
    found = [matched(terms, f"{text_of(event)} {event.error}") for event in events]

    def merit(n: int) -> tuple[float, bool, bool]:
        kind = events[n].kind
        weight = sum(term.weight for term in found[n]) * (0.6 if kind in ("title", "call") else 1)
        return weight, kind in TYPED, kind != "decision"

    return events[max(range(len(events)), key=merit)], {
        term.word for some in found for term in some
    }


def snippet(terms: list[Term], text: str) -> str:
    lower = folded(text)
    places = sorted(
        (position, term.word, term.weight)
        for term in terms
        for needle in term.needles
        for position in _occurrences(lower, needle)
    )

    def weight_from(start: int) -> float:
        return sum({word: w for at, word, w in places if 0 <= at - start < LENGTH - 80}.values())

    start = max((place[0] for place in places), key=weight_from, default=0)
    if start < 80 or len(text) <= LENGTH:
        return clip(text, LENGTH)
    start = text.find(" ", start - 60, start) + 1 or start - 20
    return "…" + clip(text[start:], LENGTH)


def _occurrences(text: str, needle: str, most: int = 8) -> list[int]:
    found = [text.find(needle)]
    while found[-1] >= 0 and len(found) <= most:
        found.append(text.find(needle, found[-1] + 1))
    return found[:-1]
