"""What a prompt or a plan asks for, in a few words."""

import re

from readback.language.prompts import is_substantial
from readback.transcripts.events import Event

_LABEL = re.compile(
    r"^[#*\s-]*(?:(?:Implementation )?(?:Plan|Context|Summary|Goal)\s?(?:[:—-]|$))?"
)


def goal_of(event: Event) -> str:
    """What an event asks for, if it says enough to stand for a session's work."""
    if event.kind == "plan":
        return plan_title(event.text)
    if event.kind == "slash":
        return event.text if event.detail == "custom" else ""
    return event.text if event.kind in ("prompt", "brief") and is_substantial(event.text) else ""


def plan_title(plan: str) -> str:
    titles = (_LABEL.sub("", line).strip() for line in plan[:2000].splitlines())
    return next(filter(None, titles), "")
