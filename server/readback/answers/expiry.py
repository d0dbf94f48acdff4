"""Says when Claude Code is about to delete transcripts."""

from readback.answers.answer import count
from readback.answers.context import Context
from readback.index.sources import source_of
from readback.periods import DAY

_RETENTION_DAYS = 30
_WARNING_DAYS = 7


def expiry_notes(context: Context) -> list[str]:
    if context.settings.keep is not None:
        return []
    # The client goes by a file's time.
    newest, oldest = (
        (context.now - days * DAY) * 10**6
        for days in (_RETENTION_DAYS - _WARNING_DAYS, _RETENTION_DAYS + 1)
    )
    hidden = context.index.planner.visibility.hidden
    aged = [path for path, stamp in context.scan.files.items() if oldest < stamp[1] < newest]
    due = [s for s in map(source_of, aged) if s.kind == "main" and s.session not in hidden]
    if not due:
        return []
    return [
        f"{count(len(due), 'session')} will expire within {_WARNING_DAYS} days, as Claude Code "
        f"deletes transcripts after {_RETENTION_DAYS} by default. Keep them with "
        f"{context.how_to_set('keep', 'true')}; false silences this."
    ]
