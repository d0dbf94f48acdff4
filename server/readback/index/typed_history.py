"""Finds the prompts in history.jsonl that a visible session's transcript lacks."""

import re
import sqlite3
from contextlib import suppress

from readback.index.database import span
from readback.index.reading import SourceReader
from readback.transcripts import history
from readback.transcripts.draft import Bookmark
from readback.transcripts.events import Event, Identity
from readback.transcripts.store import HISTORY
from readback.transcripts.typed import without_wrappers

_PLACEHOLDER = re.compile(r"\[(?:Pasted text|Image|\.\.\.Truncated text|redacted:|paste)[^\]]*\]")


def path_for(session: str) -> str:
    return f"{HISTORY}/{session}"


def missing_prompts(db: sqlite3.Connection, session: str, reader: SourceReader) -> list[Event]:
    offsets = db.execute("SELECT offset FROM history WHERE session = ?", (session,)).fetchall()
    files = "SELECT id FROM files WHERE session = ? AND path LIKE 'projects/%'"
    spans = [span(file) for (file,) in db.execute(files, (session,))] if offsets else []
    if not spans:
        return []
    typed = (
        "SELECT text FROM events WHERE number BETWEEN ? AND ?"
        " AND kind IN ('prompt', 'slash', 'answer', 'feedback')"
    )
    known = "".join("".join(text.split()) for s in spans for (text,) in db.execute(typed, s))
    draft = reader.draft(Identity(session), Bookmark())
    with suppress(OSError), reader.store.open(HISTORY) as file:
        for (offset,) in offsets:
            _, _, entry = next(history.entries(file, offset), (0, 0, None))
            if not entry or entry.session_id != session or not 0 < entry.timestamp < 2**43:
                continue
            text = draft.clean(without_wrappers(entry.display).strip())
            if "".join(max(_PLACEHOLDER.split(text), key=len).split())[:200] not in known:
                draft.mark.time, draft.offset = entry.timestamp, -1
                draft.add("prompt", f"{session}/{entry.timestamp}/{text}", text, "history")
    return list(draft.events.values())
