"""What may have changed a file unrecorded: everything that is not known to leave it alone."""

import heapq
import re
from collections.abc import Iterator
from itertools import islice

from readback.history import sql
from readback.history.sql import Sql, of_kind
from readback.history.view import History
from readback.model.events import Call, Change, Command, ToolUse
from readback.model.session import Placed, Scope, Session
from readback.paths import flavour, name_of
from readback.periods import Period
from readback.shell.harmless import steps_that_may_change, writes_only_what_it_names
from readback.shell.steps import CommandLine
from readback.text import clip
from readback.transcripts.repositories import project_of

_NAMED = 2
_RAN = Sql("outcome != 'refused'")
_COMMAND = of_kind(Command) & _RAN
_WRITING_CALL = Sql("may_write") & _RAN


def possible_changes(history: History, step: Placed[Change | Call], until: int) -> list[str]:
    """The first few after a step, in words such as "`npm install` ran"."""
    session, event = step
    projects = (session.project, project_of(flavour(event.path).dirname(event.path)))
    period = Period(event.time, until + 1)
    later = Sql("(time > ? OR number > ?)", event.time, event.number)
    unfinished = Sql("outcome IN ('pending', 'interrupted') AND events.path = ?", event.path)
    nearby = heapq.merge(
        _oldest(history, Scope(period, projects), _COMMAND & later),
        _oldest(history, Scope(period, projects), _WRITING_CALL & later),
        _oldest(history, Scope(period), of_kind(Change) & unfinished & later),
        key=lambda placed: placed.event.time,
    )
    for source in (nearby, _from_elsewhere(history, period, projects, event.path)):
        suspects = (_in_words(one.event) for one in source if _may_change(history, one, event.path))
        if found := [*_alongside(history, step), *islice(suspects, _NAMED)]:
            return list(dict.fromkeys(found))[:_NAMED]
    return []


def unaccounted_for(history: History, session: Session, period: Period) -> list[str]:
    """What a session ran that may have changed any file."""
    found = _oldest(history, Scope(period, session=session), _COMMAND | _WRITING_CALL)
    names = (_name(one.event) for one in found if _may_change(history, one, None))
    return list(dict.fromkeys(names))


def _alongside(history: History, step: Placed[Change | Call]) -> Iterator[str]:
    """Jobs in the background, and the rest of the command that wrote the file."""
    session, event = step
    running = Sql("time <= ? AND (outcome = 'pending' OR ended > ?)", event.time, event.time)
    own = Sql("call = ?", event.call) if isinstance(event, Change) and event.inferred else Sql("0")
    for command in history.events.inside(Command, session, of_kind(Command) & (running | own)):
        steps = steps_that_may_change(_line(command), event.path)
        if command.call != event.call and steps:
            yield f"{_name(command)} was still running"
        elif command.call == event.call and (steps > 1 or command.outcome != "ok"):
            yield "the command that wrote it did more"


def _from_elsewhere(
    history: History, period: Period, projects: tuple[str, ...], path: str
) -> Iterator[Placed[ToolUse]]:
    """What sessions of other projects did that names this one, or the file."""
    yield from _oldest(history, Scope(period), _WRITING_CALL & Sql("events.path = ?", path))
    for name in dict.fromkeys(map(name_of, projects)):
        as_folder = re.compile(rf"[\s/\\\"'=]{re.escape(name)}(?![\w.-])")
        for placed in _oldest(history, Scope(period), _COMMAND & Sql("instr(text, ?)", name)):
            is_later = placed.event.time > period.start
            if is_later and as_folder.search(placed.event.text):
                yield placed


def _oldest(history: History, scope: Scope, where: Sql) -> Iterator[Placed[ToolUse]]:
    source = Sql("? ORDER BY time", sql.events_where(scope, where))
    for event in history.events.select(ToolUse, source):
        if session := history.sessions.owner(event.number):
            yield Placed(session, event)


def _may_change(history: History, placed: Placed[ToolUse], path: str | None) -> bool:
    """With no path: whether it may change files that it does not name."""
    session, event = placed
    if isinstance(event, Command):
        line = _line(event)
        return (
            bool(steps_that_may_change(line, path)) if path else not writes_only_what_it_names(line)
        )
    # A subagent's own transcript says what it did.
    if isinstance(event, Call) and event.delegates:
        return not history.events.has_subagent_of(session, event)
    return True


def _line(command: Command) -> CommandLine:
    return CommandLine(command.text, command.folder, command.is_powershell)


def _name(event: ToolUse) -> str:
    if isinstance(event, Command):
        return f"`{clip(event.text, 60)}`"
    if isinstance(event, Change):
        return "an edit with no recorded result"
    return "a subagent with no transcript" if getattr(event, "delegates", False) else event.tool


def _in_words(event: ToolUse) -> str:
    return f"{_name(event)} ran"
