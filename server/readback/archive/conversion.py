"""Between events and a bundle's rows, in which `detail`, `tool` and `path` vary with the kind."""

from functools import partial
from typing import cast

from readback.archive.bundle import MAX_PATH, Bundle, StoredEvent
from readback.model import events
from readback.model.events import KINDS, AnyEvent, Event
from readback.model.session import FileFacts, Tail
from readback.transcripts.draft import Draft
from readback.transcripts.tools import DELEGATORS, SHELLS, TYPED_SHELL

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
)
"""The fields that a row has under the event's own name."""
_RENAMED: dict[type[Event], dict[str, str]] = {
    events.Choice: {"question": "detail"},
    events.Decision: {"author": "detail", "how": "tool"},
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
    draft.mark.events = len(bundle.events)
    draft.mark.facts = FileFacts(
        custom_title=draft.clean(bundle.title, 200),
        branch=draft.clean(bundle.branch, 200),
        headless=bundle.headless,
        ended=bundle.ended,
        tail=Tail(bundle.ending, bundle.ending_time, draft.clean(bundle.ending_text)),
        todos={str(n): draft.clean(text, 2000) for n, text in enumerate(bundle.todos)},
        copied_events=bundle.copied_events,
    )
    for number, row in enumerate(bundle.events):
        draft.events[number] = _restored(row, number, draft)


def _restored(row: StoredEvent, number: int, draft: Draft) -> AnyEvent:
    name = partial(_clean_name, draft)
    event = cast(
        AnyEvent, _TYPES[row.kind](draft.clean(row.text), number, int(row.key, 16), row.time)
    )
    event.agent, event.branch, event.rewound = name(row.agent), name(row.branch), row.rewound
    for field, column in _COLUMNS[type(event)].items():
        if (value := getattr(row, column)) != "":
            is_free_text = isinstance(value, str) and column not in ("outcome", "change")
            setattr(event, field, name(value) if is_free_text else value)
    match event:
        case events.Prompt():
            event.is_correction = row.detail == "correction"
            event.from_history = row.detail == "history"
        case events.SlashCommand():
            event.starts_work = row.detail == "custom"
        case events.Command():
            event.by_user = row.tool == TYPED_SHELL
            event.error = draft.clean(row.error, 300) if draft.error_lines else ""
        case events.Change():
            event.by_command = row.tool in (*SHELLS, TYPED_SHELL)
        case events.Call():
            event.delegates = row.tool in DELEGATORS
    return event


def _clean_name(draft: Draft, text: str) -> str:
    return draft.clean_name(text) if len(text) <= MAX_PATH else draft.clean(text)
