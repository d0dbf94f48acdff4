"""An append-only log of every read. It holds no content and no query."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import msgspec

from readback.places import Places, lock

MAX_BYTES = 2 << 20
FILES = 5


class AuditLine(msgspec.Struct):
    time: str
    surface: str
    tool: str
    outcome: str
    sessions: list[str] = []
    bytes: int = 0
    rules: dict[str, int] = {}
    version: int = 1


def append(places: Places, entry: AuditLine) -> None:
    logs = _logs(places)
    # One write to a file opened for appending is atomic on POSIX, so the lock is only for
    # rotation there. A writer that cannot get it still appends.
    with lock(places.home / "audit.lock", wait=0.5) as held:
        if held and logs[0].exists() and logs[0].stat().st_size > MAX_BYTES:
            for newer, older in reversed(list(pairwise(logs))):
                with suppress(FileNotFoundError, PermissionError):
                    newer.replace(older)
        with open(logs[0], "ab", buffering=0, opener=_private) as log:
            log.write(msgspec.json.encode(entry) + b"\n")


def newest_first(places: Places) -> Iterator[AuditLine]:
    for log in _logs(places):
        for line in reversed(log.read_bytes().splitlines() if log.exists() else []):
            # A full disk can cut a line, and the next one then follows it directly.
            with suppress(ValueError):
                yield msgspec.json.decode(line[line.rindex(b'{"time"') :], type=AuditLine)


def _logs(places: Places) -> list[Path]:
    return [places.home / f"audit{f'.{age}' if age else ''}.jsonl" for age in range(FILES)]


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
