"""A session, what is known of each of its files, and the part of a history that is asked about."""

from collections import Counter
from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from readback.model.events import Event
from readback.paths import name_of
from readback.periods import ALL_TIME, Period
from readback.text import clip, joined

Ending = Literal["done", "asked", "open", "question", "plan", "interrupted", "error"]
Origin = Literal["transcript", "archive", "pulled", "note"]
Driver = Literal["person", "script", "timer", "agent"]
DAMAGED, OVERSIZED = "damaged lines", "oversized lines"
MISHANDLED = "mishandled records"
"""Counts a fault of readback's own, where DAMAGED counts one of the file's."""
E_co = TypeVar("E_co", bound=Event, covariant=True)


class Tail(Struct, array_like=True, gc=False):
    """How the conversation stands at its last record."""

    ending: Ending = "done"
    time: int = 0
    text: str = ""
    """The question asked, or the error met."""
    turn_began: int = 0


class Identity(Struct, omit_defaults=True):
    """Whose a file is. Hiding is decided from this alone, so it outlasts hidden text.

    The sync ledger stores it, so its encoding is a released format.
    """

    session: str = ""
    project: str = ""
    """The one in which it started."""
    folders: list[str] = []
    """Every working folder, in the order first seen."""
    forked_from: list[str] = []
    first_key: int = 0
    other_projects: list[str] = []
    """Those to which it moved, or in which it changed files."""

    @property
    def places(self) -> list[str]:
        """Any one of them may be what hides the session."""
        return list(filter(None, (self.project, *self.folders, *self.other_projects)))


class Rewind(NamedTuple):
    """The offset of a prompt that went back, and that of the record to which it went."""

    prompt: int
    anchor: int


class FileFacts(Struct, array_like=True, gc=False):
    custom_title: str = ""
    client_title: str = ""
    branch: str = ""
    version: str = ""
    headless: bool = False
    in_desktop: bool = False
    """It was last continued in Claude Desktop, whose transcripts the client does not expire."""
    after_clear: bool = False
    prompts: int = 0
    opened_by: Driver = "person"
    moved_to: str = ""
    """The project to which the session was last moved."""
    work: dict[str, int] = {}
    """Changes and commits by project, with "" for the one in which it started."""
    continued_in: str = ""
    dollars: dict[str, float] = {}
    """The client's running total, by the time from which it counts."""
    ended: int = 0
    tail: Tail | None = None
    todos: dict[str, str] = {}
    """Those still open, by task id or by their own text."""
    copied_events: int = 0
    """How many of the first events the client marked as copies from another session."""
    rewinds: list[Rewind] = []
    skipped: dict[str, int] = {}
    """Counts of unknown record types, and of damage."""


class Session(Struct, array_like=True, gc=False):
    """A memory note has one too, so that every event has an owner."""

    id: str
    file: int
    origin: Origin
    machine: str
    project: str
    """The one in which it did most of its work."""
    project_key: str
    first_project: str
    home_project: str
    """The one that its client is in. Reach goes by this and the last, never by `project`."""
    folder: str
    title: str
    branch: str
    version: str
    driver: Driver
    """Who made its requests."""
    after_clear: bool
    work: int
    """How many changes and commits it made."""
    continued_in: str
    dollars: float | None
    started: int
    """Of its own work: a fork starts after its copies. 0 if it has done nothing."""
    ended: int
    ending: Ending
    ending_time: int
    ending_text: str
    turn_began: int
    todos: str
    """One to a line."""
    forked_from: str
    """Ids with spaces between them, the nearest last."""
    in_desktop: bool = False
    """The client does not expire its transcript."""
    kept: bool = False
    """The archive holds all of it."""

    @property
    def short(self) -> str:
        return self.id.removeprefix("note-")[:8] if self.origin == "note" else self.id[:8]

    @property
    def parent(self) -> str:
        return self.forked_from.rpartition(" ")[2]

    @property
    def label(self) -> str:
        name = place(self.project, self.machine)
        return f"{name} (archived)" if self.origin == "archive" else name

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.label}, {self.id})"

    def ref(self, event: Event) -> str:
        return f"{self.short}:{event.key >> 32:07x}"


class Placed(NamedTuple, Generic[E_co]):
    """An event with its session."""

    session: Session
    event: E_co

    @property
    def ref(self) -> str:
        return self.session.ref(self.event)


class Scope(NamedTuple):
    period: Period = ALL_TIME
    projects: tuple[str, ...] = ()
    session: Session | None = None
    local: bool = False
    """Leaves out what was pulled from other machines."""

    @property
    def label(self) -> str:
        """Empty for the whole history."""
        period = self.period != ALL_TIME and self.period.label
        names = clip(", ".join(dict.fromkeys(map(place, self.projects))), 80)
        noun = "session" if period or names else "Session"
        return joined(", ", period, names, self.session and f"{noun} {self.session.short}")


def place(project: str, machine: str = "") -> str:
    return (name_of(project) or "(no folder)") + (f" on {machine}" if machine else "")


def project_names(projects: set[str]) -> dict[str, str]:
    """A project goes by its folder's name, with as many above it as tell it from the others."""
    parts = {path: path.replace("\\", "/").strip("/").split("/") for path in projects}
    names: dict[str, str] = {}
    for depth in range(1, 8):
        tails = {path: "/".join(parts[path][-depth:]) for path in projects}
        uses = Counter(tails.values())
        names = {
            path: tail or place(path) for path, tail in tails.items() if uses[tail] == 1
        } | names
    return {path: names.get(path, path) for path in projects}
