"""What waits on the person, then the weightiest tasks of each session in a period."""

from collections import Counter
from datetime import date
from functools import cache
from typing import NamedTuple

from readback import catalog, periods
from readback.answers.sessions import SessionItem, session_item
from readback.history.accounts import Account, TaskRecord, task_line
from readback.history.automation import batches_among
from readback.history.coverage import coverage, expiry_notes
from readback.history.lookup import resolve
from readback.history.loose_ends import LooseEnd
from readback.history.spent import active_stretches, by_day, length_of
from readback.history.states import waiting_sessions
from readback.history.view import History
from readback.language.asks import tightened
from readback.model.answer import WAITING_HEADING, Answer, Item
from readback.model.effort import Stretch
from readback.model.session import Session, project_names
from readback.periods import Period, working_time
from readback.text import clip, count, headed, joined

_PAGE, _ROOM = 25, 9_000
_MOST_TASKS, _LINE, _LONG_LINE = 6, 125, 175
_MARGIN = "\n" + " " * 12


class BriefingItem(Item):
    about: SessionItem
    goal: str
    outcome: str
    tasks: list[TaskRecord]
    active_seconds: int
    loose_ends: list[LooseEnd]
    files: list[str]
    added: int
    removed: int
    commits: list[str]
    prs: list[str]
    _heading: str
    _opening: str
    _details: list[str]

    def heading(self) -> str:
        return self._heading

    def to_copy(self) -> str:
        return self.about.to_copy()

    def line(self) -> str:
        return _MARGIN.join([self._opening, *self._details])

    def short_line(self) -> str:
        return _MARGIN.join([self._opening, *(clip(line, 110) for line in self._details[:1])])


class _Entry(NamedTuple):
    """A session, or in a period of several days, one day of it."""

    session: Session
    period: Period
    stretches: list[Stretch]
    waits: bool = False

    @property
    def group(self) -> tuple[int, str, str]:
        return -self.period.start, self.session.project, self.session.machine

    @property
    def end(self) -> int:
        return self.stretches[-1].end if self.stretches else self.session.ended


def answer(history: History, query: catalog.BriefingQuery) -> Answer:
    scope, caller = resolve(history, query), history.caller
    page = query.page(caller.budgeted, _PAGE if caller.budgeted else catalog.MAX_LIMIT)
    active = history.sessions.active(scope)
    batches = batches_among([s for s in active if s.id not in history.processes.alive])
    automated = {session.id for batch in batches for session in batch}
    ids = {session.id for session in active} | history.processes.alive.keys()
    waiting = [
        session
        for session in waiting_sessions(history, scope)
        if session.id not in automated and (session.id in ids or scope.period.end > history.now)
    ]
    is_long = scope.period.end - scope.period.start > 1.5 * periods.DAY
    goes_by_day = is_long and not (caller.wants_json or scope.session)
    stretches = active_stretches(history, scope)
    apart = automated | {session.id for session in waiting if not goes_by_day}
    entries = _entries(
        [s for s in active if s.id not in apart], stretches, scope.period, goes_by_day
    )
    if caller.budgeted:
        entries = _weightiest_first(entries, max(_PAGE - len(waiting), 0))
    # Where the work goes by day, a session that waits is told there.
    told = Period(0, 0) if goes_by_day else scope.period
    listed = [*(_Entry(s, told, stretches.get(s.id, []), waits=True) for s in waiting), *entries]
    names = project_names({session.project for session in (*active, *waiting)})
    items = _Layout(history, entries, names, scope.period, goes_by_day).items(listed[page])
    projects = Counter(session.project for session in active)
    shows_a_time = any(not item.about.waiting or item.about.state == "asked" for item in items)
    headline = headed(
        joined(" ", scope.label, shows_a_time and scope.label and f"({periods.zone()})"),
        f"{count(len(projects), 'project')}, "
        f"{count(len(active), 'session')}, {len(waiting) or 'none'} waiting on you",
    )
    if len(listed) > len(items):
        busiest = ", ".join(f"{names[p]} {n}" for p, n in projects.most_common(12))
        headline += f"\nSessions by project: {busiest}{', …' if len(projects) > 12 else ''}"
    notes = [_batch_line(history, batch, names[batch[0].project]) for batch in batches]
    notes += expiry_notes(history) if active else [coverage(history), *expiry_notes(history)]
    return Answer(headline, items, len(listed), notes, page.start, room=_ROOM)


