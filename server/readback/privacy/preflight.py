"""Refuses to serve a store that another user of the machine can really read."""

import os
import stat
import sys
from functools import cache
from pathlib import Path

from readback.errors import ReadbackError
from readback.paths import quoted

_READ, _ENTER = stat.S_IROTH, stat.S_IXOTH


def check(store: Path, loose: list[str]) -> None:
    """`loose` are the transcripts whose own mode would let a group, or anyone, read them."""
    if others_can_read(store, loose):
        raise ReadbackError(
            "Other users of this machine can read your transcripts, so readback will not "
            f"serve them. Fix it with: chmod 700 {quoted(str(store))}\n"
            "If that is intended, set allow_shared_store = true in config.toml."
        )


def others_can_read(store: Path, paths: list[str]) -> bool:
    """Any of these files, going by its mode and that of every folder above it."""
    if sys.platform == "win32":  # Modes mean nothing there; the profile folder's ACL protects.
        return False
    # Listing the users can be slow, so that waits until some file is open to any of them.
    for groups in _other_users() if any(_is_loose(store / path) for path in paths) else ():
        files = ((store / path).resolve() for path in paths) if _can_reach(store, groups) else ()
        if any(_permits(f, _READ, groups) and _can_reach(f.parent, groups) for f in files):
            return True
    return False


def _is_loose(file: Path) -> bool:
    try:
        return bool(file.stat().st_mode & (_READ | _READ << 3))
    except OSError:
        return False


def _can_reach(folder: Path, groups: frozenset[int]) -> bool:
    return all(_permits(path, _ENTER, groups) for path in (folder, *folder.parents))


def _permits(path: Path, permission: int, groups: frozenset[int]) -> bool:
    try:
        status = path.stat()
    except OSError:
        return False
    return bool(status.st_mode & (permission << 3 if status.st_gid in groups else permission))


@cache
def _other_users() -> set[frozenset[int]]:
    """The group sets of other users. A group with no other member exposes nothing."""
    if sys.platform == "win32":
        return set()
    import grp
    import pwd

    groups = grp.getgrall()
    others = [user for user in pwd.getpwall() if user.pw_uid not in (0, os.getuid())]
    return {frozenset()} | {
        frozenset({user.pw_gid, *(g.gr_gid for g in groups if user.pw_name in g.gr_mem)})
        for user in others
    }
