"""What may leave the machine: which projects, and in what form."""

import os
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase

from msgspec.structs import replace

from readback.archive.bundle import MAX_PATH, Bundle
from readback.paths import comparable
from readback.privacy.inert import printable


def names_project(pattern: str, project: str) -> bool:
    """By its whole path or its last parts. Unlike hiding, never by a folder above it."""
    spelt = comparable(os.path.expanduser(pattern.strip())).casefold()
    parts = comparable(project).casefold().split("/")
    if "/" not in spelt:
        parts = parts[-1:]
    tails = ("/".join(parts[n:]) for n in range(len(parts)))
    return bool(pattern.strip()) and any(t == spelt or fnmatchcase(t, spelt) for t in tails)


def is_chosen(project: str, patterns: Iterable[str]) -> bool:
    return any(names_project(pattern, project) for pattern in patterns)


_MAX_DEPTH = 32
# A share or a device on Windows; elsewhere, a folder that mounts the host named below it.
_NAMES_A_HOST = re.compile(r"^[\\/][\\/?]|/(?:net|network|afs|smb|cifs)/.", re.IGNORECASE)


def portable(bundle: Bundle, redact: Callable[[str], str]) -> Bundle:
    """Both ends apply this. Working folders are unredacted and only serve hiding, so they stay."""
    return replace(
        bundle,
        project=_harmless(bundle.project, redact),
        main_project=_harmless(bundle.main_project, redact),
        other_projects=[_harmless(other, redact) for other in bundle.other_projects[:_MAX_DEPTH]],
        folders=[],
    )


def _harmless(project: str, redact: Callable[[str], str]) -> str:
    """Hiding looks for a marker in a project's folder and in each above it.

    So a path that could open a connection, or take thousands of look-ups, loses its root and is
    then only a name.
    """
    project = redact(" ".join(printable(project).splitlines()))[:MAX_PATH]
    if _NAMES_A_HOST.search(project):
        project = project.lstrip("\\/?.")
    parts = re.split(r"[\\/]", project)
    return "/".join(["…", *parts[-3:]]) if len(parts) > _MAX_DEPTH else project
