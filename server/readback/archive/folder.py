"""The folder of bundles: when one is rewritten, what it must not lose, and how it is forgotten."""

import time
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from readback.archive import ledger, sync_state
from readback.archive.bundle import MAX_NAMES, SUFFIX, Bundle, StoredEvent
from readback.places import Places


def merged(earlier: Bundle, fresh: Bundle) -> Bundle:
    lost = _lost(earlier.events, fresh.events)
    if not lost:
        return fresh
    events = lost.pop("", [])
    for event in fresh.events:
        events += [event, *lost.pop(event.key, ())]
    # Each subagent's events stay together, after those of the main conversation.
    events.sort(key=lambda event: event.agent)
    return replace(
        fresh,
        project=earlier.project or fresh.project,
        folders=list(dict.fromkeys(earlier.folders + fresh.folders))[:MAX_NAMES],
        forked_from=list(dict.fromkeys(earlier.forked_from + fresh.forked_from))[:MAX_NAMES],
        first_key=earlier.first_key or fresh.first_key,
        copied_events=max(earlier.copied_events, fresh.copied_events),
        title=fresh.title or earlier.title,
        ended=max(earlier.ended, fresh.ended),
        events=events,
        other_projects=list(dict.fromkeys(earlier.other_projects + fresh.other_projects))[
            :MAX_NAMES
        ],
        stretches=list({s.start: s for s in (*earlier.stretches, *fresh.stretches)}.values()),
        spendings=list({s.key: s for s in (*earlier.spendings, *fresh.spendings)}.values()),
    )


def _lost(earlier: list[StoredEvent], fresh: list[StoredEvent]) -> dict[str, list[StoredEvent]]:
    """By the key of the surviving event that they followed."""
    keys = {event.key for event in fresh}
    lost, last = defaultdict(list), ""
    for event in earlier:
        if event.key in keys:
            last = event.key
        # A prompt taken from history.jsonl gives way when the transcript catches up with it.
        elif event.detail != "history" or not any(event.text == e.text for e in fresh):
            lost[last].append(event)
    return lost


SMALL_BYTES = 8 << 10
PAUSE_SECONDS = 300


def can_wait(bundle: Path) -> bool:
    """A small bundle costs next to nothing to rewrite. A large one would slow every answer."""
    try:
        status = bundle.stat()
    except FileNotFoundError:
        return False
    return status.st_size > SMALL_BYTES and 0 <= time.time() - status.st_mtime < PAUSE_SECONDS


def bundled(places: Places) -> set[str]:
    folders = (places.archive, places.pulled)
    return {_session_in(path) for folder in folders for path in folder.rglob(f"*{SUFFIX}*")}


def delete_bundles(places: Places, sessions: Collection[str]) -> None:
    """Of every config folder, with any draft that a kill left and any copy set aside."""
    for folder in (places.archive.parent, places.pulled.parent) if sessions else ():
        for path in folder.rglob(f"*{SUFFIX}*"):
            if _session_in(path) in sessions:
                path.unlink(missing_ok=True)


def mark_for_withdrawal(places: Places, sessions: set[str]) -> None:
    for folder, record in ledger.everywhere(places):
        if sessions & record.pushed.keys():
            sync_state.update(folder, push_due=True)


def push_reminder(places: Places) -> str:
    """`forget` opens no connection, so a pushed session stays at the target until the next push."""
    due = [folder for folder, _ in ledger.everywhere(places) if sync_state.load(folder).push_due]
    if not due:
        return ""
    where = (
        "" if due == [ledger.folder_of(places)] else " for each CLAUDE_CONFIG_DIR that has pushed"
    )
    return (
        f"The sync target may still hold what you forgot. Run `readback sync push`{where} to "
        "remove it there; other machines drop their copies at their next pull."
    )


def _session_in(bundle: Path) -> str:
    return bundle.name.lstrip(".").rpartition(SUFFIX)[0]
