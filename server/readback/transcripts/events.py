"""What a transcript becomes: redacted events, and facts about the file as a whole."""

from hashlib import blake2b
from typing import Literal

from msgspec import Struct

Kind = Literal[
    "prompt",  # typed by the person
    "slash",  # a slash command with its arguments
    "answer",  # the person's answer; `detail` is the question
    "feedback",  # the reason given for a refusal
    "reply",
    "brief",  # the task given to a subagent
    "summary",  # of a compaction
    "notice",  # an interruption or an API error
    "title",
    "plan",
    "question",
    "todo",
    "decision",  # a quote; `detail` is who said it and `tool` how
    "command",  # `path` is its folder, `detail` its description and `checks` its normal form
    "change",  # `detail` holds the names that it defines
    "call",  # of any other tool
    "commit",  # `detail` is the hash
    "pr",
    "memory",
    "own",  # a call to readback: only its id is kept, to tell which session is calling
]
Outcome = Literal["", "ok", "failed", "refused", "interrupted", "pending"]
Change = Literal["", "create", "update", "delete"]
Ending = Literal["done", "asked", "open", "question", "plan", "interrupted", "error"]

TYPED: tuple[Kind, ...] = ("prompt", "slash", "answer", "feedback")
WRITTEN_TEXT = "[written text]"
_EMPTY_HASH = blake2b(digest_size=8)


class Event(Struct, array_like=True, gc=False):
    number: int
    """Its place among its file's events. In the index, the file's id fills the high bits."""
    key: int
    """The same in every copy of the event, and the source of its reference."""
    kind: Kind
    time: int
    text: str = ""
    detail: str = ""
    agent: str = ""
    """The subagent whose event it is, if any."""
    branch: str = ""
    tool: str = ""
    call: str = ""
    path: str = ""
    outcome: Outcome = ""
    exit_code: int | None = None
    error: str = ""
    checks: str = ""
    change: Change = ""
    added: int = 0
    removed: int = 0
    inferred: int = 0
    offset: int = -1
    """Where its record starts in the file, in bytes; `result` is where its outcome's does."""
    result: int = -1
    copied: int = 0
    rewound: int = 0


class Tail(Struct, array_like=True, gc=False):
    """How the conversation stands at its last record."""

    ending: Ending = "done"
    time: int = 0
    text: str = ""
    """The question asked, or the error met."""
    turn_began: int = 0


class Identity(Struct, omit_defaults=True):
    """Whose a file is. Hiding is decided from this alone, so it outlasts hidden text."""

    session: str = ""
    project: str = ""
    folders: list[str] = []
    """Every working folder, in the order first seen."""
    forked_from: list[str] = []
    first_key: int = 0


class Facts(Struct, omit_defaults=True, gc=False):
    custom_title: str = ""
    client_title: str = ""
    branch: str = ""
    version: str = ""
    headless: bool = False
    after_clear: bool = False
    ended: int = 0
    tail: Tail | None = None
    todos: dict[str, str] = {}
    """Those still open, by task id or by their own text."""
    copied_events: int = 0
    """How many of the first events the client marked as copies from another session."""
    rewinds: list[tuple[int, int]] = []
    """The offset of each prompt that went back, and of the record that it went back to."""
    skipped: dict[str, int] = {}
    """Counts of unknown record types, and of damage."""


def key_of(name: str) -> int:
    hasher = _EMPTY_HASH.copy()  # Several times quicker than setting up a new one.
    hasher.update(name.encode())
    return int.from_bytes(hasher.digest()) >> 4
