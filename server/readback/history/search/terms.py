"""Search terms: how words become full-text expressions, and how rare each is."""

import math
import re
import sqlite3
import unicodedata
from functools import cached_property
from typing import NamedTuple

from readback.index.passages import parts_of, spaced

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being between
    both but by can could did didn do does doesn doing don each else even ever for from had has have
    having he her here him his how i if in instead into is isn it its just ll me more most my no nor
    not of off on once only or other our out over own re s same she should so some such t than that
    the their them then there these they this those though through to too under until up us ve very
    was wasn we were what when where whether which while who whom why will with would you your
    """.split()  # noqa: SIM905
)
_PREFIX = re.compile(r"^(auto|multi|non|post|pre|sub)(?=[a-z]{4})", re.IGNORECASE)
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ments?|ingly|ing|edly|ed|ies|es|ly|ers?|[esy])$")


class Term(NamedTuple):
    word: str
    expression: str
    passages: int
    weight: float
    needles: tuple[str, ...]
    """Folded text that shows where it occurs, for choosing a snippet."""


class Vocabulary:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    @cached_property
    def size(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM passages").fetchone()[0])

    def count(self, expression: str) -> int:
        sql = "SELECT count(*) FROM search WHERE search MATCH ?"
        return int(self.db.execute(sql, (expression,)).fetchone()[0])

    def rarity(self, expression: str, *, failures: bool = False) -> float:
        """About one passage in six holds a failure."""
        return self.weight(self.count(expression) * (6 if failures else 1))

    def weight(self, passages: int) -> float:
        return max(math.log((self.size + 2) / (passages + 0.5)), 0.2)

    def term(self, word: str) -> Term:
        parts = parts_of(word)
        # sub-agent and subagent are one word.
        apart = _PREFIX.sub(r"\1 ", parts)
        joined = word.replace("-", "") if word.count("-") == 1 else word
        forms = dict.fromkeys(map(phrase, (word, apart, joined)))
        expression = f"({' OR '.join(forms)})"
        passages = self.count(expression)
        pieces = re.findall(r"[^\W_]+", root_of(folded(apart)))
        needles = [root_of(folded(word)), *(joint.join(pieces) for joint in ("", *" -_./"))]
        if word.endswith(("+", "#")):  # To the tokenizer, C++ and C# are both just C.
            needles = [word.lower()]
        return Term(
            word, expression, passages, self.weight(passages), tuple(dict.fromkeys(needles))
        )


def phrase(text: str) -> str:
    """Any text as one quoted string, so that none of it is query syntax."""
    return '"' + spaced(text).replace('"', " ").replace("\0", " ") + '"'


def folded(text: str) -> str:
    """In lower case and without accents, and as long as it was."""
    if text.isascii():
        return text.lower()
    return re.sub(r"[\xc0-\u052f\u1e00-\u1fff]", _plain, text.replace("\u0130", "i")).lower()


def root_of(word: str) -> str:
    """Near enough to the tokenizer's stem to find the word's other forms by their start."""
    root = _ENDING.sub("", word)
    return root[:-1] if root != word and len(root) > 3 and root[-1] == root[-2] else root


def _plain(letter: re.Match[str]) -> str:
    return unicodedata.normalize("NFD", letter[0])[0]
