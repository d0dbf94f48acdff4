"""Which commands ran, and which failed."""

from readback import catalog
from readback.history.coverage import why_empty
from readback.history.lookup import resolve
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.events import Command
from readback.model.session import Session
from readback.model.turns import result_of
from readback.paths import relative
from readback.periods import stamp, when
from readback.shell.editors import may_edit
from readback.shell.written import WRITTEN_TEXT
from readback.text import clip, count, headed, joined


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


def answer(history: History, query: catalog.CommandsQuery) -> Answer:
    scope, page = (
        resolve(history, query, default_to_caller=True),
        query.page(history.caller.budgeted),
    )
    text, noun = query.text.strip(), "failed command" if query.failed else "command"
    # Counting the matches of a text reads every command there is. A model needs only the page.
    counted = not (text and history.caller.budgeted)
    found, total = history.events.commands(
        scope, page, text=text, failed=query.failed, counted=counted
    )
    items = [_item(history, *placed) for placed in found]
    if total is None:
        headline = headed(scope.label, f"the newest {noun}s that match")
        return Answer(headline, items, page.stop + 1, [], page.start, paging="open")
    notes = [] if total else [why_empty(history, scope)]
    return Answer(headed(scope.label, count(total, noun)), items, total, notes, page.start)


def _text(history: History, session: Session, event: Command) -> str:
    """A one-line edit says nothing without its script, so that is put back where it is in reach."""
    if WRITTEN_TEXT in event.text and "\n" not in event.text and may_edit(event.text):
        from readback.history.access import written_command

        return written_command(history, session, event)
    return event.text


def _item(history: History, session: Session, event: Command) -> CommandItem:
    return CommandItem(
        id=event.call,
        ref=session.ref(event),
        session=session.id,
        project=session.project,
        command=_text(history, session, event),
        description=event.description,
        folder=event.folder,
        outcome=event.outcome,
        exit_code=event.exit_code,
        error=event.error or None,
        inferred=event.inferred,
        time=stamp(event.time),
        by="user" if event.by_user else "subagent" if event.agent else "claude",
        rewound=event.rewound,
        _place=session.label,
        _result=result_of(event),
    )
