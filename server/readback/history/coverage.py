"""What the history covers and what it does not, for the notes of an answer and for status."""

from collections import Counter

from readback.archive import trouble
from readback.history.sql import IS_WORK, Sql
from readback.history.view import History
from readback.index.sources import source_of
from readback.model.answer import Item
from readback.model.session import DAMAGED, MISHANDLED, OVERSIZED, Scope, Session
from readback.periods import DAY, day, stamp
from readback.text import count, joined
from readback.transcripts.layout import PROJECTS, RETENTION_DAYS

_WARNING_DAYS = 7
_FAULTS = (DAMAGED, OVERSIZED, MISHANDLED, "unreadable files", "unreadable bundles")


class Totals(Item):
    sessions: int
    projects: int
    archived: int
    pulled: int
    first: str | None
    last: str | None


class IndexHealth(Item):
    files: int
    files_left_out: int
    files_pending: int
    index_bytes: int
    unknown: dict[str, int]
    damage: dict[str, int]


def totals(history: History) -> Totals:
    summing = Sql(
        "SELECT count(*), count(DISTINCT project), count(*) FILTER (WHERE origin = 'archive'),"
        " count(*) FILTER (WHERE origin = 'pulled'), min(started), max(ended) FROM shown WHERE ?",
        IS_WORK,
    )
    sessions, projects, archived, pulled, first, last = summing.run(history.index.db).fetchone()
    return Totals(
        sessions, projects, archived, pulled, first and stamp(first), last and stamp(last)
    )


def archive_line(history: History) -> str:
    """How many of the sessions that have a transcript are safe from its expiry."""
    if not history.settings.keep:
        return ""
    counting = "SELECT count(*), total(NOT kept) FROM shown WHERE origin = 'transcript' AND started"
    live, behind = map(int, history.index.db.execute(counting).fetchone())
    waiting = behind and f"{behind:,} of {count(live, 'session')} not archived yet."
    return joined(" ", waiting, trouble.reason(history.places)) or "up to date"


def index_health(history: History) -> IndexHealth:
    files, skipped = history.index.files, Counter[str]()
    for file in files.values():
        if file.skipped and file.shown:
            skipped.update(file.skipped)
    size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return IndexHealth(
        files=len(files),
        files_left_out=sum(not file.shown for file in files.values()),
        files_pending=len(history.scan.files.keys() - files.keys()),
        index_bytes=history.index.db.execute(size).fetchone()[0],
        unknown={name: n for name, n in skipped.most_common(30) if name not in _FAULTS},
        damage={name: skipped[name] for name in _FAULTS if skipped[name]},
    )


def coverage(history: History) -> str:
    """How far back the history goes, for an answer that found nothing."""
    dates = "SELECT min(started), max(ended) FROM shown WHERE started > 1 AND origin != 'note'"
    first, last = history.index.db.execute(dates).fetchone()
    if first:
        return f"The history runs from {day(stamp(first))} to {day(stamp(last))}."
    projects = history.places.store / PROJECTS
    if projects.is_symlink():
        return (
            f"{projects} is a link, and readback follows none out of the config folder. Set "
            "CLAUDE_CONFIG_DIR to the folder that really holds it."
        )
    return (
        f"No transcripts were found in {projects}. If Claude Code "
        "keeps its files elsewhere, set CLAUDE_CONFIG_DIR to that folder."
    )


def why_empty(history: History, scope: Scope) -> str:
    if not scope.session:
        return coverage(history)
    if parent := scope.session.parent:
        return f"This session is a fork: what was done before that is in session {parent[:8]}."
    return "Only one session was looked at; session 'all' widens that."


def fork_notes(history: History, session: Session) -> list[str]:
    parent = history.sessions.by_id(session.parent) if session.origin != "note" else None
    return [f"Forked from {parent.short}, which holds what came before."] if parent else []


def expiry_notes(history: History) -> list[str]:
    """Says when Claude Code is about to delete transcripts, which it does by a file's time."""
    if history.settings.keep is not None:
        return []
    newest, oldest = (
        (history.now - days * DAY) * 10**6
        for days in (RETENTION_DAYS - _WARNING_DAYS, RETENTION_DAYS + 1)
    )
    aged = [path for path, s in history.scan.files.items() if oldest < s.modified_ns < newest]
    named = {source.session for source in map(source_of, aged) if source.kind == "main"}
    # Hidden and empty sessions would not be kept, so they are no reason to warn.
    due = history.sessions.count_expiring(named)
    if not due:
        return []
    return [
        f"{count(due, 'session')} may expire within {_WARNING_DAYS} days, if Claude Code's "
        f"cleanupPeriodDays is at its default of {RETENTION_DAYS}. Keep them with "
        f"{history.how_to_set('keep', 'true')}; false silences this."
    ]
