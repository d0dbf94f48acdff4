"""What a prompt or a reply amounts to."""

import re

from .patterns import lazy

_BREAK = lazy(r"(?<=[.!?]) \s+ | \n+")
_COURTESY = lazy(r"anything\ else | can\ I\ help", re.IGNORECASE)
_CORRECTION = lazy(r"(?: no, | don't | always | never | I\ told\ you )", re.IGNORECASE)


def closing_question(reply: str) -> str:
    """Return the question on which `reply` waits for the user, or ""."""
    last = _BREAK().split(reply.strip())[-1]
    return last if last.endswith(("?", "？")) and not _COURTESY().search(last) else ""


def gist(reply: str) -> str:
    """Return a plain sentence or two that say how a turn came out."""
    return " ".join([s for s in _BREAK().split(reply) if s.count(" ") > 1][:2])[:200]


def is_correction(prompt: str) -> bool:
    """Whether the user corrects the assistant or states a standing rule."""
    return _CORRECTION().match(prompt) is not None


def is_substantial(prompt: str) -> bool:
    """Whether `prompt` could serve as a session's title or goal."""
    return len(prompt) > 10
