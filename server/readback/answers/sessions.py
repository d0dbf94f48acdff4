"""Sessions by period, project and state."""

from datetime import datetime

from readback import catalog, periods
from readback.history.coverage import coverage
from readback.history.lookup import resolve
from readback.history.states import SessionState, state_of, waiting_sessions
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.session import Session, place
from readback.periods import duration, stamp, when
from readback.text import clip, count, headed, joined
from readback.transcripts.layout import resume_command

_DIALOGS = {
    "waiting_permission": "permission prompt",
    "waiting_question": "question",
    "waiting_plan": "plan to approve",
}
_STATES = {
    "cut_off": "cut off mid-turn",
    "error": "stopped on an API error",
    "asked": "ended on a question",
}
_DRIVERS = {"timer": "scheduled", "agent": "a teammate"}


class SessionItem(Item):
    session: str
    project: str
    title: str
    state: str
    certain: bool
    question: str | None
    waiting: bool
    live: bool
    since: str
    branch: str
    started: str
    ended: str
    archived: bool
    machine: str | None
    resume: str | None
    current: bool
    driver: str
    continued_in: str | None
    in_background: bool

    def line(self) -> str:
        start = f"{self.session[:8]}  {when(self.ended)}  {place(self.project, self.machine or '')}"
        line = f"{start}  {clip(self.title, 80)}{self.labels()}"
        return f"{line}\n    {self.wait()}\n    {self.way_back()}" if self.waiting else line

    def to_copy(self) -> str:
        return self.resume or ""

    def labels(self, *, ended: bool = True) -> str:
        """Without `ended`, the line is about an earlier part of the session."""
        state = (
            ""
            if self.state == "done" or self.waiting or not ended
            else _STATES.get(self.state, self.state)
        )
        if state and not self.certain and self.state != "asked":
            state = f"probably {state}"
        labels = joined(
            ", ",
            "this session" if self.current else state,
            self.in_background and "a background command still runs",
            self.continued_in and f"continued in {self.continued_in[:8]}",
            _DRIVERS.get(self.driver),
            self.archived and "archived",
        )
        return f"  [{labels}]" if labels else ""

    def wait(self) -> str:
        waited = duration(periods.now() - datetime.fromisoformat(self.since).timestamp() * 1000)
        asked = clip(self.question or "", 300)
        if self.state == "asked":
            return f'asked {when(self.since)}, {waited} ago: "{asked}"'
        dialog = f"{'probably a ' if self.live and not self.certain else ''}{_DIALOGS[self.state]}"
        return f"{dialog} for {waited}" + (f": {asked}" if asked else "")

    def way_back(self) -> str:
        return (
            f"still open; if you cannot find it: {self.resume}" if self.live else self.resume or ""
        )


def session_item(history: History, session: Session, state: SessionState) -> SessionItem:
    return SessionItem(
        session=session.id,
        project=session.project,
        title=session.title,
        state=state.state,
        certain=state.certain,
        question=state.question or None,
        waiting=state.waiting,
        live=state.live,
        since=stamp(state.since),
        branch=session.branch,
        started=stamp(session.started),
        ended=stamp(session.ended),
        archived=session.origin == "archive",
        machine=session.machine or None,
        resume=resume_command(session) or None,
        current=session.id == history.caller.session,
        driver=session.driver,
        continued_in=state.continued_in or None,
        in_background=state.in_background,
    )


def answer(history: History, query: catalog.SessionsQuery) -> Answer:
    scope, page = resolve(history, query), query.page(history.caller.budgeted)
    if query.state == "waiting":
        found, suffix = waiting_sessions(history, scope, in_period=True), " waiting on you"
    elif query.state:
        everyone, suffix = history.sessions.active(scope), f" in state {query.state}"
        found = [session for session in everyone if state_of(history, session).state == query.state]
    else:
        found, suffix = history.sessions.active(scope, page), ""
    total = len(found) if query.state else history.sessions.count(scope)
    shown = found[page] if query.state else found
    items = [session_item(history, session, state_of(history, session)) for session in shown]
    headline = headed(scope.label, f"{count(total, 'session')}{suffix}")
    return Answer(headline, items, total, [] if total else [coverage(history)], page.start)
