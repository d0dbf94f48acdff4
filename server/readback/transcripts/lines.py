"""Bytes to records. A damaged line costs only itself."""

import json
import re
from collections.abc import Iterator
from typing import BinaryIO, TypeVar

import msgspec

from readback.matching import word_set
from readback.transcripts.records import Record, RecordHead

MAX_LINE = 32 << 20
NEWLINE = ord("\n")
FAULTS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_MAX_FALSE_STARTS = 64
_OBJECT_START = re.compile(r'\{\s*"')
_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_WRONG_FIELDS = 8
_FAULTY_FIELD = re.compile(r"at `\$\.([\w.]+)`$")
# Without one of these, text could pass for the person's, or a session escape its hiding.
_VITAL_FIELDS = word_set(
    "type message content cwd sessionId forkedFrom isMeta isSidechain isCompactSummary"
) | {""}
_decode = msgspec.json.Decoder(Record).decode

T = TypeVar("T")


def lines(file: BinaryIO, offset: int) -> Iterator[tuple[int, int, bytes | None]]:
    """Each line from an offset on, with its start and end. One past the limit comes as None.

    The caller may move about in the file meanwhile.
    """
    while True:
        file.seek(offset)
        line = file.readline(MAX_LINE)
        start, offset = offset, offset + len(line)
        if len(line) < MAX_LINE or line[-1] == NEWLINE:
            if line:
                yield start, offset, line
            if not line.endswith(b"\n"):
                return
            continue
        while (rest := file.readline(1 << 20)) and rest[-1] != NEWLINE:
            pass
        if not rest:
            return  # An oversized line has no end until its newline is written.
        offset = file.tell()
        yield start, offset, None


def records(line: bytes) -> tuple[list[RecordHead], bool]:
    """The records of a line, and whether it was sound.

    A side field of the wrong type is left out. With any other, only the record's head comes back.
    """
    try:
        return [_decode(line)], True
    except FAULTS:
        pieces, sound = salvage(line)
    found = (_without_wrong_fields(piece) or part(piece, RecordHead) for piece in pieces)
    whole = [record for record in found if record]
    return whole, sound and len(whole) == len(pieces)


def _without_wrong_fields(piece: bytes) -> Record | None:
    for _ in range(_MAX_WRONG_FIELDS):
        try:
            return _decode(piece)
        except msgspec.ValidationError as error:
            *outer, name = "".join(_FAULTY_FIELD.findall(str(error))).split(".")
        except FAULTS:
            break
        if name in _VITAL_FIELDS:
            break
        record = holder = json.loads(piece)
        for step in outer:
            holder = holder[step]
        del holder[name]
        piece = json.dumps(record).encode()
    return None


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
