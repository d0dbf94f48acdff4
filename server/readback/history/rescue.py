"""A session's net change, as one patch. What cannot be known is left out, and named."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from readback.history import versions
from readback.history.access import WithheldError
from readback.history.diffs import git_diff, git_rename
from readback.history.interference import possible_changes
from readback.history.outlines import UNKNOWN, outline
from readback.history.versions import OnlyEditsError, Version, effect_of
from readback.history.view import History
from readback.model.events import Change
from readback.model.session import Placed, Scope, Session
from readback.paths import comparable, flavour, is_inside, relative, with_parents
from readback.periods import Period
from readback.transcripts.layout import is_client_file
from readback.transcripts.repositories import checkout_of, in_main_tree, project_of

_UNRECORDED = "what a command wrote to it is not recorded"


class FilePatch(NamedTuple):
    name: str
    text: str = ""
    fault: str = ""
    """Why it has no text, or what its text lacks."""


class _LeftOutError(Exception):
    pass


class Rescue:
    def __init__(self, history: History, session: Session, until: int) -> None:
        self._history = history
        self._session = session
        steps = versions.versions_of(history, Scope(Period(0, until + 1), session=session), "")
        steps = [step for step in steps if not is_client_file(step.event.path)]
        self.changes = [step for step in steps if effect_of(step) != "read"]
        trees = Counter(_tree_of(session, step.event.path) for step in self.changes)
        self.root = next((tree for tree, _ in trees.most_common() if tree), session.project)
        self._files: dict[str, list[Version]] = {}
        self._moved_here: set[str] = set()
        self._renamed: dict[str, str] = {}
        for step in steps:
            self._file(step)

    def patches(self) -> Iterator[FilePatch]:
        for key, steps in sorted(self._files.items()):
            changes = [step for step in steps if effect_of(step) != "read"]
            if not changes or (key in self._renamed.values() and len(steps) == 1):
                continue
            name = self._name(changes[0].event.path)
            try:
                patch = self._patch(name, steps)
            except (WithheldError, _LeftOutError) as error:
                patch = FilePatch(name, fault=str(error))
            if patch.text or patch.fault:
                yield patch

    def _file(self, step: Version) -> None:
        """File a step under its path. One that removes a folder is a step of each file in it."""
        session, event = step
        key = comparable(event.path)
        self._files.setdefault(key, []).append(step)
        if not isinstance(event, Change) or not event.inferred or event.rewound:
            return
        if event.effect == "create":
            self._moved_here.add(key)
            if source := self._renamed_unseen(event):
                self._renamed[key] = comparable(source)
        elif event.effect == "delete" and not self._is_moved(event):
            for inner in [path for path in self._files if path.startswith(f"{key}/")]:
                path = self._files[inner][0].event.path
                self._files[inner].append(Placed(session, replace(event, path=path)))

    def _is_moved(self, deleted: Change) -> bool:
        history, session = self._history, self._session
        created = (c for c in history.events.changes_by(session, deleted) if c.effect == "create")
        return any(versions.source_of_move(history, session, c) == deleted.path for c in created)

    def _renamed_unseen(self, event: Change) -> str:
        """The source of a move that git can repeat without knowing what the file holds."""
        source = versions.source_of_move(self._history, self._session, event)
        suffix = os.path.splitext(source)[1]  # Without one, either may be a folder.
        if not (suffix and event.path.endswith(suffix)):
            return ""
        steps = [*self._files.get(comparable(source), ()), *self._files[comparable(event.path)]]
        is_unseen = all(step.event.call == event.call for step in steps)
        is_here = is_inside(source, self.root) and is_inside(event.path, self.root)
        # The same command may have made the source, as `jq . a > b && mv b a` does.
        moved = Placed(self._session, replace(event, path=source))
        is_old = not possible_changes(self._history, moved, event.time)
        return source if is_unseen and is_here and is_old else ""

    def _patch(self, name: str, steps: list[Version]) -> FilePatch:
        if not is_inside(steps[0].event.path, self.root):
            raise _LeftOutError(f"it is outside {self.root}")
        if not self._moved_here.isdisjoint(with_parents(comparable(steps[0].event.path))[1:]):
            raise _LeftOutError("its folder was moved, with files that are not recorded")
        kept = [step for step in steps if not step.event.rewound]
        faults = ["its rewound changes are left out"] * any(
            step.event.rewound and effect_of(step) != "read" for step in steps
        )
        changes = [step for step in kept if effect_of(step) != "read"]
        if not changes:
            raise _LeftOutError("its changes were rewound")
        if source := self._renamed.get(comparable(steps[0].event.path)):
            faults += ["only its move is known"] * (len(changes) > 1)
            old = self._name(self._files[source][0].event.path)
            return FilePatch(name, git_rename(old, name), "; ".join(faults))
        before, after, doubts = self._ends(kept, changes)
        if before and after and "\r\n" in after and "\r" not in before:
            before = before.replace("\n", "\r\n")  # The client records originals without them.
        return FilePatch(name, self._diff(name, before, after), "; ".join([*faults, *doubts]))

    def _ends(
        self, steps: list[Version], changes: list[Version]
    ) -> tuple[str | None, str | None, list[str]]:
        """The file before the session and after it; None where it did not exist."""
        history, first = self._history, changes[0]
        try:
            # `mv` may replace a file that the session has seen.
            is_new = effect_of(first) == "create" and (first == steps[0] or not _is_inferred(first))
            before = None if is_new else self._found_by(first)
            if effect_of(changes[-1]) == "delete":
                return before, None, []
            earlier = versions.versions_before(history, first.event.path, first.event.time)
            own = steps[steps.index(first) :]
            rebuilt = versions.rebuild(history, [*earlier, *own])
        except OnlyEditsError:
            return *self._outlined(changes), []
        if not rebuilt.fits:
            return *self._outlined(changes), []
        if rebuilt.step not in own:
            raise _LeftOutError(_UNRECORDED)
        is_stale = changes[-1] in own[own.index(rebuilt.step) + 1 :]
        return (
            before,
            rebuilt.content,
            ["what a later command wrote to it is not recorded"] * is_stale,
        )

    def _found_by(self, first: Version) -> str:
        history = self._history
        if (before := versions.recorded(history, first).before) is not None:
            return before
        earlier = versions.versions_before(history, first.event.path, first.event.time)
        rebuilt = versions.rebuild(history, earlier)
        # The session's own look at the file is its start, whatever it ran before changing it.
        is_own = rebuilt.step.session == self._session
        if not is_own and possible_changes(history, rebuilt.step, first.event.time - 1):
            raise OnlyEditsError
        return rebuilt.content

    def _outlined(self, changes: list[Version]) -> tuple[str, str]:
        edits = [versions.recorded(self._history, step) for step in changes]
        if effect_of(changes[-1]) == "delete":
            raise _LeftOutError("it was deleted, and what it held is not recorded")
        if edits[0].after is not None and not edits[0].hunks:
            raise _LeftOutError("what it held before is not recorded; it can be recovered whole")
        if not all(edit.hunks for edit in edits):
            raise _LeftOutError(_UNRECORDED)
        if not (ends := outline(edits, changes[0].event.path)):
            raise _LeftOutError("its recorded edits do not fit together")
        return ends

    def _diff(self, name: str, before: str | None, after: str | None) -> str:
        """With as much context as is known and holds no secret."""
        redact = self._history.redact
        for context in (3, 2, 1):
            text = git_diff(name, before, after, context)
            # Whole files are redacted too, since a hunk can begin in the middle of a key.
            is_safe = text == git_diff(name, before, after, context, redact) == redact(text)
            if is_safe and UNKNOWN not in text:
                return text
        raise _LeftOutError(
            "too little of it is recorded" if is_safe else "its change holds or borders on a secret"
        )

    def _name(self, path: str) -> str:
        name = relative(path, self.root)
        return name.replace(flavour(path).sep, "/") if name != path else path


def _is_inferred(step: Version) -> bool:
    return isinstance(step.event, Change) and step.event.inferred


def _tree_of(session: Session, path: str) -> str:
    """The top of the checkout that holds a file, if it is of the session's project."""
    project, above = comparable(session.project), with_parents(path)[1:]
    if top := checkout_of(flavour(path).dirname(path)):
        is_gone_worktree = in_main_tree(path) != path and in_main_tree(top) == top
        if comparable(project_of(top)) == project and not is_gone_worktree:
            return top
    # A worktree that is not on this disk shows only in the paths.
    is_in_worktree = in_main_tree(path) != path or not is_inside(path, session.project)
    if is_in_worktree and is_inside(path, session.folder) and comparable(session.folder) != project:
        return session.folder
    return next((folder for folder in above if comparable(in_main_tree(folder)) == project), "")
