"""Matches a query's words to the history's, misspelt ones too, and says what had to be changed."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from readback.history.search.query_box import Parsed
from readback.history.search.ranking import Phrasing
from readback.history.search.terms import STOP_WORDS, Term, Vocabulary, phrase, root_of
from readback.history.view import History
from readback.index.passages import error_of, parts_of, searched_text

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
    terms: dict[str, Term] = {}
    absent, corrections, tries, guessed = [], [], 0, 0.0
    for word in parsed.words:
        term: Term | None = vocabulary.term(word)
        if term and not term.passages and word.isascii():
            tries += 1
            term = _as_part(vocabulary, word) if tries <= 2 * _MAX_CORRECTIONS else None
            if (
                not term
                and tries <= _MAX_CORRECTIONS
                and (meant := _corrected(history, vocabulary, word))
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
        Phrasing([*terms.values()], required, [*excluded, *parsed.excluded], _pairs(parsed, terms)),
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


_SHORTEST = 4
_LONGEST = 40
_TWO_SLIPS_FROM = 8


def _as_part(vocabulary: Vocabulary, word: str) -> Term | None:
    """The start of a longer word, or two words that were run together."""
    if not _SHORTEST <= len(word) <= _LONGEST:
        return None
    halves = [phrase(f"{word[:n]} {word[n:]}") for n in range(3, len(word) - 2) if word.isalpha()]
    # A prefix is stemmed like any word, and then says too little if much of it was an ending.
    starts = [f"{phrase(word)}*"] if len(root_of(word.lower())) >= len(word) - 1 else []
    for expression in filter(None, (*starts, " OR ".join(halves))):
        if passages := vocabulary.count(expression):
            needles = (word.lower(), word.lower()[: max(len(word) // 2, _SHORTEST)])
            return Term(word, f"({expression})", passages, vocabulary.weight(passages), needles)
    return None


def _corrected(history: History, vocabulary: Vocabulary, word: str) -> str:
    """The word of a visible passage that is one slip away, or a little more for a long word."""
    typed = word.lower()
    # Digits mark an id or a version, of which a near one is simply another.
    if not _SHORTEST <= len(typed) <= _LONGEST or not (typed.isascii() and typed.isalpha()):
        return ""
    slips = set(_one_slip(typed))
    forms: list[str] = []
    for candidate in _known(vocabulary, sorted(slips)):
        forms += _words_near(history, candidate)
        if meant := next((form for form in forms if form.lower() in slips), ""):
            return meant
    if len(typed) < _TWO_SLIPS_FROM:
        return ""
    # The history may hold only another form of the word: marshalnig finds marshal.
    return _closest(typed, forms, 4) or _two_slips_away(history, typed)


def _two_slips_away(history: History, typed: str) -> str:
    rows = history.index.db.execute(
        "SELECT term FROM stems WHERE term >= ? AND term < ?", (typed[:3], typed[:3] + "\x7f")
    )
    stems = [stem for (stem,) in rows if len(stem) > 5]
    stem = _closest(root_of(typed), stems, 4)
    return _closest(typed, _words_near(history, stem), 2) if stem else ""


def _closest(typed: str, words: list[str], most: int) -> str:
    if not words:
        return ""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    best = process.extractOne(
        typed, words, scorer=OSA.distance, processor=str.lower, score_cutoff=most
    )
    return best[0] if best else ""


def _known(vocabulary: Vocabulary, words: list[str]) -> list[str]:
    """Those that occur, commonest first. Whole groups are ruled out with one look-up."""
    sql = "SELECT 1 FROM search WHERE search MATCH ? LIMIT 1"
    groups = [words[start : start + 12] for start in range(0, len(words), 12)]
    hits = [
        g for g in groups if vocabulary.db.execute(sql, (" OR ".join(map(phrase, g)),)).fetchone()
    ]
    counts = {word: vocabulary.count(phrase(word)) for group in hits for word in group}
    return sorted(filter(counts.__getitem__, counts), key=lambda word: -counts[word])[:6]


def _one_slip(word: str) -> Iterator[str]:
    for n in range(len(word) + 1):
        head, tail = word[:n], word[n:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


def _words_near(history: History, word: str) -> list[str]:
    """The index holds only stems, so real words are read from passages that have this one."""
    rows = history.index.db.execute(
        "SELECT first, last FROM search CROSS JOIN passages ON first = search.rowid"
        " WHERE search MATCH ? LIMIT 6",
        (phrase(word),),
    ).fetchall()
    root = root_of(word)[:-1]
    texts = [
        f"{searched_text(event)} {error_of(event)}"
        for first, last in rows
        if history.sessions.owner(first)
        for event in history.events.between(first, last)
    ]
    found = {w for text in texts if root in text.lower() for w in re.findall("[A-Za-z]+", text)}
    return sorted({part for w in found if root in w.lower() for part in (w, *parts_of(w).split())})
