"""Sessions by period, project and state."""

from datetime import datetime

from readback import catalog, periods
from readback.history.coverage import coverage
from readback.history.lookup import resolve
from readback.history.states import state_of, waiting_sessions
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.session import Session, place
from readback.periods import duration, stamp, when
from readback.text import clip, count, joined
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

    def line(self) -> str:
        start = f"{self.session[:8]}  {when(self.ended)}  {place(self.project, self.machine or '')}"
        line = f"{start}  {clip(self.title, 80)}{self.labels()}"
        return f"{line}\n    {self.wait()}\n    {self.way_back()}" if self.waiting else line

    def to_copy(self) -> str:
        return self.resume or ""

    def labels(self) -> str:
        state = "" if self.state == "done" or self.waiting else _STATES.get(self.state, self.state)
        if state and not self.certain and self.state != "asked":
            state = f"probably {state}"
        labels = joined(
            ", ", "this session" if self.current else state, self.archived and "archived"
        )
        return f"  [{labels}]" if labels else ""

    def wait(self) -> str:
        waited = duration(periods.now() - datetime.fromisoformat(self.since).timestamp() * 1000)
        asked = clip(self.question or "", 300)
        if self.state == "asked":
            return f'asked {when(self.since)}, {waited} ago: "{asked}"'
        return f"{_DIALOGS[self.state]} for {waited}" + (f": {asked}" if asked else "")

    def way_back(self) -> str:
        return (
            f"still open; if you cannot find it: {self.resume}" if self.live else self.resume or ""
        )


def session_item(history: History, session: Session) -> SessionItem:
    state = state_of(history, session)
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
    items = [session_item(history, session) for session in (found[page] if query.state else found)]
    headline = f"{scope.label}: {count(total, 'session')}{suffix}"
    return Answer(headline, items, total, [] if total else [coverage(history)], page.start)
