"""The fields that are read from a transcript. The decoder never builds any other.

schema/records.json lists the record types, and a test holds its fields equal to these.
"""

from functools import cache
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Raw, Struct, field

from readback.places import shipped


class Block(Struct, gc=False):
    type: str = ""
    text: str | None = None
    id: str = ""
    name: str = ""
    input: Raw = Raw()
    tool_use_id: str = ""
    content: Raw = Raw()
    is_error: bool | None = None


Content = str | list[Block] | None
Tokens = Annotated[int, Meta(ge=0, lt=2**31)]


class Usage(Struct, gc=False):
    input_tokens: Tokens | None = None
    output_tokens: Tokens | None = None
    cache_read_input_tokens: Tokens | None = None
    cache_creation_input_tokens: Tokens | None = None


class Billed(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    usage: Usage | None = None


class Message(Billed, gc=False):
    content: Content = None
    stop_reason: str | None = None


class EmbeddedRecord(Struct, gc=False):
    """A subagent's record inside a `progress` record, of which only the tokens are read."""

    message: Billed | None = None


class ProgressData(Struct, gc=False):
    message: EmbeddedRecord | str | None = None


class MessageOrigin(Struct, gc=False):
    kind: str = ""


class Tagged(Struct, gc=False):
    type: str = ""


class Attachment(Tagged, gc=False, rename="camel"):
    prompt: Content = None
    command_mode: str | None = None
    origin: MessageOrigin | None = None


class Fork(Struct, gc=False, rename="camel"):
    session_id: str = ""


class Position(Struct, gc=False, rename="camel"):
    turn_index: int = 0


class Worktree(Struct, gc=False, rename="camel"):
    original_cwd: str = ""


class Permission(Struct, gc=False):
    source: str = ""


class RecordHead(Struct, gc=False, rename="camel"):
    """What every record gives, dropped ones too: its type and its place in the parent chain."""

    type: str
    uuid: str | None = None
    parent_uuid: str | None = None
    is_sidechain: bool | None = None
    subtype: str | None = None
    attachment: Tagged | None = None


class Record(RecordHead, gc=False, rename="camel"):
    timestamp: str | None = None
    session_id: str | None = None
    agent_id: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    version: str | None = None
    entrypoint: str | None = None
    message: Message | None = None
    attachment: Attachment | None = None
    content: Content = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    origin: MessageOrigin | None = None
    prompt_source: str | None = None
    turn_position: Position | None = None
    forked_from: Fork | None = None
    request_session_id: str | None = None
    result: Raw = field(default=Raw(), name="toolUseResult")
    tool_denial_kind: str | None = None
    tool_call_ended: str | None = None
    user_feedback: str | None = None
    permission_decision: Permission | None = None
    operation: str | None = None
    ai_title: str | None = None
    custom_title: str | None = None
    summary: str | None = None
    leaf_uuid: str | None = None
    pr_url: str | None = None
    worktree_session: Worktree | None = None
    relocated_cwd: str | None = None
    continued_in_session_id: str | None = None
    turn_origin: str | None = None
    prompt: str | None = None
    explicit: bool | None = None
    data: ProgressData | None = None
    total_cost: float | None = field(default=None, name="totalCostUSD")
    start_time: int | None = None


class Allowlist(NamedTuple):
    """Record types by name. A subtype is written `system/turn_duration`."""

    read: dict[str, dict[str, Any]]
    ignored: dict[str, str]


@cache
def allowlist() -> Allowlist:
    document = msgspec.json.decode(shipped("schema/records.json").read_bytes())
    return Allowlist(document["read"], document["ignored"])


def type_name(record: RecordHead) -> str:
    if record.type == "system":
        return f"system/{record.subtype or ''}"
    if record.type == "attachment":
        return f"attachment/{record.attachment.type if record.attachment else ''}"
    return record.type


def texts_of(content: Content) -> list[str]:
    if isinstance(content, str):
        return [content]
    texts = []
    for block in content or ():
        if block.text and block.type == "text":
            texts.append(block.text)
    return texts
