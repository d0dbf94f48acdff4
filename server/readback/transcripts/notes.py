"""Memory notes, under projects/*/memory/."""

import os
import re
from typing import BinaryIO

from readback.paths import name_of
from readback.transcripts.draft import MAX_TEXT, Draft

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
    note = draft.add("memory", path, body, draft.clean(fields.get("description", ""), 300))
    note.path = draft.clean_name(name_of(path))
