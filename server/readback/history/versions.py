"""Rebuilds a file from its recorded changes, and finds the reasons to doubt the result."""

import re
from typing import NamedTuple

from readback import catalog
from readback.errors import NotFoundError
from readback.history.access import WithheldError, edit_of
from readback.history.diffs import agrees, apply
from readback.history.sql import APPLIED_CHANGE, Sql, of_kind, path_like
from readback.history.view import History
from readback.model.events import Change, Command
from readback.model.session import Placed, Scope
from readback.paths import name_of
from readback.periods import Period
from readback.shell.effects import changes_state
from readback.text import clip
from readback.transcripts.bodies import Edit

_REWRITES_FILES = re.compile(
    r"\bgit\s+(?:checkout|switch|restore|reset|stash|pull|merge|rebase|revert|cherry-pick|apply)"
    r"|fmt\b|format|prettier|\bblack\b|\bisort\b|--fix\b|--write\b"
    r"|\b(?:sed|perl)\b.* -\w*i|\bpatch\b"
)
Version = Placed[Change]


class Rebuilt(NamedTuple):
    content: str
    doubts: list[str]


def changes_to(history: History, scope: Scope, path: str) -> list[Version]:
    """The applied changes to any file that a path, a fragment or a glob matches, oldest first."""
    return _steps(history, scope, path_like(path))


def rebuild(history: History, steps: list[Version]) -> Rebuilt:
    """Go back to the last change that shows the whole file, then forward from there."""
    chain = _back_to_a_whole_file(history, steps)
    previous, first = chain[0]
    if first.before is None and first.after is None:
        content, doubts = _moved_from(history, previous)
        chain = chain[1:]
    else:
        content, doubts = first.before or "", []
    for step, edit in chain:
        if step is not previous:
            doubts += changed_since(history, previous, step.event.time - 1, content)
        after = apply(edit, content)
        is_partial = edit.after is None
        if after is None or (is_partial and not agrees(edit.hunks, content, after)):
            doubts.append(f"{step.ref} does not fit what came before it")
        elif is_partial and not edit.replacements and "\t" in content:
            doubts.append("a patch in the chain may show tabs as spaces")
        content, previous = content if after is None else after, step
    return Rebuilt(content, doubts)


def changed_since(
    history: History, step: Version, until: int, content: str, following: Version | None = None
) -> list[str]:
    """Signs that the file changed after a step in a way that no transcript shows."""
    doubts = (
        ["the turn was rewound, which may have undone the change"] if step.event.rewound else []
    )
    if following and (found := found_by(history, following)) is not None:
        return doubts if found == content else ["the next change found the file different"]
    if command := _rewriter(history, step, until):
        doubts.append(f"`{clip(command.text, 60)}` ran later and may have changed it")
    return doubts


def changed_at_once(history: History, step: Version, content: str, following: Version) -> list[str]:
    """A format-on-save hook rewrites a file as part of the edit, and leaves no record."""
    differs = step.session == following.session and found_by(history, following) not in (
        None,
        content,
    )
    if differs and not _rewriter(history, step, following.event.time):
        return ["the next change found it different, so a hook or an editor also wrote to it"]
    return []


def found_by(history: History, step: Version) -> str | None:
    """The whole file as a change found it, if that was recorded and is within reach."""
    try:
        return edit_of(history, *step).before if step.event.effect != "create" else None
    except WithheldError:
        return None


def _back_to_a_whole_file(history: History, steps: list[Version]) -> list[tuple[Version, Edit]]:
    chain: list[tuple[Version, Edit]] = []
    for step in reversed(steps):
        try:
            edit = edit_of(history, *step)
        except WithheldError:
            if not chain:
                raise
            break
        chain.insert(0, (step, edit))
        if edit.after is not None or edit.before is not None or step.event.effect == "create":
            return chain
    raise _only_edits(history)


def _moved_from(history: History, step: Version) -> Rebuilt:
    session, event = step
    sources = [c for c in history.events.changes_by(session, event) if c.effect == "delete"]
    if len(sources) != 1:
        raise _only_edits(history)
    where = Sql("effect != 'delete' AND events.path = ?", sources[0].path)
    earlier = _steps(history, Scope(Period(0, event.time)), where)
    content, doubts = rebuild(history, earlier)
    return Rebuilt(content, [*doubts, f"it is inferred to be {name_of(sources[0].path)}, moved"])


def _steps(history: History, scope: Scope, where: Sql) -> list[Version]:
    return list(history.events.newest(Change, scope, APPLIED_CHANGE & where))[::-1]


def _only_edits(history: History) -> NotFoundError:
    files, show = map(history.caller.tool, (catalog.FILES, catalog.SHOW))
    return NotFoundError(
        "No transcript within reach holds the whole of this file, only edits to it. "
        f"{files} lists those, and {show} shows each."
    )


def _rewriter(history: History, step: Version, until: int) -> Command | None:
    """A command after a step that may have rewritten its file."""
    session, event = step
    scope = Scope(Period(event.time + 1, until + 1), (session.project,))
    for _, command in history.events.newest(
        Command, scope, of_kind(Command) & Sql("outcome != 'refused'")
    ):
        named = name_of(event.path) in command.text
        if (named or _REWRITES_FILES.search(command.text)) and changes_state(command.text):
            return command
    return None
