"""Decides which files' text may be in the index."""

from collections.abc import Collection, Mapping
from functools import cached_property

from readback.archive.bundle import SUFFIX
from readback.index.catalog import Entry
from readback.index.lineage import Lineage
from readback.index.sources import source_of
from readback.paths import slug
from readback.privacy.hiding import Rules
from readback.transcripts.store import Stamp


class Visibility:
    """Hiding covers a session's every file, and its memory notes."""

    def __init__(
        self, rules: Rules, entries: Collection[Entry], present: Mapping[str, Stamp]
    ) -> None:
        self.rules = rules
        self._entries = list(entries)
        self._present = present
        self._projects: dict[str, set[str]] | None = None
        marked = (entry.identity.session for entry in entries if self._in_marked_folder(entry))
        self.lineage = Lineage(rules, (entry.identity for entry in entries), marked)
        self.hidden = self.lineage.hidden

    def learn(self, entry: Entry) -> None:
        self._entries.append(entry)
        if entry.identity.project:
            self._projects = None
        if self._in_marked_folder(entry):
            self.hidden.add(entry.identity.session)
        self.lineage.learn(entry.identity)

    def shows(self, entry: Entry) -> bool:
        path, session = entry.path, entry.identity.session
        if session in self.hidden:
            return False
        if path.endswith(".md"):
            # With no transcript to name the project, nothing says that it is not hidden.
            projects = self._projects_at(path)
            return bool(projects) and not any(map(self.lineage.hides_folder, projects))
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

    def _in_marked_folder(self, entry: Entry) -> bool:
        marked = self.rules.store_folders
        is_ours = bool(marked and entry.identity.session) and entry.path.startswith("projects/")
        return is_ours and slug(entry.path.split("/")[1]) in marked
