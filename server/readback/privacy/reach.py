"""Whose diffs and command output a caller may see."""

from typing import Literal

from readback.config import Extent
from readback.model.audience import Caller

Grant = Literal["nothing", "inside the project", "everything"]


def grant(extent: Extent, caller: Caller, project: str, *, has_seen: bool) -> Grant:
    """What a caller gets of an operation in a project. `has_seen`: it was in their own session."""
    if extent == "none":
        return "nothing"
    if extent == "all" or caller.owner or has_seen:
        return "everything"
    is_same_project = bool(project) and project == caller.project
    return "inside the project" if extent == "project" and is_same_project else "nothing"
