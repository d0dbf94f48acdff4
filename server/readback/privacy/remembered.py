"""The keyed hashes of every value that was recognised, and their key. They outlive any index.

The file's first line holds the key, and each other line a fingerprint. It only ever grows, so its
length and checksum at one moment, an edition, are enough to tell later what has been added.
"""

import os
import zlib
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec

from readback.config import Settings
from readback.errors import ReadbackError
from readback.places import Places, lock, write_atomically
from readback.privacy.redaction import Fingerprint, KnownValues, Redactor

_NAME = "remembered.jsonl"
_LOCK_SECONDS = 20
_CHECKSUM_BITS = 32

T = TypeVar("T")


class _Heading(msgspec.Struct):
    key: bytes


class Remembered:
    """The file as it was at one moment."""

    def __init__(self, path: Path, data: bytes) -> None:
        self._path, self._data = path, data
        self.edition = _edition_of(data)
        self._redactors: dict[tuple[bool, tuple[str, ...]], Redactor] = {}
        self._start = data.find(b"\n") + 1
        self.key = self._decoded(data[: self._start], _Heading)[0].key

    @cached_property
    def known(self) -> KnownValues:
        return KnownValues(self.key, self.fingerprints())

    def fingerprints(self) -> list[Fingerprint]:
        return self._decoded(self._data[self._start :], Fingerprint)

    def added_since(self, edition: int) -> list[Fingerprint] | None:
        """None if this did not grow from that edition: the file was deleted or put back."""
        length = edition >> _CHECKSUM_BITS
        if length < self._start or _edition_of(self._data[:length]) != edition:
            return None
        return self._decoded(self._data[length:], Fingerprint)

    def redactor(self, settings: Settings) -> Redactor:
        pii, patterns = wanted = settings.redact_pii, settings.redact_patterns
        if wanted not in self._redactors:
            # With nothing to find, a hook need not load the hashing.
            known = self.known if len(self._data) > self._start else None
            self._redactors[wanted] = Redactor(pii=pii, patterns=patterns, known=known)
        return self._redactors[wanted]

    def _decoded(self, lines: bytes, type_: type[T]) -> list[T]:
        try:
            if self._start:
                return msgspec.json.Decoder(type_).decode_lines(lines)
        except ValueError:
            pass
        raise ReadbackError(
            f"{self._path} is damaged, so readback cannot tell which values to mask. Restore it "
            "from a backup, or delete it to learn them again from the transcripts that are left."
        )


def recall(places: Places) -> Remembered:
    """Makes the key on first use. While the file stays as it is, this gives the same object."""
    path = places.home / _NAME
    try:
        return _parsed(path, path.read_bytes())
    except FileNotFoundError:
        return remember(places, b"", ())


def remember(places: Places, key: bytes, fingerprints: Iterable[Fingerprint]) -> Remembered:
    """Those made with a `key` that has since been replaced would match nothing, and are dropped."""
    path = places.make(places.home) / _NAME
    with lock(places.home / "remembered.lock", _LOCK_SECONDS) as held:
        if not held:
            raise ReadbackError(f"Another readback process holds {path}. Try again.")
        if not path.exists():
            write_atomically(path, msgspec.json.encode(_Heading(os.urandom(32))) + b"\n")
        before = path.read_bytes()
        now = _parsed(path, before)
        if now.key != key or not (new := set(fingerprints).difference(now.fingerprints())):
            return now
        data = before + msgspec.json.Encoder().encode_lines(sorted(new))
        write_atomically(path, data)
        return _parsed(path, data)


_parsed = lru_cache(maxsize=1)(Remembered)


def _edition_of(data: bytes) -> int:
    return len(data) << _CHECKSUM_BITS | zlib.crc32(data)
