"""The one door to the store: which files exist, and opening those on the allowlist."""

import os
import re
import stat
import time
from pathlib import Path
from typing import BinaryIO, NamedTuple

from readback.privacy.hiding import MARKER

HISTORY = "history.jsonl"
_INDEXED = re.compile(r"projects/(?:.+\.jsonl|[^/]+/memory/[^/]+\.md)|history\.jsonl", re.S)
_ON_REQUEST = re.compile(r"sessions/[^/]+\.json|projects/[^/]+/[^/]+/tool-results/[^/]+\.txt")
# Some file systems keep times to two seconds, so a folder this fresh may change unseen.
_SETTLED_NS = 2_500_000_000

Stamp = tuple[int, int, int, int, int]
"""Size, modification time, change time, inode and mode: one changes whenever the file does."""


class Listing(NamedTuple):
    files: dict[str, Stamp]
    """By path relative to the store, with forward slashes."""
    markers: list[str]


class _Folder(NamedTuple):
    modified: int
    files: list[tuple[str, str]]
    folders: list[str]
    markers: list[str]
    links: list[str]


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._prefix = os.path.join(root, "")
        self._folders: dict[str, _Folder] = {}

    def open(self, path: str) -> BinaryIO:
        """Open a regular file that is on the allowlist, after links are resolved."""
        flags = os.O_RDONLY
        for name in ("O_BINARY", "O_NONBLOCK", "O_NOFOLLOW"):  # A FIFO must not block the open.
            flags |= getattr(os, name, 0)
        handle = os.open(self._resolved(path), flags)
        if not stat.S_ISREG(os.fstat(handle).st_mode):
            os.close(handle)
            raise PermissionError(f"{path} is not a regular file")
        return open(handle, "rb", buffering=1 << 16)

    def process_files(self) -> list[str]:
        try:
            names = os.listdir(self._prefix + "sessions")
        except OSError:
            return []
        return [f"sessions/{name}" for name in names if name.endswith(".json")]

    def scan(self) -> Listing:
        """Stamp every file that is indexed. This runs on every call: one `stat` a file."""
        listing = Listing({}, [])
        files, links = listing.files, [HISTORY]
        todo = ["projects"] if not os.path.islink(self._prefix + "projects") else []
        for path in todo:
            if not (folder := self._folder(path)):
                continue
            todo += folder.folders
            links += folder.links
            listing.markers.extend(folder.markers)
            for name, full in folder.files:
                try:
                    s = os.lstat(full)
                except OSError:
                    continue
                files[name] = (s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino, s.st_mode)
        for name in links:
            try:
                files[name] = stamp_of(os.stat(self._resolved(name)))
            except OSError:
                continue
        return listing

    def _resolved(self, path: str) -> str:
        real = os.path.realpath(self._prefix + path)
        inside = real.removeprefix(self._prefix).replace(os.sep, "/")
        kind = _ON_REQUEST if _ON_REQUEST.fullmatch(path) else _INDEXED
        same_type = os.path.splitext(path)[1] == os.path.splitext(inside)[1]
        if not (real.startswith(self._prefix) and kind.fullmatch(inside) and same_type):
            raise PermissionError(f"{path} is outside what readback may read")
        return real

    def _folder(self, path: str) -> _Folder | None:
        try:
            modified = os.lstat(self._prefix + path).st_ctime_ns if os.name == "posix" else 0
            known = self._folders.get(path)
            if known and modified and known.modified == modified:
                return known
            settled = time.time_ns() - modified > _SETTLED_NS
            folder = self._folders[path] = self._list(path, modified if settled else 0)
        except OSError:
            return None
        return folder

    def _list(self, path: str, modified: int) -> _Folder:
        folder = _Folder(modified, [], [], [], [])
        with os.scandir(self._prefix + path) as entries:
            for entry in entries:
                name = f"{path}/{entry.name}"
                if name.endswith(MARKER):
                    folder.markers.append(name)
                elif entry.is_dir(follow_symlinks=False):
                    if entry.name != "tool-results":
                        folder.folders.append(name)
                elif not _INDEXED.fullmatch(name) or not name.isprintable():
                    continue
                elif entry.is_symlink():
                    folder.links.append(name)
                else:
                    folder.files.append((name, entry.path))
        return folder


def stamp_of(s: os.stat_result) -> Stamp:
    return (s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino, s.st_mode)
