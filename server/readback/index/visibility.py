"""Decides which files' text may be in the index."""

from collections.abc import Collection, Mapping
from functools import cached_property

from readback.archive.bundle import SUFFIX
from readback.index.catalog import Entry
from readback.index.sources import source_of
from readback.paths import slug
from readback.privacy.hiding import Rules
from readback.transcripts.store import Stamp


class Visibility:
    """Hiding covers a session's every file, and follows it into its forks and memory notes."""

    def __init__(
        self, rules: Rules, entries: Collection[Entry], present: Mapping[str, Stamp]
    ) -> None:
        self.rules = rules
        self.hidden = set(rules.sessions)
        self._entries = list(entries)
        self._present = present
        self._hidden_openings: set[int] = set()
        self._hidden_folders: dict[str, bool] = {}
        self._projects: dict[str, set[str]] | None = None
        if any(rules):
            for entry in entries:
                self._judge(entry)
        while self.hidden and sum(map(self._inherit, entries)):
            pass

    def learn(self, entry: Entry) -> None:
        self._entries.append(entry)
        self._projects = None if entry.identity.project else self._projects
        self._judge(entry)
        self._inherit(entry)

    def shows(self, entry: Entry) -> bool:
        path, session = entry.path, entry.identity.session
        if session in self.hidden:
            return False
        if path.endswith(".md"):
            # With no transcript to name the project, nothing says that it is not hidden.
            projects = self._projects_at(path)
            return bool(projects) and not any(map(self._hides_folder, projects))
        source = source_of(path) if "/agent-" in path else None
        if source and source.kind == "agent" and f"{session}.jsonl" not in self._names:
            # In a session's own folder, it was left behind when the transcript was deleted.
            return not source.session and session + SUFFIX not in self._names
        return True

    def project_of_note(self, path: str) -> str:
        return min(self._projects_at(path), default="")

    @cached_property
    def _names(self) -> set[str]:
        return {path.rpartition("/")[2] for path in self._present}

    def _projects_at(self, note: str) -> set[str]:
        """The projects that the folder of a memory note may belong to."""
        if self._projects is None:
            self._projects = {}
            homes = {
                (e.path.split("/", 2)[1], e.identity.project)
                for e in self._entries
                if e.identity.project and not e.path.startswith("pulled/")
            }
            for folder, project in homes:
                for name in (folder, project):
                    self._projects.setdefault(slug(name), set()).add(project)
        return self._projects.get(slug(source_of(note).folder), set())

    def _judge(self, entry: Entry) -> None:
        identity = entry.identity
        marked = (
            self.rules.store_folders
            and entry.path.startswith("projects/")
            and slug(entry.path.split("/", 2)[1]) in self.rules.store_folders
        )
        folders = filter(None, (identity.project, *identity.folders))
        if identity.session and (marked or any(map(self._hides_folder, folders))):
            self.hidden.add(identity.session)

    def _inherit(self, entry: Entry) -> bool:
        """Pass hiding on from a parent session. True if that changed anything."""
        identity, hidden, openings = entry.identity, self.hidden, self._hidden_openings
        before = len(hidden) + len(openings)
        if identity.first_key in openings or not hidden.isdisjoint(identity.forked_from):
            hidden.add(identity.session)
        # Older clients do not mark a fork, but it opens with its parent's first record.
        if identity.session in hidden and identity.first_key and not identity.forked_from:
            openings.add(identity.first_key)
        return len(hidden) + len(openings) > before

    def _hides_folder(self, folder: str) -> bool:
        if folder not in self._hidden_folders:
            self._hidden_folders[folder] = self.rules.hides_folder(folder)
        return self._hidden_folders[folder]
