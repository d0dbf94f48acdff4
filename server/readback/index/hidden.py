"""Which sessions are hidden, by a rule or through a fork, and so whose text the index may hold."""

import os
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from readback.archive.bundle import SUFFIX
from readback.index.sources import IndexedFile, source_of
from readback.model.session import Identity
from readback.paths import with_parents
from readback.places import Places
from readback.privacy import hiding
from readback.privacy.hiding import MARKER, Parent, matches
from readback.transcripts.layout import (
    PROJECTS,
    is_note,
    is_subagents,
    project_folder,
    slug,
    stem_of,
)
from readback.transcripts.store import Stamp


class Rules(NamedTuple):
    """Everything that hides, at one moment."""

    sessions: frozenset[str] = frozenset()
    store_folders: frozenset[str] = frozenset()
    working_folders: frozenset[str] = frozenset()
    exclude: tuple[str, ...] = ()
    parents: tuple[tuple[str, Parent], ...] = ()

    def hides_folder(self, folder: str) -> bool:
        """Whether a working folder, or one above it, is marked or excluded."""
        if self.store_folders and slug(folder) in self.store_folders:
            return True
        if not self.working_folders and not self.exclude:
            return False
        return any(
            above in self.working_folders or matches(above, self.exclude)
            for above in with_parents(folder)
        )


def current_rules(
    places: Places, in_store: Iterable[str], candidates: Iterable[str], exclude: tuple[str, ...]
) -> Rules:
    """Look for markers now: those found in the store, and any at the candidate paths."""
    lists = hiding.look(places, in_store, candidates)
    projects = os.path.join(places.store, PROJECTS, "")
    sessions, store_folders, working_folders = set(lists.forgotten), set(), set()
    for path in lists.markers:
        folder, name = os.path.split(path)
        if name != MARKER:
            sessions.add(stem_of(name.removesuffix(MARKER)).lower())
        elif not path.startswith(projects):
            working_folders.add(folder)
        else:
            # Directly in projects/ it names no project, so it hides them all.
            inside = folder[len(projects) :].split(os.sep)
            store_folders.add(slug(inside[0]))
            sessions.update(inside[1:2])
            if not inside[0]:
                exclude += ("*",)
    return Rules(
        frozenset(sessions),
        frozenset(store_folders),
        frozenset(working_folders),
        exclude,
        tuple(lists.parents.items()),
    )


class Lineage:
    def __init__(
        self, rules: Rules, identities: Iterable[Identity], also: Iterable[str] = ()
    ) -> None:
        """`also` names sessions that are hidden for where their files lie."""
        self.hidden = {*rules.sessions, *also}
        self.hides_folder = cache(rules.hides_folder)
        self._rules = rules
        self._openings: set[int] = set()
        self._known = [
            *identities,
            *(Identity(name, "", [*was.folders], [], was.opening) for name, was in rules.parents),
        ]
        while any(rules) and sum(map(self._judge, self._known)):
            pass

    def learn(self, identity: Identity) -> None:
        self._known.append(identity)
        self._judge(identity)

    def new_parents(self) -> dict[str, Parent]:
        """The hidden sessions that have forks, and are not yet remembered."""
        hidden = [identity for identity in self._known if identity.session in self.hidden]
        named = {parent for identity in hidden for parent in identity.forked_from}
        opened_by: dict[int, set[str]] = {}
        for identity in hidden:
            opened_by.setdefault(identity.first_key, set()).add(identity.session)
        remembered = dict(self._rules.parents)
        return {
            i.session: Parent(tuple(i.places), 0 if i.forked_from else i.first_key)
            for i in hidden
            if i.project
            and i.session not in remembered
            and (i.session in named or (i.first_key and len(opened_by[i.first_key]) > 1))
        }

    def _judge(self, identity: Identity) -> bool:
        """True if that hid something new."""
        hidden, openings, session = self.hidden, self._openings, identity.session
        before = len(hidden) + len(openings)
        if session and (
            identity.first_key in openings
            or not hidden.isdisjoint(identity.forked_from)
            or any(map(self.hides_folder, identity.places))
        ):
            hidden.add(session)
        # Older clients do not mark a fork, but it opens with its parent's first record.
        if session in hidden and identity.first_key and not identity.forked_from:
            openings.add(identity.first_key)
        return len(hidden) + len(openings) > before


class Visibility:
    """Hiding covers a session's every file, and its memory notes."""

    def __init__(
        self, rules: Rules, entries: Collection[IndexedFile], present: Mapping[str, Stamp]
    ) -> None:
        self.rules = rules
        self._entries = list(entries)
        self._present = present
        self._projects: dict[str, set[str]] | None = None
        marked = (entry.identity.session for entry in entries if self._in_marked_folder(entry))
        self.lineage = Lineage(rules, (entry.identity for entry in entries), marked)
        self.hidden = self.lineage.hidden

    def learn(self, entry: IndexedFile) -> None:
        self._entries.append(entry)
        if entry.identity.project:
            self._projects = None
        if self._in_marked_folder(entry):
            self.hidden.add(entry.identity.session)
        self.lineage.learn(entry.identity)

    def shows(self, entry: IndexedFile) -> bool:
        path, session = entry.path, entry.identity.session
        if session in self.hidden:
            return False
        if is_note(path):
            # With no transcript to name the project, nothing says that it is not hidden.
            projects = self._projects_at(path)
            return bool(projects) and not any(map(self.lineage.hides_folder, projects))
        if is_subagents(path) and session not in self._names:
            # In a session's own folder, it was left behind when the transcript was deleted.
            return not source_of(path).session and session + SUFFIX not in self._names
        return True

    def project_of_note(self, path: str) -> str:
        return min(self._projects_at(path), default="")

    @cached_property
    def _names(self) -> set[str]:
        return set(map(stem_of, self._present))

    def _projects_at(self, note: str) -> set[str]:
        """The projects that the folder of a memory note may belong to."""
        if self._projects is None:
            self._projects = {}
            homes = {
                (project_folder(e.path), e.identity.project)
                for e in self._entries
                if e.identity.project and not e.path.startswith("pulled/")
            }
            for folder, project in homes:
                for name in (folder, project):
                    self._projects.setdefault(slug(name), set()).add(project)
        return self._projects.get(slug(source_of(note).folder), set())

    def _in_marked_folder(self, entry: IndexedFile) -> bool:
        marked = self.rules.store_folders
        folder = project_folder(entry.path) if marked and entry.identity.session else ""
        return bool(folder) and slug(folder) in marked
