"""Whose diffs and command output a caller may see."""

from typing import NamedTuple

from readback.config import Extent
from readback.paths import is_inside


class Caller(NamedTuple):
    session: str = ""
    project: str = ""
    certain: bool = True
    owner: bool = False
    """The person at the command line."""


def reaches(extent: Extent, caller: Caller, session: str, project: str) -> bool:
    if extent == "none":
        return False
    if extent == "all" or caller.owner or session == caller.session:
        return True
    return extent == "project" and bool(project) and project == caller.project


def reaches_file(
    extent: Extent, caller: Caller, session: str, project: str, path: str, roots: list[str]
) -> bool:
    """Reach through a project covers only the files inside it, or inside its worktrees."""
    if not reaches(extent, caller, session, project):
        return False
    if extent == "all" or caller.owner or session == caller.session:
        return True
    return any(is_inside(path, root) for root in roots)
