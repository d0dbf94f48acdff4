"""A file's content at a point in time, or all that a session changed as one patch."""

import os

from readback import catalog, periods
from readback.errors import NotFoundError, UsageError
from readback.history import versions
from readback.history.interference import unaccounted_for
from readback.history.lookup import find_event, names_an_event, resolve
from readback.history.rescue import Rescue
from readback.history.versions import Rebuilt, Version, effect_of
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.events import Call, Change, Event, ToolUse
from readback.model.paging import page_of
from readback.model.session import Scope, Session
from readback.paths import absolute, comparable, loosely, name_of
from readback.periods import Period, stamp, when
from readback.privacy.inert import defused, printable
from readback.text import count, joined

_MOST_NAMED = 5


class FileContent(Item):
    path: str
    content: str
    exact: bool
    exact_then: bool
    """It is the file as it was at `time`, whatever happened later."""
    later: list[str]
    """What may have changed it since."""
    id: str
    ref: str
    session: str
    time: str

    def line(self) -> str:
        return self.content


class SessionPatch(Item):
    path: str
    """The folder in which it applies."""
    content: str
    exact: bool
    session: str
    files: list[str]
    left_out: list[str]

    def line(self) -> str:
        return self.content


def answer(history: History, query: catalog.RecoverQuery) -> Answer:
    scope = resolve(history, query)._replace(period=Period())
    operation, moment = _moment(history, (query.at or query.when).strip())
    if scope.session and not query.path.strip():
        return _patch(history, query, scope.session, moment)
    steps = _versions(history, scope, query.path.strip(), operation)
    rebuilt, later, notes = _as_of(history, steps, operation, moment)
    (session, event), doubts = rebuilt.step, rebuilt.doubts
    if (redacted := history.redact(rebuilt.content)) != rebuilt.content:
        doubts.append("secrets in it are redacted")
    doubts += _altered_for_a_model(history, redacted)
    shown, paging = page_of(history.caller, query, redacted)
    ref, time = session.ref(event), stamp(event.time)
    is_exact = not (doubts or later)
    item = FileContent(
        event.path, shown, is_exact, not doubts, later, event.call, ref, session.id, time
    )
    if doubts or is_exact:
        verdict = f"not exact: {'; '.join(dict.fromkeys([*doubts, *later]))}" if doubts else "exact"
        headline = f"{event.path} as of {ref}, {when(time)}; {verdict}"
    else:
        headline = f"{event.path} as it was {when(time)} ({ref}); {'; '.join(later)}"
    return Answer(headline, [item], 1, notes + paging, room=16_000, body="file")


def _as_of(
    history: History, steps: list[Version], operation: Event | None, moment: int
) -> tuple[Rebuilt, list[str], list[str]]:
    """The content, what may have changed it before that moment, and notes."""
    own = [
        n
        for n, step in enumerate(steps)
        if isinstance(operation, ToolUse) and step.event.call == operation.call
    ]
    cut = own[-1] + 1 if own else sum(step.event.time <= moment for step in steps)
    done, following, notes = steps[:cut], next(iter(steps[cut:]), None), []
    while done and effect_of(done[-1]) == "delete":
        following, own = done.pop(), []
        moment = following.event.time - 1
        notes = [f"The file was deleted {when(stamp(moment))}; this is from before."]
    if not done:
        return _from_before(history, steps[0]), [], notes
    rebuilt = versions.rebuild(history, done)
    if not own or rebuilt.step != done[-1]:
        later = versions.changed_since(history, rebuilt, moment, following)
        # A command that is known to have written to it says more than any that may have.
        if unrecorded := [
            s for s in done[done.index(rebuilt.step) + 1 :] if effect_of(s) != "read"
        ]:
            later = [f"the command {unrecorded[0].ref} wrote to it later", *later[:1]]
        return rebuilt, later, notes
    if following:
        rebuilt.doubts.extend(versions.changed_at_once(history, rebuilt, following))
    return rebuilt, [], notes


