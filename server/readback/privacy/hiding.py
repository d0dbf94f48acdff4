"""What the owner has hidden or forgotten. These lists are user data, kept outside the index."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import translate
from typing import NamedTuple

import msgspec

from readback.errors import ReadbackError
from readback.locks import lock
from readback.paths import comparable, slug, with_parents
from readback.places import Places, write_atomically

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


class Rules(NamedTuple):
    """Everything that hides, at one moment."""

    sessions: frozenset[str] = frozenset()
    store_folders: frozenset[str] = frozenset()
    working_folders: frozenset[str] = frozenset()
    exclude: tuple[str, ...] = ()
    parents: tuple[tuple[str, Parent], ...] = ()

    def hides_folder(self, folder: str) -> bool:
        """Whether a working folder, or one above it, is marked or excluded."""
        if self.store_folders and slug(folder) in self.store_folders:
            return True
        if not self.working_folders and not self.exclude:
            return False
        return any(
            above in self.working_folders or matches(above, self.exclude)
            for above in with_parents(folder)
        )


def matches(folder: str, globs: Sequence[str]) -> bool:
    """Whether a glob names a folder, by its path or its last parts, in any letter case."""
    path = comparable(folder)
    for glob in globs:
        spelt = comparable(os.path.expanduser(glob.strip()))
        pattern = re.sub(r"(?<=.)/\*+$", "", spelt)
        if re.match(f"(?:.*/)?{translate(pattern)}", path, re.IGNORECASE):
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


def rules(
    places: Places, in_store: Iterable[str], candidates: Iterable[str], exclude: tuple[str, ...]
) -> Rules:
    """Look for markers now. `in_store` are those found under projects/."""
    lists = load(places)
    present = {str(places.store / path) for path in in_store}
    present.update(path for path in candidates if os.access(path, os.F_OK))
    lifted = {path for path in lists.markers - present if _was_removed(path)}
    markers = (lists.markers | present) - lifted
    if markers != lists.markers:
        with _editing(places) as stored:
            stored.markers = (stored.markers | present) - lifted
    projects = os.path.join(places.store, "projects", "")
    sessions, store_folders, working_folders = set(lists.forgotten), set(), set()
    for path in markers:
        folder, name = os.path.split(path)
        if name != MARKER:
            sessions.add(name.removesuffix(MARKER).removesuffix(".jsonl").lower())
        elif not path.startswith(projects):
            working_folders.add(folder)
        else:
            # Directly in projects/ it names no project, so it hides them all.
            inside = folder[len(projects) :].split(os.sep)
            store_folders.add(slug(inside[0]))
            sessions.update(inside[1:2])
            if not inside[0]:
                exclude += ("*",)
    return Rules(
        frozenset(sessions),
        frozenset(store_folders),
        frozenset(working_folders),
        exclude,
        tuple(lists.parents.items()),
    )


def forget(places: Places, sessions: Iterable[str]) -> None:
    with _editing(places) as stored:
        stored.forgotten = stored.forgotten.union(sessions)


def remember(places: Places, parents: dict[str, Parent]) -> None:
    with _editing(places) as stored:
        stored.parents |= parents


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
