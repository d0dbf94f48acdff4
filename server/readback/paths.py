"""Paths as transcripts record them: text, perhaps from another operating system."""

import ntpath
import os
import posixpath
import re
import shlex
from types import ModuleType

_DRIVE = re.compile(r"[A-Za-z]:[\\/]|\\\\")


def flavour(path: str) -> ModuleType:
    """`ntpath` or `posixpath`, whichever the path was written for."""
    return ntpath if _DRIVE.match(path) else posixpath


def name_of(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2] or path


def comparable(path: str) -> str:
    """One spelling for a path: forward slashes, no `..`, and no case on Windows."""
    if flavour(path) is ntpath:
        path = path.replace("\\", "/").lower()
    return posixpath.normpath(path)


def absolute(path: str) -> str:
    """Against the working folder. If that has been deleted, the path stays as it is."""
    try:
        return os.path.abspath(os.path.expanduser(path))
    except FileNotFoundError:
        return path


def is_inside(path: str, folder: str) -> bool:
    return bool(folder) and f"{comparable(path)}/".startswith(f"{comparable(folder).rstrip('/')}/")


def relative(path: str, folder: str) -> str:
    return path[len(folder) :].lstrip("/\\") or "." if is_inside(path, folder) else path


def with_parents(path: str) -> list[str]:
    """A folder and all those above it, nearest first."""
    folders = [path]
    while (parent := flavour(path).dirname(folders[-1])) not in (folders[-1], ""):
        folders.append(parent)
    return folders


def quoted(path: str) -> str:
    """A path as one inert word for the shell of the system that it belongs to."""
    if flavour(path) is ntpath:
        return "'" + path.replace("'", "''") + "'"
    home = os.path.expanduser("~")
    if len(home) > 1 and path.startswith(f"{home}/"):
        return "~/" + shlex.quote(path[len(home) + 1 :])
    return shlex.quote(path)
