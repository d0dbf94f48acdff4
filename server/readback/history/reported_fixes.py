"""Follows an error that no command's record holds: one that was told, or another tool's."""

from collections.abc import Iterator
from itertools import islice

from readback.history.fixes import follow
from readback.history.tasks import tasks_in
from readback.history.trails import (
    Trail,
    events_after,
    explanation,
    has_passed,
    is_step,
    likeliest_first,
)
from readback.history.view import History
from readback.language.asks import says_it_persists
from readback.language.confirmations import confirms
from readback.language.error_lines import error_lines
from readback.language.error_words import error_words
from readback.model.events import Call, Change, Command, Commit, Event, Prompt, Reply, ToolUse
from readback.model.session import Session
from readback.model.task import Turn
from readback.shell.checks import covers, is_build_or_test
from readback.shell.variants import pieces

_MOST_TURNS = 5
_NEXT_CALLS = 4


def follow_report(history: History, session: Session, report: Event, error: str) -> Trail:
    """`error` is the part of the report that tells of it."""
    later = list(_next_turns(history, session, report))
    if isinstance(report, Call) and (trail := _retried(session, report, later)):
        return trail
    turns, reply = _attempts(session, report, error, later)
    happened = [event for turn in turns for event in turn.happened]
    steps = _steps(happened, error)
    decisive = [] if reply and _persists(reply.text, error) else _steps(turns[-1].happened, error)
    # A pasted stack trace names its files on other lines than the error's.
    ranked = likeliest_first(f"{error}\n{report.text}", steps, decisive)
    said = explanation(happened, decisive)
    trail = Trail(session, report, ranked, said, "unconfirmed" if decisive else "unfixed")
    if not decisive:
        return trail
    for command in happened:
        if isinstance(command, Command) and command.error and _holds(report.text, command.error):
            reproduced = follow(history, session, command)
            if reproduced.status == "verified":
                return reproduced._replace(failed=report, said=said or reproduced.said)
    if reply and confirms(reply.text) and not isinstance(report, Reply | Call):
        return trail._replace(status="verified", proof="confirmation", witness=reply)
    return _with_checks(trail, happened, decisive)


def _next_turns(history: History, session: Session, report: Event) -> Iterator[Event]:
    prompts = 0
    for event in events_after(
        history, session, report, Prompt, Reply, Command, Change, Call, Commit
    ):
        prompts += isinstance(event, Prompt)
        if prompts > _MOST_TURNS:
            return
        yield event


def _attempts(
    session: Session, report: Event, error: str, later: list[Event]
) -> tuple[list[Turn], Event | None]:
    """The turns up to the first whose changes met no complaint, and what the person said next."""
    tasks = tasks_in(session, [Prompt(report.text, report.number, time=report.time), *later])
    turns = [turn for task in tasks for turn in task.turns]
    for number, turn in enumerate(turns[1:], 1):
        before = turns[number - 1]
        is_waiting = not before.output.files and turn in tasks[0].turns
        goes_on = is_waiting or _persists(turn.opener.text, error)
        if not goes_on or confirms(turn.opener.text) or not turn.happened:
            return turns[:number], turn.opener
    return turns, None


def _persists(prompt: str, error: str) -> bool:
    """It is said to, or is pasted again, whole or in part."""
    return says_it_persists(prompt) or any(
        _holds(one, "\n".join(error_lines(other)))
        for one, other in ((prompt, error), (error, prompt))
    )


def _holds(text: str, error: str) -> bool:
    """Whether `text` quotes one of the lines of `error`."""
    found = pieces(text)
    lines = (pieces(" ".join(error_words(line))) for line in error.split("\n"))
    return any(len(words) > 1 and words <= found for words in lines)


def _steps(happened: list[Event], error: str) -> list[ToolUse]:
    """Edits first: the commands beside them mostly build and try them."""
    steps = [e for e in happened if isinstance(e, Command | Change) and is_step(e, error)]
    edits: list[ToolUse] = [step for step in steps if isinstance(step, Change)]
    return edits + [step for step in steps if isinstance(step, Command)]


def _with_checks(trail: Trail, happened: list[Event], decisive: list[ToolUse]) -> Trail:
    """A pass proves the fix only if the report names that check, and it did not pass before."""
    edits = [step.time for step in decisive if isinstance(step, Change)] or [decisive[0].time]
    runs = [e for e in happened if isinstance(e, Command) and is_build_or_test(e.checks)]
    earlier = [run.checks for run in runs if run.time < edits[0] and run.outcome == "ok"]
    latest = {run.checks: run for run in runs if run.time > edits[-1]}
    passes = list(filter(has_passed, latest.values()))
    for run in passes:
        is_named = f" {run.checks} " in f" {' '.join(trail.failed.text.split())} ".replace("`", " ")
        if is_named and not any(covers(check, run.checks) for check in earlier):
            return trail._replace(status="verified", proof="check", passed=run)
    return trail._replace(witness=passes[-1] if passes else None)


def _retried(session: Session, failed: Call, later: list[Event]) -> Trail | None:
    """Only a call's name, path and description are known, so a retry proves nothing."""
    calls = islice((event for event in later if isinstance(event, ToolUse)), _NEXT_CALLS)
    steps: list[ToolUse] = []
    for call in calls:
        if call.tool == failed.tool and call.outcome == "ok":
            steps = steps or [call]
            said = explanation([event for event in later if event.time <= call.time], steps)
            return Trail(session, failed, steps, said, "unconfirmed", witness=call)
        if isinstance(call, Command | Change) and is_step(call, ""):
            steps.append(call)
    return None
