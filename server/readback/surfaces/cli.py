"""The command line. A command imports only what it runs."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from readback import __version__
from readback.errors import ReadbackError, UsageError

SHORTCUTS = {
    "today": ("briefing", {"when": "today"}, "Today's briefing."),
    "waiting": ("sessions", {"state": "waiting"}, "The sessions that wait on you."),
}
OWNER_COMMANDS = {
    "demo": ("demo", "A briefing on a small built-in history, in a scratch folder."),
    "index": (
        "controls.index",
        "Bring the index up to date now. Every other command does so as needed.",
    ),
    "on": ("controls.switch", "Turn readback back on."),
    "off": ("controls.switch", "Refuse every call, silence the hooks and stop indexing."),
    "config": ("controls.settings", "Show or change the settings."),
    "forget": (
        "controls.forget",
        "Remove sessions from every answer, the index and the archive, for good.",
    ),
    "audit": ("controls.audit", "Show the log of reads."),
    "doctor": ("doctor", "Check the set-up, and say how to fix what is wrong."),
    "install": ("install", "Register the server with Claude Desktop or Claude Code."),
    "uninstall": ("install", "Undo install."),
    "export-mcpb": ("export_mcpb", "Write a Claude Desktop bundle."),
    "rc": ("remote_control", "Show how to ask for a briefing from a phone."),
    "sync": ("sync", "Share encrypted history between machines."),
    "serve": ("controls.serve", "Run the MCP server on standard input and output."),
    "hook": ("controls.serve", "Answer one Claude Code hook event from standard input."),
}
"""Each module has `configure(command, parser)` and `run(command, options) -> int`."""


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
        failure = _explain(error)
        print(f"readback: {failure}", file=sys.stderr)
        return failure.exit_status


def descriptions() -> dict[str, str]:
    from readback.answers.catalog import TOOLS
    from readback.surfaces.terminal import in_commands

    return {
        **{name: about for name, (_, _, about) in SHORTCUTS.items()},
        **{tool.command: in_commands(tool.description) for tool in TOOLS},
        **{name: about for name, (_, about) in OWNER_COMMANDS.items()},
    }


def parser_for(command: str) -> argparse.ArgumentParser:
    parser = _Parser(f"readback {command}", description=descriptions()[command], allow_abbrev=False)
    import_module(_module(command)).configure(command, parser)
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
    module, parser = import_module(_module(command)), parser_for(command)
    if command in OWNER_COMMANDS:
        return int(module.run(command, parser.parse_args(arguments[1:])))
    return int(module.run(command, module.parse(command, parser, arguments[1:])))


def _module(command: str) -> str:
    name = OWNER_COMMANDS[command][0] if command in OWNER_COMMANDS else "questions"
    return f"readback.surfaces.{name}"


def _explain(error: Exception) -> ReadbackError:
    from readback.gate.gate import Gate
    from readback.places import Places
    from readback.surfaces.terminal import in_commands

    failure = Gate(Places.find(), "cli").explain(error)
    return type(failure)(in_commands(str(failure)))
