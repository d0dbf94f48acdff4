"""Which decisions still stand. That one replaces another is inferred from their words."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import log, prod, sqrt
from typing import NamedTuple

from readback.history.view import History
from readback.language.choosing import rejected_in, terms_in
from readback.model.events import Decision
from readback.model.session import Placed, Scope

_RELATED = 0.27
_FEW_TERMS = 3
_OPENING = 200


class _Subject(NamedTuple):
    terms: frozenset[str]
    chosen: frozenset[str]
    rejected: frozenset[str]
    purpose: str
    """The last term, as "baskets" is in "use Redis for the baskets"."""


class Standing:
    """Compares decisions with each other and with the latest `among` those of their projects."""

    def __init__(
        self, history: History, decided: Sequence[Placed[Decision]], among: int = 300
    ) -> None:
        scope = Scope(projects=tuple({session.project for session, _ in decided}))
        latest = history.events.decisions(scope, among) if decided and among else ()
        known = {one.event.number: one for one in (*latest, *decided)}
        self._known = sorted(known.values(), key=lambda one: (one.event.time, one.event.number))
        self._uses = Counter(t for _, event in self._known for t in _subject(event.text).terms)

    def successor(self, earlier: Placed[Decision]) -> Placed[Decision] | None:
        return next((later for later in self._known if self._replaces(later, earlier)), None)

    def line_of(self, one: Placed[Decision]) -> list[Placed[Decision]]:
        """It, with what it replaced and what replaced it, in order of time."""
        line = [*[old for old in self._known if self._replaces(one, old)][-2:], one]
        while later := self.successor(line[-1]):
            line.append(later)
        return line

    def _replaces(self, later: Placed[Decision], earlier: Placed[Decision]) -> bool:
        if (
            later.event.time <= earlier.event.time
            or later.session.project != earlier.session.project
        ):
            return False
        if later.event.author != "user" and later.event.how != "dependency":
            return False
        old, new = _subject(earlier.event.text), _subject(later.event.text)
        if old.chosen & new.rejected:
            return not old.rejected & new.rejected and self._likeness(old, new) >= _RELATED
        is_other_means = bool(old.chosen - new.chosen and new.chosen - old.chosen)
        is_short = max(len(old.terms), len(new.terms)) <= _FEW_TERMS
        return is_short and is_other_means and old.purpose == new.purpose

    def _likeness(self, old: _Subject, new: _Subject) -> float:
        """The cosine of their terms, in which a term counts for less the more decisions use it."""
        shared, *each = (
            sum(log((len(self._known) + 20) / self._uses[term]) ** 2 for term in terms)
            for terms in (old.terms & new.terms, old.terms, new.terms)
        )
        return shared and shared / sqrt(prod(each))


@lru_cache(maxsize=4096)
def _subject(quote: str) -> _Subject:
    terms, rejected = terms_in(quote[:_OPENING]), frozenset(rejected_in(quote))
    chosen = [term for term in terms if term not in rejected]
    return _Subject(frozenset(terms), frozenset(chosen), rejected, "".join(chosen[-1:]))
