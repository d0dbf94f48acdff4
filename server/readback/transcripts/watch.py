"""Asks Linux what changed in the store, so that a running server need not `stat` every file.

The kernel queues an event before the write that causes it returns, so nothing is missed by
reading the queue at the start of a call. Where that cannot be relied on, there is no watcher.
"""

import os
import sys
from pathlib import Path
from typing import Any

# A network or shared file system reports only the changes made from this machine.
_LOCAL = ("ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay")
_SHARE_OF_WATCHES = 32
"""Watches are a limited resource of the user's, and editors need them too."""


class Watcher:
    _content: int
    _mask: int
    _most: int
    _root: Path
    _folders: dict[int, str]
    _queue: Any

    def __init__(self, root: Path) -> None:
        """Raises OSError where watching is not possible or not reliable."""
        if sys.platform != "linux" or _file_system(root) not in _LOCAL:
            raise OSError("this store cannot be watched")
        from inotify_simple import INotify, flags

        self._content = flags.MODIFY | flags.ATTRIB
        names = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
        self._mask = self._content | names | flags.DELETE_SELF | flags.MOVE_SELF | flags.ONLYDIR
        limit = int(Path("/proc/sys/fs/inotify/max_user_watches").read_text())
        self._most = limit // _SHARE_OF_WATCHES
        self._root = root
        self._folders = {}
        self._queue = INotify()

    def add(self, folder: str) -> None:
        """To be called before the folder is listed."""
        if len(self._folders) >= self._most:
            raise OSError("too many folders to watch")
        self._folders[self._queue.add_watch(self._root / folder, self._mask)] = folder

    def changed_files(self) -> set[str] | None:
        """The files written since the last call. None if anything came, went or was missed."""
        events = self._queue.read(timeout=0)
        if any(event.mask & ~self._content for event in events):
            return None
        return {f"{self._folders[event.wd]}/{event.name}" for event in events}

    def close(self) -> None:
        self._queue.close()


def _file_system(root: Path) -> str:
    import psutil

    # Later mounts cover earlier ones, and one inside the store brings in another file system.
    mounts = {mount.mountpoint: mount.fstype for mount in psutil.disk_partitions(all=True)}
    if any(point.startswith(f"{root}{os.sep}") for point in mounts):
        return ""
    return next((mounts[str(p)] for p in (root, *root.parents) if str(p) in mounts), "")
