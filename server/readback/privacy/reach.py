"""Whose diffs and command output a caller may see."""

from typing import Literal

from readback.config import Extent
from readback.model.audience import Caller

Grant = Literal["nothing", "inside the project", "everything"]


def grant(extent: Extent, caller: Caller, *, in_own_project: bool, has_seen: bool) -> Grant:
    """What a caller gets of an operation. `has_seen`: it was in their own session."""
    if extent == "none":
        return "nothing"
    if extent == "all" or caller.owner or has_seen:
        return "everything"
    return "inside the project" if extent == "project" and in_own_project else "nothing"


def narrowest(caller: Caller, *, has_seen: bool, is_ours: bool) -> Extent:
    """The least setting that reaches something."""
    if has_seen or caller.owner:
        return "session"
    return "project" if is_ours else "all"
