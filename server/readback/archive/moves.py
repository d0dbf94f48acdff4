"""Follows a Claude config folder that has moved.

Its archive, pulled bundles and ledger are filed under a hash of its path, and readback may leave
no mark in the folder itself. So `stores.json` says where each folder was, and what is filed under
an earlier path is brought over once there is evidence that the two are the same.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from readback.archive import ledger
from readback.archive.bundle import SUFFIX
from readback.errors import ReadbackError
from readback.places import Places, lock, store_name_of, usual_store, write_atomically
from readback.transcripts.layout import stem_of
from readback.transcripts.listing import Lister
from readback.transcripts.store import Store

_STORE_NAME = re.compile(r"[0-9a-f]{8}")


class _Whereabouts(msgspec.Struct):
    path: str
    from_user: str
    """Its path from the user's home folder, which a new user name leaves as it is."""
    from_home: str
    """The same from readback's folder."""


def follow(places: Places, *, will_write: bool) -> None:
    """`will_write` says that something is about to be filed. Costs little when nothing is."""
    names = _filed(places)
    if not (names or will_write):
        return
    known, here = _load(places), _whereabouts(places)
    is_new = known.get(places.store_name) != here
    others = sorted(names - {places.store_name})
    earlier = [name for name in others if _is_earlier(places, name, known.get(name), is_new)]
    if not (earlier or is_new):
        return
    with lock(places.make(places.home) / "stores.lock", wait=10) as held:
        if held:
            for name in earlier:
                _bring_over(places, name)
            known = _load(places) | {places.store_name: here}
            write_atomically(places.home / "stores.json", msgspec.json.encode(known))


def orphans(places: Places) -> list[str]:
    """The config folders that have an archive, and are no longer where they were."""
    known = _load(places).items()
    archived = (was.path for name, was in known if (places.archive.parent / name).is_dir())
    return [path for path in archived if path != str(places.store) and not os.path.exists(path)]


def _is_earlier(places: Places, name: str, was: _Whereabouts | None, is_new: bool) -> bool:
    if not was:  # 0.1.0 recorded no path.
        if not is_new:
            return False
        linked = name in map(store_name_of, _former_paths(places))
        return linked or _has_sessions_of(places, name, places.store)
    if os.path.realpath(was.path) == str(places.store):
        return True
    if os.path.exists(was.path):
        # The client makes a new, empty folder where one was taken away.
        return (
            is_new
            and _has_sessions_of(places, name, places.store)
            and not _has_sessions_of(places, name, Path(was.path))
        )
    here = _whereabouts(places)
    return (
        was.from_user == here.from_user
        or was.from_home == here.from_home
        or _has_sessions_of(places, name, places.store)
    )


def _former_paths(places: Places) -> Iterator[Path]:
    """The likely places that now lead to the config folder through a link."""
    usual = usual_store()
    nearby = (places.store.parent, Path(os.path.realpath(os.path.expanduser("~"))))
    paths = [folder / name for folder in nearby for name in _names(folder)]
    for path in (usual, usual.parent.resolve() / usual.name, *filter(os.path.islink, paths)):
        if os.path.realpath(path) == str(places.store):
            yield path


def _has_sessions_of(places: Places, name: str, store: Path) -> bool:
    sessions = {file.removesuffix(SUFFIX) for file in _names(places.archive.parent / name)}
    with suppress(ReadbackError):
        sessions |= ledger.load(ledger.root(places) / name).sessions()
    return not sessions.isdisjoint(map(stem_of, Lister(Store(store)).look().files))


def _bring_over(places: Places, name: str) -> None:
    """Each step can be taken again after a kill. The ledger goes last, as it is evidence."""
    from readback.archive.folder import move_bundles

    shutil.rmtree(places.indexes.with_name(name), ignore_errors=True)
    for folder in (places.pulled, places.archive):
        move_bundles(places, folder.with_name(name), folder)
    ledger.take_over(places, ledger.root(places) / name)


def _filed(places: Places) -> set[str]:
    roots = (places.archive.parent, places.pulled.parent, ledger.root(places))
    return {name for root in roots for name in _names(root) if _STORE_NAME.fullmatch(name)}


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _whereabouts(places: Places) -> _Whereabouts:
    def seen_from(folder: str | Path) -> str:
        try:
            return os.path.relpath(places.store, os.path.realpath(folder))
        except ValueError:  # On another drive.
            return str(places.store)

    paths = str(places.store), seen_from(os.path.expanduser("~")), seen_from(places.home)
    # JSON cannot hold a name that is not valid in the file system's encoding.
    return _Whereabouts(*(path.encode(errors="replace").decode() for path in paths))


def _load(places: Places) -> dict[str, _Whereabouts]:
    try:
        raw = (places.home / "stores.json").read_bytes()
        return msgspec.json.decode(raw, type=dict[str, _Whereabouts])
    except (OSError, ValueError):
        return {}
