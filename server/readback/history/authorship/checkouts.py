"""The one door to a project's own files and to its repository: reach is checked here."""

import os
import stat
from functools import cached_property

from readback import catalog
from readback.errors import NotFoundError, UsageError
from readback.history.access import WithheldError
from readback.history.authorship.git import Git
from readback.history.view import History
from readback.model.events import Change
from readback.paths import comparable, is_inside, relative, with_parents
from readback.privacy.credential_files import is_credential_file
from readback.privacy.reach import grant
from readback.transcripts.repositories import checkout_of, project_of

MAX_BYTES = 2 << 20
MAX_LINES = 30_000


class Checkout:
    """A working tree, or a project's folder that is not under git, that the caller may look at."""

    def __init__(self, history: History, folder: str, file: str = "") -> None:
        self._history = history
        self.root = os.path.realpath(_root_of(history, folder))
        self.project = project_of(self.root)
        self._check_reach(folder, file)
        real = os.path.realpath(folder)
        if not is_inside(real, self.root):
            raise _leads_out(folder)
        if any(history.index.hides(history.scan, "", spelt) for spelt in {folder, real}):
            raise WithheldError("This folder is hidden from readback, so nothing in it is read.")

    @cached_property
    def git(self) -> Git | None:
        return Git.of(self.root)

    def withholds(self, name: str) -> bool:
        path, history = os.path.join(self.root, name), self._history
        return (
            is_credential_file(path)
            or ".git" in name.lower().split("/")
            or is_inside(path, str(history.places.store))
            or is_inside(path, os.path.realpath(history.places.home))
            or history.index.hides(history.scan, "", os.path.dirname(path))
        )

    def locate(self, path: str) -> str:
        """The file that a path leads to, as git would name it."""
        real = os.path.realpath(path)
        if not is_inside(real, self.root):
            raise _leads_out(path)
        name = relative(real, self.root).replace(os.sep, "/")
        if self.withholds(name) or is_credential_file(path):
            raise WithheldError(
                f"{path} is hidden, or holds credentials or settings, so it is never read."
            )
        return name

    def lines_of(self, name: str) -> list[str]:
        path = os.path.join(self.root, name)
        try:
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise UsageError(f"{path} is not a file. Name one file, or a commit.")
            with open(path, "rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise NotFoundError(f"{path} cannot be read: {error.strerror}.") from None
        if len(data) > MAX_BYTES or data.count(b"\n") > MAX_LINES or b"\0" in data:
            files = self._history.caller.tool(catalog.FILES)
            too_large = f"is larger than {MAX_BYTES >> 20} MB or {MAX_LINES:,} lines"
            fault = "is not text" if b"\0" in data else too_large
            raise UsageError(f"{path} {fault}. {files} shows who changed it.")
        text = data.decode("utf-8-sig", errors="replace")
        return text.removesuffix("\n").split("\n") if text else []

    def _check_reach(self, folder: str, file: str) -> None:
        history, caller = self._history, self._history.caller
        extent = history.settings.diffs
        is_own = bool(caller.project) and _is_same(self.project, caller.project)
        has_seen = bool(file) and self._was_changed_by_caller(file)
        if grant(extent, caller, in_own_project=is_own, has_seen=has_seen) == "nothing":
            needed = "project" if is_own or caller.owner else "all"
            raise WithheldError(
                f"Withheld: the setting diffs = {extent} does not reach the files in {folder} from "
                f"here. The user can allow it with {history.how_to_set('diffs', needed)}."
            )

    def _was_changed_by_caller(self, file: str) -> bool:
        session = self._history.sessions.by_id(self._history.caller.session)
        changes = self._history.events.of(session, Change, copies=True) if session else []
        return any(c.outcome == "ok" and comparable(c.path) == comparable(file) for c in changes)


def _root_of(history: History, folder: str) -> str:
    """The nearest folder with a `.git`, else the project that holds this one, else itself."""
    if (top := checkout_of(folder)) and top != os.path.expanduser("~"):
        return top
    caller = history.caller
    if not caller.owner and is_inside(folder, caller.project):
        return caller.project
    known = set(map(comparable, history.sessions.project_paths()))
    return next((f for f in with_parents(folder) if comparable(f) in known), folder)


def _leads_out(path: str) -> WithheldError:
    return WithheldError(f"{path} is a link that leads out of its project, so it is not read.")


def _is_same(path: str, other: str) -> bool:
    return comparable(os.path.realpath(path)) == comparable(os.path.realpath(other))
