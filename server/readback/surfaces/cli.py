"""The command line. It imports little until it knows the command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from readback import __version__
from readback.errors import UsageError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments"):
            message += " (to pass that as text, put -- before it)"
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        from readback.gate.gate import Gate
        from readback.places import Places

        failure = Gate(Places.find(), "cli").explain(error)
        print(f"readback: {failure}", file=sys.stderr)
        return failure.exit_status


def descriptions() -> dict[str, str]:
    from readback.surfaces.controls import CONTROLS
    from readback.surfaces.questions import QUESTIONS

    return {name: q.about for name, q in QUESTIONS.items()} | {
        name: c.about for name, c in CONTROLS.items()
    }


def parser_for(command: str) -> argparse.ArgumentParser:
    from readback.surfaces import controls, questions

    parser = _Parser(f"readback {command}", description=descriptions()[command], allow_abbrev=False)
    if command in questions.QUESTIONS:
        questions.add_options(command, parser)
    elif add_options := controls.CONTROLS[command].add_options:
        add_options(parser)
    return parser


def _run(arguments: list[str]) -> int:
    command = arguments[0].lower() if arguments else "--help"
    if command in ("--version", "-v"):
        print(f"readback {__version__}")
        return 0
    known = descriptions()
    if command in ("--help", "-h", "help"):
        lines = [
            f"  {name:12} {about.partition('. ')[0].rstrip('.')}" for name, about in known.items()
        ]
        print("usage: readback COMMAND [--help]\n", *lines, sep="\n")
        return 0
    if command not in known:
        from difflib import get_close_matches

        hint = "".join(f" Did you mean {near}?" for near in get_close_matches(command, known, n=1))
        raise UsageError(f"There is no command '{command[:60]}'.{hint} See `readback --help`.")
    from readback.surfaces import controls, questions

    parser = parser_for(command)
    if command in questions.QUESTIONS:
        return questions.run(command, questions.parse(command, parser, arguments[1:]))
    return controls.CONTROLS[command].run(parser.parse_args(arguments[1:]))
