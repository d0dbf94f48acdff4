"""Shows an answer to the owner: fitted and coloured on a terminal, plain in a pipe."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from readback.gate.gate import Response
from readback.gate.outgoing import as_text, footer
from readback.model.answer import WAITING_HEADING, Item
from readback.model.audience import Progress
from readback.privacy.inert import printable

_PROGRESS_FROM = 20 << 20
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_REFERENCES = r"\b[0-9a-f]{8}(?::[0-9a-f]{7})?\b(?!-)"
_BAR_WIDTH = 12
_SHADES = "·░▒▓█"


class _Row(NamedTuple):
    text: str = ""
    style: str = ""
    gets_copied: bool = False


def show(response: Response) -> None:
    answer = response.answer
    if sys.stdout.isatty():
        _print_fitted(_rows(response))
        _print_heat_map(answer.activity)
    elif answer.body in ("file", "diff"):
        # Only the body goes down a pipe, so that it can be saved or applied.
        sys.stdout.write("".join(item.line() for item in answer.items))
        about, _ = as_text(replace(answer, items=[], total=0), response.caller, None)
        print(about, file=sys.stderr)
    else:
        print(response.text)


@contextmanager
def progress_bar(least: int = _PROGRESS_FROM, label: str = "Indexing") -> Iterator[Progress]:
    """Yields a function to tell of bytes done. A bar appears only for long work, on a terminal."""
    with ExitStack() as stack:
        shown: list[Callable[..., None]] = []
        so_far = 0

        def advance(done: int, total: int) -> None:
            nonlocal so_far
            so_far += done
            if not shown and total >= least and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import Progress as Bars

                bars = stack.enter_context(Bars(console=Console(stderr=True), transient=True))
                shown.append(partial(bars.update, bars.add_task(label)))
            for update in shown:
                update(completed=so_far, total=total)
            if so_far >= total:
                stack.close()  # Another bar may follow.

        yield advance


def _rows(response: Response) -> Iterator[_Row]:
    answer, heading = response.answer, None
    yield from (_Row(line, "bold") for line in answer.headline.split("\n"))
    for item in answer.items:
        if item.heading() != heading:
            heading = item.heading()
            yield _Row()
            if heading:
                yield _Row(
                    _bar(item, blank=True) + heading,
                    "bold yellow" if heading == WAITING_HEADING else "",
                )
        for line in (_bar(item) + item.line()).split("\n"):
            style = _DIFF_STYLES.get(line[:1], "") if answer.body == "diff" else ""
            yield _Row(
                line, style, bool(answer.body or (item.to_copy() and item.to_copy() in line))
            )
    if notes := [
        *answer.notes,
        *filter(None, [footer(answer, response.caller, len(answer.items))]),
    ]:
        yield from map(_Row, ["", *notes])


def _bar(item: Item, *, blank: bool = False) -> str:
    if (share := item.share()) is None:
        return ""
    return ("" if blank else _SHADES[-1] * ceil(share * _BAR_WIDTH)).ljust(_BAR_WIDTH)


def _print_fitted(rows: Iterator[_Row]) -> None:
    from rich.console import Console
    from rich.text import Text

    console, output = Console(highlight=False, no_color="NO_COLOR" in os.environ), Text()
    for row in rows:
        text = Text(printable(row.text), row.style)
        if not row.gets_copied:
            text.highlight_regex(_REFERENCES, "cyan")
            text.highlight_regex(r"\[(?:failed|refused)[^\]]*\]", "red")
        if row.gets_copied or text.cell_len <= console.width:
            output.append(text).append("\n")
            continue
        margin = len(text.plain) - len(text.plain.lstrip(" "))
        for n, piece in enumerate(text[margin:].wrap(console, max(console.width - margin - 4, 20))):
            output.append(" " * (margin + 4 if n else margin)).append(piece).append("\n")
    console.print(output, end="", soft_wrap=True)


def _print_heat_map(activity: list[list[int]]) -> None:
    if not (busiest := max(map(max, activity), default=0)):
        return
    print("\nActivity, by weekday and hour")
    print("    " + "".join(f"{hour:<12}" for hour in range(0, 24, 6)).rstrip())
    for name, hours in zip(
        ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"), activity, strict=True
    ):
        levels = (ceil(events / busiest * (len(_SHADES) - 1)) for events in hours)
        print(name, "".join(_SHADES[level] * 2 for level in levels))
