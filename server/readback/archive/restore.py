"""Reads a bundle back as events, under today's redaction rules and settings."""

from readback.archive.bundle import MAX_PATH, Bundle
from readback.transcripts.draft import Draft
from readback.transcripts.events import Event, Facts, Tail


def restore(bundle: Bundle, draft: Draft) -> None:
    def name(text: str) -> str:
        return draft.clean_name(text) if len(text) <= MAX_PATH else draft.clean(text)

    identity = draft.identity
    identity.project, identity.folders = bundle.project, bundle.folders
    identity.forked_from, identity.first_key = bundle.forked_from, int(bundle.first_key or "0", 16)
    draft.mark.events = len(bundle.events)
    draft.mark.facts = Facts(
        custom_title=draft.clean(bundle.title, 200),
        branch=draft.clean(bundle.branch, 200),
        headless=bundle.headless,
        ended=bundle.ended,
        tail=Tail(
            ending=bundle.ending, time=bundle.ending_time, text=draft.clean(bundle.ending_text)
        ),
        todos={str(n): draft.clean(text, 2000) for n, text in enumerate(bundle.todos)},
        copied_events=bundle.copied_events,
    )
    for number, event in enumerate(bundle.events):
        draft.events[number] = Event(
            number=number,
            key=int(event.key, 16),
            kind=event.kind,
            time=event.time,
            text=draft.clean(event.text),
            detail=draft.clean(event.detail),
            agent=name(event.agent),
            branch=name(event.branch),
            tool=name(event.tool),
            call=name(event.call),
            path=name(event.path),
            outcome=event.outcome,
            exit_code=event.exit_code,
            error=draft.clean(event.error, 300) if draft.error_lines else "",
            checks=name(event.checks),
            change=event.change,
            added=event.added,
            removed=event.removed,
            inferred=int(event.inferred),
            rewound=int(event.rewound),
        )
