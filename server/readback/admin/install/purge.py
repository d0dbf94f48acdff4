"""Finds and deletes readback's data. READBACK_HOME may be a folder that others use too."""

import os
import re
import shutil
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from readback.admin.install import runtime
from readback.config import Settings
from readback.errors import ReadbackError
from readback.places import Places

_FILES = re.compile(
    r"config\.checked|(?:hidden|worktrees)\.json|audit(?:\.\d)?\.jsonl|(?:audit|hidden)\.lock"
    r"|\.(?:config\.toml|(?:hidden|worktrees)\.json)\.\w{8}\.tmp"
)
_FOLDERS = ("index", "archive", "pulled", "sync")
"""Anyone might use these names, so only what is inside is deleted: a folder for each store."""
_OF_A_STORE = re.compile(r"[0-9a-f]{8}")
_SYNC_KEY = re.compile(r"key\.(?:txt|lock)|\.key\.txt\.\w{8}\.tmp")


def data(places: Places) -> list[Path]:
    home = places.home
    found = _matching(home, _FILES)
    for name in _FOLDERS:
        found += filter(Path.is_dir, _matching(home / name, _OF_A_STORE))
    sync = home / "sync"
    if (sync / "key.lock").exists() or any(path.parent == sync for path in found):
        found += _matching(sync, _SYNC_KEY)
    if _is_our_config(places):
        found.append(places.config)
    # Last, so that a server that is still running stays off until the rest is gone.
    if (off := home / "off").is_file() and not off.stat().st_size:
        found.append(off)
    return found


def lasting_copy(places: Places) -> list[Path]:
    paths = (places.home / runtime.FOLDER, places.home / runtime.LOCK)
    return list(filter(os.path.lexists, paths))


def delete(places: Places, paths: Iterable[Path]) -> None:
    """Links are removed, never followed. Folders that this leaves empty go as well."""
    emptied = set()
    for path in paths:
        try:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise ReadbackError(
                f"Cannot delete {path} ({error.strerror}). Quit Claude Code and Claude Desktop, "
                "then try again."
            ) from None
        emptied |= {path.parent, places.home}
    for folder in sorted(emptied, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def _matching(folder: Path, names: re.Pattern[str]) -> list[Path]:
    return sorted(path for path in folder.glob("*") if names.fullmatch(path.name))


def _is_our_config(places: Places) -> bool:
    """Either it passed our schema once, or it names none but our settings."""
    if (places.home / "config.checked").exists():
        return os.path.lexists(places.config)
    try:
        document = tomllib.loads(places.config.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return False
    return document.keys() <= set(Settings.__struct_fields__)
