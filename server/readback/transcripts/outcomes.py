"""What a tool result says about its call: whether it ran, and what the person said to it."""

import re

from readback.transcripts.events import Outcome
from readback.transcripts.records import Record
from readback.transcripts.typed import without_wrappers

_REFUSED_BY_PERSON = ("The user doesn't want to", "User rejected", "User chose to stay in plan")
_DENIED = re.compile(
    r"(?:<tool_use_error>)?(?:Blocked:|Permission (?:to use|for this)|Claude requested permissions"
    r"|This (?:Bash )?command (?:requires approval|contains multiple operations)"
    r"|[^\n]{1,300} was blocked\. For security"
    r"|PreToolUse:|Hook PreToolUse|\w+ operation blocked by hook)"
)
_CANCELLED = re.compile(
    r"(?:Exit code \d+\n)?(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled:"
    r"|\[Request interrupted by user|\[Tool call interrupted|Interrupted by user)"
)
_EXIT_CODE = re.compile(r"Exit code (-?\d{1,10})\b\n?")


def outcome_of_error(record: Record, text: str) -> Outcome:
    """`is_error` also covers calls that never ran."""
    if record.tool_call_ended or _CANCELLED.match(text):
        return "interrupted"
    if record.tool_denial_kind or text.startswith(_REFUSED_BY_PERSON) or _DENIED.match(text):
        return "refused"
    return "failed"


def stopped_by_person(record: Record, text: str) -> bool:
    if record.permission_decision and record.permission_decision.source == "config":
        return False
    return text.startswith((*_REFUSED_BY_PERSON, "[Request interrupted by user"))


def feedback_in(record: Record, text: str) -> str:
    """The reason that the person gave for refusing."""
    if not record.user_feedback and not text.startswith(_REFUSED_BY_PERSON):
        return ""
    said = record.user_feedback or text.partition("the user said:")[2]
    said = said or text.partition("reason for the rejection:")[2]
    if said.lstrip().startswith("The user wants to clarify"):
        return ""  # The client's words for the choice to discuss a question.
    return without_wrappers(said).partition("\n\nNote: The user's next message")[0].strip()


def split_exit_code(text: str) -> tuple[int | None, str]:
    """Clients before 2.0.37 record no code."""
    match = _EXIT_CODE.match(text)
    return (int(match[1]), text[match.end() :]) if match else (None, text)
