"""The commands that ask a question: each is a tool of the catalog."""

import argparse
import sys
from contextlib import closing
from typing import NamedTuple

from readback import catalog
from readback.catalog import COMMON, MAX_TRACEBACK, TOOLS, Tool
from readback.gate.gate import Gate
from readback.model.audience import Audience
from readback.paths import absolute
from readback.places import Places
from readback.surfaces import terminal
from readback.surfaces.parameters import descriptions, is_switch


class QuestionCommand(NamedTuple):
    tool: Tool
    fixed: dict[str, str]
    """The arguments that the command stands for."""
    about: str


QUESTIONS = {
    "today": QuestionCommand(catalog.BRIEFING, {"when": "today"}, "Today's briefing."),
    "yesterday": QuestionCommand(catalog.BRIEFING, {"when": "yesterday"}, "Yesterday's briefing."),
    "week": QuestionCommand(catalog.BRIEFING, {"when": "week"}, "The last seven days, by day."),
    "waiting": QuestionCommand(
        catalog.SESSIONS, {"state": "waiting"}, "The sessions that wait on you."
    ),
    **{
        tool.command: QuestionCommand(tool, {}, tool.description(as_command=True))
        for tool in (*TOOLS, catalog.SECRETS)
    },
}
_FREE_TEXT = ("query", "error", "text")


def add_options(command: str, parser: argparse.ArgumentParser) -> None:
    tool, fixed, _ = QUESTIONS[command]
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
    if QUESTIONS[command].tool.argument in _FREE_TEXT:
        arguments = [f" {word}" if _is_text(word) else word for word in arguments]
    return (
        parser.parse_args(arguments)
        if "--" in arguments
        else parser.parse_intermixed_args(arguments)
    )


def run(command: str, options: argparse.Namespace, places: Places | None = None) -> int:
    tool, arguments = QUESTIONS[command].tool, vars(options) | QUESTIONS[command].fixed
    as_json = bool(arguments.pop("json"))
    words = [word.strip() for word in arguments.pop("words", ())]
    if words == ["-"]:
        words = [sys.stdin.buffer.read(4 * MAX_TRACEBACK).decode(errors="replace")]
    if words:
        arguments[tool.argument] = " ".join(words)
    audience = Audience.from_environment()._replace(folder=absolute("."), wants_json=as_json)
    with (
        terminal.progress_bar() as progress,
        closing(Gate(places or Places.find(), "cli", progress=progress)) as gate,
    ):
        response = gate.ask(tool, arguments, audience)
    if as_json or not response.caller.owner:
        print(response.text)
    else:
        terminal.show(response)
    return 0


def _is_text(word: str) -> bool:
    return (
        word.startswith("-")
        and word not in ("-h", "--")
        and not (word[1:2] == "-" and word[2:3].isalpha())
    )
