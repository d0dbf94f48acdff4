"""What is around a hit: its task, cut from just the nearest turns, and what was decided there."""

from readback.history.sql import Sql, of_kind
from readback.history.tasks import tasks_in
from readback.history.view import History
from readback.index.database import FILE_BITS, span
from readback.model import events
from readback.model.events import Event
from readback.model.session import Session
from readback.model.task import Task

_TURNS_BEFORE = 3
_MAY_CONTINUE = 160
"""A longer prompt starts a task of its own."""
_MOST_EVENTS = 40
_KINDS = (
    *(events.Prompt, events.SlashCommand, events.Plan, events.Trigger, events.Reply),
    *(events.Notice, events.Question, events.Change, events.Commit),
)


def task_around(history: History, session: Session, event: Event) -> Task | None:
    """For a subagent's event, the task that it worked for."""
    anchor = history.events.request_of(session, event) if event.agent else event
    if not anchor or isinstance(anchor, events.Note | events.Title):
        return None
    low, high = span(anchor.number >> FILE_BITS)
    earlier = _prompts(history, low, anchor.number, f"DESC LIMIT {_TURNS_BEFORE}")
    later = _prompts(history, anchor.number + 1, high, "LIMIT 2")
    first = _first_long(earlier, earlier[-1][0] if earlier[_TURNS_BEFORE - 1 :] else low)
    end = _first_long(later, later[-1][0] if later[1:] else high)
    # Of long turns, the requests, the commits and the last steps are enough.
    where = Sql(
        "? AND agent = '' AND rewound = ?"
        " ORDER BY kind IN ('prompt', 'plan', 'commit') DESC, number DESC LIMIT ?",
        of_kind(*_KINDS), anchor.rewound, _MOST_EVENTS,
    )  # fmt: skip
    story = sorted(history.events.between(first, end - 1, where), key=lambda one: one.number)
    begun = [t for t in tasks_in(session, story) if t.turns[0].opener.number <= anchor.number]
    return begun[-1] if begun else None


def decision_at(history: History, said: Event) -> events.Decision | None:
    made = Sql(
        "FROM events INDEXED BY decisions WHERE ? AND time = ? AND number BETWEEN ? AND ?",
        of_kind(events.Decision), said.time, *span(said.number >> FILE_BITS),
    )  # fmt: skip
    return next(history.events.select(events.Decision, made), None)


def _prompts(history: History, first: int, last: int, order: str) -> list[tuple[int, int]]:
    """The number and the length of each."""
    return history.index.db.execute(
        "SELECT first, length(text) FROM passages CROSS JOIN events ON number = first"
        f" WHERE first BETWEEN ? AND ? AND kind = 'prompt' AND agent = '' ORDER BY first {order}",
        (first, last),
    ).fetchall()


def _first_long(prompts: list[tuple[int, int]], otherwise: int) -> int:
    return next((number for number, length in prompts if length > _MAY_CONTINUE), otherwise)
