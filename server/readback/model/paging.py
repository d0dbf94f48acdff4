"""Cuts a long body into pages of lines."""

import re

from readback.catalog import Paged
from readback.language.error_lines import is_error_line
from readback.model.audience import Caller

_ROOM = 12_000
_LONGEST_LINE = 2_000
"""For a model, a longer line counts as several, so that every part of it is on some page."""


def page_of(caller: Caller, query: Paged, text: str) -> tuple[str, list[str]]:
    """The lines asked for, and how to get the rest. The owner gets them all by default."""
    lines = _lines(caller, text)
    shown = lines[query.offset :][: query.limit]
    shown = _within(shown, _ROOM) if caller.budgeted else shown
    if len(shown) == len(lines):
        return text, []
    end = query.offset + len(shown)
    note = f"Lines {min(query.offset + 1, end)} to {end} of {len(lines):,}."
    rest = f" For the rest, pass {caller.option('offset')} {end}." if end < len(lines) else ""
    return "".join(shown), [note + rest]


def digest_of(caller: Caller, query: Paged, output: str) -> tuple[str, list[str]]:
    """Long output keeps its head, its tail and its error lines."""
    if query.limit or query.offset or not caller.budgeted or len(output.encode()) <= _ROOM // 2:
        return page_of(caller, query, output)
    lines = _lines(caller, output)
    head = _within(lines, _ROOM // 8)
    tail = _within(lines[len(head) :][::-1], _ROOM // 6)[::-1]
    middle = range(len(head), len(lines) - len(tail))
    if not middle:
        return page_of(caller, query, output)
    found = [f"{n + 1}: {lines[n][:300].rstrip()}\n" for n in middle if is_error_line(lines[n])]
    gap = [f"[{len(middle):,} lines left out]\n"]
    if found:
        gap += ["[the error lines among them:]\n", *_within(found, _ROOM // 6), "[…]\n"]
    note = f"{len(lines):,} lines. To page through, pass {caller.option('offset')} {len(head)}."
    return "".join([*head, *gap, *tail]), [note]


def _lines(caller: Caller, text: str) -> list[str]:
    most = _LONGEST_LINE if caller.budgeted else ""
    return re.findall(rf"[^\n]{{1,{most}}}\n?|\n", text)


def _within(lines: list[str], room: int) -> list[str]:
    for number, line in enumerate(lines):
        room -= len(line.encode())
        if room < 0:
            return lines[: number or 1]
    return lines
