"""From a query to its hits: chooses where to search, and puts the finds together."""

from itertools import islice, takewhile

from readback.history.search import filters, query_box
from readback.history.search.filters import Filters
from readback.history.search.found import Found, Results
from readback.history.search.query_box import Parsed
from readback.history.search.said import IndexSearch, all_newest, newest
from readback.history.sql import Sql, of_kind
from readback.history.view import History
from readback.model.events import TYPED, Commit, Reply
from readback.model.session import Scope
from readback.periods import Period

BODIES = ("output", "code")
_ONLY_EXCLUSIONS = "A leading minus leaves a word out. To search for it, put it in double quotes."
_LEADING = 3


class Search:
    """`queries` are phrasings of one question. A filter that matches nothing is a NotFoundError."""

    def __init__(
        self, history: History, scope: Scope, queries: list[str], *, by_time: bool = False
    ) -> None:
        self._history, self._scope, self._by_time = history, scope, by_time
        self._phrasings: list[Parsed] = list(map(query_box.parse, queries))
        self._has_words = any(parsed.words or parsed.phrases for parsed in self._phrasings)
        self._given = {n: v for one in reversed(self._phrasings) for n, v in one.filters.items()}
        self._filters = filters.build(history, scope, self._given, self._has_words)
        self.lists_all = by_time or self._filters.scope.session is not None

    def results(self, wanted: int) -> Results:
        kinds = filters.kinds_in(self._given)
        bodies = tuple(kind for kind in BODIES if kind in kinds)
        if bodies and set(kinds) <= set(BODIES):
            return self._in_bodies(bodies, wanted)
        said = self._in_what_was_said(wanted) if self._has_words else self._without_words(wanted)
        return self._joined(said, self._in_bodies(bodies, wanted)) if bodies else said

    def with_bodies(self, said: Results, wanted: int) -> Results:
        """Where what was said gave something, a body must hold nearly all the words to be added."""
        bodies = self._in_bodies(BODIES, wanted, only_strong=bool(said.found))
        return self._joined(said, bodies)

    def _in_what_was_said(self, wanted: int) -> Results:
        said, narrowing = IndexSearch(self._history, self._phrasings), self._filters
        if self.lists_all:
            found = said.every(narrowing, wanted + 1, by_time=self._by_time)
            total = len(found)
        else:
            found, total = said.best(narrowing, wanted)
        if narrowing.columns == {"decision"}:
            later = self._said_since(said, found)
            leading = len(list(takewhile(lambda hit: hit.is_strong, found[:_LEADING])))
            found, total = [*found[:leading], *later, *found[leading:]], total + len(later)
        is_plain = not {"kind", "role", "tool"} & self._given.keys()
        return self._results(found, total, said.notes)._replace(is_plain=is_plain)

    def _said_since(self, said: IndexSearch, found: list[Found]) -> list[Found]:
        """A choice may have been reversed in words that were not taken for a decision."""
        decided = {hit.event.time for hit in takewhile(lambda hit: hit.is_strong, found[:_LEADING])}
        if not decided:
            return []
        plain = self._of_any_kind()
        start, end, label = plain.scope.period
        later = plain._replace(
            scope=plain.scope._replace(period=Period(max(start, min(decided) + 1), end, label)),
            where=plain.where & of_kind(*TYPED, Reply, Commit) & Sql("agent = ''"),
        )
        hits = said.best(later, _LEADING + 1)[0]
        return [hit for hit in hits if hit.event.time not in decided and hit.is_strong][:_LEADING]

    def _without_words(self, wanted: int) -> Results:
        excluded, listing = self._phrasings[0].excluded, all_newest if self.lists_all else newest
        hits = listing(self._history, self._filters, excluded) if self._given else iter(())
        found = list(islice(hits, wanted + 1))
        notes = [_ONLY_EXCLUSIONS] if excluded and not self._given else []
        return self._results(found, len(found), notes)._replace(is_ranked=False)

    def _in_bodies(self, kinds: tuple[str, ...], wanted: int, only_strong: bool = False) -> Results:
        from readback.history.search.body_search import BodySearch

        narrowing = self._of_any_kind()
        search = BodySearch(
            self._history, narrowing, self._phrasings, kinds, only_strong=only_strong
        )
        listing = search.newest if self._by_time or not self._has_words else search.best
        found = list(islice(listing(one_a_session=not self.lists_all), wanted + 1))
        results = self._results(found, len(found), [])
        return results._replace(bodies=kinds, is_ranked=results.is_ranked and self._has_words)

    def _joined(self, said: Results, bodies: Results) -> Results:
        good = [hit for hit in said.found[:_LEADING] if hit.is_strong]
        found = [*good, *bodies.found[:_LEADING], *said.found, *bodies.found[_LEADING:]]
        unique: dict[object, Found] = {}
        for hit in found:
            unique.setdefault(
                (hit.event.number, hit.body) if self.lists_all else hit.session.id, hit
            )
        found = list(unique.values())
        if self._by_time:
            found.sort(key=lambda hit: -hit.event.time)
        return said._replace(found=found, total=max(said.total, len(found)), bodies=bodies.bodies)

    def _of_any_kind(self) -> Filters:
        return filters.build(
            self._history, self._scope, {**self._given, "kind": []}, self._has_words
        )

    def _results(self, found: list[Found], total: int, notes: list[str]) -> Results:
        if self._by_time:
            found.sort(key=lambda hit: -hit.event.time)
        return Results(self._filters.scope, found, total, notes, not self._by_time, self._has_words)
