"""Gives each subagent in a bundle a file of its own in the index, as its transcript had."""

import sqlite3

from readback.index.catalog import Entry
from readback.transcripts.events import Event


def split(events: list[Event]) -> tuple[list[Event], dict[str, list[Event]]]:
    """The main file's events, and those of each subagent after them, numbered from 0."""
    end = max((n + 1 for n, event in enumerate(events) if not event.agent), default=0)
    subagents: dict[str, list[Event]] = {}
    for event in events[end:]:
        thread = subagents.setdefault(event.agent, [])
        event.number = len(thread)
        thread.append(event)
    return events[:end], subagents


def path_for(bundle: Entry, agent: str) -> str:
    return f"{bundle.path}/{agent}"


def files_of(db: sqlite3.Connection, bundle: Entry) -> list[int]:
    # "0" is the character after "/".
    inside = "SELECT id FROM files WHERE path > ?1 || '/' AND path < ?1 || '0' ORDER BY id"
    return [file for (file,) in db.execute(inside, (bundle.path,))]
