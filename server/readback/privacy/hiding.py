"""What the owner has hidden or forgotten. These lists are user data, kept outside the index."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import translate

import msgspec

from readback.errors import ReadbackError
from readback.paths import comparable, loosely
from readback.places import Places, lock, write_atomically

MARKER = ".nobridge"


class Parent(msgspec.Struct, frozen=True):
    """What keeps a hidden session's forks hidden once its own transcript has expired."""

    folders: tuple[str, ...]
    opening: int
    """The key of its first message."""


class Lists(msgspec.Struct):
    version: int = 1
    markers: frozenset[str] = frozenset()
    """Marker files that were seen. One counts for as long as its folder is absent."""
    forgotten: frozenset[str] = frozenset()
    parents: dict[str, Parent] = {}


def matches(folder: str, globs: Sequence[str]) -> bool:
    """Whether a glob names a folder, by its path or its last parts, however it is spelt."""
    path = loosely(comparable(folder))
    for glob in globs:
        spelt = loosely(comparable(os.path.expanduser(glob.strip())))
        pattern = re.sub(r"(?<=.)/\*+$", "", spelt)
        if re.match(f"(?:.*/)?{translate(pattern)}", path):
            return True
    return False


def marker_paths(folders: Iterable[str]) -> set[str]:
    """Where a marker for any of these working folders could be."""
    paths: set[str] = set()
    for folder in filter(os.path.isabs, folders):
        # Upwards, until a folder that is already there. The root is its own parent.
        while (path := os.path.join(folder, MARKER)) not in paths:
            paths.add(path)
            folder = os.path.dirname(folder)
    return paths


def look(places: Places, in_store: Iterable[str], candidates: Iterable[str]) -> Lists:
    """The lists, with the markers that count now. `in_store` are those found in the store."""
    lists = load(places)
    present = {str(places.store / path) for path in in_store}
    present.update(path for path in candidates if os.access(path, os.F_OK))
    lifted = {path for path in lists.markers - present if _was_removed(path)}
    if (markers := (lists.markers | present) - lifted) != lists.markers:
        with _editing(places) as stored:
            stored.markers = (stored.markers | present) - lifted
    lists.markers = markers
    return lists


def forget(places: Places, sessions: Iterable[str]) -> None:
    with _editing(places) as stored:
        stored.forgotten = stored.forgotten.union(sessions)


def remember(places: Places, parents: dict[str, Parent]) -> None:
    with _editing(places) as stored:
        stored.parents |= parents


def adopt(places: Places, other: Lists) -> None:
    """Also hide whatever another home's lists do."""
    with _editing(places) as stored:
        stored.markers |= other.markers
        stored.forgotten |= other.forgotten
        stored.parents |= other.parents


def load(places: Places) -> Lists:
    path = places.home / "hidden.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=Lists)
    except FileNotFoundError:
        return Lists()
    except ValueError:
        raise ReadbackError(
            f"{path} is damaged, so readback cannot tell what you hid or forgot. Restore it from "
            "a backup, or delete it and forget those sessions again."
        ) from None


def _was_removed(marker: str) -> bool:
    try:
        names = os.listdir(os.path.dirname(marker))
    except OSError:
        return False
    return os.path.basename(marker) not in names


@contextmanager
def _editing(places: Places) -> Iterator[Lists]:
    with lock(places.make(places.home) / "hidden.lock", wait=5) as held:
        if not held:
            raise ReadbackError("Another readback process holds the hidden list. Try again.")
        lists = load(places)
        yield lists
        write_atomically(places.home / "hidden.json", msgspec.json.encode(lists, order="sorted"))
