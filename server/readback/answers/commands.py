"""Which commands ran, and which failed."""

from readback.answers import catalog
from readback.answers.answer import (
    Answer,
    Item,
    clip,
    count,
    joined,
    label_of,
    reference,
    stamp,
    when,
)
from readback.answers.context import Context
from readback.answers.path_filter import like
from readback.answers.scope import how_many, one_page, resolve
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
        about = joined(
            ", ",
            self.description,
            self.by != "claude" and f"by the {self.by}",
            self.rewound and "rewound",
        )
        comment = f"  # {clip(about, 80)}" if about else ""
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
    noun = "failed command" if query.failed else "command"
    found, more = one_page(context, scope, where, values, page)
    items = [command_item(*one) for one in found]
    if more and text and context.budgeted:
        # Counting the matches of a text reads every command there is. A model needs only the page.
        headline = f"{scope.label}: the newest {noun}s that match"
        return Answer(headline, items, page.stop + 1, [], page.start, paging="open")
    total = how_many(context, scope, where, values) if more or page.start else len(items)
    notes = [] if total else [scope.why_empty(context)]
    return Answer(f"{scope.label}: {count(total, noun)}", items, total, notes, page.start)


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
