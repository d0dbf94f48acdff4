"""Takes forgotten sessions out of the archive, and says when the sync target still has them."""

from collections.abc import Collection
from pathlib import Path

from readback.archive import ledger, sync_state
from readback.archive.bundle import SUFFIX
from readback.places import Places


def bundled(places: Places) -> set[str]:
    folders = (places.archive, places.pulled)
    return {_session_in(path) for folder in folders for path in folder.rglob(f"*{SUFFIX}*")}


def delete_bundles(places: Places, sessions: Collection[str]) -> None:
    """Of every config folder, with any draft that a kill left and any copy set aside."""
    for folder in (places.archive.parent, places.pulled.parent) if sessions else ():
        for path in folder.rglob(f"*{SUFFIX}*"):
            if _session_in(path) in sessions:
                path.unlink(missing_ok=True)


def mark_for_withdrawal(places: Places, sessions: set[str]) -> None:
    for folder, record in ledger.everywhere(places):
        if sessions & record.pushed.keys():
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


def _session_in(bundle: Path) -> str:
    return bundle.name.lstrip(".").rpartition(SUFFIX)[0]
