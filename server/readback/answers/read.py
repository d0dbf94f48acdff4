"""The turns of a session, or those around a reference."""

from readback import catalog, periods
from readback.errors import NotFoundError, UsageError
from readback.history.coverage import fork_notes
from readback.history.lookup import (
    REFERENCE,
    find_event,
    find_projects,
    find_session,
    names_an_event,
)
from readback.history.view import History
from readback.language.code_blocks import CODE_BLOCK
from readback.model.answer import Answer, Item
from readback.model.events import Brief, Compaction, Decision, Event, Reply, Trigger
from readback.model.session import Session
from readback.model.turns import role_of, text_of
from readback.periods import stamp, when
from readback.text import count, indent, whole_words

_BEFORE, _AFTER = 3, 8
_ENDING = 200


class TurnItem(Item):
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
            shown = whole_words(rest, len(shown))
            # What a long prompt asks, or a long reply concludes, is often at its end.
            last_words = whole_words(rest[len(shown) :][::-1], _ENDING)[::-1]
            ending = "" if self.role == "tool" else f" …{last_words}"
            more = count(len(rest) - len(shown), "more character")
            shown += f"… [{more}: {self.ref}+{self._from + len(shown)}]{ending}"
        label = self.kind if self.kind in ("plan", "question", "brief") else self.role
        rewound = ", rewound" if self.rewound else ""
        return f"{self.ref}  {label}{rewound}, {when(self.time)}: {indent(shown)}"

    def is_markdown(self) -> bool:
        return self.role in ("assistant", "subagent", "summary") or self.kind == "plan"


def answer(history: History, query: catalog.ReadQuery) -> Answer:
    named, _, skip = (query.ref or query.session).strip().rpartition("+")
    if not (REFERENCE.fullmatch(named) and skip.isdecimal()):
        named, skip = (query.ref or query.session).strip(), ""
    session, target = _locate(history, named, query)
    numbers = history.events.turns(
        session, periods.parse(query.when), target, typed=query.role == "user"
    )
    page = query.page(history.caller.budgeted, catalog.MAX_LIMIT)
    if query.last and not query.offset:
        page = slice(_start_of_last(history, numbers, query.last), None)
    elif target and target.number in numbers and not query.offset:
        size = 1 if skip else query.limit or _BEFORE + _AFTER
        start = max(numbers.index(target.number) - min(_BEFORE, size // 2), 0)
        page = slice(start, start + size)
    items = []
    for number in numbers[page]:
        event = history.events.numbered(number)
        is_target = event == target
        room = 9_000 if is_target else 300 if role_of(event) == "tool" else 1_500
        items.append(
            TurnItem(
                session.ref(event),
                session.id,
                role_of(event),
                event.kind,
                stamp(event.time),
                _text(history, session, event),
                event.rewound,
                int(skip or 0) if is_target else 0,
                room if history.caller.budgeted else 0,
            )
        )
    headline = f"{session.heading}: {count(len(numbers), 'turn')}"
    notes = fork_notes(history, session)
    return Answer(
        headline,
        items,
        len(numbers),
        notes,
        page.start,
        room=16_000 if target or query.last else 8_000,
    )


def _text(history: History, session: Session, event: Event) -> str:
    if CODE_BLOCK in event.text and isinstance(event, Brief | Compaction | Reply | Trigger):
        from readback.history.access import with_code_blocks

        return with_code_blocks(history, session, event)
    return text_of(event, session.project)


def _start_of_last(history: History, numbers: list[int], last: int) -> int:
    """For a model, fewer than were asked for if the very last would otherwise not fit."""
    start, room = len(numbers), 15_000
    for number in reversed(numbers[-last:]):
        room -= min(len(history.events.numbered(number).text.encode()), 1_800) + 150
        if history.caller.budgeted and room < 0:
            break
        start -= 1
    return start


def _locate(history: History, named: str, query: catalog.ReadQuery) -> tuple[Session, Event | None]:
    if not named:
        sessions, search = map(history.caller.tool, (catalog.SESSIONS, catalog.SEARCH))
        raise UsageError(f"Give a session or a ref. {sessions} and {search} show them.")
    if not (query.ref or names_an_event(named)):
        return find_session(history, named, find_projects(history, query.project)), None
    try:
        session, event = find_event(history, named)
    except NotFoundError:
        if ":" in named or names_an_event(named):
            raise
        return find_session(history, named), None
    return session, history.events.source_of(event) if isinstance(event, Decision) else event
