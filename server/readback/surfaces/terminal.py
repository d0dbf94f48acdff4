"""Shows an answer to the owner: fitted and coloured on a terminal, plain in a pipe."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from readback.answers.catalog import BY_NAME

if TYPE_CHECKING:
    from readback.gate.gate import Reply

_PROGRESS_FROM = 20 << 20
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_REFERENCES = r"\b[0-9a-f]{8}(?::[0-9a-f]{7})?\b(?!-)"


def in_commands(text: str) -> str:
    """Our own notes and errors name tools; here they should name commands and options."""
    text = re.sub(
        r"\b(?:{})\b".format("|".join(BY_NAME)),
        lambda m: f"`readback {BY_NAME[m[0]].command}`",
        text,
    )
    return re.sub(r"\b(pass (?:a smaller )?)(offset|session)\b", r"\1--\2", text)


def show(reply: "Reply") -> None:
    from readback.gate.outgoing import as_text

    answer = reply.answer
    if answer.body in ("file", "diff") and not sys.stdout.isatty():
        # Only the body goes down a pipe, so that it can be saved or applied.
        sys.stdout.write("".join(item.line() for item in answer.items))
        about, _ = as_text(replace(answer, items=[], total=0), None)
        print(in_commands(about), file=sys.stderr)
        return
    text, _ = as_text(replace(answer, notes=[in_commands(note) for note in answer.notes]), None)
    body, _, last = text.rpartition("\n")
    text = (
        f"{body}\n{in_commands(last)}" if last.startswith(("Showing", "There are only")) else text
    )
    if sys.stdout.isatty():
        _show_on_terminal(text, answer.body)
        _show_heat_map(answer.activity)
    else:
        print(text)


@contextmanager
def progress_bar(
    least: int = _PROGRESS_FROM, label: str = "Indexing"
) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to tell of bytes done. A bar appears only for long work, on a terminal."""
    with ExitStack() as stack:

        @cache
        def bar() -> Callable[..., None]:
            from rich.console import Console
            from rich.progress import Progress

            progress = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            return partial(progress.update, progress.add_task(label))

        def advance(done: int, total: int) -> None:
            if total >= least and sys.stderr.isatty():
                bar()(advance=done, total=total)

        yield advance


def _show_on_terminal(text: str, body: str) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False, no_color="NO_COLOR" in os.environ)
    width, output = console.width, Text()
    for number, line in enumerate(text.split("\n")):
        style = "bold" if not number else _DIFF_STYLES.get(line[:1], "") if body == "diff" else ""
        row = Text(line, style)
        margin = len(line) - len(line.lstrip(" "))
        # Bodies and resume commands get copied, so they are not broken up.
        if body or "claude --resume" in line:
            output.append(row).append("\n")
            continue
        row.highlight_regex(_REFERENCES, "cyan")
        row.highlight_regex(r"\[(?:failed|refused)[^\]]*\]", "red")
        row.highlight_regex(r"^Waiting on you$", "bold yellow")
        pieces = (
            [row]
            if row.cell_len <= width
            else row[margin:].wrap(console, max(width - margin - 4, 20))
        )
        for n, piece in enumerate(pieces):
            output.append("" if piece is row else " " * (margin + 4 * bool(n))).append(
                piece
            ).append("\n")
    console.print(output, end="", soft_wrap=True)


def _show_heat_map(activity: list[list[int]]) -> None:
    if not (busiest := max(map(max, activity), default=0)):
        return
    print(
        "\nActivity, by weekday and hour\n    "
        + "".join(f"{hour:<12}" for hour in range(0, 24, 6)).rstrip()
    )
    for name, hours in zip(
        ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"), activity, strict=True
    ):
        print(name, "".join("·░▒▓█"[-(-4 * n // busiest)] * 2 for n in hours))
