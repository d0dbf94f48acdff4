"""A session's work in a period, as the briefing, the summary and the hooks tell it."""

from functools import cached_property
from itertools import chain

from msgspec import Struct

from readback.history.loose_ends import LooseEnd, loose_ends
from readback.history.states import state_of
from readback.history.tasks import tasks_of
from readback.history.view import History
from readback.language.asks import topic_of
from readback.language.gists import reports_a_change
from readback.language.prompts import is_substantial
from readback.model.events import Command
from readback.model.session import Session
from readback.model.task import Output, Task
from readback.periods import ALL_TIME, DAY, Period, stamp
from readback.shell.checks import is_build_or_test
from readback.text import clip

_LATEST_PROMPTS = 20


class CheckRun(Struct):
    command: str
    outcome: str


class TaskRecord(Struct):
    """A task as `--json` gives it."""

    ref: str
    time: str
    request: str
    follow_ups: list[str]
    result: str
    answered: bool
    files: list[str]
    commits: list[str]
    prs: list[str]
    checks: list[CheckRun]


class Account:
    def __init__(self, history: History, session: Session, period: Period = ALL_TIME) -> None:
        self.session = session
        self.state = state_of(history, session)
        self.tasks = tasks_of(history, session, period)
        self._history = history
        self._period = period

    @cached_property
    def output(self) -> Output:
        return Output(chain.from_iterable(t.happened for task in self.tasks for t in task.turns))

    @cached_property
    def weightiest(self) -> list[Task]:
        """Its pieces of work."""
        return sorted(self.pieces, key=lambda piece: -piece.weight)

    @cached_property
    def pieces(self) -> dict[Task, Task]:
        """Each piece of work, in order, with the task that it belongs to."""
        return {piece: task for task in self.tasks for piece in task.pieces()}

    @property
    def goal(self) -> str:
        requests = (task.request for task in self.tasks)
        return next(filter(is_substantial, requests), "")

    @property
    def outcome(self) -> str:
        return self.weightiest[0].result if self.tasks else ""

    @cached_property
    def loose_ends(self) -> list[LooseEnd]:
        """They are about the session as it is now, so an earlier period has none."""
        session, period = self.session, self._period
        if session.ended >= period.end:
            return []
        # The check that last passed may have run before the period began.
        wider = period if session.started >= period.start else lately(self._history, session)
        tasks = (
            self.tasks if wider.start >= period.start else tasks_of(self._history, session, wider)
        )
        return loose_ends(session, self.state, tasks)

    def records(self) -> list[TaskRecord]:
        """Only for JSON: text shows few tasks, and should not pay for working out the others."""
        return list(map(self._record, self.tasks)) if self._history.caller.wants_json else []

    def _record(self, task: Task) -> TaskRecord:
        runs = {c.checks: c for c in task.each(Command) if c.checks and is_build_or_test(c.checks)}
        return TaskRecord(
            ref=self.session.ref(task.opener),
            time=stamp(task.opener.time),
            request=task.request,
            follow_ups=task.follow_ups,
            result=task.result,
            answered=not task.open_request,
            files=list(task.output.files),
            commits=task.output.commit_lines(),
            prs=task.output.pull_requests,
            checks=[
                CheckRun(check, "unknown" if run.inferred and run.outcome == "ok" else run.outcome)
                for check, run in runs.items()
            ],
        )


def lately(history: History, session: Session) -> Period:
    """The end of a session, however long it is."""
    start = history.events.time_of_earlier_prompt(session, session.ended + 1, _LATEST_PROMPTS)
    return Period(max(start, session.ended - DAY))


def task_line(task: Task, title: str, length: int) -> str:
    """What came of a task, and what was asked unless the result or the title above says that."""
    subject, result, output = task.subject, task.result, task.output
    if task.plan and not (output.files or output.commits):
        return clip(f"Planned: {subject}", length)
    is_titled = clip(subject, 100)[:30].lower() in title.lower()
    from_commits = any(commit.text and commit.text[-20:] in result for commit in output.commits)
    stands_alone = from_commits or (
        output.files and not task.plan and reports_a_change(result) and _is_about(result, subject)
    )
    if not result and output.files:
        result = f"changed {output.names()}"
    if is_titled and not result:
        return output.tally()
    if not result or is_titled or stands_alone:
        text = _fitted(result or subject, length)
    else:
        asked = clip(subject, max(length * 2 // 5, length - len(result)))
        text = f"{asked} → {_fitted(result, length - len(asked))}"
    return with_tally(text, output)


def with_tally(text: str, output: Output) -> str:
    end = "" if not text or text.endswith((".", "…", "?", "!", "。")) else "."
    return f"{text}{end} {output.tally()}".lstrip() if output.tally() else text


def _is_about(result: str, subject: str) -> bool:
    asked = topic_of(subject)
    return len(topic_of(result[:100]) & asked) >= min(len(asked) / 2, 3)


def _fitted(text: str, length: int) -> str:
    """A few words of a further sentence say nothing, so they are left off."""
    cut = clip(text, length)
    end = max(cut.rfind(". "), cut.rfind("; "))
    if cut.endswith(".…"):
        return cut[:-1]
    return cut[:end] if cut.endswith("…") and end > max(len(cut) - 30, 20) else cut
