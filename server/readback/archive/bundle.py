"""The bundle: one session's redacted events, compressed. schema/bundle.schema.json describes it.

Every version must open for ever, so it borrows no type from the index. Version 2 only adds fields.

A file is one or more volumes: gzip members that each hold a whole document. So no session is too
large for the limits on a document, and one that grows is appended to.
"""

import math
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Final, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from readback.errors import ReadbackError

VERSION: Final = 2
SUFFIX = ".json.gz"
MAX_BYTES = 64 << 20
MAX_EVENTS = 500_000
SMALL_BYTES = 64 << 10
"""A file up to this size takes next to no time to write anew as one volume."""
MAX_COUNT = 2**31 - 1
MAX_NAMES = 5_000
MAX_PATH = 4096
END = r"$(?!\n)"
"""In Python, `$` alone would let a final line break through."""
SESSION_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}")
_GZIP = 31
_CHUNK = 1 << 16

SessionId = Annotated[str, Meta(pattern=f"^{SESSION_ID.pattern}{END}")]
_Key = Annotated[str, Meta(pattern=f"^[0-9a-f]{{15}}{END}")]
"""Text, because many JSON readers round a number of 60 bits."""
_Time = Annotated[int, Meta(ge=0, lt=2**43)]
_Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]
_Folder = Annotated[str, Meta(max_length=MAX_PATH, pattern=r"^[^\x00]*$")]
_Kind = Literal[
    "prompt", "slash", "answer", "feedback", "reply", "brief", "summary", "notice", "title", "plan",
    "question", "todo", "decision", "command", "change", "call", "commit", "pr", "memory", "own",
    "trigger",
]  # fmt: skip


class BundleError(ReadbackError):
    """A bundle that is cut, corrupt, too large or from a newer readback."""


class StoredEvent(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    key: _Key
    kind: _Kind
    time: _Time
    text: str = ""
    detail: str = ""
    agent: str = ""
    branch: str = ""
    tool: str = ""
    call: str = ""
    path: str = ""
    outcome: Literal["", "ok", "failed", "refused", "interrupted", "pending"] = ""
    exit_code: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None = None
    error: str = ""
    checks: str = ""
    change: Literal["", "create", "update", "delete"] = ""
    added: _Count = 0
    removed: _Count = 0
    inferred: bool = False
    rewound: bool = False
    amends: bool = False


class StoredStretch(Struct, forbid_unknown_fields=True, gc=False):
    start: _Time
    end: _Time
    branch: str
    model: str


class StoredSpending(Struct, forbid_unknown_fields=True, gc=False):
    key: _Key
    time: _Time
    branch: str
    model: str
    input: _Count
    output: _Count
    cache_read: _Count
    cache_write: _Count


class Bundle(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    version: Literal[1, 2]
    session: SessionId
    project: _Folder = ""
    folders: Annotated[list[_Folder], Meta(max_length=MAX_NAMES)] = []
    forked_from: Annotated[list[SessionId], Meta(max_length=MAX_NAMES)] = []
    first_key: _Key | None = None
    copied_events: _Count = 0
    title: str = ""
    branch: str = ""
    headless: bool = False
    ended: _Time = 0
    ending: Literal["done", "asked", "open", "question", "plan", "interrupted", "error"] = "done"
    ending_time: _Time = 0
    ending_text: str = ""
    todos: Annotated[list[str], Meta(max_length=MAX_NAMES)] = []
    events: Annotated[list[StoredEvent], Meta(max_length=MAX_EVENTS)]
    other_projects: Annotated[list[_Folder], Meta(max_length=MAX_NAMES)] = []
    main_project: _Folder = ""
    continued_in: str = ""
    dollars: Annotated[float, Meta(ge=0, lt=1e9)] | None = None
    stretches: Annotated[list[StoredStretch], Meta(max_length=MAX_EVENTS)] = []
    spendings: Annotated[list[StoredSpending], Meta(max_length=MAX_EVENTS)] = []


class Held(NamedTuple):
    """What the index has of a session from a better source than the bundle at hand."""

    keys: Sequence[int] = ()
    """Of events and of spendings."""
    stretches: Sequence[tuple[int, int]] = ()


class _Versioned(Struct):
    version: int


def path_in(folder: Path, session: str) -> Path:
    return folder / f"{session}{SUFFIX}"


def encode(bundle: Bundle) -> bytes:
    """Equal bundles give equal bytes. One that is too large for a volume is halved."""
    text = msgspec.json.encode(bundle) + b"\n"
    rows = {name: getattr(bundle, name) for name in ("events", "stretches", "spendings")}
    longest = max(map(len, rows.values()))
    if longest < 2 or (len(text) <= MAX_BYTES and longest <= MAX_EVENTS):
        return zlib.compress(text, level=4, wbits=_GZIP)
    first = replace(bundle, **{name: some[: len(some) // 2] for name, some in rows.items()})
    second = replace(bundle, **{name: some[len(some) // 2 :] for name, some in rows.items()})
    return encode(first) + encode(second)


def volumes(data: bytes, most_bytes: float = math.inf) -> Iterator[Bundle]:
    """At least one. Bundles may come from other machines, so nothing in one is trusted."""
    rest, total = memoryview(data), 0
    while True:
        try:
            text, rest = _inflate(rest)
            if (total := total + len(text)) > most_bytes:
                raise BundleError(f"it holds more than {most_bytes / 2**20:,.0f} MB")
            check_version(text, VERSION)
            volume = msgspec.json.decode(text, type=Bundle)
        except (zlib.error, ValueError, RecursionError):
            raise BundleError("it is corrupt") from None
        yield volume
        if not rest:
            return


def _inflate(data: memoryview) -> tuple[bytes, memoryview]:
    """The first member, and what follows it. Fed in chunks, as zlib copies what it leaves."""
    inflater, text = zlib.decompressobj(_GZIP), bytearray()
    for start in range(0, len(data), _CHUNK):
        chunk = data[start : start + _CHUNK]
        text += inflater.decompress(chunk, MAX_BYTES + 1 - len(text))
        if len(text) > MAX_BYTES:
            raise BundleError(f"one volume of it holds more than {MAX_BYTES >> 20} MB")
        if inflater.eof:
            return bytes(text), data[start + len(chunk) - len(inflater.unused_data) :]
    raise BundleError("it is cut short")


def check_version(document: bytes, known: int) -> None:
    if msgspec.json.decode(document, type=_Versioned).version > known:
        raise BundleError("it has a newer format; update readback to read it")
