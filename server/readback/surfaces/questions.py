"""The commands that ask a question: each is a tool of the catalog."""

import argparse
import sys
from contextlib import closing
from typing import Any, NamedTuple

from readback import catalog, periods
from readback.catalog import COMMON, MAX_TRACEBACK, TOOLS, Tool
from readback.gate.gate import Gate, Response
from readback.model.audience import Audience
from readback.paths import absolute
from readback.places import Places
from readback.surfaces import terminal
from readback.surfaces.parameters import choices, descriptions, is_switch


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
_PLACEHOLDERS = {"limit": "N", "offset": "N", "last": "N", "also": "WORDS", "by": "WHAT"}
_HELPS = {
    "query": "a question, keywords or filters",
    "error": "an error line, a traceback or a description; - reads standard input",
    "path": "the file's path, or the end of it",
}
"""For the parameters that a model understands from their tool's description."""
_USUAL_VALUES = {"when": [*periods.USUAL, "month", "all"], "session": ["last"]}


def add_options(command: str, parser: argparse.ArgumentParser) -> None:
    tool, fixed, _ = QUESTIONS[command]
    if tool.argument and tool.argument not in fixed:
        words = parser.add_argument(
            "words", nargs="*", metavar=tool.argument.upper(), help=_help(tool, tool.argument)
        )
        _suggest(words, tool, tool.argument)
    names = [name for name in tool.query.__struct_fields__ if name not in fixed]
    own = [name for name in names if name not in COMMON and name != tool.argument]
    add_parameters(parser, tool, *own, *(name for name in COMMON if name in names))
    parser.add_argument("--json", action="store_true", help="print items, total and notes as JSON")
    parser.add_argument("--no-pager", action="store_true", help="never open a pager")


def add_parameters(parser: argparse.ArgumentParser, tool: Tool, *names: str) -> None:
    """As options. Their values are left for the gate to check."""
    for name in names:
        if is_switch(tool, name):
            parser.add_argument(f"--{name}", action="store_true", help=_help(tool, name))
            continue
        option = parser.add_argument(
            f"--{name}",
            action="append" if name == "also" else "store",
            metavar=_PLACEHOLDERS.get(name, name.upper()),
            help=_help(tool, name),
        )
        _suggest(option, tool, name)


def _help(tool: Tool, name: str) -> str:
    return (COMMON | _HELPS | descriptions(tool)).get(name, "")


def _suggest(action: argparse.Action, tool: Tool, name: str) -> None:
    """For shell completion."""
    action.suggestions = _USUAL_VALUES.get(name) or choices(tool, name) or None  # type: ignore[attr-defined]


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


def run(command: str, options: argparse.Namespace) -> int:
    tool, arguments = QUESTIONS[command].tool, vars(options) | QUESTIONS[command].fixed
    as_json, may_page = bool(arguments.pop("json")), not arguments.pop("no_pager")
    words = [word.strip() for word in arguments.pop("words", ())]
    if words == ["-"]:
        words = [sys.stdin.buffer.read(4 * MAX_TRACEBACK).decode(errors="replace")]
    if words:
        arguments[tool.argument] = " ".join(words)
    response = ask(tool, arguments, as_json=as_json)
    if as_json or not response.caller.owner:
        print(response.text)
    else:
        terminal.show(response, may_page=may_page)
    return 0


def ask(tool: Tool, arguments: dict[str, Any], *, as_json: bool) -> Response:
    with (
        terminal.progress_bar() as progress,
        closing(Gate(Places.find(), "cli", progress=progress)) as gate,
    ):
        return gate.ask(tool, arguments, audience(as_json=as_json))


def audience(*, as_json: bool) -> Audience:
    return Audience.from_environment()._replace(folder=absolute("."), wants_json=as_json)


def _is_text(word: str) -> bool:
    return (
        word.startswith("-")
        and word not in ("-h", "--")
        and not (word[1:2] == "-" and word[2:3].isalpha())
    )
