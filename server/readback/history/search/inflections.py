"""Other forms of a word that is not English, such as a plural or another case.

The index stems only English. For the rest, its own words are stemmed when a query needs them.
"""

import sqlite3
import unicodedata
from collections.abc import Iterator

from readback.history.search.terms import Term, phrase

_LANGUAGES = {
    "LATIN": """german french spanish portuguese italian dutch swedish danish finnish polish czech
        turkish indonesian romanian hungarian""",
    "CYRILLIC": "russian",
    "GREEK": "greek",
    "ARABIC": "arabic",
    "ARMENIAN": "armenian",
    "DEVANAGARI": "hindi nepali",
    "TAMIL": "tamil",
}
# Articles and prepositions that are written as the start of a word.
_CLITICS = {"ARABIC": "ال وال بال كال فال لل و ب ل", "HEBREW": "ה ו ב ל מ ש וה מה שה"}
_SHORTEST_STEM, _LONGEST_ENDING = 3, 9
_MOST_CANDIDATES, _MOST_FORMS = 150, 24
_SAMPLE = 12


def other_forms(db: sqlite3.Connection, term: Term) -> list[str]:
    word = term.word.lower()
    if len(word) < _SHORTEST_STEM or (word.isascii() and _is_english(db, term)):
        return []
    script = unicodedata.name(word[0], "").partition(" ")[0]
    clitics = ["", *_CLITICS.get(script, "").split()]
    bare = {word.removeprefix(c) for c in clitics if len(word) - len(c) >= _SHORTEST_STEM}
    forms = [clitic + one for one in sorted(bare) for clitic in clitics] if clitics[1:] else []
    forms = [form for form in forms if _words_from(db, form)[:1] == [form]]
    for language in _LANGUAGES.get(script, "").split():
        forms += _with_the_same_stem(db, word, language, clitics)
    return [form for form in dict.fromkeys(forms) if form != word][:_MOST_FORMS]


def _is_english(db: sqlite3.Connection, term: Term) -> bool:
    """It is, if it often stands near the commonest English words. So is any identifier."""
    if not (term.word.isalpha() and term.word[1:].islower()):
        return True
    sample = term.holders[:_SAMPLE]
    if not sample:
        return False
    counting = "SELECT count(*) FROM search WHERE search MATCH ? AND rowid BETWEEN ? AND ?"
    counts = (
        db.execute(counting, (f"NEAR({phrase(term.word)} {small}, 8)", sample[0], sample[-1]))
        for small in ("the", "and")
    )
    return any(4 * counted.fetchone()[0] >= len(sample) for counted in counts)


def _with_the_same_stem(
    db: sqlite3.Connection, word: str, language: str, clitics: list[str]
) -> Iterator[str]:
    import snowballstemmer

    stem_of = snowballstemmer.stemmer(language).stemWord
    stem = stem_of(word)
    if len(stem) < _SHORTEST_STEM + word.isascii():
        return
    # The index holds Latin words without their accents.
    indexed = _unaccented(word)
    stems = {stem, stem_of(indexed), indexed}  # A word's bare form may look inflected.
    start = _unaccented(stem if clitics[1:] else _shared_start(stem, word))
    for clitic in clitics if len(start) >= _SHORTEST_STEM else ():
        for candidate in _words_from(db, clitic + start):
            is_near = len(candidate) <= len(clitic + start) + _LONGEST_ENDING
            if is_near and (candidate in stems or stem_of(candidate) in stems):
                yield candidate


def _words_from(db: sqlite3.Connection, start: str) -> list[str]:
    rows = db.execute(
        "SELECT term FROM stems WHERE term >= ? AND term < ? LIMIT ?",
        (start, f"{start}\uffff", _MOST_CANDIDATES),
    )
    return [word for (word,) in rows]


def _unaccented(word: str) -> str:
    return "".join(unicodedata.normalize("NFD", c)[0] if c < "\u0250" else c for c in word)


def _shared_start(stem: str, word: str) -> str:
    """A stemmer may also change letters, such as an umlaut."""
    word = _unaccented(word)
    return next(
        stem[:n] for n in range(len(stem), -1, -1) if word.startswith(_unaccented(stem[:n]))
    )
