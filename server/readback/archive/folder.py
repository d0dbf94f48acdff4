"""The folders of bundles. Every write to one goes through here, and none drops an event."""

import os
import re
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from readback.archive import bundle, ledger, sync_state
from readback.archive.bundle import SUFFIX, Bundle, BundleError
from readback.archive.merging import joined, merged
from readback.places import Places, lock, write_atomically

_LOCK_SECONDS = 60


class Salvage(NamedTuple):
    found: Bundle | None
    is_whole: bool


def salvage(data: bytes) -> Salvage:
    """Damage, such as an append that a kill cut short, spares the volumes before it."""
    volumes = []
    try:
        for volume in bundle.volumes(data):
            volumes.append(volume)
    except BundleError:
        return Salvage(joined(volumes) if volumes else None, is_whole=False)
    return Salvage(joined(volumes), is_whole=True)


def store(places: Places, folder: Path, fresh: Bundle, *, onto: int | None = None) -> int:
    """Add a copy of a session to its file in the folder. Returns the file's size.

    With `onto`, the bundle holds only what is new since the file had that size. It is then
    appended, at no cost for what is there already, unless the file has changed meanwhile.
    """
    path = bundle.path_in(places.make(folder), fresh.session)
    with _locked(places):
        if onto is not None and size_of(path) == onto:
            with path.open("ab") as file:
                file.write(bundle.encode(fresh))
                file.flush()
                os.fsync(file.fileno())
        else:
            _merge_into(path, fresh)
        return size_of(path)


def rewrite(
    places: Places, path: Path, change: Callable[[Bundle], Bundle]
) -> os.stat_result | None:
    """Returns the new file's status, or None if there was nothing to change.

    A damaged file is left as it is, since what cannot be read of it would be lost.
    """
    before = path.read_bytes()
    found, is_whole = salvage(before)
    if not (found and is_whole):
        return None
    # An earlier volume may hold a text that a later one has replaced.
    volumes = list(bundle.volumes(before))
    after = change(found)
    if after == found and (volumes == [found] or all(change(one) == one for one in volumes)):
        return None
    with _locked(places):
        if path.read_bytes() != before:
            raise InterruptedError("it was written to meanwhile")
        write_atomically(path, bundle.encode(after))
        return path.stat()


def _merge_into(path: Path, fresh: Bundle) -> None:
    before = path.read_bytes() if path.exists() else b""
    earlier, is_whole = salvage(before)
    if before and not is_whole:
        # It may be a newer readback's, or repairable, so it is set aside and not replaced.
        write_atomically(_aside(path), before)
    if (after := bundle.encode(merged(earlier, fresh) if earlier else fresh)) != before:
        write_atomically(path, after)


def _aside(path: Path) -> Path:
    return path.with_name(f"{path.name}.unreadable-{time.time_ns()}")


def take_back(places: Places) -> None:
    """Merge what an older readback, sharing this home, set aside because it could not read it."""
    for path in list(places.archive.glob(f"*{SUFFIX}.unreadable-*")):
        with suppress(OSError):
            found, is_whole = salvage(path.read_bytes())
            if found and is_whole:
                store(places, places.archive, found)
                path.unlink()


def move_bundles(places: Places, source: Path, folder: Path) -> None:
    """Empty one folder of bundles into another, merging where both have a session."""
    for path in sorted(filter(Path.is_file, source.rglob("*"))):
        destination = places.make(folder / path.parent.relative_to(source)) / path.name
        with _locked(places):
            if destination.exists():
                found, is_whole = salvage(path.read_bytes())
                if found:
                    _merge_into(destination, found)
                if is_whole:
                    path.unlink()
                    continue
                destination = _aside(destination)
            path.rename(destination)
    for emptied, _, _ in os.walk(source, topdown=False):
        with suppress(OSError):  # A server that was running before the move may write there.
            os.rmdir(emptied)


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


@contextmanager
def _locked(places: Places) -> Iterator[None]:
    """Each index has a lock of its own, and a push holds none of them."""
    with lock(places.home / "archive.lock", _LOCK_SECONDS) as held:
        if not held:
            raise TimeoutError("another readback process is holding the archive")
        yield


def bundled(places: Places) -> set[str]:
    folders = (places.archive, places.pulled)
    return {session_in(path) for folder in folders for path in folder.rglob(f"*{SUFFIX}*")}


def delete_bundles(places: Places, sessions: Collection[str]) -> None:
    """Of every config folder, with any draft, any copy set aside and any conflicted copy."""
    for folder in (places.archive.parent, places.pulled.parent) if sessions else ():
        for path in folder.rglob("*.gz*"):
            name = path.name.lstrip(".")
            # A file-sync service puts its mark after the id, or after `.json`.
            if any(name[: end.start()] in sessions for end in re.finditer(r"[ .(]", name)):
                path.unlink(missing_ok=True)


def mark_for_withdrawal(places: Places, sessions: set[str], machine: str) -> None:
    for folder, record in ledger.everywhere(places):
        # A writer with this machine's name may be an earlier identity of its own.
        namesakes = (peer.digests for peer in record.peers.values() if peer.name == machine)
        if sessions & record.sessions().union(*namesakes):
            sync_state.update(folder, push_due=True)


def push_reminder(places: Places) -> str:
    """`forget` opens no connection, so a pushed session stays at the target until the next push."""
    due = [folder for folder, _ in ledger.everywhere(places) if sync_state.load(folder).push_due]
    if not due:
        return ""
    where = (
        "" if due == [ledger.folder_of(places)] else " for each CLAUDE_CONFIG_DIR that has pushed"
    )
    return (
        f"The sync target may still hold what you forgot. Run `readback sync push`{where} to "
        "remove it there; other machines drop their copies at their next pull."
    )


def session_in(file: Path) -> str:
    return file.name.lstrip(".").rpartition(SUFFIX)[0]
