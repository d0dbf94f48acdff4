"""The commands that ask a question: each is a tool of the catalog."""

import argparse
import sys

from readback.answers.caller import from_environment
from readback.answers.catalog import COMMON, MAX_TRACEBACK, TOOLS, Tool
from readback.gate.gate import Gate
from readback.paths import absolute
from readback.places import Places
from readback.surfaces import terminal
from readback.surfaces.cli import SHORTCUTS
from readback.surfaces.parameters import descriptions, is_switch

_FREE_TEXT = ("query", "error", "text")


def tool_for(command: str) -> Tool:
    name = SHORTCUTS[command][0] if command in SHORTCUTS else command
    return next(tool for tool in TOOLS if tool.command == name)


def configure(command: str, parser: argparse.ArgumentParser) -> None:
    tool, fixed = tool_for(command), SHORTCUTS.get(command, ("", {}))[1]
    helps = COMMON | descriptions(tool)
    if tool.argument and tool.argument not in fixed:
        parser.add_argument(
            "words", nargs="*", metavar=tool.argument.upper(), help=helps.get(tool.argument)
        )
    for name in tool.query.__struct_fields__:
        if name not in fixed and (name != tool.argument or name in COMMON):
            action = (
                "store_true" if is_switch(tool, name) else "append" if name == "also" else "store"
            )
            parser.add_argument(f"--{name}", action=action, help=helps.get(name))
    parser.add_argument("--json", action="store_true", help="print items, total and notes as JSON")


def parse(
    command: str, parser: argparse.ArgumentParser, arguments: list[str]
) -> argparse.Namespace:
    """In free text, a word with one dash is text: an exclusion, or a flag that is sought."""
    if tool_for(command).argument in _FREE_TEXT:
        arguments = [f" {word}" if _is_text(word) else word for word in arguments]
    return (
        parser.parse_args(arguments)
        if "--" in arguments
        else parser.parse_intermixed_args(arguments)
    )


def run(command: str, options: argparse.Namespace, places: Places | None = None) -> int:
    tool, arguments = tool_for(command), vars(options) | SHORTCUTS.get(command, ("", {}))[1]
    as_json = bool(arguments.pop("json"))
    words = [word.strip() for word in arguments.pop("words", ())]
    if words == ["-"]:
        words = [sys.stdin.buffer.read(4 * MAX_TRACEBACK).decode(errors="replace")]
    if words:
        arguments[tool.argument] = " ".join(words)
    gate = Gate(places or Places.find(), "cli")
    clues = from_environment()._replace(folder=absolute("."))
    try:
        with terminal.progress_bar() as progress:
            reply = gate.ask(tool, arguments, clues, json=as_json, progress=progress)
        if as_json or not reply.to_owner:
            print(reply.text)
        else:
            terminal.show(reply)
    finally:
        gate.close()
    return 0


def _is_text(word: str) -> bool:
    return (
        word.startswith("-")
        and word not in ("-h", "--")
        and not (word[1:2] == "-" and word[2:3].isalpha())
    )
