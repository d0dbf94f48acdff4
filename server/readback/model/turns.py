"""An event in words: who spoke, and what they said or did."""

from readback.language.asks import request_in
from readback.language.prompts import is_substantial, plan_title
from readback.model import events
from readback.model.events import Change, Command, Decision, Event, ToolUse
from readback.paths import relative
from readback.text import clip, joined

_OUTCOMES = {"ok": "", "pending": "no result recorded"}


def role_of(event: Event) -> str:
    """`user` is only ever what the person typed."""
    match event:
        case events.Prompt() | events.Choice() | events.Feedback():
            return "user"
        case Decision():
            return event.author
        case events.Trigger():
            return event.sender
        case events.SlashCommand():
            return "command"
        case events.Compaction() | events.Notice() | events.Title() | events.Note():
            return event.kind
        case events.Reply() | events.Brief() | events.Plan() | events.Question() | events.OwnCall():
            return "subagent" if event.agent else "assistant"
    return "tool"


def text_of(event: Event, project: str) -> str:
    match event:
        case Command():
            line = f"{'!' if event.by_user else '$'} {event.text}{result_of(event)}"
            return joined("\n", line, event.error)
        case Change():
            return f"{describe_change(event, project)}{result_of(event)}"
        case events.Call():
            return joined(" ", event.tool, relative(event.path, project), event.description)
        case events.Commit():
            return joined(" ", "commit", event.sha, event.text)
        case events.Question() if event.options:
            return f"{event.text} ({event.options})"
    return event.text


def is_request(event: Event) -> bool:
    """Whether the person asks for something with it."""
    match event:
        case events.Prompt():
            return not event.is_note
        case events.SlashCommand():
            return event.starts_work
    return isinstance(event, events.Plan) and not event.call


def goal_of(event: Event) -> str:
    """What an event asks for, if it says enough to stand for a session's work."""
    match event:
        case events.Plan():
            return plan_title(event.text)
        case events.SlashCommand(starts_work=True):
            return event.text
        case events.Prompt(is_note=False) | events.Brief() | events.Trigger() if is_substantial(
            event.text
        ):
            return request_in(event.text)
    return ""


def describe_change(change: Change, project: str) -> str:
    lines = f" (+{change.added} -{change.removed})" if change.added or change.removed else ""
    return f"{change.effect} {relative(change.path, project)}{lines}"


def describe_failure(command: Command) -> str:
    return joined(" → ", clip(command.text, 150), command.error.partition("\n")[0])


def quote(decision: Decision) -> str:
    how = "" if decision.how == "stated" else f" ({decision.how})"
    return f'{decision.author}{how}: "{decision.text}"'


def clip_quote(quoted: str, length: int) -> str:
    """An answer counts for more than the start of what it answers."""
    asked, arrow, answer = quoted.rpartition(" → ")
    answer = clip(answer, length * 2 // 3) if arrow else ""
    return (
        f"{clip(asked, length - len(answer) - 3)}{arrow}{answer}" if arrow else clip(quoted, length)
    )


def result_of(call: ToolUse) -> str:
    """In brackets, unless it plainly succeeded."""
    words = _OUTCOMES.get(call.outcome, call.outcome)
    if words and isinstance(call, Command):
        if call.outcome == "failed" and call.inferred:
            words = "failed, judging by its output"
        words += "" if call.exit_code is None else f", exit {call.exit_code}"
    return f" [{words}]" if words else ""
