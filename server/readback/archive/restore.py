"""Reads a bundle back as events, under today's redaction rules and settings."""

from readback.archive.bundle import Bundle
from readback.transcripts.draft import Draft
from readback.transcripts.events import Facts, Tail


def restore(bundle: Bundle, draft: Draft) -> None:
    identity, stored = draft.identity, bundle.facts
    identity.project, identity.folders = bundle.identity.project, bundle.identity.folders[:200]
    identity.forked_from = bundle.identity.forked_from[:200]
    identity.first_key = bundle.identity.first_key
    tail = stored.tail or Tail()
    draft.mark.facts = Facts(
        custom_title=draft.clean(stored.custom_title, 200),
        client_title=draft.clean(stored.client_title, 200),
        branch=draft.clean(stored.branch, 200),
        version=draft.clean(stored.version, 20),
        headless=stored.headless,
        ended=stored.ended,
        tail=Tail(tail.ending, tail.time, draft.clean(tail.text), tail.turn_began),
        todos={str(n): draft.clean(text, 2000) for n, text in enumerate(stored.todos.values())},
        copied_events=stored.copied_events,
    )
    for event in bundle.events:
        kept = draft.add(event.kind, "", draft.clean(event.text), draft.clean(event.detail))
        for name in ("agent", "branch", "tool", "call", "path", "checks"):
            setattr(kept, name, draft.clean_name(getattr(event, name)[:4096]))
        for name in ("key", "time", "outcome", "exit_code", "change", "added", "removed"):
            setattr(kept, name, getattr(event, name))
        kept.error = draft.clean(event.error, 300) if draft.error_lines else ""
        kept.inferred, kept.rewound = int(bool(event.inferred)), int(bool(event.rewound))
        kept.offset = -1
