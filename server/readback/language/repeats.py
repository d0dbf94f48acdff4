"""Finds the things that were said again and again, in whatever words and language.

Clauses that share a pair of terms say the same thing if what they share is much of what each says.
That tells an instruction from a subject, which turns up in clauses that are otherwise unlike.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from enum import Enum
from heapq import heapify, heappop, heappush
from itertools import chain
from math import log, sqrt
from typing import NamedTuple

from readback.language.clauses import RULE, clauses_in, is_everyday, is_unspaced

_REACH = 3
"""How many terms apart the two of a pair may stand."""
_LIGHT_WEIGHT = 0.4
_SUBJECT_WEIGHT = 0.6
_COMMON_TIMES, _COMMON_SHARE = 10, 0.005
_LEAST_SHARE = 0.4
_SHORT_MESSAGE = 120
_SAME_DAY = 0.7
"""What is said all day, and never again, belongs to that day's work."""
_MOST_WITH_CHAT = 2.0
_EXAMPLES = 3
_DAY = 86_400_000

_Key = tuple[str, ...]


class Occasion(Enum):
    """When something was said. The value is how strongly that suggests a standing wish."""

    OPENING = 0.5
    CHAT = 0.7
    """In a session that changed nothing, such as one that only tries out the client."""
    AFTER_A_RESULT = 1.0
    OBJECTION = 1.8
    """With or after a refusal or an interruption, or worded as a correction."""


class Utterance(NamedTuple):
    number: int
    session: str
    time: int
    text: str
    occasion: Occasion

    @property
    def day(self) -> int:
        return self.time // _DAY

    @property
    def strength(self) -> float:
        """A clause counts for less the longer the message around it."""
        return self.occasion.value / sqrt(max(1, len(self.text) / _SHORT_MESSAGE))


class Saying(NamedTuple):
    message: Utterance
    sentence: str
    evidence: float
    substance: float
    """The weight of the terms that it shares with others."""


class Work(NamedTuple):
    """The terms of the work itself."""

    subjects: Set[str]
    """Those that name parts of the code."""
    commands: Set[str]


class _Clause(NamedTuple):
    message: Utterance
    sentence: str
    terms: tuple[str, ...]
    strength: float
    """The evidence that it gives if others say all of it."""


def repeats_in(messages: Sequence[Utterance], work: Work) -> Iterator[list[Saying]]:
    """The best attested first. One sentence holds several pairs, but is told only once."""
    told: set[tuple[int, str]] = set()
    for sayings in _Speech(messages, work).repeats():
        places = {(saying.message.number, saying.sentence) for saying in sayings}
        if 3 * len(places & told) < len(places):
            told |= places
            yield sayings


def examples_of(sayings: list[Saying]) -> list[Saying]:
    """The few that tell it most fully, each from another session, and unlike if they can be."""
    fullest = _one_a_session(sorted(sayings, key=lambda one: -one.evidence * one.substance))
    first = {saying.sentence: saying for saying in reversed(fullest)}
    return sorted(fullest, key=lambda saying: first[saying.sentence] is not saying)[:_EXAMPLES]