def _entries(
    sessions: list[Session], stretches: dict[str, list[Stretch]], period: Period, daily: bool
) -> list[_Entry]:
    """The latest day, project and branch first, and within those in order of time."""
    entries, calendar = [], periods.Calendar()
    whole_day = cache(lambda day: periods.whole_day(date.fromisoformat(day)))
    for session in sessions:
        last = min(session.ended, period.end - 1)
        own = stretches.get(session.id) or [Stretch(last, last)]
        for day, some in by_day(own, calendar).items() if daily else ():
            start, end, label = whole_day(day)
            entries.append(
                _Entry(session, Period(max(start, period.start), min(end, period.end), label), some)
            )
        entries += [] if daily else [_Entry(session, period, own)]
    latest: dict[object, int] = {}
    for entry in sorted(entries, key=lambda entry: entry.end):
        latest[entry.group] = latest[entry.group, _branch(entry, daily)] = entry.end
    return sorted(
        entries,
        key=lambda e: (
            e.group[0],
            -latest[e.group],
            e.group,
            -latest[e.group, _branch(e, daily)],
            _branch(e, daily),
            e.stretches[0].start,
        ),
    )


def _branch(entry: _Entry, daily: bool) -> str:
    return "" if daily else entry.stretches[-1].branch


def _weightiest_first(entries: list[_Entry], first_page: int) -> list[_Entry]:
    """The first page has real work, and some of it from every day and project."""
    weights = [length_of(e.stretches) * (4 if e.session.work else 1) + 1.0 for e in entries]
    seen = Counter[object]()
    for at in sorted(range(len(entries)), key=lambda at: -weights[at]):
        weights[at] /= 1 + seen[entries[at].group] if seen[entries[at].group] else 0.01
        seen[entries[at].group] += 1
    chosen = set(sorted(range(len(entries)), key=lambda at: -weights[at])[:first_page])
    return [entries[at] for at in sorted(range(len(entries)), key=lambda at: at not in chosen)]


def _batch_line(history: History, runs: list[Session], project: str) -> str:
    kind = "scheduled run" if runs[0].driver == "timer" else "headless session"
    changing = sum(bool(run.work) for run in runs)
    return (
        f'{project}: {count(len(runs), kind)} such as "{clip(runs[0].title, 60)}"'
        f"{f', {changing} with changes' if changing else ''}; "
        f"{history.caller.tool(catalog.SESSIONS)} shows them."
    )


