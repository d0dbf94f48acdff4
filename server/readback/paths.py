"""Paths as transcripts record them: text, perhaps from another operating system."""

import ntpath
import os
import posixpath
import re
import shlex
import sys
import unicodedata
from types import ModuleType

_DRIVE = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_SEPARATORS = re.compile(r"[/\\]+")
# The homes and volumes of macOS, and the Windows drives in WSL.
_CASELESS_ROOT = re.compile(r"/(?:Users|Volumes|mnt/[a-z])(?:/|$)", re.IGNORECASE)


def flavour(path: str) -> ModuleType:
    """`ntpath` or `posixpath`, whichever the path was written for."""
    return ntpath if _DRIVE.match(path) else posixpath


def name_of(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2] or path


def comparable(path: str) -> str:
    """One spelling for all those that the path's file system takes for the same."""
    if flavour(path) is ntpath:
        return posixpath.normpath(path.replace("\\", "/").lower())
    return posixpath.normpath(loosely(path) if _is_caseless(path) else path)


def loosely(name: str) -> str:
    """For matching what a person types: without letter case, and in one Unicode form."""
    return unicodedata.normalize("NFC", name).lower()


def _is_caseless(path: str) -> bool:
    """A transcript may come from another system, so the path itself is asked first."""
    return bool(_CASELESS_ROOT.match(path)) or (sys.platform == "darwin" and path.startswith("/"))


def absolute(path: str) -> str:
    """Against the working folder. If that has been deleted, the path stays as it is."""
    try:
        return os.path.abspath(os.path.expanduser(path))
    except FileNotFoundError:
        return path


def is_inside(path: str, folder: str) -> bool:
    return bool(folder) and f"{comparable(path)}/".startswith(f"{comparable(folder).rstrip('/')}/")


def relative(path: str, folder: str) -> str:
    if not is_inside(path, folder):
        return path
    # By its parts, since the two may be spelt in forms of different length.
    depth = len(_SEPARATORS.split(folder.rstrip("/\\")))
    return "".join(_SEPARATORS.split(path, maxsplit=depth)[depth:]) or "."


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