def _patch(history: History, query: catalog.RecoverQuery, session: Session, moment: int) -> Answer:
    rescue = Rescue(history, session, moment)
    patches = list(rescue.patches())
    text = "".join(patch.text for patch in patches)
    notes = [
        f"{'Incomplete' if patch.text else 'Left out'}: {patch.name}: {patch.fault.rstrip('.')}."
        for patch in patches
        if patch.fault
    ]
    if ran := unaccounted_for(history, session, Period(0, moment + 1)):
        more = f" and {len(ran) - _MOST_NAMED} more" if ran[_MOST_NAMED:] else ""
        notes.append(f"Not recorded: any change by {', '.join(ran[:_MOST_NAMED])}{more}.")
    notes += [f"Not exact: {doubt}." for doubt in _altered_for_a_model(history, text)]
    files, left_out = ([p.name for p in patches if bool(p.text) == has] for has in (True, False))
    shown, paging = page_of(history.caller, query, text)
    item = SessionPatch(rescue.root, shown, not notes, session.id, files, left_out)
    holds = f"a patch of {count(len(files), 'file')}, to apply in {rescue.root}"
    headline = joined(
        "; ",
        f"Session {session.short}: {holds if files else 'no change that a patch can hold'}",
        left_out and f"{len(left_out)} left out",
    )
    return Answer(headline, [item], 1, paging + notes, room=16_000, body="diff")


def _altered_for_a_model(history: History, text: str) -> list[str]:
    if history.caller.budgeted and defused(printable(text)) != text:
        return ["carriage returns, control characters or some tags in it are not shown as they are"]
    return []


def _moment(history: History, at: str) -> tuple[Event | None, int]:
    if names_an_event(at):
        _, operation = find_event(history, at)
        return operation, operation.time
    return None, periods.last_moment(at) if at else periods.FOREVER


def _versions(history: History, scope: Scope, typed: str, operation: Event | None) -> list[Version]:
    """Those of the one file that is meant."""
    files = history.caller.tool(catalog.FILES)
    if not typed:
        raise UsageError(
            f"Give a file's path, or {history.caller.option('session')} for a session's whole "
            f"change as a patch. {files} shows the files that changed."
        )
    steps = versions.versions_of(history, scope, name_of(typed))
    changed = {step.event.path for step in steps if effect_of(step) != "read"}
    spelt = comparable(os.path.expanduser(typed).replace("\\", "/"))
    nearby = {comparable(absolute(spelt)), comparable(os.path.join(history.caller.project, spelt))}

    def fit(path: str) -> tuple[bool, ...]:
        """From the surest sign that this is the file to the weakest."""
        name = comparable(path)
        ends = loosely(f"/{name}").endswith(loosely(f"/{spelt}"))
        is_the_operations = ends and isinstance(operation, Change | Call) and operation.path == path
        return (
            name == spelt,
            is_the_operations,
            name in nearby,
            ends,
            loosely(spelt) in loosely(name),
        )

    fits = {path: fit(path) for path in dict.fromkeys(step.event.path for step in steps)}
    paths = [path for path in fits if any(fits[path]) and fits[path] == max(fits.values())]
    # A file that was changed is likelier to be meant than one that was only read.
    paths = [path for path in paths if path in changed] or paths
    if not paths:
        raise NotFoundError(f"No change to '{typed}' is recorded. {files} shows those that are.")
    if len(set(map(comparable, paths))) > 1:
        raise NotFoundError(
            f"{len(paths)} files match '{typed}'. Give one: {', '.join(paths[-8:])}"
        )
    return [step for step in steps if comparable(step.event.path) == comparable(paths[0])]


def _from_before(history: History, first: Version) -> Rebuilt:
    before = versions.recorded(history, first).before
    if before is None or effect_of(first) == "create":
        raise NotFoundError(
            "No content of this file is recorded from then. Pass a later time as at: its first "
            f"change is {first.ref}, {when(stamp(first.event.time))}."
        )
    return Rebuilt(before, ["this is how it was first found, which was later"], first)
