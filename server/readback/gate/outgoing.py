"""Redacts an answer on its way out, and lays it out as text or as JSON."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from msgspec import Struct

from readback.answers.answer import Answer, Item, joined
from readback.privacy.inert import printable
from readback.privacy.redaction import Redactor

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


def as_json(answer: Answer) -> str:
    return document(
        _plain(list(answer.items)), answer.total, answer.notes, headline=answer.headline
    )


def document(items: list[Any], total: int, notes: Sequence[str] = (), **more: str) -> str:
    """The shape of every `--json`."""
    texts = {name: printable(text) for name, text in more.items()}
    return json.dumps({"items": items, "total": total, "notes": _plain(list(notes)), **texts})


def as_text(answer: Answer, room: int | None) -> tuple[str, int]:
    """The text, cut between items to `room` bytes, and how many items it shows."""
    blocks = _blocks(answer.items, lambda item: item.line())
    headline, notes = answer.headline, list(answer.notes)
    if room is not None:
        headline, notes = _cut(headline, 1_000), [_cut(note, 600) for note in notes[:12]]
        room -= _size([headline, *notes]) + _FOOTER_BYTES
        if _size(blocks) > room:
            blocks = _blocks(answer.items, lambda item: item.short_line())
        blocks = _fitting(blocks, room)
    parts = (
        headline,
        "\n".join(blocks).strip("\n"),
        joined("\n", *notes, _footer(answer, len(blocks))),
    )
    return printable(joined("\n\n", *parts)), len(blocks)


def as_reminder(answer: Answer, characters: int) -> tuple[str, int]:
    """What a hook says: as many whole lines as fit, with no word of the rest."""
    lines = [answer.headline, *(printable(item.line()) for item in answer.items)]
    while len(joined("\n", *lines)) > characters:
        lines.pop()
    return (joined("\n", *lines), len(lines) - 1) if len(lines) > 1 else ("", 0)


def _footer(answer: Answer, shown: int) -> str:
    end = answer.offset + shown
    if answer.total and not shown:
        return f"There are only {answer.total:,}; pass a smaller offset."
    if end >= answer.total:
        return ""
    if answer.paging == "none":
        return f"{answer.total - end:,} more did not fit."
    of = f" of {answer.total:,}" if answer.paging == "counted" else ""
    return f"Showing {answer.offset + 1} to {end}{of}. For more, pass offset {end}."


def _blocks(items: Sequence[Item], line: Callable[[Item], str]) -> list[str]:
    blocks, current = [], ""
    for item in items:
        heading = item.heading()
        blocks.append((f"\n{heading}\n" if heading not in ("", current) else "") + line(item))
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
        public = (field for field in value.__struct_fields__ if not field.startswith("_"))
        return {field: _plain(getattr(value, field), field) for field in public}
    if isinstance(value, list):
        return [_plain(inner) for inner in value]
    # A file or a patch must stay byte for byte; JSON's own escapes keep it inert.
    return printable(value) if isinstance(value, str) and name not in ("content", "diff") else value
