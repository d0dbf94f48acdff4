"""Cuts a long body into pages of lines."""

from readback.answers.catalog import Paged
from readback.answers.context import Context
from readback.language.errors import is_error_line

_ROOM = 12_000
_LONGEST_LINE = 2_000


def page_of(context: Context, query: Paged, text: str) -> tuple[str, list[str]]:
    """The lines asked for, and how to get the rest. The owner gets them all by default."""
    if not context.budgeted and not query.limit and not query.offset:
        return text, []
    lines = text.removesuffix("\n").split("\n")
    chosen = lines[query.offset :][: query.limit]
    shown = _within(chosen, _ROOM) if context.budgeted else chosen
    if shown == lines:
        return text, []
    end = query.offset + len(shown)
    notes = [f"Lines {min(query.offset + 1, end)} to {end} of {len(lines):,}."]
    notes[0] += f" For the rest, pass offset {end}." if end < len(lines) else ""
    if shown != chosen[: len(shown)]:
        notes.append(f"Lines longer than {_LONGEST_LINE:,} characters are cut, at the …")
    return "".join(f"{line}\n" for line in shown), notes


def digest_of(context: Context, query: Paged, output: str) -> tuple[str, list[str]]:
    """Long output keeps its head, its tail and its error lines."""
    if query.limit or query.offset or not context.budgeted or len(output.encode()) <= _ROOM // 2:
        return page_of(context, query, output)
    lines = output.split("\n")
    head = _within(lines, _ROOM // 8)
    tail = _within(lines[len(head) :][::-1], _ROOM // 6)[::-1]
    middle = range(len(head), len(lines) - len(tail))
    errors = _within(
        [f"{n + 1}: {lines[n][:300]}" for n in middle if is_error_line(lines[n])], _ROOM // 6
    )
    gap = f"[{len(middle):,} lines left out{'; the error lines among them:' if errors else ''}]"
    shown = [*head, gap, *errors, *["[…]"] * bool(errors), *tail] if middle else head + tail
    return "\n".join(shown), [f"{len(lines):,} lines. To page through, pass offset {len(head)}."]


def _within(lines: list[str], room: int) -> list[str]:
    kept: list[str] = []
    for line in lines:
        cut = line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…"
        room -= len(cut.encode()) + 1
        if room < 0 and kept:
            break
        kept.append(cut)
    return kept
