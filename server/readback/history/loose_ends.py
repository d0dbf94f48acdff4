"""What a session left open, stated as facts."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from readback.history.fixes import folder_of_run, reruns
from readback.history.states import SessionState
from readback.history.trails import PROSE_FILE
from readback.language.prompts import is_substantial
from readback.matching import compiled
from readback.model.events import Change, Command
from readback.model.session import Session
from readback.model.task import Task, words_of
from readback.paths import is_inside, name_of
from readback.shell.checks import is_build_or_test, may_run
from readback.text import clip, count

_NOT_FOUND = 127


class LooseEnd(Struct):
    kind: Literal["unanswered", "untested", "failing", "todo"]
    text: str
    ref: str


def loose_ends(session: Session, state: SessionState, tasks: Sequence[Task]) -> list[LooseEnd]:
    """A session that is at work, or that another has taken over, has left nothing yet."""
    if state.state == "running" or state.continued_in:
        return []
    ends = []
    if tasks and not state.at_a_dialog and (request := tasks[-1].open_request):
        said, subject = words_of(request), tasks[-1].subject
        leans = request is not tasks[-1].opener and not is_substantial(said)
        about = f" (about: {clip(subject, 100)})" if leans and subject else ""
        verdict = "No closing reply to" if tasks[-1].turns[-1].output.tally() else "Unanswered:"
        text = f'{verdict} "{clip(said, 200)}"{about}'
        ends.append(LooseEnd("unanswered", text, session.ref(request)))
    commands = [command for task in tasks for command in task.each(Command)]
    checks = list(filter(_is_a_check, commands))
    for failed in still_failing(checks):
        if not any(
            c.time > failed.time and c.outcome == "ok" and may_run(c.checks, failed.checks)
            for c in checks
        ):
            error = clip(failed.error.partition("\n")[0], 120)
            text = f"`{clip(failed.checks, 80)}` failed when it last ran" + (error and f": {error}")
            ends.append(LooseEnd("failing", text, session.ref(failed)))
    ends += _untested(session, checks, [change for task in tasks for change in task.each(Change)])
    return ends + [
        LooseEnd("todo", f"To do: {todo}", session.short) for todo in session.todos.splitlines()
    ]


def still_failing(commands: Sequence[Command]) -> list[Command]:
    """Of commands in order, those that failed and that no later run passed: the latest of each."""
    later_passes: dict[tuple[str, str], Command] = {}
    judged, failing = set(), []
    for command in reversed(commands):
        if command.checks and command.outcome == "ok":
            later_passes[command.checks, folder_of_run(command)] = command
        elif command.checks and command.outcome == "failed" and command.checks not in judged:
            judged.add(command.checks)
            if not any(_ends(later, command) for later in reversed(later_passes.values())):
                failing.append(command)
    return failing[::-1]


def _is_a_check(command: Command) -> bool:
    """Not if it never started, or tries out a scratch build, which is often meant to fail."""
    has_run = command.outcome != "refused" and command.exit_code != _NOT_FOUND
    is_trial = compiled(r"(?:^|[&;] )(?:/private)?/tmp/").search(command.checks)
    return has_run and not is_trial and is_build_or_test(command.checks)


def _ends(later: Command, failed: Command) -> bool:
    """A conflict or a rejected push is ended by whatever git does next, not by a rerun."""
    return reruns(later, failed) or (failed.checks.startswith("git ") and "git " in later.checks)


def _untested(session: Session, checks: list[Command], changes: list[Change]) -> Iterator[LooseEnd]:
    if not checks or checks[-1].outcome != "ok":
        return
    late = [
        change
        for change in changes
        if change.time > checks[-1].time
        and change.outcome == "ok"
        and not (
            change.inferred
            or PROSE_FILE.search(change.path)
            or name_of(change.path).startswith(".git")
        )
        and (is_inside(change.path, session.project) or is_inside(change.path, checks[-1].folder))
    ]
    if names := list(dict.fromkeys(name_of(change.path) for change in late)):
        others = f" and {count(len(names) - 3, 'other file')}" if len(names) > 3 else ""
        text = f"{', '.join(names[:3])}{others} changed after the last passing check"
        yield LooseEnd("untested", text, session.ref(late[0]))
