"""Why the archive is behind. Archiving mostly runs unseen, so a failure waits here to be told."""

import os
from contextlib import suppress
from pathlib import Path

from readback.places import Places, write_atomically


def record(places: Places, reason: str) -> None:
    with suppress(OSError):  # On a full disk, the index still counts what is not archived.
        write_atomically(_note(places), reason.encode(errors="replace"))


def clear(places: Places) -> None:
    _note(places).unlink(missing_ok=True)


def reason(places: Places) -> str:
    """With its next step. Empty if nothing is known to be wrong."""
    folder = next(filter(os.path.lexists, (places.archive, *places.archive.parents)))
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        return cannot_write(folder, "it is not a folder that you may write in")
    try:
        return _note(places).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def cannot_write(path: Path, cause: str) -> str:
    return (
        f"{path} cannot be written ({cause}). Make it writable or free some space; readback tries "
        "again when a session starts or ends, and at `readback index`."
    )


def _note(places: Places) -> Path:
    return places.home / f"keep-failure-{places.store_name}.txt"
