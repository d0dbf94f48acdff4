"""A session's state: how its transcript ends, joined with whether its process is alive."""

import re
from typing import NamedTuple

from readback.answers.catalog import WAITS_FOR, State
from readback.answers.context import Context
from readback.index.rows import Session
from readback.paths import flavour, quoted, relative
from readback.transcripts.events import Ending, Event
from readback.transcripts.goals import plan_title
from readback.transcripts.live import Process

_JUST_NOW = 120_000
_REGISTERS_SINCE = [2, 1, 358]
"""The earliest client that is known to write sessions/<pid>.json."""
_WAITING: dict[Ending, State] = {
    "asked": "asked",
    "question": "waiting_question",
    "plan": "waiting_plan",
}
_SETTLED: dict[Ending, State] = {"done": "done", "interrupted": "interrupted", "error": "error"}


class Standing(NamedTuple):
    state: State
    certain: bool
    since: int
    question: str = ""
    waiting: bool = False
    live: bool = False


def standing(context: Context, session: Session) -> Standing:
    here = session.origin == "transcript"
    process = context.processes.alive.get(session.id) if here else None
    ending, since = session.ending, session.ending_time or session.ended
    if process and process.status == "waiting":
        return _at_a_dialog(context, session, process)
    if process and (process.status == "busy" or (ending == "open" and process.status != "idle")):
        return Standing("running", process.status == "busy", since, live=True)
    if ending in _SETTLED:
        return Standing(_SETTLED[ending], True, since, live=bool(process))
    if ending in _WAITING:
        waits = bool(process) or (
            here and context.now - since < WAITS_FOR and not _fork_carries_on(context, session)
        )
        if waits or ending == "asked":
            return Standing(
                _WAITING[ending], False, since, session.ending_text, waits, bool(process)
            )
    version = [int(number) for number in re.findall(r"\d{1,9}", session.version)]
    seen_to_end = session.id in context.processes.killed
    if here and not (process or seen_to_end) and version < _REGISTERS_SINCE:
        recent = context.now - session.ended < _JUST_NOW
        return Standing("running" if recent else "cut_off", False, since)
    return Standing("cut_off", seen_to_end, since, live=bool(process))


def waiting_sessions(context: Context, where: str, values: list[object]) -> list[Session]:
    """Those among the sessions that meet a condition that wait on the person now."""
    alive = list(context.processes.alive)
    recent = context.sessions(
        f"{where} AND ended > ? AND started AND ending IN ('asked', 'question', 'plan')",
        [*values, context.now - WAITS_FOR],
    )
    running = (
        s for name in alive for s in context.sessions(f"{where} AND id = ?", [*values, name])
    )
    unique = {session.id: session for session in (*recent, *running)}
    states = {name: standing(context, session) for name, session in unique.items()}
    waiting = [session for name, session in unique.items() if states[name].waiting]
    return sorted(waiting, key=lambda s: (not states[s.id].certain, -states[s.id].since, s.id))


def resume_command(session: Session) -> str:
    if session.origin != "transcript" or not re.fullmatch(r"\w[\w-]*", session.id, re.ASCII):
        return ""
    if not session.folder:
        return f"claude --resume {session.id}"
    folder = f"./{session.folder}" if session.folder.startswith("-") else session.folder
    joint = ";" if flavour(folder).sep == "\\" else " &&"
    return f"cd {quoted(folder)}{joint} claude --resume {session.id}"


def describe_call(event: Event, project: str) -> str:
    if event.kind == "command":
        return event.text
    subject = relative(event.path, project) or event.detail
    return f"{event.tool} {subject}".strip()


def _at_a_dialog(context: Context, session: Session, process: Process) -> Standing:
    since = int(process.status_updated_at) or session.ended
    if not 0 < since <= context.now:
        since = session.ended
    # A background job has a result already, and a subagent's call waits inside the Agent call.
    unanswered = context.events_of(
        session,
        "outcome = 'pending' AND result < 0 AND tool != '!' ORDER BY time < ?,"
        " tool IN ('Agent', 'Task'), kind = 'call', abs(time - ?) > 600000, time, number LIMIT 1",
        (session.turn_began, since),
    )
    call = next(unanswered, None)
    if call and call.kind == "plan":
        return Standing("waiting_plan", True, since, plan_title(call.text), True, True)
    if call and call.kind == "question":
        return Standing("waiting_question", True, since, call.text, True, True)
    if process.waiting_for == "input needed":
        return Standing("waiting_question", True, since, "", True, True)
    asked = describe_call(call, session.project) if call else ""
    certain = process.waiting_for == "permission prompt"
    return Standing("waiting_permission", certain, since, asked, True, True)


def _fork_carries_on(context: Context, session: Session) -> bool:
    forks = context.sessions(
        "ended > ?1 AND started > ?1 AND id != ?2"
        " AND (instr(forked_from, ?2) OR file IN (SELECT other FROM kin WHERE file = ?3))",
        (session.ending_time, session.id, session.file),
    )
    return bool(forks)
