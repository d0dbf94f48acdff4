"""The edits to some lines that the person refused, before they were written or since."""

from typing import NamedTuple

from readback.history.access import WithheldError, edit_of
from readback.history.authorship.excerpts import Excerpt, Finder
from readback.history.authorship.writings import Writings
from readback.history.sql import Sql, of_kind
from readback.history.view import History
from readback.model.events import Change, Feedback, key_of
from readback.model.session import Placed
from readback.periods import FOREVER

_CONVINCING = 8


class Refusal(NamedTuple):
    change: Placed[Change]
    words: str
    """The reason that the person gave, if any."""
    lines: set[int]
    """Those of the file that it would have replaced, counted from 0."""


def refusals_of(
    history: History, writings: Writings, names: set[str], finder: Finder
) -> list[Refusal]:
    found = []
    for placed in writings.changes_to(names, of_kind(Change) & Sql("outcome = 'refused'"), FOREVER):
        if writings.closeness(placed.session, placed.event.path, names) != "same file":
            continue
        try:
            replacements = edit_of(history, *placed).replacements
        except WithheldError:
            replacements = ()
        replaced = (history.redact(one.old_string).split("\n") for one in replacements)
        excerpts = (Excerpt(old, [True] * len(old), is_fragment=True) for old in replaced)
        matches = (match for excerpt in excerpts for match in finder.find(excerpt))
        lines = {at for match in matches if match.size >= _CONVINCING for at in match.lines}
        key = key_of(f"{placed.event.call}/feedback")
        said = (e.text for _, e in history.events.with_key(key, key) if isinstance(e, Feedback))
        found.append(Refusal(placed, next(said, ""), lines))
    return found[::-1]
