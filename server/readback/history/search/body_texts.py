"""The bodies that a search may look in, and their redacted text."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from readback.history import access, sql
from readback.history.diffs import apply, diff_of
from readback.history.search.filters import Filters
from readback.history.sql import Sql
from readback.history.view import History
from readback.index.database import BODY_CONDITIONS, FILE_BITS
from readback.model.events import Change, Command, Event
from readback.model.session import Session
from readback.privacy.inert import printable

_SETTINGS: dict[str, access.Setting] = {"output": "output", "code": "diffs"}
_OFFSETS = {"output": "result_offset", "code": "iif(by_command, result_offset, offset)"}
_HEADINGS = {
    "output": "substr(text, 1, 300) || ' ' || description",
    "code": "coalesce(events.path, '')",
}


class Body(NamedTuple):
    file: str
    session: str
    kind: str
    number: int
    time: int
    offset: int
    heading: bytes
    """The command or the path."""


def setting_for(kind: str) -> access.Setting:
    return _SETTINGS[kind]


def bodies_by_file(history: History, filters: Filters, kind: str) -> Iterator[list[Body]]:
    """Those of the sessions within reach. `redacted_text` has the last word on reach."""
    sessions = Sql(
        "SELECT id FROM shown WHERE ? AND ended >= ?",
        sql.owners(filters.scope) & access.sessions_in_reach(history, _SETTINGS[kind]),
        filters.scope.period.start,
    )
    files = Sql("SELECT id, path AS file, session FROM files WHERE session IN (?)", sessions)
    # What the caller was forked with is its own, though the original may be out of its reach.
    copies = Sql("(NOT copied OR ? OR session = ?)", filters.with_copies, history.caller.session)
    where = copies & sql.during(filters.scope.period) & filters.where
    where &= Sql("outcome IS NOT 'refused'")
    if filters.touched:  # Code is in the file itself, and output in a session that changed it.
        where &= filters.touched if kind == "code" else filters.on_sessions("number")
    rows = Sql(
        f"SELECT file, session, '{kind}', number, time, {_OFFSETS[kind]},"
        f" CAST({_HEADINGS[kind]} AS BLOB)"
        f" FROM (?) CROSS JOIN events INDEXED BY with_{kind}"
        f" ON number BETWEEN id << {FILE_BITS} AND ((id + 1) << {FILE_BITS}) - 1"
        f" WHERE {BODY_CONDITIONS[kind]} AND offset >= 0 AND ?",
        files,
        where,
    ).run(history.index.db)
    for _, some in groupby(rows, itemgetter(0)):
        yield list(map(Body._make, some))


def saved_output(history: History, body: Body) -> bytes:
    """Output that was too long for the transcript. It is not redacted."""
    session, event = history.sessions.owner(body.number), history.events.numbered(body.number)
    with suppress(access.WithheldError):
        if session and isinstance(event, Command):
            return access.run_of(history, session, event).output.encode(errors="replace")
    return b""


def redacted_text(history: History, session: Session, event: Event, kind: str) -> str:
    """Nothing, if it is withheld from this caller."""

    def redact(text: str) -> str:
        return history.redact(printable(text))

    try:
        if isinstance(event, Change):
            return _written_lines(history, session, event, redact)
        if not isinstance(event, Command):
            whole = access.with_code_blocks(history, session, event)
        elif kind == "output":
            return redact(access.run_of(history, session, event).output)
        else:
            whole = access.written_command(history, session, event)
    except access.WithheldError:
        return ""
    indexed = set(event.text.split("\n"))
    return "\n".join(line for line in redact(whole).split("\n") if line not in indexed)


def _written_lines(
    history: History, session: Session, change: Change, redact: Callable[[str], str]
) -> str:
    """What is around a line can show it to be a secret, so all that is known is redacted."""
    edit = access.edit_of(history, session, change)
    after = edit.after if edit.before is None else apply(edit, edit.before)
    if after is not None and not edit.replacements:
        return redact(after)
    texts = [one.new_string.strip("\n") for one in edit.replacements if one.new_string]
    if after is None or not all(text in after for text in texts):
        diff = diff_of(edit, change.path, change.effect, redact)[0].split("\n")[2:]
        return "\n".join(line[1:] for line in diff if line.startswith("+"))
    lines, written = redact(after).split("\n"), []
    for text in texts:
        first = after.count("\n", 0, after.index(text))
        written += lines[first : first + text.count("\n") + 1]
    return "\n".join(written)
