"""Matches a query's words to the history's, and says what had to be changed."""

import re
from typing import NamedTuple

from readback.answers.context import Context
from readback.answers.search import spelling
from readback.answers.search.ranking import Wording
from readback.answers.search.syntax import Parsed
from readback.answers.search.terms import STOP_WORDS, Term, Vocabulary, phrase, root_of
from readback.index.words import parts_of

_MAX_CORRECTIONS = 3
_MAX_PAIRS, _PAIR_WEIGHT = 4, 0.3
_MAX_COMMON, _FEW = 3, 1_000
_GUESS_WEIGHT = 0.5
_ABSENT_WEIGHT = 1.5
"""A word that is nowhere in the history is the surest sign that its topic is not either."""


class Understood(NamedTuple):
    wording: Wording
    missing: float
    """The weight of the words that are nowhere."""
    notes: list[str]

    def share(self, words: set[str]) -> float:
        terms = self.wording.everything
        whole = sum(term.weight for term in terms) + self.missing
        return sum(term.weight for term in terms if term.word in words) / whole if whole else 0


def understand(
    context: Context, vocabulary: Vocabulary, parsed: Parsed, excluded: list[str]
) -> Understood:
    terms: dict[str, Term] = {}
    absent, corrections, tries, guessed = [], [], 0, 0.0
    for word in parsed.words:
        term: Term | None = vocabulary.term(word)
        if term and not term.passages and word.isascii():
            tries += 1
            term = spelling.as_part(vocabulary, word) if tries <= 2 * _MAX_CORRECTIONS else None
            if (
                not term
                and tries <= _MAX_CORRECTIONS
                and (meant := spelling.corrected(context, vocabulary, word))
            ):
                corrections.append(f"{word} → {meant.lower() if word.islower() else meant}")
                term = vocabulary.term(meant)
                guessed += _GUESS_WEIGHT * term.weight
        if term and term.passages:
            terms[term.word.lower()] = term
        elif word.isascii() or len(word) > 2:
            absent.append(word)
        if not (term and term.passages) or ("-" in word and word.islower()):
            terms = {part.word.lower(): part for part in _parts(vocabulary, word)} | terms
    told = {
        "Corrected": corrections,
        "Not found anywhere in the history": absent,
        "Left out for a leading minus (put it in quotes to search for it)": parsed.excluded,
    }
    notes = [f"{what}: {', '.join(words)}." for what, words in told.items() if words]
    # Words that a quarter of the passages hold weigh little, and cost the most to find.
    ordered = sorted(terms, key=lambda word: terms[word].passages)
    common = [word for word in ordered if terms[word].passages > max(vocabulary.size / 4, _FEW)]
    terms = {word: term for word, term in terms.items() if word not in common[_MAX_COMMON:]}
    required = [vocabulary.term(text) for text in parsed.phrases]
    missing = guessed + _ABSENT_WEIGHT * vocabulary.weight(0) * len(absent)
    return Understood(
        Wording([*terms.values()], required, [*excluded, *parsed.excluded], _pairs(parsed, terms)),
        missing,
        notes,
    )


def _pairs(parsed: Parsed, terms: dict[str, Term]) -> list[Term]:
    pairs = []
    for words in parsed.pairs:
        one, other = (terms.get(word.lower()) for word in words)
        if one and other and (text := " ".join(words).lower()).isascii():
            weight = _PAIR_WEIGHT * (one.weight + other.weight)
            pairs.append(Term(text, phrase(text), 0, weight, (root_of(text),)))
    return sorted(pairs, key=lambda pair: -pair.weight)[:_MAX_PAIRS]


def _parts(vocabulary: Vocabulary, word: str) -> list[Term]:
    """The pieces of a compound that was not found whole, or that may be written apart."""
    pieces = re.findall(r"[^\W_]+", parts_of(word))[:8]
    telling = [piece for piece in pieces if len(piece) > 2 and piece.lower() not in STOP_WORDS]
    terms = map(vocabulary.term, telling if len(pieces) > 1 else ())
    return [term for term in terms if term.passages]
