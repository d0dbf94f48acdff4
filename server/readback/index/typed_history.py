"""Finds the prompts in history.jsonl that a visible session's transcript lacks."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from readback.index.database import span
from readback.index.reading import SourceReader
from readback.model.events import AnyEvent, Prompt
from readback.model.session import Identity
from readback.privacy.redaction import asks_for_credential
from readback.transcripts.draft import Bookmark, Draft
from readback.transcripts.layout import HISTORY, project_folder
from readback.transcripts.side_files import typed_lines
from readback.transcripts.store import Store
from readback.transcripts.typed import without_wrappers

_PLACEHOLDER = re.compile(r"\[(?:Pasted text|Image|\.\.\.Truncated text|redacted:|paste)[^\]]*\]")
_TEXTS_AT_ONCE = 16


class _Sought(NamedTuple):
    offset: int
    time: int
    text: str
    sample: str
    """A stretch that a transcript would hold as it is, without white space."""


def path_for(session: str) -> str:
    return f"{HISTORY}/{session}"


def missing_prompts(db: sqlite3.Connection, session: str, reader: SourceReader) -> list[AnyEvent]:
    """A prompt that is matched is marked, and not sought again while the transcript only grows."""
    unmatched = "SELECT offset FROM history WHERE session = ? AND NOT matched"
    offsets = [offset for (offset,) in db.execute(unmatched, (session,))]
    sources = "SELECT id, path FROM files WHERE session = ? AND path != ?"
    files = dict(db.execute(sources, (session, path_for(session)))) if offsets else {}
    if not any(map(project_folder, files.values())):
        return []
    draft = reader.draft(Identity(session), Bookmark())
    missing = sought = list(_prompts_at(reader.store, offsets, draft))
    for typed in _typed_in(db, files):
        missing = [prompt for prompt in missing if prompt.sample not in typed]
        if not missing:
            break
    missing = [prompt for prompt in missing if not _gives_credential(db, files, prompt, draft)]
    db.executemany(
        "UPDATE history SET matched = 1 WHERE session = ? AND offset = ?",
        [(session, prompt.offset) for prompt in set(sought).difference(missing)],
    )
    for prompt in missing:
        draft.mark.time, draft.offset = prompt.time, -1
        draft.add(f"{session}/{prompt.time}/{prompt.text}", Prompt(prompt.text, from_history=True))
    return list(draft.events.values())


def _prompts_at(store: Store, offsets: list[int], draft: Draft) -> Iterator[_Sought]:
    with suppress(OSError), store.open(HISTORY) as file:
        for offset in offsets:
            _, _, entry = next(typed_lines(file, offset), (0, 0, None))
            if entry and entry.session_id == draft.identity.session and 0 < entry.timestamp < 2**43:
                text = draft.clean(without_wrappers(entry.display).strip())
                longest = max(_PLACEHOLDER.split(text), key=len)
                if sample := _squeezed(longest)[:200]:
                    yield _Sought(offset, entry.timestamp, text, sample)


def _gives_credential(
    db: sqlite3.Connection, files: Iterable[int], prompt: _Sought, draft: Draft
) -> bool:
    """In the transcript it is hidden for the request before it, so there it is not found."""
    if draft.clean(prompt.text, asked=True) == prompt.text:
        return False
    before = (
        "SELECT text FROM events WHERE number BETWEEN ? AND ? AND kind IN ('reply', 'question')"
        " AND agent = '' AND time <= ? ORDER BY number DESC LIMIT 1"
    )
    rows = (row for file in files for row in db.execute(before, (*span(file), prompt.time)))
    return any(asks_for_credential(text) for (text,) in rows)


def _typed_in(db: sqlite3.Connection, files: Iterable[int]) -> Iterator[str]:
    """What the person typed, many texts to a string, the latest first."""
    typed = (
        "SELECT text FROM events WHERE number BETWEEN ? AND ?"
        " AND kind IN ('prompt', 'slash', 'answer', 'feedback') ORDER BY number DESC"
    )
    for file in files:
        with closing(db.execute(typed, span(file))) as rows:
            while some := rows.fetchmany(_TEXTS_AT_ONCE):
                yield "\n".join(_squeezed(text) for (text,) in some)


def _squeezed(text: str) -> str:
    return "".join(text.split())
