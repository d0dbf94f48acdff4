"""Search terms: how words become full-text expressions, and how rare each is."""

import math
import re
import sqlite3
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec

from readback.index.database import FILE_BITS, span
from readback.index.searchable import parts_of, spaced, without_accent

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


_HASH = re.compile(r"(?=.*\d)[\da-f]{7,64}", re.IGNORECASE)
_MOST_RECURRENCE = 6
_SAMPLE = 1_000


class Term(NamedTuple):
    word: str
    expression: str
    holders: Sequence[int]
    """The passages that have it, in order."""
    weight: float
    needles: tuple[str, ...]
    """Folded text that shows where it occurs, for choosing a snippet."""

    @property
    def passages(self) -> int:
        return len(self.holders)

    def holders_in(self, file: int) -> Sequence[int]:
        first, last = span(file)
        return self.holders[bisect_left(self.holders, first) : bisect_left(self.holders, last)]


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

    def importance(self, holders: Sequence[int]) -> float:
        """A subject comes up again within a session. A word that is only rare does not."""
        sample = holders[:_SAMPLE]
        recurrence = (len(sample) + 1) / (len({number >> FILE_BITS for number in sample}) + 1)
        return math.sqrt(self.weight(len(holders)) * min(recurrence, _MOST_RECURRENCE))

    def matching(self, word: str, expression: str, needles: Sequence[str]) -> Term:
        sql = "SELECT json_group_array(rowid) FROM search WHERE search MATCH ?"
        holders = msgspec.json.decode(self.db.execute(sql, (expression,)).fetchone()[0])
        needles = tuple(dict.fromkeys(needles))
        return Term(word, f"({expression})", holders, self.importance(holders), needles)

    def term(self, word: str, others: Sequence[str] = ()) -> Term:
        """`others` are further forms of the word."""
        if _HASH.fullmatch(word):  # Either it or the one in the history may be cut short.
            starts = [phrase(word[:length]) for length in range(7, len(word))]
            expression = " OR ".join([f"{phrase(word)}*", *starts])
            return self.matching(word, expression, [word[:7].lower()])
        # sub-agent and subagent are one word.
        apart = _PREFIX.sub(r"\1 ", parts_of(word))
        joined = word.replace("-", "") if word.count("-") == 1 else word
        forms = dict.fromkeys(map(phrase, (word, apart, joined, *others)))
        pieces = re.split(r"[-_./:\\@ ]+", root_of(folded(apart)))
        needles = [root_of(folded(word)), *(joint.join(pieces) for joint in ("", *" -_./"))]
        if word.endswith(("+", "#")):  # To the tokenizer, C++ and C# are both just C.
            needles = [word.lower()]
        return self.matching(word, " OR ".join(forms), [*needles, *map(folded, others)])


def phrase(text: str) -> str:
    """Any text as one quoted string, so that none of it is query syntax."""
    return '"' + spaced(text).replace('"', " ").replace("\0", " ") + '"'


def folded(text: str) -> str:
    """In lower case and without accents, and as long as it was."""
    if text.isascii():
        return text.lower()
    return re.sub(
        r"[\xc0-\u052f\u1e00-\u1fff]", without_accent, text.replace("\u0130", "i")
    ).lower()


def root_of(word: str) -> str:
    """Near enough to the tokenizer's stem to find the word's other forms by their start."""
    root = _ENDING.sub("", word)
    return root[:-1] if root != word and len(root) > 3 and root[-1] == root[-2] else root
