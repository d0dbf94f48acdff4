"""Empties former homes into the present one. Each step can be taken again after a kill."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import msgspec

from readback import config
from readback.admin.former_homes import ARRIVING, SET_ASIDE, SIGN, belongings, is_private_copy
from readback.archive.folder import move_bundles
from readback.config import Extent, Settings
from readback.errors import ReadbackError
from readback.places import Places, lock, store_name_of, write_atomically
from readback.privacy import hiding

_LOCK_SECONDS = 120


def move_in(places: Places, homes: list[Path]) -> None:
    arriving = places.home / ARRIVING
    try:
        with lock(places.make(places.home) / "move.lock", _LOCK_SECONDS) as held:
            if not held:
                raise ReadbackError("Another readback process is moving the data. Try again.")
            places.make(arriving)
            for home in homes:
                _fetch(home, arriving / store_name_of(home))
            for home in homes:
                (home / "config.toml").write_bytes(SIGN)
                shutil.rmtree(home / "index", ignore_errors=True)
            for folder in sorted(arriving.iterdir()):
                _merge(places, places._replace(home=folder))
            arriving.rmdir()
    except OSError as error:
        raise ReadbackError(
            f"readback's data is moving to {places.home}, but {error.filename} could not be moved "
            f"({error.strerror}). Nothing is lost. Quit Claude Code and Claude Desktop, then try "
            "again."
        ) from None


def _fetch(home: Path, folder: Path) -> None:
    """This alone may cross from one drive to another."""
    for path in belongings(home):
        destination = folder / path.relative_to(home)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, destination)
        # Under Desktop, only a file that is changed in place reaches the real folder.
        if path != home / "config.toml" or path.is_symlink() or is_private_copy(home):
            path.unlink()
    (home / "config.checked").unlink(missing_ok=True)
    for name in ("archive", "pulled", "sync"):
        _remove_empty(home / name)


def _merge(places: Places, arrived: Places) -> None:
    for name in ("archive", "pulled"):
        move_bundles(places, arrived.home / name, places.home / name)
    if places.config.exists() and arrived.config.exists():
        _merge_settings(places, arrived)
    for path in belongings(arrived.home):
        ours = places.home / path.relative_to(arrived.home)
        if not ours.exists():
            path.replace(places.make(ours.parent) / ours.name)
        elif path.read_bytes() == ours.read_bytes():
            path.unlink()
        elif path.name == "hidden.json":
            hiding.adopt(places, hiding.load(arrived))
            path.unlink()
        elif path.match("audit*.jsonl"):
            _merge_logs(ours, path)
        elif path.name in ("stores.json", "worktrees.json"):
            write_atomically(ours, msgspec.json.encode(_entries(path) | _entries(ours)))
            path.unlink()
        else:
            _keep_the_newer(places, ours, path)
    shutil.rmtree(arrived.home)


def _merge_settings(places: Places, arrived: Places) -> None:
    """The newer file holds, with whatever the older one hides, keeps or alone has set."""
    older, newer = sorted((places, arrived), key=lambda each: each.config.stat().st_mtime_ns)
    old, new, default = config.load(older).flat(), config.load(newer).flat(), Settings().flat()
    merged = {name: old[name] if new[name] == default[name] else new[name] for name in new}
    for name in ("exclude", "redact_patterns"):
        merged[name] = tuple(dict.fromkeys([*new[name], *old[name]]))
    for name in ("diffs", "output"):
        merged[name] = min(old[name], new[name], key=get_args(Extent).index)
    merged["keep"] = old["keep"] or merged["keep"]
    if changes := {name: value for name, value in merged.items() if value != new[name]}:
        config.save(newer, changes)


def _merge_logs(ours: Path, theirs: Path) -> None:
    """Each line begins with its time."""
    lines = ours.read_bytes().splitlines()
    known = set(lines)
    lines += [line for line in theirs.read_bytes().splitlines() if line not in known]
    write_atomically(ours, b"".join(line + b"\n" for line in sorted(lines)))
    theirs.unlink()


def _entries(path: Path) -> dict[str, Any]:
    with suppress(ValueError):
        return msgspec.json.decode(path.read_bytes(), type=dict)
    return {}


def _keep_the_newer(places: Places, ours: Path, theirs: Path) -> None:
    aside = places.home / SET_ASIDE / str(time.time_ns()) / ours.relative_to(places.home)
    places.make(aside.parent)
    if theirs.stat().st_mtime_ns > ours.stat().st_mtime_ns:
        ours.replace(aside)
        theirs.replace(ours)
    else:
        theirs.replace(aside)


def _remove_empty(top: Path) -> None:
    for folder, _, _ in os.walk(top, topdown=False):
        with suppress(OSError):
            os.rmdir(folder)
