"""Between events and a bundle's rows, in which `detail`, `tool` and `path` vary with the kind."""

from collections.abc import Iterator
from functools import partial
from typing import cast, get_args

from msgspec.structs import astuple, replace

from readback.archive.bundle import MAX_PATH, VERSION, Bundle, StoredEvent, StoredStretch
from readback.archive.masking import with_requests
from readback.language.code_blocks import set_aside
from readback.model import events
from readback.model.effort import Spending, Stretch
from readback.model.events import KINDS, AnyEvent, Event, key_of
from readback.model.session import FileFacts, Identity, Tail
from readback.model.turns import is_request
from readback.privacy.redaction import Redactor
from readback.shell.commits import commits_made
from readback.shell.written import without_written_text
from readback.transcripts.draft import Bookmark, Draft
from readback.transcripts.tools import DELEGATORS, POWERSHELL, SHELLS, TYPED_SHELL, may_write
from readback.transcripts.typed import Said, classify

_TYPES = {kind: type_ for type_, kind in KINDS.items()}
_SAME = (
    "tool",
    "call",
    "path",
    "outcome",
    "exit_code",
    "error",
    "checks",
    "added",
    "removed",
    "inferred",
    "amends",
)
"""The fields that a row has under the event's own name."""
_RENAMED: dict[type[Event], dict[str, str]] = {
    events.Choice: {"question": "detail"},
    events.Decision: {"author": "detail", "how": "tool"},
    events.Trigger: {"sender": "detail"},
    events.Plan: {"handed_from": "detail"},
    events.Commit: {"sha": "detail"},
    events.Note: {"description": "detail"},
    events.Question: {"options": "detail"},
    events.Command: {"description": "detail", "folder": "path"},
    events.Change: {"defines": "detail", "effect": "change"},
    events.Call: {"description": "detail", "job": "checks"},
}
_COLUMNS = {
    type_: {name: name for name in _SAME if name in type_.__struct_fields__}
    | _RENAMED.get(type_, {})
    for type_ in KINDS
}


def stored(event: Event) -> StoredEvent:
    row = StoredEvent(f"{event.key:015x}", event.kind, event.time, agent=event.agent)  # type: ignore[arg-type]
    if isinstance(event, events.OwnCall):
        return row  # Search only needs to know that readback was asked here.
    row.text, row.branch, row.rewound = event.text, event.branch, event.rewound
    for field, column in _COLUMNS[type(event)].items():
        setattr(row, column, getattr(event, field))
    match event:
        case events.Prompt(from_history=True):
            row.detail = "history"
        case events.Prompt(is_note=True):
            row.detail = "note"
        case events.Prompt(is_correction=True):
            row.detail = "correction"
        case events.SlashCommand(starts_work=True):
            row.detail = "custom"
    return row


def restore(bundle: Bundle, draft: Draft) -> None:
    """Read a bundle back as events, under today's redaction rules and settings."""
    identity = draft.identity
    identity.project, identity.folders = bundle.project, bundle.folders
    identity.forked_from, identity.first_key = bundle.forked_from, int(bundle.first_key or "0", 16)
    identity.other_projects = bundle.other_projects
    restored = [_restored(row, asked, draft) for row, asked in with_requests(bundle.events)]
    if bundle.version == 1:
        restored = list(_as_read_today(restored, draft))
    for number, event in enumerate(restored):
        event.number, draft.events[number] = number, event
    draft.mark.events = len(restored)
    _restore_effort(bundle, draft)
    senders = (e.sender for e in restored if isinstance(e, events.Trigger) and not e.agent)
    work = sum(isinstance(event, events.Commit | events.Change) for event in restored)
    draft.mark.facts = FileFacts(
        prompts=sum(map(is_request, restored)),
        opened_by=next((sender for sender in senders if sender != "job"), "person"),
        work={bundle.main_project: work},
        moved_to=bundle.main_project,
        continued_in=draft.clean(bundle.continued_in, 100),
        dollars={"": bundle.dollars or 0},
        custom_title=draft.clean(bundle.title, 200),
        branch=draft.clean(bundle.branch, 200),
        headless=bundle.headless,
        ended=bundle.ended,
        tail=Tail(bundle.ending, bundle.ending_time, draft.clean(bundle.ending_text)),
        todos={str(n): draft.clean(text, 2000) for n, text in enumerate(bundle.todos)},
        copied_events=bundle.copied_events,
    )


