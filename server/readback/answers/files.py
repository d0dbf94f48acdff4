"""Which files changed, and for which request."""

from readback import catalog
from readback.history.coverage import why_empty
from readback.history.lookup import resolve
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.events import Change
from readback.model.session import Session
from readback.model.turns import describe_change, goal_of, result_of
from readback.periods import stamp, when
from readback.text import clip, count, headed


class FileItem(Item):
    id: str
    ref: str
    session: str
    project: str
    path: str
    change: str
    outcome: str
    rewound: bool
    inferred: bool
    time: str
    tool: str
    added: int
    removed: int
    defines: list[str]
    subagent: bool
    request: str
    _place: str
    _what: str

    def heading(self) -> str:
        return f'{self._place} {self.session[:8]}, for "{clip(self.request, 120)}"'

    def line(self) -> str:
        flags = {"subagent": self.subagent, "inferred": self.inferred, "rewound": self.rewound}
        how = ", ".join([self.tool, *(name for name, on in flags.items() if on)])
        return f"  {self.ref}  {when(self.time)}  {self._what}  {how}"


def answer(history: History, query: catalog.FilesQuery) -> Answer:
    scope, page = (
        resolve(history, query, default_to_caller=not query.path.strip()),
        query.page(history.caller.budgeted),
    )
    found, total = history.events.changes(scope, page, path=query.path, applied=not query.all)
    total = total or 0
    items = [_item(history, session, event) for session, event in found]
    notes = [] if total else [why_empty(history, scope)]
    if any(item.rewound for item in items):
        notes.append("A rewound change may have been undone: the transcript does not say.")
    return Answer(headed(scope.label, count(total, "file change")), items, total, notes, page.start)


def _item(history: History, session: Session, event: Change) -> FileItem:
    asked = history.events.request_of(session, event)
    return FileItem(
        id=event.call,
        ref=session.ref(event),
        session=session.id,
        project=session.project,
        path=event.path,
        change=event.effect,
        outcome=event.outcome,
        rewound=event.rewound,
        inferred=event.inferred,
        time=stamp(event.time),
        tool=event.tool,
        added=event.added,
        removed=event.removed,
        defines=event.defines.split(),
        subagent=bool(event.agent),
        request=clip(goal_of(asked) or f"{asked.text} ({session.title})", 300)
        if asked
        else session.title,
        _place=session.label,
        _what=describe_change(event, session.project) + result_of(event),
    )
