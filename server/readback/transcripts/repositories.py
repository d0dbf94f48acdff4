"""Which project a working folder belongs to."""

import os
import re
from pathlib import Path

from readback.paths import with_parents

# Where the client and common practice put worktrees. These still tell once the folder is gone.
_WORKTREES = re.compile(r"[\\/](?:\.claude[\\/]worktrees|\.worktrees)[\\/]")


def project_of(cwd: str) -> str:
    """The root of the repository that holds a folder, a worktree's included; else the folder."""
    cwd = _WORKTREES.split(cwd, maxsplit=1)[0] or cwd
    if cwd[1:2] == ":":  # Editors spell the drive in lower case, and terminals in upper.
        cwd = cwd[0].upper() + cwd[1:]
    # A home folder under version control does not make one project of all that is in it.
    home = os.path.expanduser("~")
    for folder in with_parents(cwd) if os.path.isabs(cwd) else ():
        marker = os.path.join(folder, ".git")
        if os.path.isfile(marker):
            return _main_repository(Path(marker)) or folder
        if os.path.isdir(marker) and folder != home:
            return folder
    return cwd


def in_main_tree(path: str) -> str:
    """A path inside a worktree, as it would be in the repository itself."""
    root, *inside = _WORKTREES.split(path, maxsplit=1)
    return re.sub(r"^[^\\/]*", lambda _: root, inside[0]) if inside else path


def _main_repository(pointer: Path) -> str:
    try:
        with pointer.open(encoding="utf-8", errors="replace") as file:
            target = file.readline(4096).removeprefix("gitdir:").strip()
    except OSError:
        return ""
    worktrees = Path(os.path.normpath(pointer.parent / target)).parent
    if worktrees.name != "worktrees" or "\0" in target:
        return ""
    is_bare = not worktrees.parent.name.startswith(".")
    return str(worktrees.parent if is_bare else worktrees.parent.parent)
