"""The checks that read the index, and through it the transcripts that are not hidden."""

import math
import sqlite3
from collections import Counter

from readback import periods
from readback.answers.answer import count, stamp
from readback.gate.gate import MODEL_PATIENCE, Gate
from readback.index.database import FILE_BITS
from readback.index.refresh import Index, Need
from readback.privacy import audit
from readback.privacy.redaction import kinds_in
from readback.privacy.redaction.survey import suspects
from readback.surfaces.doctor import drift
from readback.surfaces.doctor.check import Check
from readback.surfaces.doctor.names import Names
from readback.surfaces.terminal import progress_bar


def checks(gate: Gate, redaction: bool) -> list[Check]:
    attempts = 0

    def work() -> list[Check]:
        nonlocal attempts
        attempts += 1
        index = gate.open()
        _verify(index.db)
        scan = gate.checked_scan(index)
        with (
            progress_bar() as progress,
            index.snapshot(
                scan, Need(seconds=math.inf if redaction else MODEL_PATIENCE, progress=progress)
            ) as behind,
        ):
            names = Names(index)
            found = [_index(index, behind, rebuilt=attempts > 1), drift.check(index, names)]
            return [*found, _redaction(index, names)] if redaction else found

    try:
        found = gate.repairing(work)
        audit.append(gate.places, audit.Entry(stamp(periods.now()), "cli", "doctor", "ok"))
    except Exception as error:
        return [Check("index", "failed", "It cannot be used.", str(gate.explain(error)))]
    return found


def _verify(db: sqlite3.Connection) -> None:
    """Damage on a page that no question has touched yet is raised as if one had."""
    if db.execute("PRAGMA main.quick_check(1)").fetchone() != ("ok",):
        error = sqlite3.DatabaseError("quick_check failed")
        error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise error


def _index(index: Index, behind: int, rebuilt: bool) -> Check:
    entries = index.planner.catalog.entries.values()
    if unreadable := sum(entry.skipped.get("unreadable files", 0) for entry in entries):
        fix = f"Make the files under {index.places.store / 'projects'} readable by you."
        return Check("index", "warning", f"{count(unreadable, 'file')} could not be read.", fix)
    state = f"{count(behind, 'file')} still to read in the background" if behind else "up to date"
    if rebuilt:
        fix = "None is needed: it is only a cache. If this comes back, check the disk."
        return Check("index", "warning", f"It was corrupt and has been rebuilt; {state}.", fix)
    return Check("index", "ok", f"Sound, {state}, in {index.path.parent}.")


def _redaction(index: Index, names: Names) -> Check:
    fired: Counter[str] = Counter()
    left: Counter[str] = Counter()
    rows = index.db.execute(
        f"SELECT text, detail, error, events.path FROM events"
        f" JOIN files ON files.id = number >> {FILE_BITS} WHERE files.session NOT IN masked"
    )
    for row in rows:
        for text in filter(None, row):
            fired.update(kinds_in(text))
            left.update(suspects(text))
    counts: Counter[str] = Counter()
    # A transcript can hold text that only looks like a marker.
    for kind, times in fired.most_common():
        counts[f"redacted: {names.publishable(kind)}"] += times
    counts.update({f"secret-shaped, not redacted: {k}": n for k, n in left.most_common()})
    finding = f"{fired.total():,} redacted; {count(left.total(), 'secret-shaped string')} left."
    if not left:
        return Check("redaction", "ok", finding, counts=counts)
    fix = (
        "These patterns are broad, so hashes and ids match too. For a secret format of your own, "
        "run `readback config set redact_patterns REGEX`."
    )
    return Check("redaction", "warning", finding, fix, counts)