class _Layout:
    def __init__(
        self,
        history: History,
        entries: list[_Entry],
        names: dict[str, str],
        period: Period,
        daily: bool,
    ) -> None:
        self._history = history
        self._names = names
        self._daily = daily
        self._is_long = period.end - period.start > 1.5 * periods.DAY
        self._times = Counter[object]()
        for entry in entries:
            self._times[entry.group, _branch(entry, daily)] += length_of(entry.stretches)

    def items(self, entries: list[_Entry]) -> list[BriefingItem]:
        accounts = [Account(self._history, entry.session, entry.period) for entry in entries]
        shares = self._shares(accounts)
        return list(map(self._item, entries, accounts, shares))

    def _shares(self, accounts: list[Account]) -> list[int]:
        """How many tasks each may name. For a model, the weightiest of all get the room."""
        if not self._history.caller.budgeted:
            return [_MOST_TASKS] * len(accounts)
        shares = [1] * len(accounts)
        room = _ROOM - 600 - len(accounts) * (2 * _LINE + 90)
        further = [
            (t.weight, at) for at, a in enumerate(accounts) for t in a.weightiest[1:_MOST_TASKS]
        ]
        for _, at in sorted(further, reverse=True)[: max(room // (_LINE + 50), 0)]:
            shares[at] += 1
        return shares

    def _item(self, entry: _Entry, account: Account, share: int) -> BriefingItem:
        session, output = entry.session, account.output
        about = session_item(self._history, session, account.state)
        about.waiting = entry.waits
        about.branch = entry.stretches[-1].branch if entry.stretches else session.branch
        is_continued = session.started < entry.period.start
        title = clip(
            (tightened(account.goal) or session.title)
            if is_continued
            else (session.title or account.goal),
            100,
        )
        caller = self._history.caller
        length = _LINE if caller.budgeted else _LONG_LINE
        details = [] if caller.wants_json else _details(account, title, share, length)
        name = self._names[session.project]
        if entry.waits:
            heading, opening = WAITING_HEADING, f"  {name}  {session.short}  {about.wait()}"
            details = [title, *details, about.way_back()]
        else:
            branch = _branch(entry, self._daily)
            where = joined(
                " ", name, session.machine and f"on {session.machine}", branch and f"({branch})"
            )
            time = working_time(self._times[entry.group, branch])
            heading = joined(": ", self._daily and entry.period.label, f"{where}, {time}")
            labels = about.labels(ended=session.ended < entry.period.end)
            opening = f"  {session.short}  {self._hours(entry)}  {title}{labels}"
        # Text shows none of the facts, and each would have to be redacted on its way out.
        has_facts = caller.wants_json
        return BriefingItem(
            about=about,
            goal=account.goal if has_facts else "",
            outcome=account.outcome if has_facts else "",
            tasks=account.records(),
            active_seconds=round(length_of(entry.stretches) / 1000),
            loose_ends=account.loose_ends,
            files=list(output.files) if has_facts else [],
            added=output.added,
            removed=output.removed,
            commits=output.commit_lines() if has_facts else [],
            prs=output.pull_requests,
            _heading=heading,
            _opening=opening,
            _details=details,
        )

    def _hours(self, entry: _Entry) -> str:
        last_moment = min(entry.end, entry.period.end - 1)
        first, last = periods.local(entry.stretches[0].start), periods.local(last_moment)
        start = f"{periods.day_name(first)} " if self._is_long and not self._daily else ""
        end = f"{periods.day_name(last)} " if first.date() != last.date() else ""
        until = f"-{end}{last:%H:%M}"
        return f"{start}{first:%H:%M}" + (" " * 6 if until == f"-{first:%H:%M}" else until)


def _details(account: Account, title: str, share: int, length: int) -> list[str]:
    # A commit that was made again on another branch is told once.
    distinct = {task.result or task: task for task in reversed(account.weightiest[: share + 2])}
    top = sorted(distinct.values(), key=lambda task: -task.weight)[:share]
    # Beside real work, a passing question is not worth a line.
    named = [
        t for t in account.pieces if t in top and (t.output.tally() or t.weight > top[0].weight / 3)
    ]
    named = named or top[:1]
    length = max(length, _LINE + 20 * (5 - len(named)))
    is_left_open = any(end.kind == "unanswered" for end in account.loose_ends)
    last = account.tasks[-1] if is_left_open and account.tasks else None
    told = (task for task in named if task is not last or task.output.tally() or task.result)
    lines = [f"- {line}" for task in told if (line := task_line(task, title, length))]
    if rest := len(account.tasks) - len({account.pieces[piece] for piece in named}):
        lines.append(f"- and {count(rest, 'smaller task')}")
    if ends := account.loose_ends:
        more = f"; and {len(ends) - 2} more" if ends[2:] else ""
        lines.append(f"Left open: {'; '.join(clip(end.text, 110) for end in ends[:2])}{more}")
    return lines
