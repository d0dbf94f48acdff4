"""What the SDK replied to the messages with which clients open a connection."""

import json
import os
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress

from readback.places import Places, write_atomically
from readback.privacy.switch import is_off

_PACKAGES = ("readback", "mcp", "mcp_types")
_MOST_REPLIES = 32
_MOST_FILES = 8


class Recording:
    """A reply is given again only to the same messages, and only by the code that first gave it."""

    def __init__(self, places: Places, arguments: Sequence[str]) -> None:
        self._places = places
        installation = ascii([sys.prefix, __file__, *arguments]).encode()
        self._path = places.indexes / f"opening-{zlib.crc32(installation):08x}.json"
        self._replies = self._load()
        self._sources: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self._replies)

    def reply_to(self, messages: str) -> dict[str, object] | None:
        return self._replies.get(messages)

    def add(self, messages: str, reply: dict[str, object]) -> None:
        if self._replies.get(messages) == reply or is_off(self._places):
            return
        newest = [*self._load().items(), (messages, reply)][-_MOST_REPLIES:]
        self._replies = dict(newest)
        # Without the file, the next start only has to load the SDK again.
        with suppress(OSError):
            self._sources = self._sources or {path: _stamp(path) for path in _loaded_sources()}
            document = {"sources": self._sources, "replies": self._replies}
            folder = self._places.make(self._path.parent)
            write_atomically(self._path, json.dumps(document).encode())
            for old in sorted(folder.glob("opening-*.json"), key=os.path.getmtime)[:-_MOST_FILES]:
                old.unlink()

    def _load(self) -> dict[str, dict[str, object]]:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            document = json.loads(self._path.read_bytes())
            if all(_stamp(path) == stamp for path, stamp in document["sources"].items()):
                return {messages: {**reply} for messages, reply in document["replies"].items()}
        return {}


def _loaded_sources() -> list[str]:
    modules = [one for name, one in list(sys.modules.items()) if name.split(".")[0] in _PACKAGES]
    return [path for module in modules if (path := getattr(module, "__file__", None))]


def _stamp(path: str) -> str:
    status = os.stat(path)
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ino}"
