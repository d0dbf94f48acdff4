"""Rebuilds a file from its recorded changes, and from the times that it was read whole."""

from typing import NamedTuple

from readback import catalog
from readback.errors import NotFoundError
from readback.history.access import WithheldError, edit_of, snapshot_of
from readback.history.diffs import agrees, apply
from readback.history.interference import possible_changes
from readback.history.sql import APPLIED_CHANGE, Sql, path_like
from readback.history.view import History
from readback.model.events import Call, Change
from readback.model.session import Placed, Scope, Session
from readback.paths import name_of
from readback.periods import Period
from readback.transcripts.bodies import Edit

Version = Placed[Change | Call]
_BYTE_ORDER_MARK = "\ufeff"
_MOST_LOOKED_BACK = 50


class Rebuilt(NamedTuple):
    content: str
    doubts: list[str]
    """Why it may not be the file as `step` left it."""
    step: Version
    """The last one that had something to say of the content."""
    fits: bool = True
    """Every edit on the way applied."""


class OnlyEditsError(NotFoundError):
    """No record holds the whole file."""


def versions_of(history: History, scope: Scope, path: str) -> list[Version]:
    """Of any file that a path, a fragment or a glob matches, oldest first."""
    return _versions(history, scope, path_like(path))


def versions_before(history: History, path: str, moment: int) -> list[Version]:
    """Of one file, while it existed."""
    steps = _versions(history, Scope(Period(0, moment)), Sql("events.path = ?", path))
    return [step for step in steps if effect_of(step) != "delete"]


def effect_of(step: Version) -> str:
    return step.event.effect if isinstance(step.event, Change) else "read"


def recorded(history: History, step: Version) -> Edit:
    """A Read counts as an edit that finds the file as it leaves it."""
    session, event = step
    if isinstance(event, Change):
        return edit_of(history, session, event)
    content = snapshot_of(history, session, event)
    return Edit(content, content)


def rebuild(history: History, steps: list[Version]) -> Rebuilt:
    """Go back to the last step that shows the whole file, then forward from there."""
    chain = _back_to_a_whole_file(history, steps)
    previous, first = chain[0]
    if first.before is None and first.after is None:
        content, doubts, _, fits = _moved_from(history, previous)
        chain = chain[1:]
    else:
        content, doubts, fits = first.before or "", [], True
    for step, edit in chain:
        if step is not previous:
            between = possible_changes(history, previous, step.event.time - 1)
            doubts += [f"{what} between two of its edits" for what in between[:1]]
            doubts += _rewound(previous)
        after = apply(edit, content)
        is_partial = edit.after is None
        if after is None or (is_partial and not agrees(edit.hunks, content, after)):
            doubts.append(f"{step.ref} does not fit what came before it")
            fits = False
        elif is_partial and not edit.replacements and "\t" in content:
            doubts.append("a patch in the chain may show tabs as spaces")
        content, previous = content if after is None else after, step
    if "\ufffd" in content:
        doubts.append("some of its bytes may not have been text")
    content = _with_written_marks(history, steps[: steps.index(previous) + 1], content)
    return Rebuilt(content, doubts, previous, fits)


def changed_since(
    history: History, rebuilt: Rebuilt, until: int, following: Version | None = None
) -> list[str]:
    """What may have changed the file, unrecorded, between its last step and a moment."""
    if following and (found := found_by(history, following)) is not None:
        if _as_shown(found) == _as_shown(rebuilt.content):
            return []
        return [f"{following.ref} found it different later"]
    later = possible_changes(history, rebuilt.step, until)
    return [*_rewound(rebuilt.step), *(f"{what} later" for what in later)]


def changed_at_once(history: History, rebuilt: Rebuilt, following: Version) -> list[str]:
    """A format-on-save hook rewrites a file as part of the edit, and leaves no record."""
    step, found = rebuilt.step, found_by(history, following)
    differs = found is not None and _as_shown(found) != _as_shown(rebuilt.content)
    is_same_session = step.session == following.session
    if differs and is_same_session and not possible_changes(history, step, following.event.time):
        return ["it was next found different, so a hook or an editor also wrote to it"]
    return []


def found_by(history: History, step: Version) -> str | None:
    """The whole file as a step found it, if that was recorded and is within reach."""
    try:
        return recorded(history, step).before if effect_of(step) != "create" else None
    except WithheldError:
        return None


def source_of_move(history: History, session: Session, created: Change) -> str:
    """The path that an `mv` took a file from, or "" if that cannot be told."""
    beside = history.events.changes_by(session, created)
    sources = [change.path for change in beside if change.effect == "delete"]
    namesakes = [path for path in sources if name_of(path) == name_of(created.path)]
    return next((some[0] for some in (sources, namesakes) if len(some) == 1), "")


def _back_to_a_whole_file(history: History, steps: list[Version]) -> list[tuple[Version, Edit]]:
    chain: list[tuple[Version, Edit]] = []
    withheld: WithheldError | None = None
    for step in reversed(steps):
        try:
            edit = recorded(history, step)
        except WithheldError as error:
            withheld = withheld or error
            if effect_of(step) == "read":
                continue
            break
        if edit.after is not None or edit.before is not None or effect_of(step) == "create":
            return [(step, edit), *chain]
        # What `sed -i` did is not recorded. It is among the possible changes instead.
        if edit.hunks or edit.replacements:
            chain.insert(0, (step, edit))
    raise withheld if withheld and not chain else _only_edits(history)


def _moved_from(history: History, step: Version) -> Rebuilt:
    session, event = step
    if not isinstance(event, Change) or not (source := source_of_move(history, session, event)):
        raise _only_edits(history)
    moved = rebuild(history, versions_before(history, source, event.time))
    doubts = [*moved.doubts, *changed_since(history, moved, event.time - 1)]
    return moved._replace(doubts=[*doubts, f"it is inferred to be {name_of(source)}, moved"])


def _with_written_marks(history: History, steps: list[Version], content: str) -> str:
    """Reads and edits leave out carriage returns and the like. The last Write shows them."""
    for step in steps[: -_MOST_LOOKED_BACK - 1 : -1]:
        try:
            written = recorded(history, step).after if effect_of(step) != "read" else None
        except WithheldError:
            break
        if written is None:
            continue
        if "\r" not in content and written.count("\r\n") == written.count("\n") > 0:
            content = content.replace("\n", "\r\n")
        if written.startswith(_BYTE_ORDER_MARK):
            content = _BYTE_ORDER_MARK + content.removeprefix(_BYTE_ORDER_MARK)
        break
    return content


def _as_shown(content: str) -> str:
    return content.replace("\r\n", "\n").removeprefix(_BYTE_ORDER_MARK)


def _rewound(step: Version) -> list[str]:
    return ["the turn was rewound, which may have undone it"] if step.event.rewound else []


def _versions(history: History, scope: Scope, where: Sql) -> list[Version]:
    steps: list[Version] = [
        *history.events.newest(Change, scope, APPLIED_CHANGE & where),
        *history.events.newest(Call, scope, Sql("read_whole") & where),
    ]
    return sorted(steps, key=lambda step: (step.event.time, step.event.number))


def _only_edits(history: History) -> OnlyEditsError:
    files, show = map(history.caller.tool, (catalog.FILES, catalog.SHOW))
    return OnlyEditsError(
        "No transcript within reach holds the whole of this file, only changes to it. "
        f"{files} lists those, and {show} shows each."
    )
