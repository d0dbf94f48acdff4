"""A session's work as an export tells it."""

from typing import Literal

from msgspec import Struct

from readback.model.answer import Item
from readback.model.effort import Stretch


class ShownBody(Struct):
    """A diff, or a command's output."""

    text: str = ""
    note: str = ""
    """Why some or all of it is missing."""


class Moment(Struct):
    """One thing that was said or done in a task."""

    kind: Literal["person", "claude", "command", "change", "commit", "aside"]
    time: str
    text: str
    verdict: str = ""
    """How a call went, unless it plainly succeeded."""
    error: str = ""
    added: int = 0
    removed: int = 0
    body: ShownBody | None = None


class TaskReport(Struct):
    ref: str
    time: str
    request: str
    result: str
    files: list[str]
    added: int
    removed: int
    commits: int
    prs: list[str]
    milliseconds: int
    stretches: list[Stretch]
    moments: list[Moment]

    def moments_under(self, heading: str) -> list[Moment]:
        """The first is left out if the heading already says all of it."""
        is_repeated = bool(self.moments) and self.moments[0].text == heading
        return self.moments[is_repeated:]


class SessionReport(Item):
    session: str
    project: str
    """Its name."""
    title: str
    branch: str
    started: str
    state: str
    """Empty if it simply ended."""
    tasks: list[TaskReport]
    topic: str
    """Its title, if that adds to the highlights."""
    highlights: list[str]
    """A line for each of its weightiest pieces of work, to be read under the topic."""
    open_ends: list[str]
    """What it waits for, and what it left undone."""
    milliseconds: int
    """Of active time."""
    input: int
    output: int
    cache_read: int
    cache_write: int
