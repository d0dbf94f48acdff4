"""A file's content at a point in time, rebuilt from writes, originals and patches."""

import os

from readback import catalog, periods
from readback.errors import NotFoundError, UsageError
from readback.history import versions
from readback.history.access import edit_of
from readback.history.lookup import find_event, names_an_event, resolve
from readback.history.versions import Rebuilt, Version
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.events import Change, Event, ToolUse
from readback.model.paging import page_of
from readback.model.session import Scope
from readback.paths import absolute, comparable, loosely, name_of
from readback.periods import Period, stamp, when
from readback.privacy.inert import defused, printable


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


def answer(history: History, query: catalog.RecoverQuery) -> Answer:
    scope = resolve(history, query)._replace(period=Period())
    operation, moment = _moment(history, (query.at or query.when).strip())
    steps = _versions(history, scope, query.path.strip(), operation)
    own = [
        n
        for n, step in enumerate(steps)
        if isinstance(operation, ToolUse) and step.event.call == operation.call
    ]
    cut = own[-1] + 1 if own else sum(step.event.time <= moment for step in steps)
    done, following, notes = steps[:cut], next(iter(steps[cut:]), None), []
    if done and done[-1].event.effect == "delete":
        following, own = done.pop(), []
        moment = following.event.time - 1
        notes.append(f"The file was deleted {when(stamp(moment))}; this is from before.")
    session, event = step = done[-1] if done else steps[0]
    content, doubts = versions.rebuild(history, done) if done else _from_before(history, step)
    if done and not own:
        doubts += versions.changed_since(history, step, moment, content, following)
    elif done and following:
        doubts += versions.changed_at_once(history, step, content, following)
    if (redacted := history.redact(content)) != content:
        doubts.append("secrets in it are redacted")
    if history.caller.budgeted and defused(printable(redacted)) != redacted:
        doubts.append(
            "carriage returns, control characters or some tags in it are not shown as they are"
        )
    shown, paging = page_of(history.caller, query, redacted)
    ref, time = session.ref(event), stamp(event.time)
    item = FileContent(event.path, shown, not doubts, event.call, ref, session.id, time)
    verdict = f"not exact: {'; '.join(dict.fromkeys(doubts))}" if doubts else "exact"
    headline = f"{event.path} as of {ref}, {when(time)}; {verdict}"
    return Answer(headline, [item], 1, notes + paging, room=16_000, body="file")


def _moment(history: History, at: str) -> tuple[Event | None, int]:
    if names_an_event(at):
        _, operation = find_event(history, at)
        return operation, operation.time
    return None, periods.last_moment(at) if at else periods.FOREVER


def _versions(history: History, scope: Scope, typed: str, operation: Event | None) -> list[Version]:
    """The applied changes of the one file that is meant."""
    files = history.caller.tool(catalog.FILES)
    if not typed:
        raise UsageError(f"Give a file's path. {files} shows the files that changed.")
    steps = versions.changes_to(history, scope, name_of(typed))
    spelt = comparable(os.path.expanduser(typed).replace("\\", "/"))
    nearby = {comparable(absolute(spelt)), comparable(os.path.join(history.caller.project, spelt))}

    def fit(path: str) -> tuple[bool, ...]:
        """From the surest sign that this is the file to the weakest."""
        name = comparable(path)
        ends = loosely(f"/{name}").endswith(loosely(f"/{spelt}"))
        is_the_operations = ends and isinstance(operation, Change) and operation.path == path
        return (
            name == spelt,
            is_the_operations,
            name in nearby,
            ends,
            loosely(spelt) in loosely(name),
        )

    fits = {path: fit(path) for path in dict.fromkeys(step.event.path for step in steps)}
    paths = [path for path in fits if any(fits[path]) and fits[path] == max(fits.values())]
    if not paths:
        raise NotFoundError(f"No change to '{typed}' is recorded. {files} shows those that are.")
    if len(paths) > 1:
        raise NotFoundError(
            f"{len(paths)} files match '{typed}'. Give one: {', '.join(paths[-8:])}"
        )
    return [step for step in steps if step.event.path == paths[0]]


def _from_before(history: History, first: Version) -> Rebuilt:
    before = edit_of(history, *first).before
    if before is None or first.event.effect == "create":
        raise NotFoundError(
            "No content of this file is recorded from then. Pass a later time as at: its first "
            f"change is {first.ref}, {when(stamp(first.event.time))}."
        )
    return Rebuilt(before, ["this is how the first recorded change, which came later, found it"])
