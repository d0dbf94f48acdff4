"""Sentences in which a choice is stated.

A scan for cue words finds the few lines that could hold one; only those meet the patterns.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from readback.language.choices import (
    LISTED,
    NOT_A_CHOICE,
    OF_ANYONE,
    OF_ASSISTANT,
    OF_USER,
    VERDICT,
    Wording,
)
from readback.language.markdown import LIST_MARKER, sentences, without_code_blocks
from readback.matching import any_of, lazy

# Lower-case letters stay, capitals are lowered, and all else becomes a space.
_FOLDING = bytes(byte if 97 <= byte <= 122 else 32 for byte in bytes(range(256)).lower())


def _folded(text: str) -> bytes:
    """Return a byte for each character, between two spaces, so that offsets carry over."""
    return f" {text} ".encode("ascii", "replace").translate(_FOLDING)


class Cues:
    """Phrases that match as whole words, whatever their case and punctuation.

    Each is looked up by its first word, which is faster than searching the text for every one.
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first_word: dict[bytes, dict[bytes, str]] = {}
        for phrase in phrases:
            folded = _folded(phrase)
            self._by_first_word.setdefault(folded.split()[0], {})[folded] = phrase
        self._first_words = frozenset(self._by_first_word)

    def found_in(self, text: str) -> list[str]:
        """Return the phrases that `text` holds."""
        return [phrase for _, phrase in self._present(_folded(text))]

    def lines_in(self, text: str) -> list[tuple[int, int]]:
        """Return the start and end of each line that holds a phrase, in order."""
        folded = _folded(text)
        lines: set[tuple[int, int]] = set()
        for needle, _ in self._present(folded):
            end = 0
            while (at := folded.find(needle, end)) >= 0:
                end = text.find("\n", at)
                end = len(text) if end < 0 else end
                lines.add((text.rfind("\n", 0, at) + 1, end))
        return sorted(lines)

    def _present(self, folded: bytes) -> list[tuple[bytes, str]]:
        return [
            (needle, phrase)
            for word in self._first_words.intersection(folded.split())
            for needle, phrase in self._by_first_word[word].items()
            if needle in folded
        ]


_MAX_DECISIONS = 3
_MAX_LENGTH = 300
_MAX_LINE = 3000
_MAX_TEXT = 40_000

_USER_WORDINGS = (*OF_USER, *OF_ANYONE)
_ASKING_WORDINGS = (*OF_ASSISTANT, *OF_ANYONE)
_ASSISTANT_WORDINGS = (*_ASKING_WORDINGS, VERDICT)

_OPENER = any_of(
    "yes|yeah|yep|no|nope|ok|okay|fine|cool|good|great|right|sure|alright|agreed|got it|well|hmm+",
    "so|then|and|but|also|actually|please|just|now|i think|for now|from now on|in that case",
)
_OPENERS = lazy(rf"(?: {_OPENER} [,.:!]*+ [ ] (?:[-—–][ ])? )*+")
_PASTED = lazy(
    r"""[ ]{4} | \t                                  # indented code
      | [ ]* (?: [>|\#$❯⏺⎿│+] | // )                 # a quote, table, heading, terminal or diff
      | [ ]* \d+ [ ]* [-+→|:]                        # a numbered listing
      | [ ]* (?: \d{4}[-/]\d\d | \[ [\w: -]+ \] )    # a log"""
)
_QUOTATION = lazy(r""" "[^"]*+" | “[^”]*+” | `[^`]*+` """)
_HEADING = lazy(r"(?i) [\#* ]*+ (?: \w+[ ] ){0,2} decisions (?: [ ]made )? [:* ]*+ $")


def decisions(text: str, *, by_user: bool) -> list[str]:
    """Return up to three sentences of `text`, verbatim, in which a choice is stated."""
    found: list[str] = []
    for sentence in _choices(without_code_blocks(text[:_MAX_TEXT]), by_user):
        if sentence not in found and len(sentence) <= _MAX_LENGTH:
            found.append(sentence)
            if len(found) == _MAX_DECISIONS:
                break
    return found


@cache
def _cues(by_user: bool) -> Cues:
    wordings = _USER_WORDINGS if by_user else _ASSISTANT_WORDINGS
    return Cues({"decisions"}.union(*(wording.cues for wording in wordings)))


def _choices(text: str, by_user: bool) -> Iterator[str]:
    cues = _cues(by_user)
    wordings: tuple[Wording, ...] = _USER_WORDINGS if by_user else _ASSISTANT_WORDINGS
    if not by_user and "?" in text[-_MAX_LENGTH:]:
        wordings = _ASKING_WORDINGS
    for start, end in cues.lines_in(text):
        line = text[start:end]
        if "ecisions" in line and _HEADING().match(line):
            yield from _listed(text[end : end + _MAX_LINE])
        elif len(line) <= _MAX_LINE and not _PASTED().match(line):
            yield from (part for part in sentences(line) if _is_choice(part, cues, wordings))


def _listed(text: str) -> Iterator[str]:
    """Yield the choices in the list that opens `text`."""
    for line in filter(None, text.split("\n")):
        marker = LIST_MARKER().match(line)
        if not marker:
            return
        item = line[marker.end() :].strip()
        prose = _prose(item[:_MAX_LENGTH])
        if LISTED().search(prose) and not NOT_A_CHOICE().search(prose):
            yield item


def _is_choice(sentence: str, cues: Cues, wordings: tuple[Wording, ...]) -> bool:
    if (
        len(sentence) > _MAX_LENGTH
        or "?" in sentence[-3:]
        or not (found := cues.found_in(sentence))
    ):
        return False
    prose = _prose(sentence)
    for wording in wordings:
        if not wording.cues.isdisjoint(found) and wording.pattern().search(prose):
            announces_a_list = prose.endswith(":") and prose.count(" ") < 8
            return not announces_a_list and not NOT_A_CHOICE().search(prose)
    return False


def _prose(sentence: str) -> str:
    # Quoted words are someone else's: they can name what was chosen, but not state a choice.
    prose = _QUOTATION().sub("name", sentence).lower().replace("*", "").replace("’", "'")
    openers = _OPENERS().match(prose)
    return prose[openers.end() :] if openers else prose
