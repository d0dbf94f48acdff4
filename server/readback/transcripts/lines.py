"""Bytes to records. A damaged line costs only itself."""

import json
import re
from collections.abc import Iterator
from io import BytesIO
from typing import BinaryIO, TypeVar

import msgspec

from readback.transcripts.records import Link, Record

MAX_LINE = 32 << 20
NEWLINE = ord("\n")
FAULTS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_FIRST_BLOCK, _LARGEST_BLOCK = 1 << 14, 1 << 19
_MAX_FALSE_STARTS = 64
_OBJECT_START = re.compile(r'\{\s*"')
_SURROGATE = re.compile("[\ud800-\udfff]")
_decode = msgspec.json.Decoder(Record).decode

T = TypeVar("T")


def lines(file: BinaryIO, offset: int) -> Iterator[tuple[int, int, bytes | None]]:
    """Each line from an offset on, with its start and end. One past the limit comes as None.

    The caller may move about in the file meanwhile.
    """
    # `readline` on a file tests byte after byte once a line outgrows its buffer; on a block in
    # memory it uses memchr. Blocks start small, since many callers want a single line.
    size = _FIRST_BLOCK
    while True:
        file.seek(offset)
        start = offset
        for line in BytesIO(file.read(min(size, MAX_LINE))):
            if line[-1] != NEWLINE:
                break
            end = offset + len(line)
            yield offset, end, line
            offset = end
        if offset == start:
            offset, single = _long_or_last_line(file, start)
            if offset == start:
                return
            yield start, offset, single
            if single and single[-1] != NEWLINE:
                return
        size = min(4 * size, _LARGEST_BLOCK)


def _long_or_last_line(file: BinaryIO, start: int) -> tuple[int, bytes | None]:
    """The line's end, and the line. An oversized one has no end until its newline is written."""
    file.seek(start)
    line = file.readline(MAX_LINE)
    if len(line) < MAX_LINE or line[-1] == NEWLINE:
        return start + len(line), line
    while line := file.readline(1 << 20):
        if line[-1] == NEWLINE:
            return file.tell(), None
    return start, None


def records(line: bytes) -> tuple[list[Link], bool]:
    """The records of a line, and whether it was sound.

    A record with a field of the wrong type comes back as a bare Link.
    """
    try:
        return [_decode(line)], True
    except FAULTS:
        pieces, sound = salvage(line)
    found = (part(piece, Record) or part(piece, Link) for piece in pieces)
    whole = [record for record in found if record]
    return whole, sound and len(whole) == len(pieces)


def records_at(file: BinaryIO, offset: int) -> list[Record]:
    _, _, line = next(lines(file, offset), (0, 0, None))
    return [record for record in records(line or b"")[0] if isinstance(record, Record)]


def part(raw: bytes | msgspec.Raw, shape: type[T]) -> T | None:
    """A piece of JSON in the shape asked for, or None if it has another."""
    try:
        return msgspec.json.decode(raw, type=shape) if raw else None
    except UnicodeDecodeError:
        return part(bytes(raw).decode(errors="replace").encode(), shape)
    except FAULTS:
        return None


def salvage(line: bytes) -> tuple[list[bytes], bool]:
    """The whole records in a line that the fast decoder refused, and whether that is all of it.

    This mends invalid UTF-8 and lone surrogates, and finds records that were joined to each
    other, to a cut record or to a run of NULs.
    """
    text = line.decode("utf-8-sig", errors="replace").strip()
    decoder = json.JSONDecoder(strict=False)
    pieces: list[bytes] = []
    position = false_starts = kept = 0
    while false_starts < _MAX_FALSE_STARTS and (start := _OBJECT_START.search(text, position)):
        try:
            value, position = decoder.raw_decode(text, start.start())
            piece = json.dumps(value, ensure_ascii=False)
        except (ValueError, RecursionError):
            position, false_starts = start.end(), false_starts + 1
            continue
        # The objects inside a cut record are whole too, but none of them names a session.
        if "type" in value and (not false_starts or "sessionId" in value):
            pieces.append(_SURROGATE.sub("\ufffd", piece).encode())
            kept = position - start.start()
    return pieces, kept == len(text)


def is_whole(line: bytes) -> bool:
    """Whether a last line, which has no newline yet, ends on a whole record."""
    if not line.rstrip().endswith(b"}"):
        return False
    found, sound = records(line)
    # If a cut record trails the whole ones, then losing the last brace loses none of them.
    return sound or len(found) > len(records(line.rstrip()[:-1])[0])
