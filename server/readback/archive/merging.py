"""Copies of one session, made into one that holds all that any of them does, and nothing twice."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from msgspec.structs import replace

from readback.archive.bundle import (
    MAX_NAMES,
    Bundle,
    Held,
    StoredEvent,
    StoredSpending,
    StoredStretch,
)
from readback.archive.conversion import upgraded

_DERIVED = ("title", "decision", "commit", "own")
"""Two versions of readback may find different ones of these in the same records."""


def joined(volumes: Sequence[Bundle]) -> Bundle:
    """The volumes of one file. Each goes on from those before it, and may correct them."""
    if len(volumes) == 1:
        return volumes[0]
    events = {_name(event): event for volume in volumes for event in volume.events}
    stretches = {s.start: s for volume in volumes for s in volume.stretches}
    # What is appended describes only the transcript, which may have lost its beginning.
    first, last = volumes[0], volumes[-1]
    return replace(
        last if first.first_key == last.first_key else _described(first, last),
        events=_tidied(list(events.values())),
        stretches=list(stretches.values()),
        spendings=_once(s for volume in volumes for s in volume.spendings),
    )


def merged(earlier: Bundle, fresh: Bundle) -> Bundle:
    """Where the two differ about one thing, the copy that went on longer is right."""
    old, new = (earlier, fresh) if earlier.ended <= fresh.ended else (fresh, earlier)
    if new.version >= old.version and _holds_all_of(new, old):
        return new
    if old.ended == new.ended and old.version >= new.version and _holds_all_of(old, new):
        return old
    old, new = upgraded(old), upgraded(new)
    other_time = _uncovered(old.stretches, _spans(new))
    return replace(
        _described(old, new),
        events=_tidied(list(_interleaved(old.events, new.events))),
        stretches=sorted([*other_time, *new.stretches], key=attrgetter("start")),
        spendings=_once([*old.spendings, *new.spendings]),
    )


def _described(old: Bundle, new: Bundle) -> Bundle:
    """The later copy, with what only the other can say of the session as a whole."""
    opener = min(old, new, key=_start)
    busier = max(new, old, key=lambda copy: sum(e.kind == "change" for e in copy.events))
    has_own_todos = new.todos or any(event.kind == "todo" for event in new.events)
    return replace(
        new,
        project=opener.project or new.project or old.project,
        folders=_union(old.folders, new.folders),
        forked_from=_union(old.forked_from, new.forked_from),
        first_key=opener.first_key or new.first_key,
        copied_events=max(old.copied_events, new.copied_events),
        title=new.title or old.title,
        ended=max(old.ended, new.ended),
        todos=new.todos if has_own_todos else old.todos,
        other_projects=_union(old.other_projects, new.other_projects),
        main_project=busier.main_project,
        dollars=max(old.dollars or 0, new.dollars or 0) or None,
    )


def remainder(bundle: Bundle, held: Held) -> Bundle | None:
    """What a bundle adds, if anything."""
    if not held.keys:
        return bundle
    keys = {f"{key:015x}" for key in held.keys}
    if all(e.key in keys or e.kind in _DERIVED or _is_stand_in(e) for e in bundle.events):
        return None
    bundle = upgraded(bundle)
    return replace(
        bundle,
        copied_events=sum(e.key not in keys for e in bundle.events[: bundle.copied_events]),
        events=[event for event in bundle.events if event.key not in keys],
        stretches=list(_uncovered(bundle.stretches, held.stretches)),
        spendings=[spending for spending in bundle.spendings if spending.key not in keys],
    )


def _name(event: StoredEvent) -> tuple[str, str]:
    return event.agent, event.key


def _start(bundle: Bundle) -> float:
    return next((event.time for event in bundle.events if event.time), float("inf"))


def _union(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys(first + second))[:MAX_NAMES]


def _holds_all_of(bundle: Bundle, other: Bundle) -> bool:
    names, spent = set(map(_name, bundle.events)), {s.key for s in bundle.spendings}
    return (
        names.issuperset(map(_name, other.events))
        and spent.issuperset(spending.key for spending in other.spendings)
        and not any(_uncovered(other.stretches, _spans(bundle)))
    )


def _spans(bundle: Bundle) -> list[tuple[int, int]]:
    return [(stretch.start, stretch.end) for stretch in bundle.stretches]


def _interleaved(old: list[StoredEvent], new: list[StoredEvent]) -> Iterator[StoredEvent]:
    """Times can step back, so they only order what lies between two events that both have."""
    shared = set(map(_name, old)) & set(map(_name, new))
    only_old, only_new = _runs(old, shared), _runs(new, shared)
    for agent in dict.fromkeys(event.agent for event in (*old, *new)):
        start = agent, ""
        yield from heapq.merge(only_old[start], only_new[start], key=attrgetter("time"))
    for event in new:
        if (name := _name(event)) in shared:
            yield event
            runs = only_old.pop(name, []), only_new.pop(name, [])
            yield from heapq.merge(*runs, key=attrgetter("time"))


def _runs(
    events: list[StoredEvent], shared: set[tuple[str, str]]
) -> dict[tuple[str, str], list[StoredEvent]]:
    """The events that are not shared, by the shared one that they follow in their thread."""
    runs, last = defaultdict(list), {}
    for event in events:
        if _name(event) in shared:
            last[event.agent] = event.key
        else:
            runs[event.agent, last.get(event.agent, "")].append(event)
    return runs


def _is_stand_in(event: StoredEvent) -> bool:
    """A prompt from the client's list of typed ones, kept until the transcript has it."""
    return event.kind == "prompt" and event.detail == "history"


def _tidied(events: list[StoredEvent]) -> list[StoredEvent]:
    """Each subagent's events stay together, after those of the main conversation."""
    typed = {event.text for event in events if event.kind == "prompt" and not _is_stand_in(event)}
    needed = (event for event in events if not (_is_stand_in(event) and event.text in typed))
    return sorted(needed, key=attrgetter("agent"))


def _once(spendings: Iterable[StoredSpending]) -> list[StoredSpending]:
    """A response's counts only rise as its rows are written."""
    found: dict[str, StoredSpending] = {}
    for spending in spendings:
        known = found.get(spending.key, spending)
        counts = ("input", "output", "cache_read", "cache_write")
        most = {name: max(getattr(known, name), getattr(spending, name)) for name in counts}
        found[spending.key] = replace(known, **most)
    return list(found.values())


def _uncovered(
    stretches: list[StoredStretch], covered: Iterable[tuple[int, int]]
) -> Iterator[StoredStretch]:
    """The time in the stretches that is not counted already."""
    same = set(covered)
    spans = sorted(same)
    for stretch in (s for s in stretches if (s.start, s.end) not in same):
        start = stretch.start
        for first, last in spans:
            if first < stretch.end and last > start:
                if first > start:
                    yield replace(stretch, start=start, end=first)
                start = last
        if start < stretch.end:
            yield replace(stretch, start=start)
