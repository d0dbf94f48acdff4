"""A session, or the sessions of a period, in the detail that an export needs."""

from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from readback import catalog
from readback.answers.sessions import session_item
from readback.errors import UsageError
from readback.history.access import WithheldError, edit_of, run_of, written_command
from readback.history.accounts import Account, task_line
from readback.history.automation import batches_among
from readback.history.coverage import coverage, fork_notes
from readback.history.diffs import diff_of
from readback.history.lookup import REFERENCE, find_event, resolve
from readback.history.spent import Spent, active_stretches, length_of, spent
from readback.history.view import History
from readback.language.markdown import plain
from readback.model import events
from readback.model.answer import Answer
from readback.model.effort import Stretch
from readback.model.events import Change, Command, Event
from readback.model.exported import Moment, SessionReport, ShownBody, TaskReport
from readback.model.session import Scope, Session, project_names
from readback.model.task import Task
from readback.model.turns import result_of, role_of, text_of
from readback.paths import relative
from readback.periods import FOREVER, Period, between, stamp
from readback.shell.written import WRITTEN_TEXT
from readback.text import clip, count, headed, joined

MOST_SESSIONS = 1000
_MOST_HIGHLIGHTS, _HIGHLIGHT = 3, 150
_LONGEST_TOPIC = 70
_WAITS = {
    "waiting_permission": "Waits for permission",
    "waiting_plan": "Waits for a plan's approval",
}
_BODY_LINES, _BODY_LINE = 400, 2_000


def answer(history: History, query: catalog.ExportQuery) -> Answer:
    scope = _scope(history, query)
    sessions = history.sessions.active(scope)[::-1]
    notes = fork_notes(history, scope.session) if scope.session else []
    names = project_names({session.project for session in sessions})
    for runs in batches_among(sessions):
        notes.append(f"{names[runs[0].project]} also had {count(len(runs), 'automated run')}.")
        automated = {run.id for run in runs}
        sessions = [session for session in sessions if session.id not in automated]
    if not sessions:
        return Answer(
            headed(scope.label, "nothing to export."), [], 0, notes or [coverage(history)]
        )
    if len(sessions) > MOST_SESSIONS:
        raise UsageError(
            f"That is {len(sessions):,} sessions, and an export holds up to {MOST_SESSIONS:,}. "
            "Narrow it with --when or --project."
        )
    stretches = active_stretches(history, scope)
    tokens = spent(history, scope, stretches, "session")
    items = [
        _Teller(history, query, session, scope.period).report(
            names[session.project], stretches.get(session.id, []), tokens[session.id][""]
        )
        for session in sessions
    ]
    items.sort(key=lambda item: item.started)
    times = sorted(task.time for item in items for task in item.tasks)
    days = between(times[0], times[-1]) if times else scope.period.label
    headline = scope.session.title if scope.session else days
    return Answer(headline, items, len(items), notes)


def _scope(history: History, query: catalog.ExportQuery) -> Scope:
    if REFERENCE.fullmatch(query.session.strip().lower()):
        query = replace(query, session=find_event(history, query.session).session.id)
    return resolve(history, query)


