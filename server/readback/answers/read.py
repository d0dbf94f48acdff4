"""The turns of a session, or those around a reference."""

import heapq
from itertools import groupby

from readback import periods
from readback.answers import catalog
from readback.answers.answer import (
    Answer,
    Item,
    count,
    heading_of,
    indent,
    reference,
    stamp,
    when,
)
from readback.answers.context import OF_SESSION, Context
from readback.answers.lookup import REFERENCE, find_event, find_projects, find_session
from readback.answers.turns import fork_notes, role_of, text_of
from readback.errors import NotFoundError, UsageError
from readback.index.database import FILE_BITS
from readback.index.rows import Session
from readback.transcripts.events import Event

_BEFORE, _AFTER = 3, 8
_QUIET = "('call', 'title', 'decision', 'own', 'todo')"


class Turn(Item):
    ref: str
    session: str
    role: str
    kind: str
    time: str
    text: str
    rewound: bool
    _from: int
    _bytes: int

    def line(self) -> str:
        rest = self.text[self._from :]
        shown = rest.encode()[: self._bytes or None].decode(errors="ignore")
        if len(shown) < len(rest):
            more = count(len(rest) - len(shown), "more character")
            shown += f"… [{more}: {self.ref}+{self._from + len(shown)}]"
        label = self.kind if self.kind in ("plan", "question", "brief") else self.role
        rewound = ", rewound" if self.rewound else ""
        return f"{self.ref}  {label}{rewound}, {when(self.time)}: {indent(shown)}"


def answer(context: Context, query: catalog.Read) -> Answer:
    named, _, skip = (query.ref or query.session).strip().rpartition("+")
    if not (REFERENCE.fullmatch(named) and skip.isdecimal()):
        named, skip = (query.ref or query.session).strip(), ""
    session, target = _locate(context, named, query)
    numbers = _in_order(context, session, periods.parse(query.when), target)
    page = context.page(query, catalog.MAX_LIMIT)
    if target and target.number in numbers and not query.offset:
        size = 1 if skip else query.limit or _BEFORE + _AFTER
        start = max(numbers.index(target.number) - min(_BEFORE, size // 2), 0)
        page = slice(start, start + size)
    items = []
    for number in numbers[page]:
        event = next(context.events("number = ?", (number,)))
        is_target = event == target
        room = 9_000 if is_target else 300 if role_of(event) == "tool" else 1_500
        items.append(
            Turn(
                reference(session, event),
                session.id,
                role_of(event),
                event.kind,
                stamp(event.time),
                text_of(event, session.project),
                bool(event.rewound),
                int(skip or 0) if is_target else 0,
                room if context.budgeted else 0,
            )
        )
    headline = f"{heading_of(session)}: {count(len(numbers), 'turn')}"
    notes = fork_notes(context, session)
    return Answer(
        headline, items, len(numbers), notes, page.start, room=16_000 if target else 8_000
    )


def _locate(context: Context, named: str, query: catalog.Read) -> tuple[Session, Event | None]:
    if not named:
        raise UsageError("Give a session or a ref. list_sessions and search_history show them.")
    if not (query.ref or REFERENCE.fullmatch(named.lower()) or named.startswith("toolu_")):
        return find_session(context, named, find_projects(context, query.project)), None
    try:
        session, event = find_event(context, named)
    except NotFoundError:
        if ":" in named or named.startswith("toolu_"):
            raise
        return find_session(context, named), None
    if event.kind == "decision":
        said = "number < ? AND kind != 'decision' ORDER BY number DESC LIMIT 1"
        event = next(context.events(said, (event.number,)), event)
    return session, event


def _in_order(
    context: Context, session: Session, period: periods.Period, target: Event | None
) -> list[int]:
    """Each file keeps its own order, since times step back; the files are merged by time."""
    rows = context.db.execute(
        f"SELECT time, number FROM {OF_SESSION} WHERE (+number = ? OR NOT copied"
        f" AND kind NOT IN {_QUIET} AND time >= ? AND time < ?) ORDER BY files.path, number",
        (session.id, target.number if target else 0, period.start, period.end),
    )
    files = [list(group) for _, group in groupby(rows, key=lambda row: row[1] >> FILE_BITS)]
    return [number for _, number in heapq.merge(*files, key=lambda row: row[0])]
