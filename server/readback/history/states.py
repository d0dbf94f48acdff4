"""A session's state: how its transcript ends, joined with whether its process is alive."""

from typing import NamedTuple

from readback.catalog import WAITS_FOR, State
from readback.history import sql
from readback.history.sql import Sql
from readback.history.view import History
from readback.language.prompts import plan_title
from readback.model.events import Call, Change, Command, Plan, Question, ToolUse
from readback.model.session import Ending, Scope, Session
from readback.paths import relative
from readback.text import joined
from readback.transcripts.live import Process, registers_itself

_JUST_NOW = 120_000
_WAITING: dict[Ending, State] = {
    "asked": "asked",
    "question": "waiting_question",
    "plan": "waiting_plan",
}
_FINISHED: dict[Ending, State] = {"done": "done", "interrupted": "interrupted", "error": "error"}


class SessionState(NamedTuple):
    state: State
    certain: bool
    since: int
    question: str = ""
    waiting: bool = False
    live: bool = False
    in_background: bool = False
    """A command that it sent to the background still runs."""
    continued_in: str = ""

    @property
    def at_a_dialog(self) -> bool:
        return self.live and self.state.startswith("waiting_")


def state_of(history: History, session: Session) -> SessionState:
    process = history.processes.alive.get(session.id) if session.origin == "transcript" else None
    since = session.ending_time or session.ended
    if process and process.status == "waiting":
        state = _at_a_dialog(history, session, process)
    elif process and (
        process.status == "busy"
        or (session.ending == "open" and process.status not in ("idle", "shell"))
    ):
        state = SessionState("running", process.status == "busy", since, live=True)
    elif heir := _heir(history, session):
        return SessionState("done", True, since, continued_in=heir)
    else:
        state = _at_rest(history, session, process, since)
    if process and process.runs_a_job:
        state = state if state.waiting else SessionState("running", True, since, live=True)
        state = state._replace(in_background=True)
    return (
        state._replace(certain=False)
        if process and process.is_out_of_sight and state.state not in _FINISHED
        else state
    )


def _heir(history: History, session: Session) -> str:
    """The client records the hand-over of a plan as a refusal, or not at all."""
    if session.continued_in or session.ending not in ("interrupted", "plan"):
        return session.continued_in
    heir = history.events.heir_of(session)
    return heir.id if heir else ""


def _at_rest(
    history: History, session: Session, process: Process | None, since: int
) -> SessionState:
    here, ending = session.origin == "transcript", session.ending
    if ending == "asked" and session.driver == "agent":
        ending = "done"  # The question is to the agent that gave it its work.
    if ending in _FINISHED:
        return SessionState(_FINISHED[ending], True, since, live=bool(process))
    if ending in _WAITING:
        waits = bool(process) or (
            here
            and history.now - since < WAITS_FOR
            and not history.sessions.has_fork_after(session, session.ending_time)
        )
        if waits or ending == "asked":
            return SessionState(
                _WAITING[ending], False, since, session.ending_text, waits, bool(process)
            )
    seen_to_end = session.id in history.processes.killed
    if here and not (process or seen_to_end) and not registers_itself(session.version):
        recent = history.now - session.ended < _JUST_NOW
        return SessionState("running" if recent else "cut_off", False, since)
    return SessionState("cut_off", seen_to_end, since, live=bool(process))


def waiting_sessions(history: History, scope: Scope, *, in_period: bool = False) -> list[Session]:
    """Those that wait on the person now, the certain ones first."""
    asking = Sql("ended > ? AND started AND ending IN ?", history.now - WAITS_FOR, tuple(_WAITING))
    where = sql.active(scope) if in_period else sql.owners(scope)
    suspects = asking | Sql("id IN ?", tuple(history.processes.alive))
    unique = {session.id: session for session in history.sessions.where(where & suspects)}
    states = {name: state_of(history, session) for name, session in unique.items()}
    waiting = [session for name, session in unique.items() if states[name].waiting]
    return sorted(waiting, key=lambda s: (not states[s.id].certain, -states[s.id].since, s.id))


def _describe(call: ToolUse, project: str) -> str:
    if isinstance(call, Command):
        return call.text
    path = relative(call.path, project) if isinstance(call, Change | Call) else ""
    return joined(" ", call.tool, path or (isinstance(call, Call) and call.description))


def _at_a_dialog(history: History, session: Session, process: Process) -> SessionState:
    since = int(process.status_updated_at) or session.ended
    if not 0 < since <= history.now:
        since = session.ended
    call = history.events.unanswered_call(session, since)
    if isinstance(call, Plan):
        return SessionState("waiting_plan", True, since, plan_title(call.text), True, True)
    if isinstance(call, Question):
        return SessionState("waiting_question", True, since, call.text, True, True)
    if process.wants_input:
        return SessionState("waiting_question", True, since, "", True, True)
    asked = _describe(call, session.project) if call else ""
    certain = process.wants_permission
    return SessionState("waiting_permission", certain, since, asked, True, True)
