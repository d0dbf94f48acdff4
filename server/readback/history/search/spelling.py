"""Finds the word that was meant by one that the history lacks."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from readback.history.search.terms import Term, Vocabulary, phrase, root_of
from readback.history.view import History
from readback.index.passages import error_of, searched_text
from readback.index.searchable import parts_of

_SHORTEST = 4
_LONGEST = 40
_WRONG_LETTER_FROM, _TWO_SLIPS_FROM = 6, 8


def as_part(vocabulary: Vocabulary, word: str) -> Term | None:
    """The start of a longer word, or two words that were run together."""
    if not _SHORTEST <= len(word) <= _LONGEST:
        return None
    halves = [phrase(f"{word[:n]} {word[n:]}") for n in range(3, len(word) - 2) if word.isalpha()]
    # A prefix is stemmed like any word, and then says too little if much of it was an ending.
    starts = [f"{phrase(word)}*"] if len(root_of(word.lower())) >= len(word) - 1 else []
    for expression in filter(None, (*starts, " OR ".join(halves))):
        needles = (word.lower(), word.lower()[: max(len(word) // 2, _SHORTEST)])
        if (term := vocabulary.matching(word, expression, needles)).holders:
            return term
    return None


def corrected(history: History, vocabulary: Vocabulary, word: str) -> str:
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
    """Another first letter makes another word, as does any other letter in a short one."""
    for n in range(len(word) + 1):
        head, tail = word[:n], word[n:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        if head:
            yield head + tail[1:]
            yield from (head + letter + tail for letter in ascii_lowercase)
        if head and len(word) >= _WRONG_LETTER_FROM:
            yield from (head + letter + tail[1:] for letter in ascii_lowercase)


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
