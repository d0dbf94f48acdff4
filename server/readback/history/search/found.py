"""A hit, and what a search returns."""

from typing import NamedTuple

from readback.history.search.snippets import matched_words, snippet
from readback.history.search.terms import Term
from readback.language.markdown import unmarked
from readback.model.events import Event, Plan, ToolUse
from readback.model.session import Scope, Session
from readback.model.turns import text_of


class Found(NamedTuple):
    session: Session
    event: Event
    terms: list[Term]
    score: float = 0.0
    is_strong: bool = False
    """It holds most of what was asked."""
    more: int = 0
    """Its session has at least so many further hits."""
    body: str = ""
    """`output` or `code`, if that is where it is."""
    lines: str = ""
    """Those of the body that answer."""

    def quote(self, length: int = 280) -> str:
        if self.body:
            return self.lines
        text = text_of(self.event, self.session.project)
        is_prose = isinstance(self.event, Plan) or not isinstance(self.event, ToolUse)
        return snippet(self.terms, unmarked(text) if is_prose else text, length)

    def matches_in(self, text: str) -> list[str]:
        return matched_words(self.terms, text)


class Results(NamedTuple):
    scope: Scope
    """As the filters narrowed it."""
    found: list[Found]
    total: int
    """At least so many."""
    notes: list[str]
    is_ranked: bool = True
    has_words: bool = False
    bodies: tuple[str, ...] = ()
    """The kinds of body that were searched."""
    is_plain: bool = False
    """It had words, and no filter kept it to one kind or speaker."""

    @property
    def is_strong(self) -> bool:
        return any(hit.is_strong for hit in self.found[:3])
