"""Which sessions may be at the target, and which must not."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase

from readback.archive.ledger import Ledger
from readback.index.lineage import Lineage
from readback.index.refresh import Index
from readback.index.sources import Scan
from readback.paths import comparable
from readback.privacy import hiding


def names_project(pattern: str, project: str) -> bool:
    """By its whole path or its last parts. Unlike hiding, never by a folder above it."""
    spelt = comparable(os.path.expanduser(pattern.strip())).casefold()
    parts = comparable(project).casefold().split("/")
    if "/" not in spelt:
        parts = parts[-1:]
    tails = ("/".join(parts[n:]) for n in range(len(parts)))
    return bool(pattern.strip()) and any(t == spelt or fnmatchcase(t, spelt) for t in tails)


def is_chosen(project: str, patterns: Iterable[str]) -> bool:
    return any(names_project(pattern, project) for pattern in patterns)


def hidden(index: Index, scan: Scan, ledger: Ledger) -> set[str]:
    """Hidden or forgotten, pushed sessions whose transcripts have since expired included."""
    pushed = [entry.identity for entry in ledger.pushed.values()]
    folders = {folder for known in pushed for folder in (known.project, *known.folders)}
    candidates = hiding.marker_paths(folders)
    rules = hiding.rules(index.places, scan.markers, candidates, index.settings.exclude)
    indexed = (entry.identity for entry in index.planner.catalog.entries.values())
    return Lineage(rules, [*indexed, *pushed]).hidden | index.planner.visibility.hidden
