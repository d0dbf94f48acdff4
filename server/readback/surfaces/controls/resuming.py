"""`readback resume`: pick a session, and reopen it in Claude Code."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any, cast

from readback.catalog import RESUME
from readback.errors import ReadbackError
from readback.gate.gate import Gate, Response
from readback.gate.outgoing import redacted
from readback.model.resumable import Resumable
from readback.places import Places
from readback.privacy.inert import printable
from readback.surfaces import questions
from readback.surfaces.controls.control import Control, json_option
from readback.surfaces.plain_text import tell
from readback.surfaces.terminal import progress_bar


def _options(parser: ArgumentParser) -> None:
    about = "what was said in it, words of its title, or its id"
    parser.add_argument("words", nargs="*", metavar="WORDS", help=about)
    questions.add_parameters(parser, RESUME, "when", "project")
    about = "print the best match's command, as in a pipe, and start nothing"
    parser.add_argument("--print", action="store_true", help=about)
    json_option(parser)


def _run(options: Namespace) -> int:
    asked = {"query": " ".join(options.words), "when": options.when, "project": options.project}
    if options.json:
        print(questions.ask(RESUME, asked, as_json=True).text)
        return 0
    at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if at_a_terminal and not options.print:
        with ExitStack() as stack:
            # Before the screen is taken, so that a refusal or a first index shows as usual.
            with progress_bar() as progress:
                gate = stack.enter_context(closing(Gate(Places.find(), "cli", progress=progress)))
                first = gate.ask(RESUME, asked, questions.audience(as_json=True))
            if first.caller.owner and (options.words or first.answer.items):
                chosen = _pick(gate, asked, first)
                stack.close()
                return _start(chosen, in_demo=options.in_demo) if chosen else 0
    _print_best(questions.ask(RESUME, asked | {"limit": 1}, as_json=False))
    return 0


def _pick(gate: Gate, asked: dict[str, Any], first: Response) -> Resumable | None:
    from readback.surfaces.picker.app import Picker
    from readback.surfaces.picker.browser import Browser, Shortlist

    def listing(response: Response) -> Shortlist:
        answer = redacted(response.answer, printable)
        return Shortlist(cast(Sequence[Resumable], answer.items), " ".join(answer.notes))

    def ask(arguments: dict[str, Any]) -> Shortlist:
        return listing(gate.ask(RESUME, arguments, questions.audience(as_json=True)))

    browser = Browser(
        asked["query"],
        listing(first),
        find=lambda words: ask(asked | {"query": words}),
        look_at=lambda session: ask({"session": session}).sessions[0],
    )
    return Picker(browser).run()


def _print_best(response: Response) -> None:
    """Only the command goes down a pipe, so that it can be run."""
    if not response.caller.owner:
        print(response.text)
    elif not response.answer.items:
        tell(response.text)
    else:
        best = cast(Resumable, redacted(response.answer.items[0], printable))
        if best.obstacle:
            raise ReadbackError(f"{best.name} cannot be resumed. {best.obstacle}")
        tell("\n".join([best.name, *map(printable, response.answer.notes)]))
        print(best.resume)


def _start(chosen: Resumable, *, in_demo: bool) -> int:
    from readback.transcripts.launching import reopen

    if in_demo:
        print(f"On your own history, this would now run:\n{chosen.resume}")
        return 0
    folder = chosen.folder if os.path.isdir(chosen.folder) else ""
    if not folder:
        tell("The session's folder is gone, so it is resumed in this one.")
    print(chosen.resume, flush=True)
    return reopen(chosen.session, folder)


CONTROL = Control(
    "Pick a session, searching as you type, and reopen it in Claude Code. Off a terminal, it "
    "prints the best match's command and starts nothing.",
    _run,
    _options,
)
