"""Matches a query's words to the history's, misspelt ones too, and says what had to be changed."""

import re
from typing import NamedTuple

from readback.history.search import spelling
from readback.history.search.inflections import other_forms
from readback.history.search.query_box import Parsed
from readback.history.search.ranking import Phrasing
from readback.history.search.terms import STOP_WORDS, Term, Vocabulary, phrase, root_of
from readback.history.view import History
from readback.index.searchable import parts_of

_MAX_CORRECTIONS = 3
_MAX_PAIRS, _PAIR_WEIGHT = 4, 0.3
_MAX_COMMON, _FEW = 3, 1_000
_GUESS_WEIGHT = 0.5
_ABSENT_WEIGHT = 1.5
"""A word that is nowhere in the history is the surest sign that its topic is not either."""


class Understood(NamedTuple):
    phrasing: Phrasing
    missing: float
    """The weight of the words that are nowhere."""
    notes: list[str]

    def share(self, words: set[str]) -> float:
        terms = self.phrasing.everything
        whole = sum(term.weight for term in terms) + self.missing
        return sum(term.weight for term in terms if term.word in words) / whole if whole else 0


def understand(
    history: History, vocabulary: Vocabulary, parsed: Parsed, excluded: list[str]
) -> Understood:
    found = {word: _in_any_form(vocabulary, word) for word in parsed.words}
    lacking = [word for word, term in found.items() if not term.holders and word.isascii()]
    for word in lacking[: 2 * _MAX_CORRECTIONS]:
        found[word] = spelling.as_part(vocabulary, word) or found[word]
    others = [term for term in found.values() if term.holders]
    corrections = {
        word: meant
        for word in [word for word in lacking if not found[word].holders][:_MAX_CORRECTIONS]
        if (meant := _correction(history, vocabulary, word, others))
    }
    found |= corrections
    terms = {term.word.lower(): term for term in found.values() if term.holders}
    for word, term in found.items():
        if not term.holders or ("-" in word and word.islower()):
            terms = {part.word.lower(): part for part in _parts(vocabulary, word)} | terms
    absent = [w for w, term in found.items() if not term.holders and (w.isascii() or len(w) > 2)]
    told = {
        "Corrected": [f"{word} → {meant.word}" for word, meant in corrections.items()],
        "Not in anything that was said": absent,
        "Left out for a leading minus (put it in quotes to search for it)": parsed.excluded,
    }
    notes = [f"{what}: {', '.join(words)}." for what, words in told.items() if words]
    # Words that a quarter of the passages hold weigh little, and cost the most to find.
    ordered = sorted(terms, key=lambda word: terms[word].passages)
    common = [word for word in ordered if terms[word].passages > max(vocabulary.size / 4, _FEW)]
    terms = {word: term for word, term in terms.items() if word not in common[_MAX_COMMON:]}
    required = [vocabulary.term(text) for text in parsed.phrases]
    missing = _GUESS_WEIGHT * sum(meant.weight for meant in corrections.values())
    missing += _ABSENT_WEIGHT * vocabulary.importance([]) * len(absent)
    return Understood(
        Phrasing([*terms.values()], required, [*excluded, *parsed.excluded], _pairs(parsed, terms)),
        missing,
        notes,
    )


def _in_any_form(vocabulary: Vocabulary, word: str) -> Term:
    term = vocabulary.term(word)
    forms = other_forms(vocabulary.db, term)
    return vocabulary.term(word, forms) if forms else term


def _correction(
    history: History, vocabulary: Vocabulary, word: str, others: list[Term]
) -> Term | None:
    """A word that never stands with the rest of the query is not the one that was meant."""
    if not (meant := spelling.corrected(history, vocabulary, word)):
        return None
    term = vocabulary.term(meant.lower() if word.islower() else meant)
    holders = set(term.holders)
    return None if others and all(holders.isdisjoint(one.holders) for one in others) else term


def _pairs(parsed: Parsed, terms: dict[str, Term]) -> list[Term]:
    pairs = []
    for words in parsed.pairs:
        one, other = (terms.get(word.lower()) for word in words)
        if one and other and (text := " ".join(words).lower()).isascii():
            weight = _PAIR_WEIGHT * (one.weight + other.weight)
            pairs.append(Term(text, phrase(text), (), weight, (root_of(text),)))
    return sorted(pairs, key=lambda pair: -pair.weight)[:_MAX_PAIRS]


def _parts(vocabulary: Vocabulary, word: str) -> list[Term]:
    """The pieces of a compound that was not found whole, or that may be written apart."""
    pieces = re.findall(r"[^\W_]+", parts_of(word))[:8]
    telling = [piece for piece in pieces if len(piece) > 2 and piece.lower() not in STOP_WORDS]
    terms = map(vocabulary.term, telling if len(pieces) > 1 else ())
    return [term for term in terms if term.holders]
