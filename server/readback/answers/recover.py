"""A file's content at a point in time, rebuilt from writes, originals and patches."""

import os
import re
from typing import NamedTuple

from readback import periods
from readback.answers import catalog
from readback.answers.access import WithheldError, edit_of
from readback.answers.answer import Answer, Item, clip, reference, stamp, when
from readback.answers.context import Context
from readback.answers.diffs import agrees, apply
from readback.answers.paging import page_of
from readback.answers.path_filter import path_condition
from readback.answers.scope import REFERENCE, Scope, find_event, newest, resolve
from readback.errors import NotFoundError, UsageError
from readback.index.rows import Session
from readback.language.shell import changes_state
from readback.paths import comparable, name_of
from readback.periods import Period
from readback.transcripts.bodies import Edit
from readback.transcripts.events import Event

Step = tuple[Session, Event]
_APPLIED = "kind = 'change' AND outcome = 'ok'"
_REWRITES_FILES = re.compile(
    r"\bgit\s+(?:checkout|switch|restore|reset|stash|pull|merge|rebase|revert|cherry-pick|apply)"
    r"|fmt\b|format|prettier|\bblack\b|\bisort\b|--fix\b|--write\b"
    r"|\b(?:sed|perl)\b.* -\w*i|\bpatch\b"
)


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


class Rebuilt(NamedTuple):
    content: str
    doubts: list[str]


def answer(context: Context, query: catalog.Recover) -> Answer:
    scope = resolve(context, query)._replace(period=Period())
    at = (query.at or query.when).strip()
    by_operation = bool(REFERENCE.fullmatch(at.lower())) or at.startswith("toolu_")
    operation = find_event(context, at)[1] if by_operation else None
    moment = operation.time if operation else periods.last_moment(at) if at else periods.FOREVER
    steps = _history(context, scope, query.path, operation)
    done = [step for step in steps if step[1].time <= moment]
    if operation and (own := [n for n, (_, e) in enumerate(steps) if e.call == operation.call]):
        done = steps[: own[-1] + 1]
    later, notes = steps[len(done) :], []
    if done and done[-1][1].change == "delete":
        notes.append(f"The file was deleted {when(stamp(done[-1][1].time))}; this is from before.")
        moment, later = done.pop()[1].time - 1, []
    if done:
        content, doubts = _rebuild(context, done)
        if not operation or done[-1][1].call != operation.call:
            doubts += _changed_since(context, done[-1], moment, content, later)
        elif later and later[0][0] == done[-1][0]:
            doubts += _changed_at_once(context, done[-1], content, later[0])
    else:
        content, doubts = _from_before(context, later or steps)
    session, event = done[-1] if done else (later or steps)[0]
    if (redacted := context.redact(content)) != content:
        doubts.append("secrets in it are redacted")
    shown, paging = page_of(context, query, redacted)
    item = FileContent(
        event.path,
        shown,
        not doubts,
        event.call,
        reference(session, event),
        session.id,
        stamp(event.time),
    )
    verdict = f"not exact: {'; '.join(dict.fromkeys(doubts))}" if doubts else "exact"
    headline = f"{event.path} as of {item.ref}, {when(item.time)}; {verdict}"
    return Answer(headline, [item], 1, notes + paging, room=16_000, body="file")


def _history(context: Context, scope: Scope, typed: str, operation: Event | None) -> list[Step]:
    """The applied changes of the one file that is meant, oldest first."""
    if not typed.strip():
        raise UsageError("Give a file's path. list_file_changes shows the files that changed.")
    matching, values = path_condition(name_of(typed.strip()))
    found = list(newest(context, scope, f"{_APPLIED} AND {matching}", values))[::-1]
    spelt = comparable(os.path.expanduser(typed.strip()).replace("\\", "/"))
    names = {event.path: comparable(event.path) for _, event in found}
    here = comparable(os.path.join(context.caller.project, spelt))
    ending = [p for p, name in names.items() if f"/{name}".lower().endswith(f"/{spelt.lower()}")]
    paths = (
        [path for path, name in names.items() if name == spelt]
        or [path for path in ending if operation and path == operation.path]
        or [path for path, name in names.items() if name == comparable(os.path.abspath(spelt))]
        or [path for path, name in names.items() if name == here]
        or ending
        or [path for path, name in names.items() if spelt.lower() in name.lower()]
    )
    if not paths:
        raise NotFoundError(
            f"No change to '{typed}' is recorded. list_file_changes shows those that are."
        )
    if len(paths) > 1:
        raise NotFoundError(
            f"{len(paths)} files match '{typed}'. Give one: {', '.join(paths[-8:])}"
        )
    return [step for step in found if step[1].path == paths[0]]


