"""Which commands ran, and which failed."""

from readback.answers import catalog
from readback.answers.answer import Answer, Item, clip, count, label_of, reference, stamp, when
from readback.answers.context import Context
from readback.answers.path_filter import like
from readback.answers.scope import one_page, resolve
from readback.answers.turns import result_of
from readback.index.rows import Session
from readback.paths import relative
from readback.transcripts.events import Event


class CommandItem(Item):
    id: str
    ref: str
    session: str
    project: str
    command: str
    description: str
    folder: str
    outcome: str
    exit_code: int | None
    error: str | None
    inferred: bool
    time: str
    by: str
    rewound: bool
    _place: str
    _result: str

    def heading(self) -> str:
        folder = relative(self.folder, self.project)
        return f"{self._place} {self.session[:8]}" + (
            f", in {folder}" if folder not in ("", ".") else ""
        )

    def line(self) -> str:
        about = [
            self.description,
            f"by the {self.by}" * (self.by != "claude"),
            "rewound" * self.rewound,
        ]
        comment = f"  # {clip(', '.join(filter(None, about)), 80)}" if any(about) else ""
        error = f"\n      {clip(self.error.partition(chr(10))[0], 200)}" if self.error else ""
        command = f"{clip(self.command, 200)}{self._result}"
        return f"  {self.ref}  {when(self.time)}  {command}{comment}{error}"


def answer(context: Context, query: catalog.Commands) -> Answer:
    scope, page = resolve(context, query, default_to_caller=True), context.page(query)
    where, values = "kind = 'command'", list[str]()
    if query.failed:
        where += " AND outcome = 'failed'"
    if text := query.text.strip():
        where += (
            " AND (text LIKE ? ESCAPE '^' OR detail LIKE ? ESCAPE '^' OR error LIKE ? ESCAPE '^')"
        )
        values += [like(text)] * 3
    found, total = one_page(context, scope, where, values, page)
    return Answer(
        f"{scope.label}: {count(total, 'failed command' if query.failed else 'command')}",
        [command_item(session, event) for session, event in found],
        total,
        [] if total else [scope.why_empty(context)],
        page.start,
    )


def command_item(session: Session, event: Event) -> CommandItem:
    return CommandItem(
        id=event.call,
        ref=reference(session, event),
        session=session.id,
        project=session.project,
        command=event.text,
        description=event.detail,
        folder=event.path,
        outcome=event.outcome,
        exit_code=event.exit_code,
        error=event.error or None,
        inferred=bool(event.inferred),
        time=stamp(event.time),
        by="user" if event.tool == "!" else "subagent" if event.agent else "claude",
        rewound=bool(event.rewound),
        _place=label_of(session),
        _result=result_of(event),
    )
