"""What a transcript becomes: redacted events, with one type for each thing that can happen."""

from hashlib import blake2b
from typing import Literal, get_args

from msgspec import Struct

Outcome = Literal["", "ok", "failed", "refused", "interrupted", "pending"]
Effect = Literal["create", "update", "delete"]
Sender = Literal["agent", "timer", "job"]
_EMPTY_HASH = blake2b(digest_size=8)


class Event(Struct, array_like=True, gc=False):
    text: str = ""
    number: int = 0
    """Its place among its file's events. In the index, the file's id fills the high bits."""
    key: int = 0
    """The same in every copy of the event, and the source of its reference."""
    time: int = 0
    agent: str = ""
    """The subagent whose event it is, if any."""
    branch: str = ""
    offset: int = -1
    """Where its record starts in the file, in bytes."""
    copied: bool = False
    """Another file has the original, as a fork's parent does."""
    rewound: bool = False

    @property
    def kind(self) -> str:
        return KINDS[type(self)]


class Prompt(Event, tag="prompt"):
    is_correction: bool = False
    from_history: bool = False
    """Only the client's list of typed prompts has it; the transcript does not."""
    is_note: bool = False
    """It was typed for the client to remember, and asks for nothing."""


class SlashCommand(Event, tag="slash"):
    starts_work: bool = False


class Choice(Event, tag="answer"):
    """The person's answer to a `Question`."""

    question: str = ""


class Feedback(Event, tag="feedback"):
    """The reason that the person gave for refusing a call."""


class Reply(Event, tag="reply"):
    """What the assistant, or a subagent, said."""


class Brief(Event, tag="brief"):
    """The task given to a subagent."""


class Trigger(Event, tag="trigger"):
    """What set the assistant to work when the person did not."""

    sender: Sender = "agent"


class Compaction(Event, tag="summary"):
    """The summary that took the place of earlier turns."""


class Notice(Event, tag="notice"):
    """An interruption or an API error."""


class Title(Event, tag="title"):
    """A name that the person or the client gave to the session."""


class Decision(Event, tag="decision"):
    """A quote that states a choice."""

    author: str = ""
    how: str = "stated"


class Commit(Event, tag="commit"):
    """Its text is the subject."""

    sha: str = ""
    """Empty if the commit was quiet."""
    amends: bool = False


class PullRequest(Event, tag="pr"):
    """Its text is the address."""


class Note(Event, tag="memory"):
    path: str = ""
    description: str = ""


class ToolUse(Event):
    tool: str = ""
    """For showing and for the `tool:` filter. Nothing is decided by it."""
    call: str = ""
    """The tool use id."""
    outcome: Outcome = ""
    result_offset: int = -1
    """Where the record of its outcome starts."""


class Plan(ToolUse, tag="plan"):
    """It has no call if it was handed over from another session."""

    handed_from: str = ""
    """That session, where the client names it."""


class Question(ToolUse, tag="question"):
    options: str = ""


class Todo(ToolUse, tag="todo"):
    """One item to a line."""


class Command(ToolUse, tag="command"):
    description: str = ""
    folder: str = ""
    checks: str = ""
    """Its normal form, by which a rerun is recognised. Empty if it only looks around."""
    exit_code: int | None = None
    error: str = ""
    inferred: bool = False
    """No exit code vouches for the outcome."""
    by_user: bool = False
    is_powershell: bool = False
    ended: int = 0
    """When it was reported to have ended, if it ran in the background."""


class Change(ToolUse, tag="change"):
    path: str = ""
    effect: Effect = "update"
    added: int = 0
    removed: int = 0
    defines: str = ""
    """The names of the functions and classes in the new text."""
    inferred: bool = False
    """It was read from a command line, and not recorded by the client."""
    by_command: bool = False


class Call(ToolUse, tag="call"):
    """Of any other tool."""

    path: str = ""
    description: str = ""
    job: str = ""
    """The background job that it polls or stops."""
    delegates: bool = False
    may_write: bool = False
    """The tool is not known to leave files alone."""
    read_whole: bool = False
    """Its result holds the whole of the file at `path`."""


class OwnCall(ToolUse, tag="own"):
    """A call to readback. Only its id is kept, to tell which session is calling."""


AnyToolUse = Plan | Question | Todo | Command | Change | Call | OwnCall
AnyEvent = (
    AnyToolUse | Prompt | SlashCommand | Choice | Feedback | Reply | Brief | Compaction | Notice
    | Trigger | Title | Decision | Commit | PullRequest | Note
)  # fmt: skip
KINDS: dict[type[Event], str] = {kind: kind.__struct_config__.tag for kind in get_args(AnyEvent)}
TYPED = (Prompt, SlashCommand, Choice, Feedback)
"""The person's own words."""
INTERRUPTION = "Interrupted by the user"
"""The text of the `Notice` for one."""


def key_of(name: str) -> int:
    hasher = _EMPTY_HASH.copy()  # Several times quicker than setting up a new one.
    hasher.update(name.encode())
    return int.from_bytes(hasher.digest()) >> 4
