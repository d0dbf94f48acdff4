"""One diff, or one command's output."""

from readback import catalog
from readback.errors import UsageError
from readback.history.access import WithheldError, edit_of, run_of, written_command
from readback.history.diffs import diff_of
from readback.history.lookup import find_event
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.events import Change, Command, ToolUse
from readback.model.paging import digest_of, page_of
from readback.model.session import Session
from readback.model.turns import describe_change, result_of
from readback.periods import stamp, when
from readback.shell.written import WRITTEN_TEXT
from readback.text import clip, joined

_MAX_CHANGES = 10


class Operation(Item):
    id: str
    ref: str
    session: str
    time: str
    outcome: str


class DiffItem(Item):
    operation: Operation
    path: str
    change: str
    diff: str | None

    def line(self) -> str:
        return self.diff or ""


class OutputItem(Item):
    operation: Operation
    command: str
    exit_code: int | None
    error: str | None
    output: str | None
    _room: int

    def line(self) -> str:
        command = (
            clip(self.command, self._room) if 0 < self._room < len(self.command) else self.command
        )
        return joined("\n", f"$ {command}", self.error if self.output is None else self.output)


def answer(history: History, query: catalog.ShowQuery) -> Answer:
    session, event = find_event(history, query.id)
    if not isinstance(event, Command | Change):
        read = history.caller.tool(catalog.READ)
        raise UsageError(f"{query.id} is not a command or a file change. {read} opens it.")
    where = f"{session.label} {session.short}, {when(stamp(event.time))}"
    if isinstance(event, Change):
        item, notes = _diff(history, query, session, event)
        what = f"{event.tool}: {describe_change(event, session.project)}{result_of(event)}"
        return Answer(f"{what}; {where}", [item], 1, notes, room=16_000, body="diff")
    item, notes = _output(history, query, session, event)
    made = history.events.changes_by(session, event)[:_MAX_CHANGES]
    notes += [f"It made {session.ref(c)}: {describe_change(c, session.project)}" for c in made]
    recorded = [change for change in made if not change.inferred and not query.offset]
    items = [item, *(_diff(history, query, session, change)[0] for change in recorded)]
    code = "no exit code recorded" if event.exit_code is None else f"exit {event.exit_code}"
    outcome = joined(" ", event.outcome, event.inferred and "(inferred)")
    headline = f"Command {outcome}, {code}; {where}"
    return Answer(headline, items, len(items), notes, room=16_000, paging="none", body="output")


def _diff(
    history: History, query: catalog.ShowQuery, session: Session, event: Change
) -> tuple[Item, list[str]]:
    diff: str | None
    try:
        edit = edit_of(history, session, event)
        diff, caveat = diff_of(edit, event.path, event.effect, history.redact)
        diff, notes = page_of(history.caller, query, diff)
        notes += [caveat] if caveat else []
    except WithheldError as error:
        diff, notes = None, [str(error)]
    if event.outcome != "ok":
        notes.append(f"This change was not applied: its outcome is {event.outcome}.")
    return DiffItem(_operation(session, event), event.path, event.effect, diff), notes


def _output(
    history: History, query: catalog.ShowQuery, session: Session, event: Command
) -> tuple[Item, list[str]]:
    output: str | None
    try:
        output, notes = digest_of(
            history.caller, query, history.redact(run_of(history, session, event).output)
        )
    except WithheldError as error:
        output, notes = None, [str(error)]
    command = written_command(history, session, event) if WRITTEN_TEXT in event.text else event.text
    room = (1_000 if output else 4_000) if history.caller.budgeted else 0
    item = OutputItem(
        _operation(session, event), command, event.exit_code, event.error or None, output, room
    )
    return item, notes


def _operation(session: Session, event: ToolUse) -> Operation:
    return Operation(event.call, session.ref(event), session.id, stamp(event.time), event.outcome)
