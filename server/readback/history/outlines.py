"""Outlines a file of which only the client's patches are recorded, as of one over 10 KB."""

import re
from collections.abc import Sequence

from readback.history.diffs import agrees, apply
from readback.paths import name_of
from readback.transcripts.bodies import Edit

UNKNOWN = "\0"
"""Begins each line that no patch shows. No text file holds it."""
_INDENTED_WITH_TABS = re.compile(r"\.(?:go|mk)$|makefile", re.IGNORECASE)
_MOST_LINES = 1_000_000


def outline(edits: Sequence[Edit], path: str) -> tuple[str, str] | None:
    """The file before the edits and after them, or None if they do not fit together.

    The patches show each leading tab as two spaces. The edits' own text tells which is meant.
    """
    if not all(edit.hunks for edit in edits) or (before := _lines_shown(edits)) is None:
        return None
    texts = "\n".join(
        f"{r.old_string}\n{r.new_string}" for edit in edits for r in edit.replacements
    )
    has_tabs = re.search(r"(?m)^\t", texts) or _INDENTED_WITH_TABS.search(name_of(path))
    if has_tabs:
        before = re.sub(r"(?m)^(?:  )+", lambda indent: "\t" * (len(indent[0]) // 2), before)
    text = before
    for edit in edits:
        after = apply(edit, text)
        if after is None or not agrees(edit.hunks, text, after):
            return None
        text = after
    return before, text


def _lines_shown(edits: Sequence[Edit]) -> str | None:
    original: list[str] = []
    current: list[int | None] = []
    """For each line as the edits go by: its place in the original, unless an edit made it."""
    ending = "\n"
    for hunk in (hunk for edit in edits for hunk in reversed(edit.hunks)):
        start = max(hunk.old_start - bool(hunk.old_lines), 0)
        rows = [row for row in hunk.lines if not row.startswith("\\")]
        end = start + sum(not row.startswith("+") for row in rows)
        if end > _MOST_LINES:
            return None
        while len(current) < end:
            current.append(len(original))
            original.append(f"{UNKNOWN}{len(original)}")
        places = iter(current[start:end])
        kept: list[int | None] = []
        place = None
        for row in hunk.lines:
            if row.startswith("\\"):
                ending = "" if place is not None else ending
                continue
            place = None if row.startswith("+") else next(places)
            if place is not None:
                original[place] = row[1:]
            kept += [] if row.startswith("-") else [place]
        current[start:end] = kept
    return "\n".join(original) + ending
