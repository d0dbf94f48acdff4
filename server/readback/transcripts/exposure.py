"""What follows when other users of the machine can read a file of the store.

The client itself leaves some files open to them, such as a workflow's journal, and the list of
typed prompts if an old version made it. Only a transcript is a reason to refuse.
"""

from pathlib import Path

from readback.paths import quoted
from readback.privacy import preflight
from readback.transcripts.layout import HISTORY, source_in_store
from readback.transcripts.store import Stamp

_SHARED = 0o044


def check_transcripts(store: Path, files: dict[str, Stamp]) -> None:
    loose = [path for path, stamp in files.items() if stamp.mode & _SHARED]
    preflight.check(store, [p for p in loose if source_in_store(p).kind in ("main", "agent")])


def without_exposed_prompts(store: Path, files: dict[str, Stamp]) -> dict[str, Stamp]:
    if HISTORY in files and files[HISTORY].mode & _SHARED and exposed_prompts(store):
        return {path: stamp for path, stamp in files.items() if path != HISTORY}
    return files


def exposed_prompts(store: Path) -> str:
    """The note for a list of typed prompts that is left unread, or nothing."""
    if not preflight.others_can_read(store, [HISTORY]):
        return ""
    return (
        f"{HISTORY} is left unread, because other users of this machine can read it. Prompts "
        f"that no transcript holds are missing until: chmod 600 {quoted(str(store / HISTORY))}"
    )
