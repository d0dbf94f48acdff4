"""history.jsonl: what was typed at the prompt, of which only `display` is read."""

from collections.abc import Iterator
from typing import BinaryIO

from msgspec import Struct

from readback.transcripts.lines import lines, part


class Entry(Struct, rename="camel"):
    display: str
    session_id: str
    timestamp: int


def entries(file: BinaryIO, offset: int) -> Iterator[tuple[int, int, Entry | None]]:
    """Each line's start, end and prompt. Commands, and lines that name no session, give None."""
    for start, end, line in lines(file, offset):
        entry = part(line or b"", Entry)
        if not entry and line and not line.endswith(b"\n"):
            return
        is_prompt = entry and not entry.display.lstrip().startswith(("/", "!", "#"))
        yield start, end, entry if is_prompt else None
