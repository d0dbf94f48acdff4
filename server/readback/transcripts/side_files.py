"""The two files beside the transcripts: memory notes, and history.jsonl with what was typed."""

import os
import re
from collections.abc import Iterator
from typing import BinaryIO

from msgspec import Struct

from readback.model.events import Note
from readback.paths import name_of
from readback.transcripts.draft import MAX_TEXT, Draft
from readback.transcripts.lines import lines, part


class TypedLine(Struct, rename="camel"):
    display: str
    session_id: str
    timestamp: int


def typed_lines(file: BinaryIO, offset: int) -> Iterator[tuple[int, int, TypedLine | None]]:
    """Each line's start, end and prompt. Commands, and lines that name no session, give None."""
    for start, end, line in lines(file, offset):
        entry = part(line or b"", TypedLine)
        if not entry and line and not line.endswith(b"\n"):
            return
        typed = entry.display.lstrip() if entry else ""
        # A side question is recorded nowhere else.
        is_prompt = typed.startswith("/btw ") or not typed.startswith(("/", "!", "#"))
        yield start, end, entry if is_prompt else None


_FRONT_MATTER = re.compile(r"\A\s*---\n(.*?)\n---\n", re.DOTALL)


def read_note(file: BinaryIO, draft: Draft, path: str) -> None:
    status = os.fstat(file.fileno())
    text = file.read(8 * MAX_TEXT).decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    front = _FRONT_MATTER.match(text)
    fields = dict(re.findall(r"^ *(\w+): *(.+)$", front[1], re.MULTILINE)) if front else {}
    if origin := fields.get("originSessionId"):
        draft.identity.forked_from.append(origin.strip("\"' "))
    draft.mark.time, draft.mark.offset = status.st_mtime_ns // 1_000_000, status.st_size
    body = draft.clean(text[front.end() if front else 0 :].strip())
    about = draft.clean(fields.get("description", ""), 300)
    draft.add(path, Note(body, path=draft.clean_name(name_of(path)), description=about))
