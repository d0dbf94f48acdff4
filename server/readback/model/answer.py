"""What every question returns."""

from collections.abc import Sequence
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import astuple

from readback.model.events import Event
from readback.model.session import Session
from readback.periods import day, stamp
from readback.text import clip, joined

WAITING_HEADING = "Waiting on you"


class Item(Struct, gc=False):
    """One entry of an answer.

    A field that starts with an underscore serves only the text form. A field that holds another
    item lends that one's fields to this one in JSON.
    """

    def sources(self) -> list[str]:
        """The sessions that it draws on, for the audit log."""
        if session := getattr(self, "session", None):
            return [session]
        return [name for part in astuple(self) if isinstance(part, Item) for name in part.sources()]

    def heading(self) -> str:
        """Shown above each run of items that share it."""
        return ""

    def line(self) -> str:
        raise NotImplementedError

    def short_line(self) -> str:
        """Used when the full lines do not all fit."""
        return self.line()

    def share(self) -> float | None:
        """How long its bar is on a terminal, from 0 to 1, if it has one."""
        return None

    def to_copy(self) -> str:
        """A command in its lines that people copy, so that a terminal must not break it up."""
        return ""

    def lit(self) -> Sequence[str]:
        """The words in its lines that a terminal highlights."""
        return getattr(self, "matches", ())

    def is_markdown(self) -> bool:
        """Whether its lines quote Markdown, whose marks a terminal shows as styles."""
        return False


class Fact(Item):
    """A labelled line of a report."""

    kind: str
    text: str
    session: str
    ref: str
    time: str

    @classmethod
    def of(cls, kind: str, text: str, session: Session, event: Event | None = None) -> Self:
        ref = session.ref(event) if event else session.short
        return cls(kind, text, session.id, ref, stamp(event.time if event else session.ended))

    def heading(self) -> str:
        return self.kind.capitalize()

    def line(self) -> str:
        return f"  - {clip(self.text, 400)}  ({self.source()})"

    def source(self) -> str:
        return joined(", ", self.ref, day(self.time))


class Answer(Struct):
    headline: str
    items: Sequence[Item]
    total: int
    notes: list[str] = []
    offset: int = 0
    room: int = 6_000
    """In bytes, for a model that set no limit; in characters, for a hook."""
    paging: Literal["counted", "open", "none"] = "counted"
    """With `open`, the total is only a lower bound. With `none`, no offset gives more items."""
    body: Literal["", "diff", "output", "file"] = ""
    activity: list[list[int]] = []
    """Counts by weekday and hour, for a heat map."""


NOTHING = Answer("", [], 0)
