"""Says when Claude Code is about to delete transcripts."""

from readback.answers.answer import count
from readback.answers.context import Context
from readback.index.rows import IS_WORK
from readback.index.sources import source_of
from readback.periods import DAY
from readback.transcripts.store import MODIFIED

_RETENTION_DAYS = 30
_WARNING_DAYS = 7
_WORK = f"SELECT id FROM shown WHERE {IS_WORK}"


def expiry_notes(context: Context) -> list[str]:
    if context.settings.keep is not None:
        return []
    # The client goes by a file's time.
    newest, oldest = (
        (context.now - days * DAY) * 10**6
        for days in (_RETENTION_DAYS - _WARNING_DAYS, _RETENTION_DAYS + 1)
    )
    aged = [path for path, stamp in context.scan.files.items() if oldest < stamp[MODIFIED] < newest]
    named = {source.session for source in map(source_of, aged) if source.kind == "main"}
    # Hidden and empty sessions would not be kept, so they are no reason to warn.
    due = named and named & {row[0] for row in context.db.execute(_WORK)}
    if not due:
        return []
    return [
        f"{count(len(due), 'session')} will expire within {_WARNING_DAYS} days, as Claude Code "
        f"deletes transcripts after {_RETENTION_DAYS} by default. Keep them with "
        f"{context.how_to_set('keep', 'true')}; false silences this."
    ]
