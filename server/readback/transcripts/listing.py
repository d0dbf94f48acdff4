"""Lists and stamps the files that are indexed. This runs on every call."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from readback.privacy.hiding import MARKER
from readback.transcripts.store import HISTORY, INDEXED, Stamp, Store, stamp_of
from readback.transcripts.watch import Watcher

# Some file systems keep times to two seconds, so a folder this fresh may change unseen.
_SETTLED_NS = 2_500_000_000


class Listing(NamedTuple):
    files: dict[str, Stamp]
    markers: list[str]


class _Folder(NamedTuple):
    changed: int
    files: list[str]
    folders: list[str]
    markers: list[str]
    links: list[str]


class Lister:
    """Costs one `stat` a file, or with a watcher, one for each file that was written."""

    def __init__(self, store: Store, *, watch: bool = False) -> None:
        self.focus: Callable[[str], bool] | None = None
        """If set, says which folders under projects/ are listed."""
        self._store = store
        self._folders: dict[str, _Folder] = {}
        self._watcher: Watcher | None = None
        self._last = Listing({}, [])
        self._root: tuple[int, int] | None = None
        self._unwatched: list[str] = []
        """What lies outside the watched folders, or leads there."""
        with suppress(OSError):
            self._watcher = Watcher(store.root) if watch else None

    def look(self) -> Listing:
        changed = self._watcher.changed_files() if self._watcher else None
        root, self._root = self._root, self._identify_root()
        if changed is None or not root or root != self._root:
            self._walk()
        files = dict(self._last.files)
        for path in {*self._unwatched, *(files.keys() & changed if changed else ())}:
            try:
                files[path] = self._last.files[path] = stamp_of(os.stat(self._store.resolve(path)))
            except OSError:
                files.pop(path, None)
        return Listing(files, self._last.markers)

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = None

    def _identify_root(self) -> tuple[int, int] | None:
        try:
            status = os.lstat(self._store.prefix + "projects")
        except OSError:
            return None
        return status.st_dev, status.st_ino

    def _walk(self) -> None:
        files, markers = self._last = Listing({}, [])
        self._unwatched, prefix = [HISTORY], self._store.prefix
        todo = [] if os.path.islink(prefix + "projects") else ["projects"]
        for path in todo:
            if not (folder := self._folder(path)):
                continue
            todo += filter(self.focus, folder.folders) if path == "projects" else folder.folders
            markers += folder.markers
            self._unwatched += folder.links
            for name in folder.files:
                try:
                    status = os.lstat(prefix + name)
                except OSError:
                    continue
                files[name] = stamp_of(status)
                if status.st_nlink > 1:
                    self.close()  # It can be written through a name that is not watched.

    def _folder(self, path: str) -> _Folder | None:
        try:
            # Windows keeps no time that is sure to move when a folder's entries change.
            changed = os.lstat(self._store.prefix + path).st_ctime_ns if os.name == "posix" else 0
            known = self._folders.get(path)
            if known and changed and known.changed == changed:
                return known
            self._watch(path)
            settled = time.time_ns() - changed > _SETTLED_NS
            folder = self._folders[path] = self._read(path, changed if settled else 0)
        except OSError:
            return None
        return folder

    def _watch(self, path: str) -> None:
        try:
            if self._watcher:
                self._watcher.add(path)
        except OSError:
            self.close()

    def _read(self, path: str, changed: int) -> _Folder:
        folder = _Folder(changed, [], [], [], [])
        with os.scandir(self._store.prefix + path) as entries:
            for entry in entries:
                name = f"{path}/{entry.name}"
                if name.endswith(MARKER):
                    folder.markers.append(name)
                elif entry.is_dir(follow_symlinks=False):
                    folder.folders.extend([name] if entry.name != "tool-results" else [])
                elif (name.endswith(".jsonl") or INDEXED.fullmatch(name)) and name.isprintable():
                    (folder.links if entry.is_symlink() else folder.files).append(name)
        return folder
