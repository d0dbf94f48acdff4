"""Rebuilds a file from its recorded changes, and finds the reasons to doubt the result."""

import re
from typing import NamedTuple

from readback.answers.access import WithheldError, edit_of
from readback.answers.answer import clip, reference
from readback.answers.context import Context
from readback.answers.diffs import agrees, apply
from readback.answers.scope import Scope, newest
from readback.errors import NotFoundError
from readback.index.rows import Session
from readback.paths import name_of
from readback.periods import Period
from readback.shell.effects import changes_state
from readback.transcripts.bodies import Edit
from readback.transcripts.events import Event

APPLIED = "kind = 'change' AND outcome = 'ok'"
_REWRITES_FILES = re.compile(
    r"\bgit\s+(?:checkout|switch|restore|reset|stash|pull|merge|rebase|revert|cherry-pick|apply)"
    r"|fmt\b|format|prettier|\bblack\b|\bisort\b|--fix\b|--write\b"
    r"|\b(?:sed|perl)\b.* -\w*i|\bpatch\b"
)


class Step(NamedTuple):
    session: Session
    event: Event


class Rebuilt(NamedTuple):
    content: str
    doubts: list[str]


def steps_where(context: Context, scope: Scope, where: str, values: list[object]) -> list[Step]:
    """Applied changes, oldest first."""
    return [Step(*found) for found in newest(context, scope, f"{APPLIED} AND {where}", values)][
        ::-1
    ]


def rebuild(context: Context, steps: list[Step]) -> Rebuilt:
    """Go back to the last change that shows the whole file, then forward from there."""
    chain = _back_to_a_whole_file(context, steps)
    previous, first = chain[0]
    if first.before is None and first.after is None:
        content, doubts = _moved_from(context, previous)
        chain = chain[1:]
    else:
        content, doubts = first.before or "", []
    for step, edit in chain:
        if step is not previous:
            doubts += changed_since(context, previous, step.event.time - 1, content)
        after = apply(edit, content)
        is_partial = edit.after is None
        if after is None or (is_partial and not agrees(edit.hunks, content, after)):
            doubts.append(f"{reference(*step)} does not fit what came before it")
        elif is_partial and not edit.replacements and "\t" in content:
            doubts.append("a patch in the chain may show tabs as spaces")
        content, previous = content if after is None else after, step
    return Rebuilt(content, doubts)


def changed_since(
    context: Context, step: Step, until: int, content: str, following: Step | None = None
) -> list[str]:
    """Signs that the file changed after a step in a way that no transcript shows."""
    doubts = (
        ["the turn was rewound, which may have undone the change"] if step.event.rewound else []
    )
    if following and (found := found_by(context, following)) is not None:
        return doubts if found == content else ["the next change found the file different"]
    if command := _rewriter(context, step, until):
        doubts.append(f"`{clip(command.text, 60)}` ran later and may have changed it")
    return doubts


def changed_at_once(context: Context, step: Step, content: str, following: Step) -> list[str]:
    """A format-on-save hook rewrites a file as part of the edit, and leaves no record."""
    differs = step.session == following.session and found_by(context, following) not in (
        None,
        content,
    )
    if differs and not _rewriter(context, step, following.event.time):
        return ["the next change found it different, so a hook or an editor also wrote to it"]
    return []


def found_by(context: Context, step: Step) -> str | None:
    """The whole file as a change found it, if that was recorded and is within reach."""
    try:
        return edit_of(context, *step).before if step.event.change != "create" else None
    except WithheldError:
        return None


def _back_to_a_whole_file(context: Context, steps: list[Step]) -> list[tuple[Step, Edit]]:
    chain: list[tuple[Step, Edit]] = []
    for step in reversed(steps):
        try:
            edit = edit_of(context, *step)
        except WithheldError:
            if not chain:
                raise
            break
        chain.insert(0, (step, edit))
        if edit.after is not None or edit.before is not None or step.event.change == "create":
            return chain
    raise _only_edits()


def _moved_from(context: Context, step: Step) -> Rebuilt:
    session, event = step
    sources = list(context.events_of(session, "change = 'delete' AND call = ?", (event.call,)))
    if len(sources) != 1:
        raise _only_edits()
    where = "change != 'delete' AND events.path = ?"
    earlier = steps_where(context, Scope(Period(0, event.time)), where, [sources[0].path])
    content, doubts = rebuild(context, earlier)
    return Rebuilt(content, [*doubts, f"it is inferred to be {name_of(sources[0].path)}, moved"])


def _only_edits() -> NotFoundError:
    return NotFoundError(
        "No transcript within reach holds the whole of this file, only edits to it. "
        "list_file_changes lists those, and show_operation shows each."
    )


def _rewriter(context: Context, step: Step, until: int) -> Event | None:
    """A command after a step that may have rewritten its file."""
    session, event = step
    scope = Scope(Period(event.time + 1, until + 1), (session.project,))
    for _, command in newest(context, scope, "kind = 'command' AND outcome != 'refused'"):
        named = name_of(event.path) in command.text
        if (named or _REWRITES_FILES.search(command.text)) and changes_state(command.text):
            return command
    return None
