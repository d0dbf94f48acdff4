"""Redacts an answer on its way out, and lays it out as text or as JSON."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from readback.answers.answer import Answer, Item
from readback.privacy.inert import printable
from readback.privacy.redaction import Redactor

MAX_BYTES = 17_500
"""About 6,000 tokens of code or of Korean, and fewer of English."""
_OURS = frozenset(
    """session id ref refs time started ended since first last state role kind change failed steps
    passed status body""".split()  # noqa: SIM905
)
"""Fields that hold only ids, times and fixed words, which a user's pattern must not break."""

T = TypeVar("T")


def safe_text(redactor: Redactor, text: str) -> str:
    """Escapes can hide a secret from the rules, so those see the text without them.

    Text that holds no secret comes back as it was, so that a recovered file stays exact.
    """
    plain = printable(text)
    redacted = redactor(plain)
    return text if redacted == plain else redacted


def redacted(value: T, redact: Callable[[str], str]) -> T:
    """A copy in which every string has been through the redactor."""
    copy: Any = value
    if isinstance(value, str):
        copy = redact(value) if value else value
    elif isinstance(value, Struct):
        fields = {name: getattr(value, name) for name in value.__struct_fields__}
        copy = type(value)(
            **{n: v if n in _OURS else redacted(v, redact) for n, v in fields.items()}
        )
    elif isinstance(value, list):
        copy = [redacted(inner, redact) for inner in value]
    elif isinstance(value, dict):
        copy = {redact(key): redacted(inner, redact) for key, inner in value.items()}
    return copy  # type: ignore[no-any-return]


def as_json(answer: Answer) -> dict[str, Any]:
    return {
        "items": _plain(list(answer.items)),
        "total": answer.total,
        "notes": _plain(answer.notes),
        "headline": printable(answer.headline),
    }


def as_text(answer: Answer, room: int | None, *, paged: bool = True) -> tuple[str, int]:
    """The text, cut between items to `room` bytes, and how many items it shows."""
    blocks = _blocks(answer.items, lambda item: item.line())
    headline, notes = answer.headline, list(answer.notes)
    if room is not None:
        headline, notes = _cut(headline, 1_000), [_cut(note, 600) for note in notes[:12]]
        room -= _size([headline, *notes]) + 80 * paged
        if _size(blocks) > room:
            blocks = _blocks(answer.items, lambda item: item.short_line())
        blocks = _fitting(blocks, room)
    shown = answer.offset + len(blocks)
    if paged and shown < answer.total:
        notes.append(
            f"Showing {answer.offset + 1} to {shown} of {answer.total:,}. "
            f"For more, pass offset {shown}."
        )
    elif answer.total and not blocks and paged:
        notes.append(f"There are only {answer.total:,}; pass a smaller offset.")
    parts = (headline, "\n".join(blocks).strip("\n"), "\n".join(notes))
    return printable(("\n\n" if paged else "\n").join(filter(None, parts))), len(blocks)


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
