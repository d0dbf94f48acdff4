"""What history is covered, how fresh it is, and the settings in force."""

from collections import Counter
from typing import Any

from readback import __version__
from readback.answers import catalog
from readback.answers.answer import Answer, Item, count, day, joined, stamp, when
from readback.answers.context import Context
from readback.answers.expiry import expiry_notes
from readback.archive import ledger, sync_state
from readback.config import Sync
from readback.index.rows import IS_WORK
from readback.places import Places
from readback.transcripts.reader import DAMAGED, MISHANDLED, OVERSIZED

_FAULTS = (DAMAGED, OVERSIZED, MISHANDLED, "unreadable files", "unreadable bundles")


class Status(Item):
    version: str
    store: str
    home: str
    sessions: int
    projects: int
    archived: int
    pulled: int
    first: str | None
    last: str | None
    files: int
    files_left_out: int
    files_pending: int
    index_bytes: int
    unknown: dict[str, int]
    damage: dict[str, int]
    settings: dict[str, Any]
    sync: str

    def line(self) -> str:
        dates = f", {day(self.first)} to {when(self.last)}" if self.first and self.last else ""
        fresh = f"{self.files_pending:,} still to read" if self.files_pending else "up to date"
        projects = count(self.projects, "project")
        lines = {
            "Store": self.store,
            "Home": self.home,
            "History": f"{count(self.sessions, 'session')} in {projects}{dates}",
            "Of those": (self.archived or self.pulled)
            and f"{self.archived} archived, {self.pulled} from other machines",
            "Index": f"{count(self.files, 'file')}, {fresh}; {self.index_bytes / 1e6:.1f} MB",
            "Hidden or left out": self.files_left_out and count(self.files_left_out, "file"),
            "Unknown records, dropped": _counts(self.unknown),
            "Skipped": _counts(self.damage),
            "Settings": ", ".join(
                f"{name} = {'not set' if value is None else str(value).lower()}"
                for name, value in self.settings.items()
            ),
            "Sync": self.sync,
        }
        return "\n".join(f"{name}: {value}" for name, value in lines.items() if value)


def answer(context: Context, _: catalog.Query) -> Answer:
    index = context.index
    entries = index.planner.catalog.entries
    sessions, projects, archived, pulled, first, last = context.db.execute(
        "SELECT count(*), count(DISTINCT project), total(origin = 'archive'),"
        f" total(origin = 'pulled'), min(started), max(ended) FROM shown WHERE {IS_WORK}"
    ).fetchone()
    skipped: Counter[str] = Counter()
    for entry in entries.values():
        if entry.skipped and entry.shown:
            skipped.update(entry.skipped)
    # The lists would name what they are there to hide.
    settings = {
        name: count(len(value), "item") if isinstance(value, list | tuple) else value
        for name, value in context.settings.flat().items()
        if not name.startswith("sync.")
    }
    item = Status(
        version=__version__,
        store=str(index.places.store),
        home=str(index.places.home),
        sessions=sessions,
        projects=projects,
        archived=int(archived),
        pulled=int(pulled),
        first=stamp(first) if first else None,
        last=stamp(last) if last else None,
        files=len(entries),
        files_left_out=sum(not entry.shown for entry in entries.values()),
        files_pending=len(context.scan.files.keys() - entries.keys()),
        index_bytes=context.db.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()[0],
        unknown={name: n for name, n in skipped.most_common(30) if name not in _FAULTS},
        damage={name: skipped[name] for name in _FAULTS if skipped[name]},
        settings=settings,
        sync=sync_line(index.places, context.settings.sync),
    )
    notes = expiry_notes(context) if sessions else [context.coverage()]
    return Answer(f"readback {__version__}", [item], 1, notes)


def sync_line(places: Places, sync: Sync) -> str:
    if not sync.target.strip():
        return "off"
    state = sync_state.load(ledger.folder_of(places))
    pushed = f"last push {when(stamp(state.pushed_at))}, {count(state.pushed, 'session')} there"
    return joined(
        "; ",
        joined(" as ", sync_state.without_credentials(sync.target), sync.machine),
        pushed if state.pushed_at else "never pushed",
        not sync.projects and "sync.projects names nothing to push",
        state.push_due and "a push is due, to finish one or to withdraw what was forgotten",
        f"last pull {when(stamp(state.pulled_at))}" if state.pulled_at else "never pulled",
        state.skipped and f"it skipped {count(state.skipped, 'file')}",
        state.failed and f"the last {state.failed} failed",
    )


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {number:,}" for name, number in counts.items())
