"""What one Claude config folder has pushed and pulled. `forget` reads it, so it needs no extras."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from readback.archive.bundle import END
from readback.errors import ReadbackError
from readback.model.session import Identity
from readback.places import Places, write_atomically

_NAME = "ledger.json"


class Upload(Struct, frozen=True):
    """A session's file at the target, as the manifest there lists it."""

    file: Annotated[str, Meta(pattern=rf"^[0-9a-f]{{32}}\.age{END}")]
    size: Annotated[int, Meta(ge=0, lt=2**40)]
    digest: str
    """SHA-256 of the bundle inside."""
    readers: tuple[str, ...]
    """The last characters of each key that it is encrypted to."""


class Pushed(Struct):
    listing: Upload
    identity: Identity
    """Unredacted and never sent: it lets hiding and forgetting outlast the transcript."""
    source: str = ""
    """Changes whenever the indexed session, or what is hidden in it, may have."""


class Peer(Struct):
    """Another writer at the target."""

    name: str = ""
    folder: str = ""
    """Under `Places.pulled`: its name, with a number if that was taken."""
    former_folder: str = ""
    serial: int = 0
    digests: dict[str, str] = {}
    forgotten: set[str] = set()
    """Sessions of its own that it has forgotten."""


def _random() -> str:
    return os.urandom(16).hex()


class Ledger(Struct):
    prefix: str = field(default_factory=_random)
    salt: str = field(default_factory=_random)
    """Keeps file names at the target from confirming a guess at their content."""
    serial: int = 0
    pushed: dict[str, Pushed] = {}
    withdrawn: set[str] = set()
    peers: dict[str, Peer] = {}
    replaced: dict[str, str] = {}
    """The only files that a push may delete, each with the session whose newer copy holds it."""
    unmerged: dict[str, str] = {}
    """Files that are known to hold a session, but are neither listed nor part of what is."""
    hidden: dict[str, Identity] = {}
    """Withdrawn sessions whose files have yet to be brought home."""
    forgotten: set[str] = set()
    """The sessions that were withdrawn for good."""
    former_prefixes: set[str] = set()

    def sessions(self) -> set[str]:
        """All of which the target may have a file."""
        return {*self.pushed, *self.withdrawn, *self.replaced.values(), *self.unmerged.values()}


def root(places: Places) -> Path:
    return places.home / "sync"


def folder_of(places: Places) -> Path:
    return root(places) / places.store_name


def load(folder: Path) -> Ledger:
    try:
        return msgspec.json.decode((folder / _NAME).read_bytes(), type=Ledger)
    except FileNotFoundError:
        return Ledger()
    except ValueError:
        raise ReadbackError(
            f"{folder / _NAME} is damaged, so readback cannot tell what it pushed. Restore it from "
            "a backup, or delete it to start anew; earlier pushes can then not be withdrawn."
        ) from None


def save(folder: Path, ledger: Ledger) -> None:
    write_atomically(folder / _NAME, msgspec.json.encode(ledger))


def take_over(places: Places, earlier: Path) -> None:
    """Go on as the writer that this config folder was under an earlier path."""
    ours = folder_of(places)
    if (earlier / _NAME).exists() and (ours / _NAME).exists():
        old, new = load(earlier), load(ours)
        new.former_prefixes |= {old.prefix, *old.former_prefixes} - {new.prefix}
        new.peers = old.peers | new.peers
        save(ours, new)
    elif (earlier / _NAME).exists():
        places.make(ours)
        for path in earlier.glob("*.json"):
            path.replace(ours / path.name)
    shutil.rmtree(earlier, ignore_errors=True)


def everywhere(places: Places) -> Iterator[tuple[Path, Ledger]]:
    """The readable ledgers of every config folder that shares this home."""
    for path in root(places).glob(f"*/{_NAME}"):
        with suppress(ReadbackError):
            yield path.parent, load(path.parent)
