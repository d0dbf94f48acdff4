"""Which project a working folder belongs to."""

import os
import re
from contextlib import suppress
from pathlib import Path

from readback.model.session import Identity
from readback.paths import comparable, flavour, with_parents
from readback.transcripts.layout import slug

# Where the client and common practice put worktrees. These still tell once the folder is gone.
_WORKTREES = re.compile(r"[\\/](?:\.claude[\\/]worktrees|\.worktrees)[\\/]")


def project_of(cwd: str) -> str:
    """The root of the repository that holds a folder, a worktree's included; else the folder."""
    return repository_of(cwd) or _outside_worktrees(cwd)


def repository_of(folder: str) -> str:
    # On Windows, the model writes paths with either slash.
    folder = _outside_worktrees(folder).replace("/", os.sep)
    # A home folder under version control does not make one project of all that is in it.
    home = os.path.expanduser("~")
    is_local = flavour(folder) is os.path and os.path.isabs(folder)
    for above in with_parents(folder) if is_local else ():
        marker = os.path.join(above, ".git")
        if os.path.isfile(marker):
            return _main_repository(Path(marker)) or above
        if os.path.isdir(marker) and comparable(above) != comparable(home):
            return above
    return ""


def checkout_of(folder: str) -> str:
    """The nearest folder on this disk that has a `.git`, a worktree's own included."""
    tops = (above for above in with_parents(folder) if os.path.exists(os.path.join(above, ".git")))
    return next(tops, "")


def follow_rename(identity: Identity, store_folder: str) -> None:
    """A person who renames a project also renames its folder in the store, to keep its sessions."""
    wanted = slug(store_folder)
    if (
        not identity.folders
        or slug(first := identity.folders[0]) == wanted
        or os.path.exists(first)
    ):
        return
    known = (folder for folder in identity.folders if slug(folder) == wanted)
    if renamed := next(known, "") or _folder_named(wanted):
        identity.project = project_of(renamed)
        identity.folders += [renamed] if renamed not in identity.folders else []


def _folder_named(wanted: str) -> str:
    """A slug cannot be read backwards, so the folders on disk are tried, from the root down."""
    candidates = [f"{wanted[0]}:\\" if os.name == "nt" else "/"]
    for folder in candidates:
        if slug(folder) == wanted:
            return folder
        with suppress(OSError), os.scandir(folder) as entries:
            leading = (e for e in entries if f"{wanted}-".startswith(f"{slug(e.path)}-"))
            candidates += sorted(entry.path for entry in leading if entry.is_dir())
    return ""


def _outside_worktrees(folder: str) -> str:
    folder = _WORKTREES.split(folder, maxsplit=1)[0] or folder
    # Editors spell the drive in lower case, and terminals in upper.
    return folder[0].upper() + folder[1:] if folder[1:2] == ":" else folder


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
