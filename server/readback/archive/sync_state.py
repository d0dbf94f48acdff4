"""How sync last went, in a file small enough for `get_status` to read on every call."""

import re
from pathlib import Path

import msgspec
from msgspec.structs import replace

from readback.archive import ledger
from readback.config import Sync
from readback.periods import stamp, when
from readback.places import Places, write_atomically
from readback.text import count, joined

_NAME = "state.json"


class SyncState(msgspec.Struct):
    pushed_at: int = 0
    pushed: int = 0
    push_due: bool = False
    """The target may hold a forgotten session, or a push did not finish."""
    pulled_at: int = 0
    skipped: int = 0
    """By the last pull."""
    failed: str = ""
    """`push` or `pull`, if the last of them failed."""


def load(folder: Path) -> SyncState:
    """Nothing depends on this but a line of status, so a damaged file counts as none."""
    try:
        return msgspec.json.decode((folder / _NAME).read_bytes(), type=SyncState)
    except (FileNotFoundError, ValueError):
        return SyncState()


def update(folder: Path, **changes: object) -> None:
    write_atomically(folder / _NAME, msgspec.json.encode(replace(load(folder), **changes)))


def without_credentials(target: str) -> str:
    """A password or query may hold any character, so of a URL with one only the scheme shows."""
    if re.match(r"[^/\\]{2,}:", target) and re.search(r"[@?#]", target):
        return "".join(re.findall(r"^\w+://", target)) + "…"
    return target


def sync_line(places: Places, sync: Sync) -> str:
    if not sync.target.strip():
        return "off"
    state = load(ledger.folder_of(places))
    pushed = f"last push {when(stamp(state.pushed_at))}, {count(state.pushed, 'session')} there"
    return joined(
        "; ",
        joined(" as ", without_credentials(sync.target), sync.machine),
        pushed if state.pushed_at else "never pushed",
        not sync.projects and "sync.projects names nothing to push",
        state.push_due and "a push is due, to finish one or to withdraw what was forgotten",
        f"last pull {when(stamp(state.pulled_at))}" if state.pulled_at else "never pulled",
        state.skipped and f"it skipped {count(state.skipped, 'file')}",
        state.failed and f"the last {state.failed} failed",
    )