class _Speech:
    def __init__(self, messages: Sequence[Utterance], work: Work) -> None:
        self._work = work
        self._clauses = [
            _Clause(message, sentence, terms, message.strength)
            for message in messages
            for sentence, terms in clauses_in(message.text)
        ]
        self._counts = Counter(chain.from_iterable(clause.terms for clause in self._clauses))
        self._weights = {term: self._weight(term) for term in self._counts}

    def repeats(self) -> Iterator[list[Saying]]:
        """Clauses are compared only once the most that they could show would put them next."""
        # The more that was said, the more of it is alike by chance.
        least = max(1.4, 0.33 * log(1 + len(self._clauses)))
        sharing = self._by_shared_terms()
        queue: list[tuple[float, _Key, list[Saying]]] = [
            (-most * self._worth(key, len(some)), key, [])
            for key, some in sharing.items()
            if len(some) > 1
            and (most := sum(clause.strength for clause in some)) >= least
            and not all(self._is_small(term, len(some)) for term in key)
        ]
        heapify(queue)
        while queue and -queue[0][0] >= least:
            _, key, sayings = heappop(queue)
            if sayings:
                yield sayings
            elif sayings := self._alike(sharing[key]):
                heappush(
                    queue, (-_evidence(sayings) * self._worth(key, len(sayings)), key, sayings)
                )

    def _weight(self, term: str) -> float:
        count = self._counts[term]
        says_little = is_everyday(term) or (count == 1 and is_unspaced(term))
        return log(10 + len(self._clauses) / count) * (_LIGHT_WEIGHT if says_little else 1)

    def _is_small(self, term: str, times_here: int) -> bool:
        """In any language, words such as "please" come up everywhere but in commands."""
        elsewhere = self._counts[term] - times_here
        is_common = elsewhere >= max(_COMMON_TIMES, _COMMON_SHARE * len(self._clauses))
        return is_everyday(term) or (is_common and term not in self._work.commands)

    def _worth(self, key: _Key, times: int) -> float:
        """Two words that are each said all the time are bound to meet now and then."""
        closeness = sqrt(min(1, 6 * times / min(self._counts[term] for term in key)))
        return closeness * _SUBJECT_WEIGHT ** sum(term in self._work.subjects for term in key)

    def _by_shared_terms(self) -> dict[_Key, list[_Clause]]:
        """An objection can be one word, as in "no emojis"."""
        sharing: dict[_Key, list[_Clause]] = defaultdict(list)
        recurs = {term for term, count in self._counts.items() if count > 1}.__contains__
        for clause in self._clauses:
            terms = list(filter(recurs, clause.terms))
            reach = 2 * _REACH if terms and is_unspaced(terms[0]) else _REACH
            for n, term in enumerate(terms, 1):
                for other in terms[n : n + reach]:
                    sharing[(term, other) if term < other else (other, term)].append(clause)
            if clause.message.occasion is Occasion.OBJECTION:
                named = tuple(term for term in clause.terms if not is_everyday(term))
                if len(named) == 1 and named != (RULE,):
                    sharing[named].append(clause)
        return sharing

    def _alike(self, clauses: list[_Clause]) -> list[Saying]:
        counts = Counter(chain.from_iterable(clause.terms for clause in clauses))
        often = max(2, len(clauses) / 3)
        sayings: dict[int, Saying] = {}
        for message, sentence, terms, strength in clauses:
            weights = [(self._weights[term], counts[term]) for term in terms]
            share = sum(w for w, count in weights if count >= often) / sum(w for w, _ in weights)
            if share >= _LEAST_SHARE:
                substance = sum(w for w, count in weights if count > 1)
                sayings[message.number] = Saying(message, sentence, share * strength, substance)
        return sorted(sayings.values(), key=lambda saying: -saying.evidence)


def _one_a_session(sayings: list[Saying]) -> list[Saying]:
    best: dict[str, Saying] = {}
    for saying in sayings:
        best.setdefault(saying.message.session, saying)
    return list(best.values())


def _evidence(sayings: list[Saying]) -> float:
    """Each session counts once. Two are enough only if the person objected in both."""
    best = _one_a_session(sayings)
    objections = sum(one.message.occasion is Occasion.OBJECTION for one in best)
    if len(best) < 3 and objections < 2:
        return 0
    days: Counter[int] = Counter()
    chat = work = 0.0
    for saying in best:
        day = saying.message.day
        evidence = saying.evidence * _SAME_DAY ** days[day]
        days[day] += 1
        if saying.message.occasion is Occasion.CHAT:
            chat += evidence
        else:
            work += evidence
    return max(work, min(work + chat, _MOST_WITH_CHAT))
