"""Where the time and the tokens went."""

from collections import Counter, defaultdict

from readback import catalog
from readback.history.coverage import coverage
from readback.history.lookup import resolve
from readback.history.spent import Spent, active_stretches, by_the_clock, spent
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.session import project_names
from readback.periods import day, working_time
from readback.text import clip, count, rounded

_UNKNOWN = {"branch": "(no branch)", "model": "(not recorded)"}


class UsageItem(Item):
    name: str
    active_seconds: int
    input: int
    output: int
    cache_read: int
    cache_write: int
    sessions: int
    dollars: float | None
    """Of those of its sessions for which the client recorded a cost."""
    _label: str
    _share: float
    _priced: int

    def line(self) -> str:
        tokens = (self.input, self.output, self.cache_read, self.cache_write)
        some = f" for {self._priced} of {self.sessions}" if self._priced < self.sessions else ""
        cost = "" if self.dollars is None else f"  ${self.dollars:,.2f}{some}"
        return (
            _row(working_time(self.active_seconds * 1000), *map(rounded, tokens))
            + f"  {self._label}{cost}"
        )

    def heading(self) -> str:
        return _row("active", "input", "output", "cached", "to cache")

    def share(self) -> float | None:
        return self._share


def answer(history: History, query: catalog.UsageQuery) -> Answer:
    scope, page, by = resolve(history, query), query.page(history.caller.budgeted), query.by
    stretches = active_stretches(history, scope)
    sessions = history.sessions.overlapping(scope)
    names = project_names({project for project, _ in sessions.values()})
    totals: dict[str, Spent] = defaultdict(Spent)
    members, costs = Counter[str](), defaultdict(list)
    divided = spent(history, scope, stretches, by)
    for session in filter(sessions.__contains__, divided):
        project, dollars = sessions[session]
        own_name = names[project] if by == "project" else session if by == "session" else ""
        for label, amount in divided[session].items():
            name = own_name or label or _UNKNOWN[by]
            totals[name].add(amount)
            members[name] += 1
            if dollars and len(divided[session]) == 1:
                costs[name].append(dollars)
    whole = Spent()
    for amount in totals.values():
        whole.add(amount)
    order = sorted(
        totals, key=lambda name: (-totals[name].milliseconds, -totals[name].output, name)
    )
    order = sorted(totals, reverse=True) if by == "day" else order
    longest = max((amount.milliseconds for amount in totals.values()), default=0) or 1
    items = [
        UsageItem(
            name=name,
            active_seconds=round(amount.milliseconds / 1000),
            input=amount.input,
            output=amount.output,
            cache_read=amount.cache_read,
            cache_write=amount.cache_write,
            sessions=members[name],
            dollars=round(sum(costs[name]), 4) if costs[name] else None,
            _label=_label(history, name, by),
            _share=amount.milliseconds / longest,
            _priced=len(costs[name]),
        )
        for name, amount in ((name, totals[name]) for name in order[page])
    ]
    headline = (
        f"{f'{scope.label}, by' if scope.label else 'By'} {by}: "
        f"{working_time(whole.milliseconds)} active and "
        f"{rounded(whole.output)} output tokens in {count(len(divided), 'session')}"
    )
    notes = (
        ["Active time leaves out pauses of over five minutes."] if totals else [coverage(history)]
    )
    clock = by_the_clock([stretch for some in stretches.values() for stretch in some])
    if whole.milliseconds - clock > 60_000:
        notes.append(
            f"Sessions that ran side by side each count. By the clock it was {working_time(clock)}."
        )
    if blank := sum(
        not any(s.input + s.output for s in parts.values()) for parts in divided.values()
    ):
        notes.append(f"No tokens are recorded for {count(blank, 'session')}.")
    return Answer(headline, items, len(totals), notes, page.start)


def _label(history: History, name: str, by: str) -> str:
    if by == "session" and (session := history.sessions.by_id(name)):
        return f"{name[:8]} {session.label}: {clip(session.title, 50)}"
    return day(name) if by == "day" else clip(name, 80)


def _row(time: str, *tokens: str) -> str:
    return f"{time:>14}" + "".join(f"{amount:>9}" for amount in tokens)
