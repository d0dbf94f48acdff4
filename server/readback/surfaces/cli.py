"""The command line. It imports little until it knows the command."""

import argparse
import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NoReturn

from readback import __version__
from readback.errors import UsageError
from readback.surfaces import helping

_ABOUT_COMPLETION = "Print the script that makes a shell complete commands and options."
_SHELLS = ("bash", "zsh", "fish", "powershell")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        hint = ""
        if stray := re.match(r"unrecognized arguments: (-[^\s=]*)?(.*)", message, re.DOTALL):
            option, words = stray.groups()
            if option:
                message = f"There is no option {option[:60]}"
                hint = _did_you_mean(option, self._option_string_actions)
                if any(action.nargs == "*" for action in self._actions):
                    hint += " To pass it as text, put -- before it."
            else:
                message = f"'{words[:60]}' is more than this command takes"
        message = re.sub(r"^argument (\S+): expected .*", r"\1 needs a value", message)
        message = re.sub(r"^argument (\S+): invalid int value:", r"\1 takes a number, not", message)
        raise UsageError(f"{message.removeprefix('argument ')}.{hint} See `{self.prog} --help`.")

    def format_help(self) -> str:
        return helping.page_for(self)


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
        from readback.surfaces.plain_text import tell

        failure = Gate(Places.find(), "cli").explain(error)
        tell(f"readback: {failure}")
        return failure.exit_status


def descriptions() -> dict[str, str]:
    """Of every command, by its name."""
    from readback.surfaces.controls import CONTROLS
    from readback.surfaces.questions import QUESTIONS

    commands = {name: command.about for name, command in (QUESTIONS | CONTROLS).items()}
    return commands | {"completion": _ABOUT_COMPLETION}


def parser_for(command: str) -> argparse.ArgumentParser:
    parser = _Parser(f"readback {command}", allow_abbrev=False)
    _declare(command, parser)
    return parser


def _declare(command: str, parser: argparse.ArgumentParser) -> None:
    from readback.surfaces import questions

    if command in questions.QUESTIONS:
        parser.description = questions.QUESTIONS[command].about
        questions.add_options(command, parser)
    elif command == "completion":
        parser.description = _ABOUT_COMPLETION
        parser.add_argument(
            "shell", type=str.lower, choices=_SHELLS, metavar="SHELL", help=", ".join(_SHELLS)
        )
    else:
        from readback.surfaces.controls import CONTROLS

        parser.description, _, add_options = CONTROLS[command]
        if add_options:
            add_options(parser)


def _run(arguments: list[str], *, in_demo: bool = False) -> int:
    command, *rest = arguments or ["help"]
    command = command.lower()
    if command in ("--version", "-v"):
        print(f"readback {__version__}")
        return 0
    if command in ("--help", "-h", "help"):
        return _help([word.lower() for word in rest if word not in ("--help", "-h", "help")])
    from readback.surfaces import questions

    if command in questions.QUESTIONS:
        return questions.run(command, questions.parse(command, parser_for(command), rest))
    from readback.surfaces.controls import CONTROLS

    options = parser_for(_known(command)).parse_args(rest)
    if command == "completion":
        print(_completion_script(options.shell))
        return 0
    options.in_demo, options.run_command = in_demo, partial(_run, in_demo=True)
    return CONTROLS[command].run(options)


def _known(command: str) -> str:
    if command not in (known := descriptions()):
        hint = _did_you_mean(command, known)
        raise UsageError(f"There is no command '{command[:60]}'.{hint} See `readback help`.")
    return command


def _did_you_mean(typed: str, names: Iterable[str]) -> str:
    from difflib import get_close_matches

    near = get_close_matches(typed, list(names), n=1, cutoff=0.75)
    return f" Did you mean {near[0]}?" if near else ""


def _help(topic: list[str]) -> int:
    from readback.surfaces.plain_text import say

    if topic in ([], ["all"]):
        say(helping.overview(with_plumbing=bool(topic)))
    else:
        say(parser_for(_known(topic[0])).format_help().rstrip())
    return 0


def _completion_script(shell: str) -> str:
    import shtab

    root = argparse.ArgumentParser("readback")
    commands = root.add_subparsers()
    listed = helping.summaries()
    for name, summary in listed.items():
        _declare(name, parser := commands.add_parser(name, help=summary))
        parser.description = summary
        for action in parser._actions:
            # These parsers only describe the commands, so a choice here restricts nothing.
            action.choices = action.choices or getattr(action, "suggestions", None)
            if action.metavar in ("PATH", "FILE"):
                action.complete = shtab.FILE  # type: ignore[attr-defined]
    commands.add_parser("help", help="show a command's options").add_argument(
        "command", nargs="?", choices=list(listed)
    )
    return shtab.complete(root, shell)
