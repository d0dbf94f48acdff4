"""A session as `readback resume` offers it."""

from msgspec import Struct, field

from readback.model.answer import Item
from readback.text import clip


class TaskOutline(Struct):
    request: str
    result: str
    tally: str


class Resumable(Item):
    session: str
    project: str
    place: str
    title: str
    branch: str
    ended: str
    state: str
    labels: str
    wait: str
    """What it waits for, if it waits on the person."""
    folder: str
    resume: str
    obstacle: str
    """Why it cannot be resumed, and what to do instead. Empty if it can be."""
    text: str = ""
    """What a search found in it."""
    matches: list[str] = field(default_factory=list)
    tasks: list[TaskOutline] = field(default_factory=list)
    left_open: list[str] = field(default_factory=list)
    """This and `tasks` are given only when one session is asked for."""

    @property
    def name(self) -> str:
        return f'{self.session[:8]} "{clip(self.title, 60)}" ({self.place})'

    def line(self) -> str:
        return f"{self.name}\n{self.obstacle or self.resume}"
