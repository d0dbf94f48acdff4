"""A file's content at a point in time, rebuilt from writes, originals and patches."""

import os

from readback import periods
from readback.answers import catalog, rebuilding
from readback.answers.access import edit_of
from readback.answers.answer import Answer, Item, reference, stamp, when
from readback.answers.context import Context
from readback.answers.lookup import REFERENCE, find_event
from readback.answers.paging import page_of
from readback.answers.path_filter import path_condition
from readback.answers.rebuilding import Rebuilt, Step
from readback.answers.scope import Scope, resolve
from readback.errors import NotFoundError, UsageError
from readback.paths import absolute, comparable, name_of
from readback.periods import Period
from readback.privacy.inert import defused, printable
from readback.transcripts.events import Event


class FileContent(Item):
    path: str
    content: str
    exact: bool
    id: str
    ref: str
    session: str
    time: str

    def line(self) -> str:
        return self.content


def answer(context: Context, query: catalog.Recover) -> Answer:
    scope = resolve(context, query)._replace(period=Period())
    operation, moment = _moment(context, (query.at or query.when).strip())
    steps = _history(context, scope, query.path.strip(), operation)
    own = [n for n, step in enumerate(steps) if operation and step.event.call == operation.call]
    cut = own[-1] + 1 if own else sum(step.event.time <= moment for step in steps)
    done, following, notes = steps[:cut], next(iter(steps[cut:]), None), []
    if done and done[-1].event.change == "delete":
        following, own = done.pop(), []
        moment = following.event.time - 1
        notes.append(f"The file was deleted {when(stamp(moment))}; this is from before.")
    session, event = step = done[-1] if done else steps[0]
    content, doubts = rebuilding.rebuild(context, done) if done else _from_before(context, step)
    if done and not own:
        doubts += rebuilding.changed_since(context, step, moment, content, following)
    elif done and following:
        doubts += rebuilding.changed_at_once(context, step, content, following)
    if (redacted := context.redact(content)) != content:
        doubts.append("secrets in it are redacted")
    if context.budgeted and defused(printable(redacted)) != redacted:
        doubts.append(
            "carriage returns, control characters or some tags in it are not shown as they are"
        )
    shown, paging = page_of(context, query, redacted)
    ref, time = reference(session, event), stamp(event.time)
    item = FileContent(event.path, shown, not doubts, event.call, ref, session.id, time)
    verdict = f"not exact: {'; '.join(dict.fromkeys(doubts))}" if doubts else "exact"
    headline = f"{event.path} as of {ref}, {when(time)}; {verdict}"
    return Answer(headline, [item], 1, notes + paging, room=16_000, body="file")


def _moment(context: Context, at: str) -> tuple[Event | None, int]:
    if REFERENCE.fullmatch(at.lower()) or at.startswith("toolu_"):
        _, operation = find_event(context, at)
        return operation, operation.time
    return None, periods.last_moment(at) if at else periods.FOREVER


def _history(context: Context, scope: Scope, typed: str, operation: Event | None) -> list[Step]:
    """The applied changes of the one file that is meant."""
    if not typed:
        raise UsageError("Give a file's path. list_file_changes shows the files that changed.")
    steps = rebuilding.steps_where(context, scope, *path_condition(name_of(typed)))
    spelt = comparable(os.path.expanduser(typed).replace("\\", "/"))
    nearby = {comparable(absolute(spelt)), comparable(os.path.join(context.caller.project, spelt))}

    def fit(path: str) -> tuple[bool, ...]:
        """From the surest sign that this is the file to the weakest."""
        name = comparable(path)
        ends = f"/{name}".lower().endswith(f"/{spelt.lower()}")
        is_the_operations = ends and operation is not None and operation.path == path
        return name == spelt, is_the_operations, name in nearby, ends, spelt.lower() in name.lower()

    fits = {path: fit(path) for path in dict.fromkeys(step.event.path for step in steps)}
    paths = [path for path in fits if any(fits[path]) and fits[path] == max(fits.values())]
    if not paths:
        raise NotFoundError(
            f"No change to '{typed}' is recorded. list_file_changes shows those that are."
        )
    if len(paths) > 1:
        raise NotFoundError(
            f"{len(paths)} files match '{typed}'. Give one: {', '.join(paths[-8:])}"
        )
    return [step for step in steps if step.event.path == paths[0]]


def _from_before(context: Context, first: Step) -> Rebuilt:
    before = edit_of(context, *first).before
    if before is None or first.event.change == "create":
        raise NotFoundError(
            "No content of this file is recorded from then. Pass a later time as at: its first "
            f"change is {reference(*first)}, {when(stamp(first.event.time))}."
        )
    return Rebuilt(before, ["this is how the first recorded change, which came later, found it"])