def upgraded(bundle: Bundle) -> Bundle:
    """In today's version, as it must be before it is mixed with another."""
    if bundle.version == VERSION:
        return bundle
    draft = Draft(Identity(bundle.session), Bookmark(), Redactor(), error_lines=True)
    restore(bundle, draft)
    return replace(
        bundle,
        version=VERSION,
        events=list(map(stored, draft.events.values())),
        stretches=[StoredStretch(*astuple(stretch)) for stretch in draft.stretches],
    )


def _restore_effort(bundle: Bundle, draft: Draft) -> None:
    name = partial(_clean_name, draft)
    for s in bundle.spendings:
        tokens = s.input, s.output, s.cache_read, s.cache_write
        spending = Spending(int(s.key, 16), s.time, name(s.branch), name(s.model), *tokens)
        draft.spendings.setdefault(s.key, spending).take_in(spending)
    draft.stretches = [
        Stretch(s.start, s.end, name(s.branch), name(s.model)) for s in bundle.stretches
    ]
    if bundle.version == 1:  # It has no active time, but the times of its events come close.
        for event in sorted(draft.events.values(), key=lambda event: event.time):
            draft.mark.time, draft.facts.branch = event.time, event.branch
            draft.note_activity()


def _as_read_today(old: list[AnyEvent], draft: Draft) -> Iterator[AnyEvent]:
    """Version 1 took other agents' messages for prompts, missed quiet commits and kept bodies."""
    from_agent = False
    keys = {event.key for event in old}
    shas = [event.sha for event in old if isinstance(event, events.Commit)]
    for event in old:
        if isinstance(event, events.Decision) and from_agent:
            continue
        said = classify(event.text) if isinstance(event, events.Prompt) else Said("typed")
        if from_agent := said.source in ("agent", "timer"):
            sender: events.Sender = "timer" if said.source == "timer" else "agent"
            yield _in_place_of(
                event, events.Trigger(set_aside(said.text), sender=sender), event.key
            )
            continue
        if isinstance(event, events.Command):
            event.text = without_written_text(event.text)
        elif isinstance(event, events.Compaction | events.Brief | events.Trigger) or (
            isinstance(event, events.Reply) and event.agent
        ):
            event.text = set_aside(event.text)
        yield event
        if isinstance(event, events.Command) and event.outcome == "ok":
            made = commits_made(event.text, "", succeeded=True)
            if made and not any(key_of(f"{event.call}/{sha}") in keys for sha in shas):
                for n, (_, subject, amends) in enumerate(made):
                    commit = events.Commit(draft.clean(subject, 200), amends=amends)
                    yield _in_place_of(event, commit, key_of(f"{event.call}/commit{n}"))


def _in_place_of(old: Event, new: AnyEvent, key: int) -> AnyEvent:
    new.key, new.time, new.rewound = key, old.time, old.rewound
    new.agent, new.branch = old.agent, old.branch
    return new


def _restored(row: StoredEvent, asked: bool, draft: Draft) -> AnyEvent:
    name = partial(_clean_name, draft)
    text = draft.clean(row.text, asked=asked)
    event = cast(AnyEvent, _TYPES[row.kind](text, 0, int(row.key, 16), row.time))
    event.agent, event.branch, event.rewound = name(row.agent), name(row.branch), row.rewound
    for field, column in _COLUMNS[type(event)].items():
        if (value := getattr(row, column)) != "":
            is_free_text = isinstance(value, str) and column not in ("outcome", "change")
            setattr(event, field, name(value) if is_free_text else value)
    match event:
        case events.Prompt():
            event.is_correction = row.detail == "correction"
            event.from_history = row.detail == "history"
            event.is_note = row.detail == "note"
        case events.Trigger() if row.detail not in get_args(events.Sender):
            event.sender = "agent"
        case events.SlashCommand():
            event.starts_work = row.detail == "custom"
        case events.Command():
            event.by_user, event.is_powershell = row.tool == TYPED_SHELL, row.tool == POWERSHELL
            event.error = draft.clean(row.error, 300) if draft.error_lines else ""
        case events.Change():
            event.by_command = row.tool in (*SHELLS, TYPED_SHELL)
        case events.Call():
            event.delegates, event.may_write = row.tool in DELEGATORS, may_write(row.tool)
    return event


def _clean_name(draft: Draft, text: str) -> str:
    return draft.clean_name(text) if len(text) <= MAX_PATH else draft.clean(text)
