"""Tells whether the part of a file that was read is still the same, quickly or for certain."""

import zlib
from typing import BinaryIO

from readback.transcripts.draft import Bookmark

_SAMPLE, _SAMPLES = 1 << 14, 16
COVERED_BY_SAMPLES = _SAMPLE * _SAMPLES


def seal(file: BinaryIO, mark: Bookmark, start: int) -> None:
    """After a pass. The checksum does not yet cover what lies from `start` to the bookmark."""
    mark.checksum = _of_range(file, start, mark.offset, mark.checksum)
    if mark.offset > COVERED_BY_SAMPLES:
        mark.fingerprint = _of_samples(file, mark.offset)


def move_past(file: BinaryIO, mark: Bookmark, end: int, line: bytes | None) -> None:
    """Move the bookmark and its checksum over a line. One that was not kept is read again."""
    if line is None:
        mark.checksum = _of_range(file, mark.offset, end, mark.checksum)
    else:
        mark.checksum = zlib.crc32(line, mark.checksum)
    mark.offset = end


def is_intact(file: BinaryIO, mark: Bookmark, *, certainly: bool) -> bool:
    if certainly or mark.offset <= COVERED_BY_SAMPLES:
        return _of_range(file, 0, mark.offset) == mark.checksum
    return _of_samples(file, mark.offset) == mark.fingerprint


def _of_samples(file: BinaryIO, length: int) -> int:
    checksum = 0
    for start in (*range(0, length, length // _SAMPLES), length - _SAMPLE):
        checksum = _of_range(file, start, min(start + _SAMPLE, length), checksum)
    return checksum


def _of_range(file: BinaryIO, start: int, end: int, checksum: int = 0) -> int:
    file.seek(start)
    for position in range(start, end, COVERED_BY_SAMPLES):
        checksum = zlib.crc32(file.read(min(COVERED_BY_SAMPLES, end - position)), checksum)
    return checksum
