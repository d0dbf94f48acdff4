"""Finds and deletes readback's data. READBACK_HOME may be a folder that others use too."""

import os
import re
import shutil
import tomllib
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from readback.admin.former_homes import SET_ASIDE
from readback.admin.install import runtime
from readback.config import Settings
from readback.errors import ReadbackError
from readback.places import Places

_FILES = re.compile(
    r"config\.checked|worktrees\.json|audit(?:\.\d)?\.jsonl|keep-failure-[0-9a-f]{8}\.txt"
    r"|(?:archive|audit|hidden|move|remembered|stores)\.lock|remembered\.jsonl"
    r"|\.(?:config\.(?:toml|checked)|remembered\.jsonl|(?:hidden|stores|worktrees)\.json)\.\w{8}\.tmp"
)
_OF_A_STORE = re.compile(r"[0-9a-f]{8}")
_SYNC_KEY = re.compile(r"key\.(?:txt|lock)|\.key\.txt\.\w{8}\.tmp")


def data(places: Places, also: Collection[str]) -> list[Path]:
    """What can be made again, and of the rest only what `also` names."""
    home, precious = places.home, irreplaceable(places)
    found = _matching(home, _FILES) + _of_each_store(home / "index")
    found += [path for name in precious if name in also for path in precious[name]]
    if not any(precious[name] for name in ("archive", "key") if name not in also):
        found += filter(Path.is_file, [home / "stores.json"])
    if _is_our_config(places):
        found.append(places.config)
    # Last, so that a server that is still running stays off until the rest is gone.
    if (off := home / "off").is_file() and not off.stat().st_size:
        found.append(off)
    return found


def irreplaceable(places: Places) -> dict[str, list[Path]]:
    """By the names in `IRREPLACEABLE`."""
    home, sync = places.home, places.home / "sync"
    ledgers = _of_each_store(sync)
    has_key = ledgers or (sync / "key.lock").exists()
    # What a move set aside may be a second key.
    set_aside = _matching(home / SET_ASIDE, re.compile(r"\d{19}"))
    return {
        "archive": _of_each_store(home / "archive") + _of_each_store(home / "pulled"),
        "key": (ledgers + _matching(sync, _SYNC_KEY) if has_key else []) + set_aside,
        "forgotten": list(filter(os.path.lexists, [home / "hidden.json"])),
    }


def _of_each_store(folder: Path) -> list[Path]:
    """Anyone might have a folder of this name, so only what is ours inside it is deleted."""
    return list(filter(Path.is_dir, _matching(folder, _OF_A_STORE)))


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
