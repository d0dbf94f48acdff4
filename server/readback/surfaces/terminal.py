"""Shows an answer to the owner: fitted, coloured and paged on a terminal, plain in a pipe."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from msgspec.structs import replace

from readback.gate.gate import Response
from readback.gate.outgoing import as_text
from readback.model.audience import Progress

_PROGRESS_FROM = 20 << 20


def show(response: Response, *, may_page: bool) -> None:
    answer = response.answer
    if sys.stdout.isatty():
        _show_styled(response, may_page)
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
        so_far, is_over = 0, False

        def advance(done: int, total: int) -> None:
            nonlocal so_far
            so_far += done
            if not (shown or is_over) and total >= least and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import Progress as Bars

                bars = stack.enter_context(Bars(console=Console(stderr=True), transient=True))
                shown.append(partial(bars.update, bars.add_task(label)))
            for update in shown:
                update(completed=so_far, total=total)
            if so_far >= total:
                stack.close()  # Another bar may follow.

        yield advance
        is_over = True  # The picker goes on asking, and a bar must not be drawn over it.


def _show_styled(response: Response, may_page: bool) -> None:
    from rich.console import Console
    from rich.text import Text

    from readback.surfaces.styling import styled

    console = Console(highlight=False, soft_wrap=True, no_color="NO_COLOR" in os.environ)
    lines = list(styled(response, console.width))
    text = Text("\n").join(lines)
    if may_page and len(lines) >= console.height:
        from readback.surfaces.pager import page

        with console.capture() as coloured:
            console.print(text)
        if page(coloured.get()):
            return
    console.print(text)
