"""Lists and stamps the files that are indexed. This runs on every call."""

import os
import stat
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from readback.privacy.hiding import MARKER
from readback.text import count
from readback.transcripts.layout import HISTORY, PROJECTS
from readback.transcripts.store import INDEXED, Stamp, Store, stamp_of

# A network or shared file system reports only the changes made from this machine.
_LOCAL = ("ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay")
_SHARE_OF_WATCHES = 32
"""Watches are a limited resource of the user's, and editors need them too."""


class Watcher:
    """Asks Linux what changed, so that a running server need not `stat` every file.

    The kernel queues an event before the write that causes it returns, so nothing is missed.
    """

    _content: int
    _ended: int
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
        self._ended = flags.IGNORED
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
            for event in events:
                if event.mask & self._ended:
                    self._folders.pop(event.wd, None)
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


# Some file systems keep times to two seconds, so a folder this fresh may change unseen.
_SETTLED_NS = 2_500_000_000


class Listing(NamedTuple):
    files: dict[str, Stamp]
    markers: list[str]
    links_out: tuple[str, ...] = ()
    """Links that stand for transcripts or their folders, and lead to where nothing is read."""


def unfollowed_note(links_out: Collection[str], store: Path) -> str:
    """It names none of them: one may lead to a project that is hidden."""
    if not links_out:
        return ""
    return (
        f"Not read: what {count(len(links_out), 'link')} under {store / PROJECTS} would lead to, "
        "since readback follows no link out of that folder. Put the real folder or file there, "
        "and link to it from the other place."
    )


class _Folder(NamedTuple):
    changed: tuple[int, int] | None
    """Its inode and change time, if a change to its entries is sure to move those."""
    files: dict[str, str]
    """Each with the path by which the system finds it."""
    folders: list[str]
    markers: list[str]
    links: list[str]
    links_out: list[str]


class Lister:
    """Costs one `stat` a file, or with a watcher, one for each file that was written."""

    def __init__(self, store: Store, *, watch: bool = False) -> None:
        self.focus: tuple[str, ...] = ("",)
        """A project's folder is listed only if its path starts with one of these."""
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
        return self._last._replace(files=files)

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher = None

    def _identify_root(self) -> tuple[int, int] | None:
        try:
            status = os.lstat(self._store.prefix + PROJECTS)
        except OSError:
            return None
        return status.st_dev, status.st_ino

    def _walk(self) -> None:
        files: dict[str, Stamp] = {}
        markers: list[str] = []
        links_out: list[str] = []
        self._unwatched, prefix = [HISTORY], self._store.prefix
        # One that is not met again is forgotten: if it comes back, its watch has another name.
        known, self._folders = self._folders, {}
        todo = [] if os.path.islink(prefix + PROJECTS) else [PROJECTS]
        for path in todo:
            if not (folder := self._folder(path, known.get(path))):
                continue
            self._folders[path] = folder
            if folder.folders:
                todo += [name for name in folder.folders if f"{name}/".startswith(self.focus)]
            markers += folder.markers
            links_out += folder.links_out
            self._unwatched += folder.links
            for name, located in folder.files.items():
                try:
                    status = os.lstat(located)
                except OSError:
                    continue
                files[name] = stamp_of(status)
                if status.st_nlink > 1:
                    self.close()  # It can be written through a name that is not watched.
        self._last = Listing(files, markers, tuple(links_out))

    def _folder(self, path: str, known: _Folder | None) -> _Folder | None:
        try:
            changed = None
            # Windows keeps no time that is sure to move when a folder's entries change.
            if os.name == "posix":
                status = os.lstat(self._store.prefix + path)
                if known and known.changed == (status.st_ino, status.st_ctime_ns):
                    return known
                if time.time_ns() - status.st_ctime_ns > _SETTLED_NS:
                    changed = status.st_ino, status.st_ctime_ns
            self._watch(path)
            return self._read(path, changed)
        except OSError:
            return None

    def _watch(self, path: str) -> None:
        try:
            if self._watcher:
                self._watcher.add(path)
        except OSError:
            self.close()

    def _read(self, path: str, changed: tuple[int, int] | None) -> _Folder:
        folder = _Folder(changed, {}, [], [], [], [])
        with os.scandir(self._store.locate(path)) as entries:
            for entry in entries:
                name = f"{path}/{entry.name}"
                if name.endswith(MARKER):
                    folder.markers.append(name)
                elif entry.name == "tool-results":
                    continue
                elif entry.is_symlink() or _is_junction(entry):
                    self._note_link(folder, name)
                elif entry.is_dir():
                    folder.folders.append(name)
                elif _is_indexed(name):
                    folder.files[name] = entry.path
        return folder

    def _note_link(self, folder: _Folder, name: str) -> None:
        real = os.path.realpath(self._store.prefix + name)
        if is_indexed := _is_indexed(name):
            folder.links.append(name)
        is_inside = real.startswith(self._store.prefix + PROJECTS + os.sep)
        if not is_inside and (is_indexed or not os.path.isfile(real)):
            folder.links_out.append(name)


def _is_indexed(name: str) -> bool:
    return (name.endswith(".jsonl") or bool(INDEXED.fullmatch(name))) and name.isprintable()


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows's link to a folder, which it otherwise reports as the folder itself."""
    if sys.platform == "win32":
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False
