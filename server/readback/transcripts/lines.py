"""Bytes to records. A damaged line costs only itself."""

import codecs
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
_LONG_LINE = 1 << 20
_SMALLEST_RECORD = 100
"""On average, in bytes. Where there are more than that allows, they are not the client's."""
_OBJECT_START = re.compile(rb'\{\s*"')
# An escaped backslash and a whole pair are matched only to be passed over.
_SURROGATE = re.compile(rb"(?i)\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|u(?P<lone>d[89a-f]\w\w))")
_WITHOUT_CONTROLS = bytes(max(byte, ord(" ")) for byte in range(256))
_TRAILING = re.compile(r"trailing characters \(byte (\d+)\)")
_MAX_WRONG_FIELDS = 8
_FAULTY_FIELD = re.compile(r"at `\$\.([\w.]+)`$")
# Without one of these, text could pass for the person's, or a session escape its hiding.
_VITAL_FIELDS = word_set(
    "type message content cwd sessionId forkedFrom isMeta isSidechain isCompactSummary"
) | {""}
_decode = msgspec.json.Decoder(Record).decode
_skim = msgspec.json.Decoder(msgspec.Raw).decode

T = TypeVar("T")


class _Names(msgspec.Struct, gc=False, rename="camel"):
    type: msgspec.Raw = msgspec.Raw()
    session_id: msgspec.Raw = msgspec.Raw()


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
        if len(line) > _LONG_LINE:
            _skim(line)  # Nothing is built of one that turns out to be cut.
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
            path = "".join(_FAULTY_FIELD.findall(str(error))).split(".")
        except FAULTS:
            break
        if path[-1] in _VITAL_FIELDS:
            break
        piece = _without(piece, path)
    return None


def _without(piece: bytes | msgspec.Raw, path: list[str]) -> bytes:
    fields, (name, *rest) = msgspec.json.decode(piece, type=dict[str, msgspec.Raw]), path
    inner = fields.pop(name)
    if rest:
        fields[name] = msgspec.Raw(_without(inner, rest))
    return msgspec.json.encode(fields)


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

    This finds records that were joined to each other, to a cut record or to a run of NULs. It
    builds no value, since small ones take thirty times the room of their text.
    """
    data = _mended(line)
    view, last_session = memoryview(data), data.rfind(b'"sessionId"')
    pieces: list[bytes] = []
    position = false_starts = 0
    while false_starts < _MAX_FALSE_STARTS and (start := _OBJECT_START.search(data, position)):
        # The objects inside a cut record are whole too, but none of them names a session.
        if false_starts and position > last_session:
            break
        if not (piece := _first_value(view[start.start() :])):
            position, false_starts = start.end(), false_starts + 1
            continue
        position = start.start() + len(piece)
        if (names := part(piece, _Names)) and names.type and (names.session_id or not false_starts):
            pieces.append(piece)
        if len(pieces) > _MAX_FALSE_STARTS + len(data) // _SMALLEST_RECORD:
            break
    return pieces, len(pieces[-1] if pieces else b"") == len(data)


def _mended(line: bytes) -> bytearray:
    """Without invalid UTF-8, control characters and lone surrogates."""
    data, mended = line.strip().translate(_WITHOUT_CONTROLS), bytearray()
    pieces = (data[at : at + _LONG_LINE] for at in range(0, len(data), _LONG_LINE))
    for text in codecs.iterdecode(pieces, "utf-8-sig", errors="replace"):
        mended += text.encode()
    for escape in _SURROGATE.finditer(mended):
        if escape["lone"]:
            mended[slice(*escape.span("lone"))] = b"fffd"
    return mended


def _first_value(data: memoryview) -> bytes:
    """Empty if the data does not begin with a whole one."""
    try:
        return bytes(_skim(data))
    except FAULTS as error:
        following = _TRAILING.search(str(error))
        return bytes(data[: int(following[1]) - 1]) if following else b""


def is_whole(line: bytes) -> bool:
    """Whether a last line, which has no newline yet, ends on a whole record."""
    if not line.rstrip().endswith(b"}"):
        return False
    found, sound = records(line)
    # If a cut record trails the whole ones, then losing the last brace loses none of them.
    return sound or len(found) > len(records(line.rstrip()[:-1])[0])
