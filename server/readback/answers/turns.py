"""An event as a turn of the conversation: who spoke, what they said, and what is around it."""

from readback.answers.context import Context
from readback.index.database import FILE_BITS, span
from readback.index.rows import Session
from readback.paths import relative
from readback.transcripts.events import Event

_OUTCOMES = {"ok": "", "pending": "no result recorded"}


def role_of(event: Event) -> str:
    """`user` is only ever what the person typed."""
    match event.kind:
        case "prompt" | "answer" | "feedback":
            return "user"
        case "decision":
            return event.detail
        case "slash":
            return "command"
        case "command" | "change" | "call" | "commit" | "pr" | "todo":
            return "tool"
        case "summary" | "notice" | "title" | "memory":
            return event.kind
        case _:
            return "subagent" if event.agent else "assistant"


def text_of(event: Event, project: str) -> str:
    match event.kind:
        case "command":
            error = f"\n{event.error}" if event.error else ""
            return f"{'!' if event.tool == '!' else '$'} {event.text}{result_of(event)}{error}"
        case "change":
            return f"{describe_change(event, project)}{result_of(event)}"
        case "call":
            return " ".join(filter(None, (event.tool, relative(event.path, project), event.detail)))
        case "commit":
            return f"commit {event.detail} {event.text}"
        case "question":
            return f"{event.text} ({event.detail})" if event.detail else event.text
        case _:
            return event.text


def describe_change(event: Event, project: str) -> str:
    lines = f" (+{event.added} -{event.removed})" if event.added or event.removed else ""
    return f"{event.change} {relative(event.path, project)}{lines}"


def result_of(event: Event) -> str:
    """In brackets, unless it plainly succeeded."""
    words = _OUTCOMES.get(event.outcome, event.outcome)
    if event.outcome == "failed" and event.inferred:
        words = "failed, judging by its output"
    code = f", exit {event.exit_code}" if words and event.exit_code is not None else ""
    return f" [{words}{code}]" if words else ""


def request_of(context: Context, event: Event) -> Event | None:
    """The prompt that an event was in answer to. For a subagent, its parent's."""
    session = context.owner(event.number)
    if not session:
        return None
    first, last = span(session.file)
    in_main_file = event.number >> FILE_BITS == session.file
    found = context.events(
        "number BETWEEN ? AND ? AND (? OR time <= ?) AND (kind = 'prompt' OR detail = 'custom'"
        " OR kind = 'plan' AND call = '') ORDER BY number DESC LIMIT 1",
        (first, event.number if in_main_file else last, in_main_file, event.time),
    )
    return next(found, None)


def reply_to(context: Context, event: Event) -> Event | None:
    """The last reply of the turn that an event is in, if one follows it."""
    reply = None
    for later in context.events(
        "number > ? AND number <= ? AND kind IN ('prompt', 'reply', 'slash')"
        " AND agent = ? LIMIT 200",
        (event.number, span(event.number >> FILE_BITS)[1], event.agent),
    ):
        if later.kind == "reply":
            reply = later
        elif reply or later.rewound != event.rewound:
            break
    return reply


def fork_notes(context: Context, session: Session) -> list[str]:
    names = session.forked_from.split()[-1:] if session.origin != "note" else []
    parents = [parent for name in names for parent in context.sessions("id = ?", (name,))]
    return [f"Forked from {parent.short}, which holds what came before." for parent in parents]
