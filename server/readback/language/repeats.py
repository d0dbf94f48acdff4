"""Finds the things that were said again and again, in whatever words and language.

Clauses that share a pair of terms say the same thing if what they share is much of what each says.
That tells an instruction from a subject, which turns up in clauses that are otherwise unlike.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from enum import Enum
from itertools import chain
from math import log
from typing import NamedTuple

from readback.language.clauses import clauses_in, is_everyday, is_unspaced

_REACH = 3
"""How many terms apart the two of a pair may stand."""
_LIGHT_WEIGHT = 0.4
_SUBJECT_WEIGHT = 0.6
_LEAST_SHARE = 0.4
_SHORT_MESSAGE = 120
_SAME_DAY = 0.7
"""What is said all day, and never again, belongs to that day's work."""
_MOST_WITH_CHAT = 2.0
_EXAMPLES = 3
_DAY = 86_400_000


class Occasion(Enum):
    """When something was said. The value is how strongly that suggests a standing wish."""

    OPENING = 0.5
    CHAT = 0.7
    """In a session that changed nothing, such as one that only tries out the client."""
    AFTER_A_RESULT = 1.0
    OBJECTION = 1.8
    """With or after a refusal or an interruption, or worded as a correction."""


class Message(NamedTuple):
    number: int
    session: str
    time: int
    text: str
    occasion: Occasion

    @property
    def day(self) -> int:
        return self.time // _DAY


class Saying(NamedTuple):
    message: Message
    sentence: str
    evidence: float
    substance: float
    """The weight of the terms that it shares with others."""


class _Clause(NamedTuple):
    message: Message
    sentence: str
    terms: tuple[str, ...]


def repeats_in(messages: Sequence[Message], subjects: Set[str]) -> Iterator[list[Saying]]:
    """The best attested first. `subjects` are terms that name parts of the work itself."""
    clauses = [_Clause(m, *clause) for m in messages for clause in clauses_in(m.text)]
    counts = Counter(chain.from_iterable(clause.terms for clause in clauses))
    weights = {term: _weight(term, count, len(clauses)) for term, count in counts.items()}
    # The more that was said, the more of it is alike by chance.
    least = max(1.4, 0.33 * log(1 + len(clauses)))
    found: list[tuple[float, list[Saying]]] = []
    for key, some in _by_shared_terms(clauses, counts).items():
        sayings = _alike(some, weights)
        # Two words that are each said all the time are bound to meet now and then.
        closeness = min(1, 6 * len(sayings) / min(counts[term] for term in key)) ** 0.5
        evidence = _evidence(sayings) * closeness * _SUBJECT_WEIGHT ** len(subjects & set(key))
        if evidence >= least:
            found.append((evidence, sayings))
    return _distinct(sayings for _, sayings in sorted(found, key=lambda one: -one[0]))


def examples_of(sayings: list[Saying]) -> list[Saying]:
    """The few that tell it most fully, each from another session."""
    fullest = sorted(sayings, key=lambda saying: -saying.evidence * saying.substance)
    return _one_a_session(fullest)[:_EXAMPLES]


def _one_a_session(sayings: list[Saying]) -> list[Saying]:
    best: dict[str, Saying] = {}
    for saying in sayings:
        best.setdefault(saying.message.session, saying)
    return list(best.values())


def _distinct(repeats: Iterable[list[Saying]]) -> Iterator[list[Saying]]:
    """One sentence holds several pairs, so one repeat is found several times."""
    told: set[tuple[int, str]] = set()
    for sayings in repeats:
        places = {(saying.message.number, saying.sentence) for saying in sayings}
        if 3 * len(places & told) < len(places):
            told |= places
            yield sayings


def _weight(term: str, count: int, clauses: int) -> float:
    """Rarity in the person's own speech discounts the small words of any language."""
    says_little = is_everyday(term) or (count == 1 and is_unspaced(term))
    return log(10 + clauses / count) * (_LIGHT_WEIGHT if says_little else 1)


def _by_shared_terms(
    clauses: list[_Clause], counts: Counter[str]
) -> dict[tuple[str, ...], list[_Clause]]:
    """An objection can be one word, as in "no emojis"."""
    sharing: dict[tuple[str, ...], list[_Clause]] = defaultdict(list)
    for clause in clauses:
        terms = [term for term in clause.terms if counts[term] > 1]
        reach = 2 * _REACH if terms and is_unspaced(terms[0]) else _REACH
        for n, term in enumerate(terms):
            for other in terms[n + 1 : n + 1 + reach]:
                sharing[(term, other) if term < other else (other, term)].append(clause)
        if clause.message.occasion is Occasion.OBJECTION:
            named = tuple(term for term in clause.terms if not is_everyday(term))
            if len(named) == 1:
                sharing[named].append(clause)
    return {
        key: some
        for key, some in sharing.items()
        if len(some) > 1
        and len({clause.message.session for clause in some}) > 1
        and not all(map(is_everyday, key))
    }


def _alike(clauses: list[_Clause], weights: dict[str, float]) -> list[Saying]:
    counts = Counter(chain.from_iterable(clause.terms for clause in clauses))
    shared = {term for term, count in counts.items() if count >= max(2, len(clauses) / 3)}
    sayings: dict[int, Saying] = {}
    for message, sentence, terms in clauses:
        share = sum(weights[t] for t in terms if t in shared) / sum(weights[t] for t in terms)
        if share >= _LEAST_SHARE:
            prominence = min(1, _SHORT_MESSAGE / len(message.text)) ** 0.5
            evidence = share * prominence * message.occasion.value
            substance = sum(weights[term] for term in terms if counts[term] > 1)
            sayings[message.number] = Saying(message, sentence, evidence, substance)
    return sorted(sayings.values(), key=lambda saying: -saying.evidence)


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
