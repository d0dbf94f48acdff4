"""The `[redacted:kind]` markers: writing them, finding them, and keeping rules off them."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from readback.matching import compiled

# Stands in for each character of a marker while the rules run, so that offsets hold.
MASK = "\ue000"

_MARKER = r"\[redacted:([a-z-]{1,32})\]"
_LINE = r"\S(?:[^\r\n]*\S)?"


class Finding(NamedTuple):
    """A stretch of text to hide. Of two that start together, the lower rank names the marker."""

    start: int
    rank: int
    end: int
    kind: str


def marker(kind: str) -> str:
    return f"[redacted:{kind}]"


def kinds_in(text: str) -> Counter[str]:
    """Count the markers that a text holds, by kind."""
    return Counter(compiled(_MARKER).findall(text))


def mask_markers(text: str) -> str:
    if "[redacted:" not in text:
        return text
    return compiled(_MARKER).sub(lambda found: MASK * len(found[0]), text)


def pieces_of(text: str, findings: Iterable[Finding]) -> list[Finding]:
    """Join findings that overlap, and cut them at the line breaks and markers inside them."""
    breaks = compiled(_MARKER).sub(lambda found: "\n" * len(found[0]), text)
    return [
        Finding(piece.start(), rank, piece.end(), kind)
        for start, rank, end, kind in _merged(findings)
        for piece in compiled(_LINE).finditer(breaks, start, end)
    ]


def insert_markers(text: str, pieces: Iterable[Finding]) -> str:
    parts = []
    done = 0
    for start, _, end, kind in pieces:
        parts += [text[done:start], marker(kind)]
        done = end
    return "".join(parts) + text[done:]


def apart_from(taken: Iterable[Finding], findings: Iterable[Finding]) -> list[Finding]:
    """Those of the findings that overlap none that is taken."""
    stretches = _merged(taken)
    ends = [stretch.end for stretch in stretches]

    def is_apart(finding: Finding) -> bool:
        following = bisect(ends, finding.start)
        return following == len(ends) or stretches[following].start >= finding.end

    return list(filter(is_apart, findings))


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    merged: list[Finding] = []
    for finding in sorted(findings):
        if not merged or finding.start > merged[-1].end:
            merged.append(finding)
        elif finding.end > merged[-1].end:
            merged[-1] = merged[-1]._replace(end=finding.end)
    return merged
