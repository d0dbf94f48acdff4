"""What a push or a pull works with, once it has passed the gate."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from readback import periods
from readback.answers.answer import stamp
from readback.archive import ledger, sync_state
from readback.config import Settings
from readback.errors import ReadbackError
from readback.gate.gate import Gate
from readback.locks import lock
from readback.places import Places
from readback.privacy import audit
from readback.privacy.redaction import Redactor
from readback.sync import manifest
from readback.sync.keys import Keys
from readback.sync.report import Report
from readback.sync.target import Target

Progress = Callable[[str], AbstractContextManager[Callable[[int, int], None]]]
"""Given a label, yields a function to tell of the work just done, and its total."""


class Link:
    def __init__(self, gate: Gate, folder: Path, progress: Progress) -> None:
        self.gate, self.places, self.folder, self.progress = gate, gate.places, folder, progress
        self.index = gate.open()
        self.scan = gate.checked_scan(self.index)
        settings = self.settings = self.index.settings
        require_target(settings)
        self.redact = Redactor(pii=settings.redact_pii, patterns=settings.redact_patterns)
        self.keys = Keys(self.places, settings.sync.recipients)
        self.target = Target(settings.sync)
        self.prefixes = self.target.prefixes()
        self.ledger = ledger.load(folder)

    def check_gate(self) -> None:
        """A long transfer stops when readback is turned off, or its rules change."""
        if self.gate.open() is not self.index:
            raise ReadbackError("The settings or the index changed meanwhile. Run this again.")

    def refresh_index(self) -> None:
        self.check_gate()
        self.scan = self.gate.checked_scan(self.index)
        with self.progress("Indexing") as advance:
            self.index.complete(self.scan, advance)
        self.check_gate()

    def fetch(self, prefix: str, name: str, size: int) -> bytes:
        return self.keys.open(self.target.read(prefix, name, size))

    def manifest_of(self, prefix: str, files: dict[str, int]) -> manifest.Manifest | None:
        if manifest.NAME not in files:
            return None
        return manifest.decode(self.fetch(prefix, manifest.NAME, files[manifest.NAME]))

    def save(self) -> None:
        ledger.save(self.folder, self.ledger)


def require_target(settings: Settings) -> None:
    if not settings.sync.target.strip():
        raise ReadbackError("Sync is not set up. Start with `readback sync init TARGET`.")


def run(
    places: Places, name: str, work: Callable[[Link, Report], None], progress: Progress
) -> Report:
    """One at a time for a config folder. The audit line lists what moved, even after a failure."""
    gate, report, outcome = Gate(places, "cli"), Report(), "refused"
    folder = places.make(ledger.folder_of(places))
    try:
        with lock(folder / "lock", wait=1) as held:
            if not held:
                raise ReadbackError("Another readback sync is running. Try again when it is done.")
            try:
                gate.repairing(lambda: work(Link(gate, folder, progress), report))
            except ReadbackError:
                with suppress(OSError):
                    sync_state.update(folder, failed=name)
                raise
        outcome = "ok"
    finally:
        gate.close()
        moved = [step for step in report.steps if step.action != "skip"]
        sessions, size = sorted({s.session for s in moved}), sum(s.bytes for s in moved)
        entry = audit.Entry(stamp(periods.now()), "cli", f"sync {name}", outcome, sessions, size)
        audit.append(places, entry)
    return report
