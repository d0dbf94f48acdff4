"""What every question returns, and small pieces of wording that answers share."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from readback import periods
from readback.index.rows import Session
from readback.paths import name_of
from readback.transcripts.events import Event


class Item(Struct, gc=False):
    """One entry of an answer. Fields that start with an underscore serve only its text form."""

    def sources(self) -> list[str]:
        """The sessions that it draws on, for the audit log."""
        session = getattr(self, "session", None)
        return [session] if session else []

    def heading(self) -> str:
        """Shown above each run of items that share it."""
        return ""

    def line(self) -> str:
        raise NotImplementedError

    def short_line(self) -> str:
        """Used when the full lines do not all fit."""
        return self.line()


class Answer(Struct):
    headline: str
    items: Sequence[Item]
    total: int
    notes: list[str] = []
    offset: int = 0
    room: int = 6_000
    """In bytes, for a model that set no limit."""
    paging: Literal["counted", "open", "none"] = "counted"
    """With `open`, the total is only a lower bound. With `none`, no offset gives more items."""
    body: str = ""
    """`diff`, `output` or `file`, when the text is one of those."""
    activity: list[list[int]] = []
    """Counts by weekday and hour, for a heat map."""


def reference(session: Session, event: Event) -> str:
    return f"{session.short}:{event.key >> 32:07x}"


def place(project: str, machine: str = "") -> str:
    return (name_of(project) or "(no folder)") + (f" on {machine}" if machine else "")


def label_of(session: Session) -> str:
    name = place(session.project, session.machine)
    return f"{name} (archived)" if session.origin == "archive" else name


def heading_of(session: Session) -> str:
    return f"{session.title} ({label_of(session)}, {session.id})"


def stamp(moment: int) -> str:
    """The form that times have in items: ISO 8601, in local time."""
    return periods.local(max(moment, periods.DAY * 2)).astimezone().isoformat(timespec="seconds")


def when(iso: str) -> str:
    moment = datetime.fromisoformat(iso)
    day = "today" if moment.date() == date.today() else periods.day_name(moment)
    return f"{day} {moment:%H:%M}"


def day(iso: str) -> str:
    return periods.day_name(datetime.fromisoformat(iso))


def duration(milliseconds: float) -> str:
    minutes = int(max(milliseconds, 0) // 60_000)
    if minutes < 60:
        return f"{minutes} min" if minutes else "under a minute"
    hours, minutes = divmod(minutes, 60)
    return f"{hours} h {minutes} min" if hours < 48 else f"{hours // 24} days"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith(('x', 'ch')) else 's'}"


def clip(text: str, length: int) -> str:
    """One line of at most `length` characters, cut at a word where there is one near."""
    line = " ".join(text[: 8 * length].split())
    if len(line) <= length:
        return line
    head = line[: length - 1]
    return (head.rpartition(" ")[0] if " " in head[-20:] else head) + "…"


def joined(separator: str, *parts: object) -> str:
    """Joins the parts that are text, so that one can be written `condition and text`."""
    return separator.join(part for part in parts if part and isinstance(part, str))


def indent(text: str, width: int = 4) -> str:
    return text.replace("\n", "\n" + " " * width)
