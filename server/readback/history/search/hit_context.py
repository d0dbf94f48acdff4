"""The task in which a hit lies, cut from just the turns around it."""

from readback.history.sql import Sql, of_kind
from readback.history.tasks import tasks_in
from readback.history.view import History
from readback.index.database import FILE_BITS, span
from readback.model import events
from readback.model.events import Event
from readback.model.session import Session
from readback.model.task import Task

_TURNS_BEFORE, _TURNS_AFTER = 3, 2
_MOST_EVENTS = 600
_KINDS = (
    *(events.Prompt, events.SlashCommand, events.Plan, events.Trigger, events.Feedback),
    *(events.Reply, events.Notice, events.Question, events.Command, events.Change, events.Commit),
)


def task_around(history: History, session: Session, event: Event) -> Task | None:
    """For a subagent's event, the task that it worked for."""
    anchor = history.events.request_of(session, event) if event.agent else event
    if not anchor or isinstance(anchor, events.Note | events.Title):
        return None
    low, high = span(anchor.number >> FILE_BITS)
    earlier = _prompts(history, low, anchor.number, f"DESC LIMIT {_TURNS_BEFORE}")
    later = _prompts(history, anchor.number + 1, high, f"LIMIT {_TURNS_AFTER}")
    first = earlier[-1] if earlier[_TURNS_BEFORE - 1 :] else low
    last = later[-1] - 1 if later[_TURNS_AFTER - 1 :] else high
    # Of a very long turn, the request and the end are enough.
    where = Sql(
        "? AND agent = '' AND rewound = ?"
        " ORDER BY kind IN ('prompt', 'commit') DESC, number DESC LIMIT ?",
        of_kind(*_KINDS), anchor.rewound, _MOST_EVENTS,
    )  # fmt: skip
    story = sorted(history.events.between(first, last, where), key=lambda one: one.number)
    begun = [t for t in tasks_in(session, story) if t.turns[0].opener.number <= anchor.number]
    return begun[-1] if begun else None


def _prompts(history: History, first: int, last: int, order: str) -> list[int]:
    rows = history.index.db.execute(
        "SELECT first FROM passages CROSS JOIN events ON number = first"
        f" WHERE first BETWEEN ? AND ? AND kind = 'prompt' AND agent = '' ORDER BY first {order}",
        (first, last),
    )
    return [number for (number,) in rows]
