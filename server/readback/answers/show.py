"""One diff, or one command's output."""

from readback.answers import catalog
from readback.answers.access import WithheldError, edit_of, run_of, written_command
from readback.answers.answer import Answer, Item, clip, joined, label_of, reference, stamp, when
from readback.answers.context import Context
from readback.answers.diffs import diff_of
from readback.answers.lookup import find_event
from readback.answers.paging import digest_of, page_of
from readback.answers.turns import describe_change, result_of
from readback.errors import UsageError
from readback.index.rows import Session
from readback.transcripts.events import WRITTEN_TEXT, Event

_MAX_CHANGES = 10


class Operation(Item):
    id: str
    ref: str
    session: str
    time: str
    outcome: str


class DiffItem(Operation):
    path: str
    change: str
    diff: str | None

    def line(self) -> str:
        return self.diff or ""


class OutputItem(Operation):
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


def answer(context: Context, query: catalog.Show) -> Answer:
    session, event = find_event(context, query.id)
    if event.kind not in ("command", "change"):
        raise UsageError(f"{query.id} is not a command or a file change. read_session opens it.")
    where = f"{label_of(session)} {session.short}, {when(stamp(event.time))}"
    if event.kind == "change":
        item, notes = _diff(context, query, session, event)
        what = f"{event.tool}: {describe_change(event, session.project)}{result_of(event)}"
        return Answer(f"{what}; {where}", [item], 1, notes, room=16_000, body="diff")
    item, notes = _output(context, query, session, event)
    made = list(context.events_of(session, "kind = 'change' AND call = ?", (event.call,)))[
        :_MAX_CHANGES
    ]
    notes += [
        f"It made {reference(session, c)}: {describe_change(c, session.project)}" for c in made
    ]
    recorded = [change for change in made if not change.inferred and not query.offset]
    items = [item, *(_diff(context, query, session, change)[0] for change in recorded)]
    code = "no exit code recorded" if event.exit_code is None else f"exit {event.exit_code}"
    outcome = joined(" ", event.outcome, event.inferred and "(inferred)")
    headline = f"Command {outcome}, {code}; {where}"
    return Answer(headline, items, len(items), notes, room=16_000, paging="none", body="output")


def _diff(
    context: Context, query: catalog.Show, session: Session, event: Event
) -> tuple[Item, list[str]]:
    diff: str | None
    try:
        edit = edit_of(context, session, event)
        diff, caveat = diff_of(edit, event.path, event.change, context.redact)
        diff, notes = page_of(context, query, diff)
        notes += [caveat] if caveat else []
    except WithheldError as error:
        diff, notes = None, [str(error)]
    if event.outcome != "ok":
        notes.append(f"This change was not applied: its outcome is {event.outcome}.")
    return DiffItem(*_basics(session, event), event.path, event.change, diff), notes


def _output(
    context: Context, query: catalog.Show, session: Session, event: Event
) -> tuple[Item, list[str]]:
    output: str | None
    try:
        output, notes = digest_of(
            context, query, context.redact(run_of(context, session, event).output)
        )
    except WithheldError as error:
        output, notes = None, [str(error)]
    command = written_command(context, session, event) if WRITTEN_TEXT in event.text else event.text
    room = (1_000 if output else 4_000) if context.budgeted else 0
    item = OutputItem(
        *_basics(session, event), command, event.exit_code, event.error or None, output, room
    )
    return item, notes


def _basics(session: Session, event: Event) -> tuple[str, str, str, str, str]:
    return event.call, reference(session, event), session.id, stamp(event.time), event.outcome
