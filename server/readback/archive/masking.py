"""A bundle under today's rules and known values. Nothing changes in it but its text."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from readback.archive.bundle import Bundle, StoredEvent
from readback.privacy.redaction import Redactor, asks_for_credential, marker

_DETAIL_IS_A_FLAG = ("prompt", "slash", "trigger", "decision")


def masked(bundle: Bundle, redactor: Redactor) -> Bundle:
    @cache
    def redact(text: str, asked: bool = False) -> str:
        redacted = redactor(text, asked)
        # This may be the last copy, and a text that is too slow to redact is never served.
        return text if redacted == marker("timeout") else redacted

    rows = [_row(row, asked, redact) for row, asked in with_requests(bundle.events)]
    return replace(
        bundle,
        title=redact(bundle.title),
        branch=redact(bundle.branch),
        ending_text=redact(bundle.ending_text),
        todos=list(map(redact, bundle.todos)),
        events=_without_doubles(rows),
        stretches=[replace(one, branch=redact(one.branch)) for one in bundle.stretches],
        spendings=[replace(one, branch=redact(one.branch)) for one in bundle.spendings],
    )


def with_requests(rows: Iterable[StoredEvent]) -> Iterator[tuple[StoredEvent, bool]]:
    """Each row, and whether it answers a request for a credential."""
    last_words = options = ""
    for row in rows:
        asked = False
        if row.agent:
            pass
        elif row.kind in ("reply", "question"):
            last_words, options = row.text, row.detail
        elif row.kind == "answer":
            asked, last_words = row.text not in options and asks_for_credential(row.detail), ""
        elif row.kind == "feedback" or (row.kind == "prompt" and row.detail != "note"):
            asked, last_words = asks_for_credential(last_words), ""
        yield row, asked


def _row(row: StoredEvent, asked: bool, redact: Callable[[str, bool], str]) -> StoredEvent:
    names = ["branch", "path", "error", "checks"]
    names += [] if row.kind in _DETAIL_IS_A_FLAG else ["detail"]
    names += ["tool"] if row.kind == "decision" else []
    others = {name: redact(text, False) for name in names if (text := getattr(row, name))}
    return replace(row, text=redact(row.text, asked), **others)


def _without_doubles(rows: list[StoredEvent]) -> list[StoredEvent]:
    """Some rows are keyed by their text, so one that was read again and masked is there twice."""

    def name(row: StoredEvent) -> tuple[object, ...]:
        is_keyed_by_text = row.kind in ("prompt", "title", "decision", "pr")
        is_masked = is_keyed_by_text and row.time and "[redacted:" in row.text
        return (row.kind, row.agent, row.time, row.text) if is_masked else (id(row),)

    last = {name(row): row for row in rows}
    return [row for row in rows if last[name(row)] is row]