def _rebuild(context: Context, steps: list[Step]) -> Rebuilt:
    """Go back to the last change that shows the whole file, then forward from there."""
    pending: list[tuple[Step, Edit]] = []
    base: Rebuilt | None = None
    for step in reversed(steps):
        try:
            edit = edit_of(context, *step)
        except WithheldError:
            if not pending:
                raise
            break
        if edit.after is not None or edit.before is not None:
            base = Rebuilt(edit.before or "", [])
        elif step[1].change == "create":
            base, previous = _moved_from(context, step), step
            break
        pending.append((step, edit))
        if base:
            previous = step
            break
    if not base:
        raise NotFoundError(
            "No transcript within reach holds the whole of this file, only edits to it. "
            "list_file_changes lists those, and show_operation shows each."
        )
    content, doubts = base
    for step, edit in reversed(pending):
        if step is not previous:
            doubts += _changed_since(context, previous, step[1].time - 1, content, [])
        after = apply(edit, content)
        if after is None or (edit.after is None and not agrees(edit.hunks, content, after)):
            doubts.append(f"{reference(*step)} does not fit what came before it")
        elif (
            edit.before is None and edit.after is None and not edit.replacements and "\t" in content
        ):
            doubts.append("a patch in the chain may show tabs as spaces")
        content, previous = content if after is None else after, step
    return Rebuilt(content, doubts)


def _moved_from(context: Context, step: Step) -> Rebuilt | None:
    session, event = step
    sources = list(context.events_of(session, "change = 'delete' AND call = ?", (event.call,)))
    if len(sources) != 1:
        return None
    where = f"{_APPLIED} AND change != 'delete' AND events.path = ?"
    earlier = list(newest(context, Scope(Period(0, event.time)), where, [sources[0].path]))[::-1]
    if not earlier:
        return None
    content, doubts = _rebuild(context, earlier)
    return Rebuilt(content, [*doubts, f"it is inferred to be {name_of(sources[0].path)}, moved"])


def _from_before(context: Context, later: list[Step]) -> Rebuilt:
    before = edit_of(context, *later[0]).before
    if before is None or later[0][1].change == "create":
        raise NotFoundError(
            f"No content of this file is recorded from then. Its first change is "
            f"{reference(*later[0])}, {when(stamp(later[0][1].time))}: "
            "pass that or a later time as at."
        )
    return Rebuilt(before, ["this is how the first recorded change, which came later, found it"])


def _changed_since(
    context: Context, step: Step, until: int, content: str, later: list[Step]
) -> list[str]:
    """Signs that the file changed after a step in a way that no transcript shows."""
    doubts = ["the turn was rewound, which may have undone the change"] * step[1].rewound
    if later and (found := _found_by(context, later[0])) is not None:
        return doubts if found == content else ["the next change found the file different"]
    if command := _rewriter(context, step, until):
        doubts.append(f"`{clip(command.text, 60)}` ran later and may have changed it")
    return doubts


def _changed_at_once(context: Context, step: Step, content: str, following: Step) -> list[str]:
    """A format-on-save hook rewrites a file as part of the edit, and leaves no record."""
    differs = _found_by(context, following) not in (None, content)
    if differs and not _rewriter(context, step, following[1].time):
        return ["the next change found it different, so a hook or an editor also wrote to it"]
    return []


def _found_by(context: Context, step: Step) -> str | None:
    try:
        return edit_of(context, *step).before if step[1].change != "create" else None
    except WithheldError:
        return None


def _rewriter(context: Context, step: Step, until: int) -> Event | None:
    """A command after a step that may have rewritten its file."""
    session, event = step
    scope = Scope(Period(event.time + 1, until + 1), (session.project,))
    for _, command in newest(context, scope, "kind = 'command' AND outcome != 'refused'"):
        named = name_of(event.path) in command.text
        if (named or _REWRITES_FILES.search(command.text)) and changes_state(command.text):
            return command
    return None
