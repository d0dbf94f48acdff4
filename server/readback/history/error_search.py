"""Finds the passages, and the places in a text, where the words of an error stand together."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from readback.history.fixes import spread
from readback.history.search.terms import STOP_WORDS, Vocabulary, folded, phrase, root_of
from readback.history.sql import Sql, during, in_scope
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.index.searchable import spaced
from readback.language.error_words import GENERIC_WORDS
from readback.model.events import Event
from readback.model.session import Scope, Session

_MAX_WORDS = 24
_SEARCHED_WORDS = 12
_LEAST_WINDOW = 240


class Overlap(NamedTuple):
    share: float
    """Of the weight of the words asked about."""
    quote: str


class Wording:
    """The words of an error, each weighted by how rare it is."""

    def __init__(self, vocabulary: Vocabulary, words: list[str], length: int) -> None:
        plain = dict.fromkeys(spaced(" ".join(words)).split())
        telling = [w for w in plain if w not in STOP_WORDS and w not in GENERIC_WORDS][:_MAX_WORDS]
        rarity = {word: vocabulary.rarity(phrase(word)) for word in telling}
        rarest = sorted(rarity, key=lambda word: -rarity[word])[:_SEARCHED_WORDS]
        self.expression = " OR ".join(map(phrase, [*rarest, " ".join(words[:4])] if rarest else []))
        self.weights = {root_of(folded(word)): weight for word, weight in rarity.items()}
        self._window = max(_LEAST_WINDOW, 4 * length)
        roots = sorted(self.weights, key=len, reverse=True)
        self._roots = re.compile("|".join(map(re.escape, roots)))

    def within(self, text: str) -> Overlap:
        """Where in `text` the most of them stand together, widened to whole lines."""
        plain = folded(text)
        found = [
            (match.start(), match[0])
            for match in self._roots.finditer(plain)
            if match[0]
            and not (match[0].isascii() and plain[match.start() - 1 : match.start()].isalpha())
        ]
        inside: Counter[str] = Counter()
        first, best, start, end = 0, 0.0, 0, 0
        for place, root in found:
            inside[root] += 1
            while place - found[first][0] > self._window or inside[found[first][1]] > 1:
                inside[found[first][1]] -= 1
                first += 1
            weight = sum(self.weights[each] for each, times in inside.items() if times)
            if weight > best or (weight == best and place - found[first][0] < end - start):
                best, start, end = weight, found[first][0], place
        opening = max(text.rfind("\n", 0, start) + 1, start - 100)
        quote = text[opening:end] + text[end : end + 200].partition("\n")[0]
        return Overlap(best / (sum(self.weights.values()) or 1), quote)


def passages(
    history: History, scope: Scope, expression: str, most: int, *, failed: bool = False
) -> Iterator[tuple[Session, list[Event]]]:
    """The best matches of a full-text expression. With `failed`, those with a failed command."""
    rows = Sql(
        "SELECT first, last FROM search CROSS JOIN passages ON first = search.rowid"
        " WHERE search MATCH ? AND ? AND ? AND EXISTS (SELECT 1 FROM events NOT INDEXED"
        " WHERE number BETWEEN first AND last AND ? AND NOT copied) ORDER BY bm25(search) LIMIT ?",
        expression, Sql("failed") if failed else Sql("NOT echo"), in_scope("first", scope),
        during(scope.period), 10 * most if failed else most,
    ).run(history.index.db)  # fmt: skip
    found = spread(rows.fetchall(), lambda row: row[0] >> FILE_BITS) if failed else rows.fetchall()
    for first, last in found[:most]:
        if session := history.sessions.owner(first):
            inside = Sql("NOT copied") & during(scope.period)
            yield session, list(history.events.between(first, last, inside))
