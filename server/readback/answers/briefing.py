"""What waits on the person, then what each session did in a period."""

from collections import Counter
from datetime import datetime

from readback import catalog, periods
from readback.answers.sessions import SessionItem, session_item
from readback.history.coverage import coverage, expiry_notes
from readback.history.lookup import resolve
from readback.history.states import waiting_sessions
from readback.history.view import History
from readback.history.work import Work, work_of
from readback.model.answer import WAITING_HEADING, Answer, Item
from readback.model.session import Session, place
from readback.periods import Period, stamp
from readback.text import clip, count, joined

_PAGE = 25
_MANY_SCRIPTED = 20
"""From this many headless sessions on, a project's are a batch job and get one line."""


class BriefingItem(Item):
    about: SessionItem
    goal: str
    outcome: str
    files: list[str]
    added: int
    removed: int
    commits: list[str]
    prs: list[str]
    _name: str
    _heading: str
    _hours: str
    _subject: str
    _tally: str

    def heading(self) -> str:
        return self._heading

    def to_copy(self) -> str:
        return self.about.to_copy()

    def line(self) -> str:
        result = " ".join(filter(None, (self.outcome, self._tally)))
        if self.about.waiting:
            done = clip(self._subject, 100) + (f"; {self._tally}" if self._tally else "")
            return f"{self.short_line()}\n      {done}\n      {self.about.way_back()}"
        return self._opening(110) + (f"\n            {result}" if result else "")

    def short_line(self) -> str:
        if self.about.waiting:
            return f"  {self._name}  {self.about.session[:8]}  {self.about.wait()}"
        return joined("; ", self._opening(70), clip(self.outcome, 70), self._tally)

    def _opening(self, length: int) -> str:
        subject = clip(self._subject, length) + self.about.labels()
        return f"  {self.about.session[:8]}  {self._hours}  {subject}"


def answer(history: History, query: catalog.BriefingQuery) -> Answer:
    scope, page = (
        resolve(history, query),
        query.page(
            history.caller.budgeted, _PAGE if history.caller.budgeted else catalog.MAX_LIMIT
        ),
    )
    active = history.sessions.active(scope)
    active_ids = {session.id for session in active}
    waiting = [
        session
        for session in waiting_sessions(history, scope)
        if session.id in active_ids
        or session.id in history.processes.alive
        or scope.period.end > history.now
    ]
    batches = _batch_jobs(history, active)
    waiting = [session for session in waiting if session.id not in batches]
    set_apart = {*batches, *(session.id for session in waiting)}
    rest = _grouped([session for session in active if session.id not in set_apart])
    if history.caller.budgeted:
        rest = _fairly(rest, max(_PAGE - len(waiting), 0))
    listed = [*waiting, *rest]
    sizes = Counter(map(_group, rest))
    names = _names({session.project for session in (*active, *waiting)})
    shown = Counter(_group(session) for session in listed[page] if session not in waiting)
    items = []
    for session in listed[page]:
        group = _group(session)
        size = count(sizes[group], "session")
        size = size if shown[group] == sizes[group] else f"{shown[group]} of {size}"
        items.append(
            _item(history, scope.period, session, names[session.project], size, session in waiting)
        )
    projects = Counter(session.project for session in active)
    headline = (
        f"{scope.label} ({periods.zone()}): {count(len(projects), 'project')}, "
        f"{count(len(active), 'session')}, {len(waiting) or 'none'} waiting on you"
    )
    if len(listed) > 15:
        busiest = ", ".join(f"{names[p]} {n}" for p, n in projects.most_common(12))
        headline += f"\nSessions by project: {busiest}{', …' if len(projects) > 12 else ''}"
    listing = history.caller.tool(catalog.SESSIONS)
    notes = [
        f"{names[project]}: {count(n, 'headless session')}, not listed; {listing} shows them."
        for project, n in Counter(batches.values()).items()
    ]
    notes += expiry_notes(history) if active else [coverage(history), *expiry_notes(history)]
    return Answer(headline, items, len(listed), notes, page.start, room=9_000)


def _batch_jobs(history: History, sessions: list[Session]) -> dict[str, str]:
    scripted = [s for s in sessions if s.driver == "script" and s.id not in history.processes.alive]
    sizes = Counter(session.project for session in scripted)
    return {s.id: s.project for s in scripted if sizes[s.project] >= _MANY_SCRIPTED}


def _names(projects: set[str]) -> dict[str, str]:
    """A project goes by its folder's name, unless another has the same."""
    uses = Counter(map(place, projects))
    return {path: place(path) if uses[place(path)] == 1 else path for path in projects}


def _group(session: Session) -> tuple[str, str, str]:
    return session.project, session.machine, session.branch


def _grouped(sessions: list[Session]) -> list[Session]:
    """By project and branch, with the most recently active first. They come newest first."""
    order: dict[tuple[str, ...], int] = {}
    for group in map(_group, sessions):
        order.setdefault(group[:2], len(order))
        order.setdefault(group, len(order))
    return sorted(sessions, key=lambda s: (order[_group(s)[:2]], order[_group(s)], s.ended))


def _fairly(sessions: list[Session], first_page: int) -> list[Session]:
    """Give every project its newest sessions on the first page, so that no busy one fills it."""
    seen: Counter[str] = Counter()
    turns = {}
    for session in sorted(sessions, key=lambda s: -s.ended):
        turns[session.id] = seen[session.project]
        seen[session.project] += 1
    chosen = set(sorted(turns, key=turns.__getitem__)[:first_page])
    return sorted(sessions, key=lambda session: session.id not in chosen)


def _item(
    history: History, period: Period, session: Session, name: str, size: str, waits: bool
) -> BriefingItem:
    """`name` is its project's, and `size` that of its project and branch's group."""
    in_period = session.ended >= period.start and session.started < period.end
    work = work_of(history, session, period) if in_period else Work(branch=session.branch)
    where = joined(
        " ", name, session.machine and f"on {session.machine}", work.branch and f"({work.branch})"
    )
    continued = session.started < period.start
    about = session_item(history, session)
    about.waiting, about.branch = waits, work.branch
    return BriefingItem(
        about=about,
        goal=work.goal,
        outcome=work.outcome,
        files=list(work.files),
        added=work.added,
        removed=work.removed,
        commits=work.commits,
        prs=work.pull_requests,
        _name=name,
        _heading=WAITING_HEADING if waits else f"{where}, {size}",
        _hours=_hours(work, period.end - period.start > periods.DAY * 1.5),
        _subject=(work.goal or session.title) if continued else (session.title or work.goal),
        _tally=work.tally(),
    )


def _hours(work: Work, with_day: bool) -> str:
    first, last = (datetime.fromisoformat(stamp(moment)) for moment in (work.first, work.last))
    start = f"{periods.day_name(first)} " if with_day else ""
    end = f"{periods.day_name(last)} " if first.date() != last.date() else ""
    until = f"-{end}{last:%H:%M}"
    return f"{start}{first:%H:%M}" + (" " * 6 if until == f"-{first:%H:%M}" else until)
