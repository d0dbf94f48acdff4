"""What a push or a pull works with once it has passed the gate, and what it reports."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from readback import periods
from readback.archive import bundle, ledger, sync_state
from readback.archive.merging import joined
from readback.config import Settings
from readback.errors import ReadbackError
from readback.gate.gate import Gate
from readback.model.audience import Progress
from readback.periods import stamp
from readback.places import Places, lock
from readback.privacy import audit
from readback.privacy.redaction import Redactor
from readback.sync import manifest
from readback.sync.encryption import Keys
from readback.sync.target import MAX_FILE_BYTES, Target
from readback.text import count

Action = Literal["push", "re-encrypt", "withdraw", "pull", "remove", "skip"]
_Words = dict[Action, str]
_PUSH: _Words = {
    "push": "Pushed",
    "re-encrypt": "re-encrypted",
    "withdraw": "withdrew",
    "skip": "skipped",
}
_PLAN: _Words = {action: action for action in _PUSH} | {"push": "Would push"}
_PULL: _Words = {"pull": "Pulled", "remove": "removed", "skip": "skipped"}


class Step(Struct):
    action: Action
    session: str
    """Empty when a whole prefix is skipped."""
    about: str = ""
    bytes: int = 0

    def line(self) -> str:
        return "  " + "  ".join(filter(None, (self.action, self.session[:8], self.about)))


class Report(Struct):
    steps: list[Step] = []
    notes: list[str] = []

    def count(self, action: Action) -> int:
        return sum(step.action == action for step in self.steps)

    def headline(self, command: str, *, dry_run: bool) -> str:
        words = _PULL if command == "pull" else _PLAN if dry_run else _PUSH
        first, *others = words
        size = sum(step.bytes for step in self.steps)
        parts = [f"{words[first]} {count(self.count(first), 'session')}"]
        parts += [f"{words[a]} {self.count(a):,}" for a in others if self.count(a)]
        return ", ".join(parts) + (f" ({size / 1000:,.1f} kB)." if size else ".")


ProgressBars = Callable[[str], AbstractContextManager[Progress]]
"""Given a label, shows a bar."""


class Link:
    def __init__(self, gate: Gate, folder: Path, progress: ProgressBars) -> None:
        self.gate, self.places, self.folder, self.progress = gate, gate.places, folder, progress
        self.index = gate.open()
        self.scan = gate.checked_scan(self.index)
        settings = self.settings = self.index.settings
        require_target(settings)
        self.keys = Keys(self.places, settings.sync.recipients)
        self.target = Target(settings.sync)
        self.prefixes = self.target.prefixes()
        self.ledger = ledger.load(folder)

    @property
    def redact(self) -> Redactor:
        return self.index.redactor()

    def check_gate(self) -> None:
        """A long transfer stops when readback is turned off, or its rules change."""
        if self.gate.open() is not self.index:
            raise ReadbackError("The settings or the index changed meanwhile. Run this again.")

    def refresh_index(self) -> None:
        self.check_gate()
        self.scan = self.gate.checked_scan(self.index)
        self.index.complete(self.scan)
        self.check_gate()

    def fetch(self, prefix: str, name: str, size: int) -> bytes:
        return self.keys.open(self.target.read(prefix, name, size))

    def manifest_of(self, prefix: str, files: dict[str, int]) -> manifest.Manifest | None:
        if manifest.NAME not in files:
            return None
        return manifest.decode(self.fetch(prefix, manifest.NAME, files[manifest.NAME]))

    def save(self) -> None:
        ledger.save(self.folder, self.ledger)


def open_bundle(data: bytes) -> bundle.Bundle:
    """Anyone who can write to the target could send a small file that inflates without end."""
    return joined(list(bundle.volumes(data, MAX_FILE_BYTES)))


def require_target(settings: Settings) -> None:
    if not settings.sync.target.strip():
        raise ReadbackError("Sync is not set up. Start with `readback sync init TARGET`.")


def run(
    places: Places, name: str, work: Callable[[Link, Report], None], progress: ProgressBars
) -> Report:
    """One at a time for a config folder. The audit line lists what moved, even after a failure."""
    report, outcome = Report(), "refused"
    folder = places.make(ledger.folder_of(places))
    try:
        with (
            lock(folder / "lock", wait=1) as held,
            progress("Indexing") as indexing,
            closing(Gate(places, "cli", progress=indexing)) as gate,
        ):
            if not held:
                raise ReadbackError("Another readback sync is running. Try again when it is done.")
            try:
                done = False
                with gate.discarding_a_corrupt_index():
                    work(Link(gate, folder, progress), report)
                    done = True
                if not done:
                    work(Link(gate, folder, progress), report)
            except ReadbackError:
                with suppress(OSError):
                    sync_state.update(folder, failed=name)
                raise
        outcome = "ok"
    finally:
        moved = [step for step in report.steps if step.action != "skip"]
        sessions, size = sorted({s.session for s in moved}), sum(s.bytes for s in moved)
        entry = audit.AuditLine(
            stamp(periods.now()), "cli", f"sync {name}", outcome, sessions, size
        )
        audit.append(places, entry)
    return report
