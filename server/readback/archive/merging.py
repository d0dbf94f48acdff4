"""Only `forget` deletes from the archive: what a session's transcripts have lost stays in it."""

from collections import defaultdict

from msgspec.structs import replace

from readback.archive.bundle import MAX_NAMES, Bundle, StoredEvent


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
