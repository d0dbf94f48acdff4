"""Prints text that is no answer: help, reports and errors. A pipe gets it as it is."""

import sys


def say(text: str) -> None:
    """On a terminal it is broken between words, and paged if it is long."""
    if sys.stdout.isatty():
        from shutil import get_terminal_size

        from readback.surfaces.pager import page

        text = _wrapped(text)
        if text.count("\n") + 1 >= get_terminal_size().lines and page(f"{text}\n"):
            return
    print(text)


def tell(message: str) -> None:
    """On standard error."""
    print(_wrapped(message) if sys.stderr.isatty() else message, file=sys.stderr)


def _wrapped(text: str) -> str:
    from shutil import get_terminal_size

    from readback.surfaces.fitting import lines_of, margin_of

    width, lines = get_terminal_size().columns, []
    for line in text.split("\n"):
        margin = min(margin_of(line), width // 2)
        first, *rest = (line[part] for part in lines_of(line, width, margin))
        lines += [first, *(" " * margin + part for part in rest)]
    return "\n".join(lines)
