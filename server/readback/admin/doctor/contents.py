"""The checks that read the index, and through it the transcripts that are not hidden."""

import math
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from readback import periods
from readback.admin.doctor.report import Check
from readback.gate.gate import Gate
from readback.gate.requests import MODEL_PATIENCE
from readback.history.event_queries import EventQueries
from readback.history.session_queries import SessionQueries
from readback.index.refresh import Index, Need
from readback.index.sources import IndexedFile, source_of
from readback.paths import name_of
from readback.periods import stamp
from readback.privacy import audit
from readback.privacy.redaction import Redactor, kinds_in
from readback.privacy.redaction.survey import suspects
from readback.text import count
from readback.transcripts.drift import DriftSurvey, last_lines
from readback.transcripts.layout import PROJECTS

_RECENT_FILES, _MOST_LISTED = 50, 40


WITHHELD = "(withheld)"
# Up to six words and a small number, as programmers write a name: no path, sentence or token.
_IDENTIFIER = re.compile(r"_?[a-z]{1,20}(?:[_-][a-z]{1,20}|[A-Z]{1,4}+[a-z]{0,20}+|_?v?\d\d?){0,5}")
_SHORTEST_TELLING_NAME = 3


class Names:
    """Names of record types and fields come from the transcripts, so any may be a secret."""

    def __init__(self, index: Index) -> None:
        folders = {entry.identity.project for entry in index.files.values()}
        private = {_letters(name_of(folder)) for folder in (*folders, str(Path.home()))}
        self._private = {name for name in private if len(name) >= _SHORTEST_TELLING_NAME}
        self._redact = Redactor(pii=True, patterns=index.settings.redact_patterns)
        self.publishable = cache(self._publishable)

    def _publishable(self, name: str) -> str:
        plain = (
            len(name) <= 48
            and _IDENTIFIER.fullmatch(name)
            and self._redact(name) == name
            and not any(suspects(name))
            and not any(private in _letters(name) for private in self._private)
        )
        return name if plain else WITHHELD


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def checks(gate: Gate, redaction: bool) -> list[Check]:
    try:
        with gate.discarding_a_corrupt_index():
            return _checks(gate, redaction, rebuilt=False)
        return _checks(gate, redaction, rebuilt=True)
    except Exception as error:
        return [Check("index", "failed", "It cannot be used.", str(gate.explain(error)))]


def _checks(gate: Gate, redaction: bool, rebuilt: bool) -> list[Check]:
    index = gate.open()
    index.verify()
    need = Need(seconds=math.inf if redaction else MODEL_PATIENCE)
    with index.snapshot(gate.checked_scan(index), need) as behind:
        names = Names(index)
        found = [_index(index, behind, rebuilt), _records(index, names)]
        found += [_redaction(index, names)] if redaction else []
    audit.append(gate.places, audit.AuditLine(stamp(periods.now()), "cli", "doctor", "ok"))
    return found


def _records(index: Index, names: Names) -> Check:
    survey = DriftSurvey(names.publishable)
    for entry in _recent(index):
        with suppress(OSError):
            # Only as far as the index has read: what follows may be half written, or hidden.
            for line in last_lines(index.store, entry.path, entry.offset):
                survey.take_line(line)
    versions = sorted(survey.versions, key=lambda version: [*map(int, version.split("."))])
    span = " to ".join(dict.fromkeys(versions[:1] + versions[-1:]))
    seen = count(survey.records, "recent record") + (f" from Claude Code {span}" if span else "")
    if not survey.drift:
        return Check("records", "ok", f"{seen}, all as schema/ describes them.")
    return Check(
        "records",
        "warning",
        f"Of {seen}, some differ from schema/.",
        "Unknown records are dropped, never shown. If answers lack something, update readback, or "
        "send the report below.",
        dict(survey.drift.most_common(_MOST_LISTED)),
        {
            kind: sorted(found)[:_MOST_LISTED]
            for kind, found in [*survey.unread.items()][:_MOST_LISTED]
            if found
        },
    )


def _recent(index: Index) -> list[IndexedFile]:
    sessions = SessionQueries(index.db)
    shown = [
        entry
        for entry in index.files.values()
        if entry.shown and source_of(entry.path).kind in ("main", "agent")
    ]
    newest = sorted(shown, key=lambda entry: -entry.stamp.modified_ns)[:_RECENT_FILES]
    return [entry for entry in newest if sessions.by_id(entry.identity.session)]


def _index(index: Index, behind: int, rebuilt: bool) -> Check:
    entries = index.files.values()
    if unreadable := sum(entry.skipped.get("unreadable files", 0) for entry in entries):
        fix = f"Make the files under {index.places.store / PROJECTS} readable by you."
        return Check("index", "warning", f"{count(unreadable, 'file')} could not be read.", fix)
    state = f"{count(behind, 'file')} still to read in the background" if behind else "up to date"
    if rebuilt:
        fix = "None is needed: it is only a cache. If this comes back, check the disk."
        return Check("index", "warning", f"It was corrupt and has been rebuilt; {state}.", fix)
    return Check("index", "ok", f"Sound, {state}, in {index.path.parent}.")


def _redaction(index: Index, names: Names) -> Check:
    fired: Counter[str] = Counter()
    left: Counter[str] = Counter()
    for text in EventQueries(index.db, SessionQueries(index.db)).stored_texts():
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
