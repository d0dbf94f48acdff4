"""Redacts an answer on its way out, and lays it out as text or as JSON."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple

from readback.catalog import Paged, Query
from readback.model.answer import Answer, Item
from readback.model.audience import Audience, Caller
from readback.privacy.inert import printable, wrapped
from readback.privacy.redaction import Redactor
from readback.text import joined

MAX_BYTES = 17_500
"""About 6,000 tokens of code or of Korean, and fewer of English."""
_FOOTER_BYTES = 80
_ONE_WORD = re.compile(r"[\w:.+-]{0,64}")
_OURS = frozenset(
    """session id ref refs time started ended since first last state role kind change failed steps
    passed status body paging""".split()  # noqa: SIM905
)
"""An id, a time or a fixed word in these fields is left alone: a user's pattern could break it."""

T = TypeVar("T")


def safe_text(redactor: Redactor, text: str) -> str:
    """Escapes can hide a secret from the rules, so those see the text without them.

    Text that holds no secret comes back as it was, so that a recovered file stays exact.
    """
    plain = printable(text)
    redacted = redactor(plain)
    return text if redacted == plain else redacted


def redacted(value: T, redact: Callable[[str], str], field: str = "") -> T:
    """A copy in which every string has been through the redactor."""
    copy: Any = value
    if isinstance(value, str):
        if value and not (field in _OURS and _ONE_WORD.fullmatch(value)):
            copy = redact(value)
    elif isinstance(value, Struct):
        names = value.__struct_fields__
        copy = type(value)(*(redacted(getattr(value, name), redact, name) for name in names))
    elif isinstance(value, list):
        copy = [redacted(inner, redact, field) for inner in value]
    elif isinstance(value, dict):
        copy = {redact(key): redacted(inner, redact) for key, inner in value.items()}
    return cast(T, copy)


def laid_out(
    answer: Answer, query: Query, audience: Audience, caller: Caller
) -> tuple[str, Sequence[Item]]:
    """The text for this caller, and the items that it shows."""
    if audience.wants_json:
        return document(answer.items, answer.total, answer.notes, answer.headline), answer.items
    if caller.owner:
        return as_text(answer, caller, None)
    if audience.is_hook:
        text, shown = _as_reminder(answer)
    else:
        has_limit = isinstance(query, Paged) and query.limit
        text, shown = as_text(answer, caller, MAX_BYTES if has_limit else answer.room)
    return text and wrapped(text), shown


def document(
    items: Sequence[object], total: int | None = None, notes: Sequence[str] = (), headline: str = ""
) -> str:
    """The envelope of every `--json`."""
    total = len(items) if total is None else total
    envelope = {"items": _plain([*items]), "total": total, "notes": _plain([*notes])}
    return json.dumps(envelope | ({"headline": printable(headline)} if headline else {}))


def as_text(answer: Answer, caller: Caller, room: int | None) -> tuple[str, Sequence[Item]]:
    """The text, cut between items to `room` bytes, and the items that it shows."""
    blocks = _blocks(answer.items, short=False)
    headline, notes = answer.headline, list(answer.notes)
    if room is not None:
        headline, notes = _cut(headline, 1_000), [_cut(note, 600) for note in notes[:12]]
        room -= _size([headline, *notes]) + _FOOTER_BYTES
        if _size(blocks) > room:
            blocks = _blocks(answer.items, short=True)
        blocks = _fitting(blocks, room)
    closing = joined("\n", *notes, footer(answer, caller, len(blocks)))
    text = joined("\n\n", headline, "\n".join(blocks).strip("\n"), closing)
    return printable(text), answer.items[: len(blocks)]


def footer(answer: Answer, caller: Caller, shown: int) -> str:
    end, offset = answer.offset + shown, caller.option("offset")
    if answer.total and not shown:
        return f"There are only {answer.total:,}; pass a smaller {offset}."
    if end >= answer.total:
        return ""
    if answer.paging == "none":
        return f"{answer.total - end:,} more did not fit."
    of = f" of {answer.total:,}" if answer.paging == "counted" else ""
    return f"Showing {answer.offset + 1} to {end}{of}. For more, pass {offset} {end}."


def _as_reminder(answer: Answer) -> tuple[str, Sequence[Item]]:
    """What a hook says: as many whole lines as fit, with no word of the rest."""
    lines = [printable(item.line()) for item in answer.items]
    while lines and len(wrapped(joined("\n", answer.headline, *lines))) > answer.room:
        lines.pop()
    return joined("\n", answer.headline, *lines) if lines else "", answer.items[: len(lines)]


def _blocks(items: Sequence[Item], *, short: bool) -> list[str]:
    blocks, current = [], ""
    for item in items:
        heading, line = item.heading(), item.short_line() if short else item.line()
        blocks.append((f"\n{heading}\n" if heading not in ("", current) else "") + line)
        current = heading
    return blocks


def _fitting(blocks: list[str], room: int) -> list[str]:
    for number, block in enumerate(blocks):
        if _size([block]) > room:
            return blocks[:number] or [_cut(block, room)]
        room -= _size([block])
    return blocks


def _size(texts: list[str]) -> int:
    return sum(len(text.encode(errors="replace")) + 2 for text in texts)


def _cut(text: str, room: int) -> str:
    data = text.encode(errors="replace")
    return text if len(data) <= room else data[: max(room - 3, 0)].decode(errors="ignore") + "…"


def _plain(value: Any, name: str = "") -> Any:
    if isinstance(value, Struct):
        fields: dict[str, Any] = {}
        for field, inner in zip(value.__struct_fields__, astuple(value), strict=True):
            if isinstance(inner, Item):
                fields |= _plain(inner)
            elif not field.startswith("_"):
                fields[field] = _plain(inner, field)
        return fields
    if isinstance(value, list):
        return [_plain(inner) for inner in value]
    # A file or a patch must stay byte for byte; JSON's own escapes keep it inert.
    return printable(value) if isinstance(value, str) and name not in ("content", "diff") else value