class _Teller:
    def __init__(
        self, history: History, query: catalog.ExportQuery, session: Session, period: Period
    ) -> None:
        self._history = history
        self._query = query
        self._session = session
        self._period = period
        self._account = Account(history, session, period)

    def report(self, project: str, stretches: list[Stretch], tokens: Spent) -> SessionReport:
        session, account = self._session, self._account
        about = session_item(self._history, session, account.state)
        about.current = about.archived = False  # Neither means anything to a reader.
        # All the time until the next request belongs to a task.
        edges = [0, *(task.turns[0].opener.time for task in account.tasks[1:]), FOREVER]
        # One commit's subject says it all, and the start of a long prompt says nothing.
        is_one_commit = len(account.pieces) == len(account.output.commits) == 1
        has_topic = len(session.title) <= _LONGEST_TOPIC and not is_one_commit
        topic = session.title.rstrip(".") if has_topic else ""
        return SessionReport(
            session=session.id,
            project=project,
            title=session.title,
            branch=stretches[-1].branch if stretches else session.branch,
            started=stamp(stretches[0].start if stretches else session.started),
            state=about.labels(ended=session.ended < self._period.end).strip(" []"),
            tasks=[
                self._task(task, _part_of(stretches, start, end))
                for task, start, end in zip(account.tasks, edges, edges[1:], strict=False)
            ],
            topic=topic,
            highlights=self._highlights(topic),
            open_ends=self._open_ends(),
            milliseconds=length_of(stretches),
            input=tokens.input,
            output=tokens.output,
            cache_read=tokens.cache_read,
            cache_write=tokens.cache_write,
        )

    def _open_ends(self) -> list[str]:
        """Without how long it has waited, which is untrue by the time an export is read."""
        state, ends = self._account.state, [end.text for end in self._account.loose_ends]
        if not state.waiting or self._session.ended >= self._period.end:
            return ends
        wait = joined(
            ": ", _WAITS.get(state.state, "Waits for an answer"), clip(state.question, 300)
        )
        return [wait, *ends]

    def _highlights(self, topic: str) -> list[str]:
        """What was committed, then what was changed. Failing both, the weightiest exchange."""
        account = self._account
        working = [piece for piece in account.weightiest if piece.output.tally()]
        working.sort(key=lambda piece: not piece.output.commits)
        told = working[:_MOST_HIGHLIGHTS] or account.weightiest[:1]
        # Under a topic, a result needs no request before it.
        lines = [
            task_line(piece, piece.subject if topic and piece.result else topic, _HIGHLIGHT)
            for piece in account.pieces
            if piece in told
        ]
        if rest := len(working[_MOST_HIGHLIGHTS:]):
            lines.append(f"and {count(rest, 'smaller change')}")
        return list(dict.fromkeys(filter(None, lines)))

    def _task(self, task: Task, stretches: list[Stretch]) -> TaskReport:
        output = task.output
        return TaskReport(
            ref=self._session.ref(task.opener),
            time=stamp(stretches[0].start if stretches else task.turns[0].opener.time),
            request=clip(plain(task.request[:1000]), 220),
            result=task.result,
            files=[relative(path, self._session.project) for path in output.files],
            added=output.added,
            removed=output.removed,
            commits=len(output.commits),
            prs=output.pull_requests,
            milliseconds=length_of(stretches),
            stretches=stretches,
            moments=list(self._moments(task)) if self._query.turns else [],
        )

    def _moments(self, task: Task) -> Iterator[Moment]:
        """Of a subagent, only what it ran and changed: its talk is for a model."""
        happened = (
            event
            for turn in task.turns
            for event in (turn.opener, *turn.happened)
            if isinstance(event, Command | Change | events.Commit)
            or not event.agent
            or event.agent == task.opener.agent
        )
        for are_calls, run in groupby(happened, key=lambda event: type(event) is events.Call):
            if are_calls:
                yield self._looking_around(list(run))
            else:
                yield from (moment for moment in map(self._moment, run) if moment.text)

    def _looking_around(self, calls: list[Event]) -> Moment:
        texts = (text_of(call, self._session.project).removesuffix(" .") for call in calls)
        told = list(dict.fromkeys(clip(text, 70) for text in texts))
        text = joined(" · ", *told[:3], told[3:] and f"and {len(told) - 3} more")
        return Moment("aside", stamp(calls[0].time), text)

    def _moment(self, event: Event) -> Moment:
        time, project = stamp(event.time), self._session.project
        if isinstance(event, Command):
            verdict, body = result_of(event).strip(" []"), self._output(event)
            error = "" if body and body.text else event.error
            return Moment("command", time, self._command(event), verdict, error, body=body)
        if isinstance(event, Change):
            text = f"{event.effect} {relative(event.path, project)}"
            verdict = result_of(event).strip(" []")
            body = self._diff(event)
            return Moment("change", time, text, verdict, "", event.added, event.removed, body)
        if isinstance(event, events.Commit):
            return Moment("commit", time, joined(" ", event.sha, event.text))
        if role_of(event) in ("user", "command"):
            return Moment("person", time, event.text)
        if role_of(event) in ("assistant", "subagent"):
            return Moment("claude", time, text_of(event, project))
        return Moment("aside", time, clip(event.text, 300))

    def _command(self, command: Command) -> str:
        if self._query.diffs and WRITTEN_TEXT in command.text:
            return written_command(self._history, self._session, command)
        return command.text

    def _output(self, command: Command) -> ShownBody | None:
        if not self._query.output:
            return None
        try:
            output = run_of(self._history, self._session, command).output
        except WithheldError as error:
            return _withheld(error)
        return _body(self._history.redact(output))

    def _diff(self, change: Change) -> ShownBody | None:
        if not self._query.diffs or change.inferred:
            return None
        try:
            edit = edit_of(self._history, self._session, change)
        except WithheldError as error:
            return _withheld(error)
        diff, _ = diff_of(edit, change.path, change.effect, self._history.redact)
        return _body(diff[diff.find("\n@@") + 1 :])  # Its header holds the file's whole path.


def _withheld(error: WithheldError) -> ShownBody:
    """The advice after the first sentence is for the owner, and names their folders."""
    return ShownBody(note=str(error).partition(". ")[0].rstrip(".") + ".")


def _body(text: str) -> ShownBody | None:
    """A long one keeps its head and its tail."""
    lines = [
        line if len(line) <= _BODY_LINE else f"{line[:_BODY_LINE]}…"
        for line in text.strip("\n").split("\n")
    ]
    if (extra := len(lines) - _BODY_LINES) > 0:
        lines[_BODY_LINES // 2 : -_BODY_LINES // 2] = [f"[{count(extra, 'line')} left out]"]
    return ShownBody("\n".join(lines)) if text.strip() else None


def _part_of(stretches: list[Stretch], start: int, end: int) -> list[Stretch]:
    inside = (one for one in stretches if one.start < end and one.end >= start)
    return [Stretch(max(one.start, start), min(one.end, end)) for one in inside]
