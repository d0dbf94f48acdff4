"""Which files changed, and for which request."""

from readback.answers import catalog
from readback.answers.answer import Answer, Item, clip, count, label_of, reference, stamp, when
from readback.answers.context import Context
from readback.answers.path_filter import path_condition
from readback.answers.scope import how_many, one_page, resolve
from readback.answers.turns import describe_change, request_of, result_of
from readback.index.rows import Session
from readback.transcripts.events import Event
from readback.transcripts.goals import goal_of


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


def answer(context: Context, query: catalog.Files) -> Answer:
    scope, page = resolve(context, query, default_to_caller=True), context.page(query)
    matching, values = path_condition(query.path)
    where = f"kind = 'change' AND {'1' if query.all else 'outcome = ?'} AND {matching}"
    values = values if query.all else ["ok", *values]
    found, more = one_page(context, scope, where, values, page)
    total = how_many(context, scope, where, values) if more or page.start else len(found)
    items = [file_item(context, session, event) for session, event in found]
    notes = [] if total else [scope.why_empty(context)]
    if any(item.rewound for item in items):
        notes.append("A rewound change may have been undone: the transcript does not say.")
    return Answer(f"{scope.label}: {count(total, 'file change')}", items, total, notes, page.start)


def file_item(context: Context, session: Session, event: Event) -> FileItem:
    asked = request_of(context, event)
    return FileItem(
        id=event.call,
        ref=reference(session, event),
        session=session.id,
        project=session.project,
        path=event.path,
        change=event.change,
        outcome=event.outcome,
        rewound=bool(event.rewound),
        inferred=bool(event.inferred),
        time=stamp(event.time),
        tool=event.tool,
        added=event.added,
        removed=event.removed,
        defines=event.detail.split(),
        subagent=bool(event.agent),
        request=clip(goal_of(asked) or f"{asked.text} ({session.title})", 300)
        if asked
        else session.title,
        _place=label_of(session),
        _what=describe_change(event, session.project) + result_of(event),
    )
