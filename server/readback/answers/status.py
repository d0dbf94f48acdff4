"""What history is covered, how fresh it is, and the settings in force."""

from typing import Any

from readback import __version__
from readback.archive.sync_state import sync_line
from readback.history.coverage import (
    IndexHealth,
    Totals,
    archive_line,
    coverage,
    expiry_notes,
    index_health,
    totals,
)
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.periods import day, when
from readback.text import count
from readback.transcripts.listing import unfollowed_note


class StatusItem(Item):
    version: str
    store: str
    home: str
    held: Totals
    health: IndexHealth
    settings: dict[str, Any]
    archive: str
    sync: str

    def line(self) -> str:
        held, health = self.held, self.health
        dates = f", {day(held.first)} to {when(held.last)}" if held.first and held.last else ""
        fresh = f"{health.files_pending:,} still to read" if health.files_pending else "up to date"
        projects = count(held.projects, "project")
        lines = {
            "Store": self.store,
            "Home": self.home,
            "History": f"{count(held.sessions, 'session')} in {projects}{dates}",
            "Of those": (held.archived or held.pulled)
            and f"{held.archived} archived, {held.pulled} from other machines",
            "Index": f"{count(health.files, 'file')}, {fresh}; {health.index_bytes / 1e6:.1f} MB",
            "Hidden or left out": health.files_left_out and count(health.files_left_out, "file"),
            "Unknown records, dropped": _counts(health.unknown),
            "Skipped": _counts(health.damage),
            "Settings": ", ".join(
                f"{name} = {'not set' if value is None else str(value).lower()}"
                for name, value in self.settings.items()
            ),
            "Archive": self.archive,
            "Sync": self.sync,
        }
        return "\n".join(f"{name}: {value}" for name, value in lines.items() if value)


def answer(history: History) -> Answer:
    held = totals(history)
    # The lists would name what they are there to hide.
    settings = {
        name: count(len(value), "item") if isinstance(value, list | tuple) else value
        for name, value in history.settings.flat().items()
        if not name.startswith("sync.")
    }
    item = StatusItem(
        version=__version__,
        store=str(history.places.store),
        home=str(history.places.home),
        held=held,
        health=index_health(history),
        settings=settings,
        archive=archive_line(history),
        sync=sync_line(history.places, history.settings.sync),
    )
    notes = expiry_notes(history) if held.sessions else [coverage(history)]
    notes += filter(None, [unfollowed_note(history.scan.links_out, history.places.store)])
    return Answer(f"readback {__version__}", [item], 1, notes)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {number:,}" for name, number in counts.items())
