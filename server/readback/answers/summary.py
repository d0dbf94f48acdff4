"""One session's outline, which serves as a hand-off: its tasks in order, and what is left open."""

from readback import catalog
from readback.answers.sessions import SessionItem, session_item
from readback.history.accounts import Account, TaskRecord, with_tally
from readback.history.coverage import fork_notes
from readback.history.lookup import REFERENCE, find_event, find_projects, find_session
from readback.history.loose_ends import LooseEnd, still_failing
from readback.history.spent import active_stretches, length_of
from readback.history.standing import Standing
from readback.history.view import History
from readback.model.answer import Answer, Fact, Item
from readback.model.events import Command, Decision
from readback.model.session import Placed, Scope, Session
from readback.model.task import Task, words_of
from readback.model.turns import clip_quote, describe_failure, quote
from readback.paths import relative
from readback.periods import when, working_time
from readback.text import clip, count, joined

_SHOWN = 8
_ROOM, _TASKS_ROOM = 12_000, 7_000
_SHORTEST_TASK = 170


class DecisionFact(Fact):
    superseded: bool = False


class SummaryItem(Item):
    about: SessionItem
    goal: str
    outcome: str
    tasks: list[TaskRecord]
    loose_ends: list[LooseEnd]
    active_seconds: int
    minutes: int
    decisions: list[DecisionFact]
    todos: list[str]
    files: list[str]
    failing: list[Fact]
    commits: list[str]
    prs: list[str]
    _outline: list[str]
    _last_request: str
    _files: list[str]
    _tally: str

    def to_copy(self) -> str:
        return self.about.to_copy()

    def line(self) -> str:
        about = self.about
        active = working_time(self.active_seconds * 1000)
        lines = {
            "State": about.wait() if about.waiting else about.labels().strip(" []") or about.state,
            "Asked": "" if about.waiting else about.question,
            "Last request": self._last_request,
            "Time": f"{active} active, from {when(about.started)} to {when(about.ended)}",
            "Branch": about.branch,
            "Work": self._tally,
            "Resume": about.resume,
        }
        text = [f"{name}: {value}" for name, value in lines.items() if value]
        text += _section("Left open", [f"  - {clip(end.text, 260)}" for end in self.loose_ends])
        text += ["Tasks:", *self._outline] if self._outline else []
        text += _section(
            "Decisions",
            [
                f"  - {'[superseded] ' * d.superseded}{clip_quote(d.text, 220)}  ({d.ref})"
                for d in reversed(self.decisions)
            ],
        )
        for name, texts in (
            ("Files", self._files),
            ("Commits", self.commits),
            ("Pull requests", self.prs),
        ):
            text += _section(name, [f"  - {clip(one, 120)}" for one in texts])
        return "\n".join(text)


def answer(history: History, query: catalog.SummaryQuery) -> Answer:
    named = query.session.strip() or "last"
    if REFERENCE.fullmatch(named.lower()):
        session = find_event(history, named).session
    else:
        session = find_session(history, named, find_projects(history, query.project))
    account = Account(history, session)
    output, stretches = account.output, active_stretches(history, Scope(session=session))
    by_size = sorted(output.files.items(), key=lambda file: -sum(file[1]))
    commands = [command for task in account.tasks for command in task.each(Command)]
    failing = still_failing(commands) if history.caller.wants_json else []
    item = SummaryItem(
        about=session_item(history, session, account.state),
        goal=account.goal,
        outcome=account.outcome,
        tasks=account.records(),
        loose_ends=account.loose_ends,
        active_seconds=round(length_of(stretches.get(session.id, [])) / 1000),
        minutes=(session.ended - session.started) // 60_000,
        decisions=_decisions(history, session),
        todos=session.todos.splitlines(),
        files=list(output.files) if history.caller.wants_json else [],
        failing=[Fact.of("failing", describe_failure(one), session, one) for one in failing],
        commits=output.commit_lines(),
        prs=output.pull_requests,
        _outline=[] if history.caller.wants_json else _outline(account, history.caller.budgeted),
        _last_request=_last_request(account),
        _files=[f"{relative(path, session.project)} (+{a} -{r})" for path, (a, r) in by_size],
        _tally=output.tally(),
    )
    return Answer(session.heading, [item], 1, fork_notes(history, session), room=_ROOM)


def _decisions(history: History, session: Session) -> list[DecisionFact]:
    decided = [Placed(session, event) for event in history.events.of(session, Decision)]
    standing = Standing(history, decided)
    facts = [DecisionFact.of("decision", quote(event), session, event) for _, event in decided]
    # Text shows only the latest, and each is compared with all the others.
    shown = slice(None if history.caller.wants_json else -_SHOWN, None)
    for fact, one in zip(facts[shown], decided[shown], strict=True):
        fact.superseded = bool(standing.successor(one))
    return facts


def _section(name: str, entries: list[str]) -> list[str]:
    more = [f"  … and {len(entries) - _SHOWN} more"] if len(entries) > _SHOWN else []
    return [f"{name}:", *entries[:_SHOWN], *more] if entries else []


def _last_request(account: Account) -> str:
    if not account.tasks:
        return ""
    task = account.tasks[-1]
    said = next((turn.opener for turn in reversed(task.turns) if turn.is_persons), task.opener)
    verdict = "not answered" if task.open_request else "answered"
    if task.open_request and (account.state.state == "running" or account.state.at_a_dialog):
        verdict = "in progress"
    return f'"{words_of(said)}" ({verdict}, {account.session.ref(said)})'


def _outline(account: Account, budgeted: bool) -> list[str]:
    """Where not all fit, the weightiest and the last few are told, and the rest are counted."""
    pieces, most = list(account.pieces), _TASKS_ROOM // _SHORTEST_TASK
    told = (
        {*pieces[-3:], *account.weightiest[: most - 3]}
        if budgeted and len(pieces) > most
        else set(pieces)
    )
    total = sum(task.weight + 1 for task in told)
    lines, skipped = [], 0
    for task in pieces:
        if task not in told:
            skipped += 1
            continue
        room = (
            _TASKS_ROOM * (0.5 / len(told) + 0.5 * (task.weight + 1) / total) if budgeted else 700
        )
        lines += _task_lines(account.session, task, int(min(room, 700)) - 70)
    return [*lines, f"  and {count(skipped, 'smaller task')} between these"] if skipped else lines


def _task_lines(session: Session, task: Task, room: int) -> list[str]:
    said = " Then: ".join([task.request, *task.follow_ups[-4:]])
    room = max(room * len(said) // len(said.encode()) if said else room, 60)
    result = clip(task.result, max(room // 2, room - len(said)))
    room -= len(result)
    parts = (
        [task.request, *task.follow_ups[-min(room // 100, 4) :]] if room >= 200 else [task.request]
    )
    each = max(room // len(parts), room - sum(map(len, parts[1:])))
    said = " Then: ".join(
        [clip(parts[0], each), *(clip(part, room // len(parts)) for part in parts[1:])]
    )
    outcome = joined(
        " ",
        with_tally(result, task.output),
        not (result or task.turns[-1].closing) and "(no closing reply)",
    )
    return [f"  {session.ref(task.opener)}  {said}", *([f"      → {outcome}"] if outcome else [])]
