"""The one door to the store: opening the files that are on the allowlist."""

import os
import re
import stat
import sys
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

INDEXED = re.compile(r"projects/(?:.+\.jsonl|[^/]+/memory/[^/]+\.md)|history\.jsonl", re.DOTALL)
_ON_REQUEST = re.compile(r"sessions/[^/]+\.json|projects/[^/]+/[^/]+/tool-results/[^/]+\.txt")


class Stamp(Struct, frozen=True, array_like=True, gc=False):
    """Some part of it changes whenever the file does."""

    size: int
    modified_ns: int
    changed_ns: int
    inode: int
    mode: int

    @property
    def modified(self) -> int:
        return self.modified_ns // 1_000_000


class Store:
    """Paths are relative to the store, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.prefix = os.path.join(root, "")
        self._located = _beyond_max_path(self.prefix) if sys.platform == "win32" else self.prefix

    def locate(self, path: str) -> str:
        """The path as the system takes it, however long it is."""
        return self._located + path.replace("/", os.sep)

    def open(self, path: str) -> BinaryIO:
        flags = os.O_RDONLY
        for name in ("O_BINARY", "O_NONBLOCK", "O_NOFOLLOW"):  # A FIFO must not block the open.
            flags |= getattr(os, name, 0)
        handle = os.open(self.resolve(path), flags)
        if not stat.S_ISREG(os.fstat(handle).st_mode):
            os.close(handle)
            raise PermissionError(f"{path} is not a regular file")
        return open(handle, "rb")

    def resolve(self, path: str) -> str:
        """Where a path really leads, if that is to an allowed file of the same sort."""
        real = os.path.realpath(self.locate(path))
        inside = real.removeprefix(self._located).replace(os.sep, "/")
        allowed = _ON_REQUEST if _ON_REQUEST.fullmatch(path) else INDEXED
        same_type = os.path.splitext(path)[1] == os.path.splitext(inside)[1]
        if not (real.startswith(self._located) and allowed.fullmatch(inside) and same_type):
            raise PermissionError(f"{path} is outside what readback may read")
        return real

    def process_files(self) -> list[str]:
        try:
            names = os.listdir(self.locate("sessions"))
        except OSError:
            return []
        return [f"sessions/{name}" for name in names if name.endswith(".json")]


def _beyond_max_path(folder: str) -> str:
    """Windows stops at 260 characters without this mark, and a project's folder alone has 200."""
    if folder.startswith("\\\\?\\"):
        return folder
    return f"\\\\?\\UNC{folder[1:]}" if folder.startswith("\\\\") else f"\\\\?\\{folder}"


def stamp_of(s: os.stat_result) -> Stamp:
    # On Windows, `stat` gives the creation time as st_ctime, and `fstat` the change time.
    changed_ns = 0 if sys.platform == "win32" else s.st_ctime_ns
    return Stamp(s.st_size, s.st_mtime_ns, changed_ns, s.st_ino, s.st_mode)
