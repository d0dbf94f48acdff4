"""The bundle: one session's redacted events, compressed. schema/bundle.schema.json describes it."""

import re
import zlib
from pathlib import Path

import msgspec
from msgspec import Struct

from readback.errors import ReadbackError
from readback.transcripts.events import Event, Facts, Identity

VERSION = 1
SUFFIX = ".json.gz"
MAX_BYTES = 128 << 20
MAX_EVENTS = 1_000_000
SESSION_ID = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)
_GZIP = 31


class BundleError(ReadbackError):
    """A bundle that is cut, corrupt, too large or from a newer readback."""


class StoredEvent(Event, array_like=False, omit_defaults=True):
    """Stored by field name, so that the index's columns are free to change."""


class _Versioned(Struct):
    version: int


class Bundle(_Versioned):
    identity: Identity
    facts: Facts
    events: list[StoredEvent]


def path_in(folder: Path, session: str) -> Path:
    return folder / f"{session}{SUFFIX}"


def encode(bundle: Bundle) -> bytes:
    """Equal bundles give equal bytes."""
    return zlib.compress(msgspec.json.encode(bundle), level=4, wbits=_GZIP)


def decode(data: bytes) -> Bundle:
    """Bundles may come from other machines, so nothing in one is trusted."""
    inflater = zlib.decompressobj(_GZIP)
    try:
        text = inflater.decompress(data, MAX_BYTES)
        if not inflater.eof:
            raise BundleError(f"it is cut short, or holds more than {MAX_BYTES >> 20} MB")
        version = msgspec.json.decode(text, type=_Versioned).version
        if version != VERSION:
            raise BundleError(f"it has format version {version}; update readback to read it")
        bundle = msgspec.json.decode(text, type=Bundle)
    except (zlib.error, ValueError, RecursionError):
        raise BundleError("it is corrupt") from None
    if not _is_sound(bundle):
        raise BundleError("it holds values out of range")
    return bundle


def _is_sound(bundle: Bundle) -> bool:
    facts = bundle.facts
    times = [facts.ended, *((facts.tail.time, facts.tail.turn_began) if facts.tail else ())]
    numbers = [bundle.identity.first_key, facts.copied_events]
    for event in bundle.events:
        times.append(event.time)
        numbers += (event.key, event.exit_code or 0, event.added, event.removed)
    return (
        bool(SESSION_ID.fullmatch(bundle.identity.session))
        and len(bundle.events) <= MAX_EVENTS
        and all(0 <= time < 2**43 for time in times)
        and all(abs(number) < 2**60 for number in numbers)
        and all(len(path) <= 4096 and "\0" not in path for path in bundle.identity.folders)
        and "\0" not in bundle.identity.project
    )
