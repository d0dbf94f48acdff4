"""Sessions by period, project and state."""

from datetime import datetime
from typing import Any

from readback import periods
from readback.answers import catalog
from readback.answers.answer import Answer, Item, clip, count, duration, joined, place, stamp, when
from readback.answers.context import Context
from readback.answers.scope import resolve
from readback.answers.state import resume_command, standing, waiting_sessions
from readback.index.rows import Session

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


def fields_of(context: Context, session: Session) -> dict[str, Any]:
    state = standing(context, session)
    return {
        "session": session.id,
        "project": session.project,
        "title": session.title,
        "state": state.state,
        "certain": state.certain,
        "question": state.question or None,
        "waiting": state.waiting,
        "live": state.live,
        "since": stamp(state.since),
        "branch": session.branch,
        "started": stamp(session.started),
        "ended": stamp(session.ended),
        "archived": session.origin == "archive",
        "machine": session.machine or None,
        "resume": resume_command(session) or None,
        "current": session.id == context.caller.session,
    }


def answer(context: Context, query: catalog.Sessions) -> Answer:
    scope, page = resolve(context, query), context.page(query)
    where, values = scope.active()
    order = "ORDER BY ended DESC, id"
    if query.state == "waiting":
        found = waiting_sessions(context, where, values)
    elif query.state:
        everyone = context.sessions(f"{where} {order}", values)
        found = [session for session in everyone if standing(context, session).state == query.state]
    else:
        bounds = [page.stop - page.start, page.start]
        found = context.sessions(f"{where} {order} LIMIT ? OFFSET ?", values + bounds)
    if query.state:
        total, found = len(found), found[page]
    else:
        (total,) = context.db.execute(
            f"SELECT count(*) FROM shown WHERE {where}", values
        ).fetchone()
    suffix = " waiting on you" if query.state == "waiting" else f" in state {query.state}"
    return Answer(
        f"{scope.label}: {count(total, 'session')}{suffix if query.state else ''}",
        [SessionItem(**fields_of(context, session)) for session in found],
        total,
        [] if total else [context.coverage()],
        page.start,
    )
