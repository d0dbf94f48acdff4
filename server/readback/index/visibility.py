"""Decides which files' text may be in the index."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from readback.index.catalog import Entry
from readback.index.sources import source_of
from readback.paths import slug
from readback.privacy.hiding import Rules


class Visibility:
    """Hiding covers a session's every file, and follows it into its forks and memory notes."""

    def __init__(self, rules: Rules, entries: Collection[Entry], present: Iterable[str]) -> None:
        self.rules = rules
        self.hidden = set(rules.sessions)
        self._hidden_openings: set[int] = set()
        self._hidden_folders: dict[str, bool] = {}
        self._projects: dict[str, set[str]] = defaultdict(set)
        sources = [source_of(path) for path in present]
        self._transcripts = {source.session for source in sources if source.kind == "main"}
        self._bundled = {s.session for s in sources if s.kind in ("archive", "pulled")}
        for entry in entries:
            self.learn(entry)
        while self.hidden and any([self._inherit(entry) for entry in entries]):  # noqa: C419
            pass

    def learn(self, entry: Entry) -> None:
        source, identity = source_of(entry.path), entry.identity
        if source.kind in ("main", "agent", "archive") and identity.project:
            folder = source.folder or slug(identity.folders[0] if identity.folders else "")
            for name in (slug(folder), slug(identity.project)):
                self._projects[name].add(identity.project)
        marked = source.kind != "pulled" and slug(source.folder) in self.rules.store_folders
        if marked or any(
            map(self._hides_folder, filter(None, (identity.project, *identity.folders)))
        ):
            self.hidden.add(identity.session)
        self._inherit(entry)

    def shows(self, entry: Entry) -> bool:
        source, session = source_of(entry.path), entry.identity.session
        if source.kind in ("history", "ignored"):
            return True
        if session in self.hidden:
            return False
        if source.kind == "note":
            # With no transcript to name the project, nothing says that it is not hidden.
            projects = self._projects.get(slug(source.folder), set())
            return bool(projects) and not any(map(self._hides_folder, projects))
        if source.kind == "agent" and session not in self._transcripts:
            # Inside a session's own folder, it was left behind when the transcript was deleted.
            return not source.session and session not in self._bundled
        return True

    def project_of_note(self, path: str) -> str:
        return min(self._projects.get(slug(source_of(path).folder), ()), default="")

    def _inherit(self, entry: Entry) -> bool:
        """Pass hiding on from a parent session. True if that changed anything."""
        identity, before = entry.identity, len(self.hidden) + len(self._hidden_openings)
        if identity.first_key in self._hidden_openings or self.hidden.intersection(
            identity.forked_from
        ):
            self.hidden.add(identity.session)
        # Older clients do not mark a fork, but it opens with its parent's first record.
        if identity.session in self.hidden and identity.first_key and not identity.forked_from:
            self._hidden_openings.add(identity.first_key)
        return len(self.hidden) + len(self._hidden_openings) > before

    def _hides_folder(self, folder: str) -> bool:
        if folder not in self._hidden_folders:
            self._hidden_folders[folder] = self.rules.hides_folder(folder)
        return self._hidden_folders[folder]
