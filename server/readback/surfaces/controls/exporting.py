"""`readback export`: a session or a period, as Markdown or as a web page."""

import os
import re
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import cast

from readback import periods
from readback.catalog import EXPORT
from readback.errors import ReadbackError, UsageError
from readback.gate.outgoing import MAX_BYTES, redacted
from readback.model.exported import SessionReport
from readback.paths import absolute
from readback.privacy import inert
from readback.surfaces import questions
from readback.surfaces.controls.control import Control
from readback.surfaces.exports.document import Export
from readback.surfaces.plain_text import tell
from readback.text import joined

_STANDARD_OUTPUT = "-"
_FORMATS = {"md": "md", "markdown": "md", "html": "html", "htm": "html"}


def _options(parser: ArgumentParser) -> None:
    about = "an id, its prefix, words of its title, or last"
    parser.add_argument("session", nargs="*", metavar="SESSION", help=about)
    parser.add_argument("--session", dest="named", default="", help=SUPPRESS)
    questions.add_parameters(parser, EXPORT, "when", "project")
    parser.add_argument(
        "--format",
        type=lambda typed: _FORMATS.get(typed.lower(), typed),
        choices=("md", "html"),
        metavar="md|html",
        help="by default html if FILE ends so, else Markdown",
    )
    about = "a file that does not exist yet, a folder, or - for standard output"
    parser.add_argument("-o", "--output", dest="file", default="", metavar="FILE", help=about)
    parser.add_argument("--with-diffs", action="store_true", help="include what edits changed")
    parser.add_argument("--with-output", action="store_true", help="include what commands printed")


def _run(options: Namespace) -> int:
    session, when = (" ".join(options.session) or options.named).strip(), options.when or ""
    if session.lower() in (*periods.USUAL, "all") and not when:
        session, when = "", session
    is_slash_command = "CLAUDE_PLUGIN_ROOT" in os.environ
    if not (session or when.strip()):
        usual = "current" if is_slash_command else "last"
        raise UsageError(
            f"Say what to export: a SESSION, such as {usual}, or a period with --when."
        )
    suffix = Path(options.file).suffix[1:].lower()
    if suffix == "pdf":
        raise UsageError("For a PDF, export to a .html file and print the page from a browser.")
    kind = options.format or _FORMATS.get(suffix, "md")
    export = Export("", [], [], not session, options.with_diffs, options.with_output)
    is_stand_up = kind == "md" and export.is_stand_up
    asked = {"session": session, "when": when, "project": options.project, "turns": not is_stand_up}
    asked |= {"diffs": options.with_diffs, "output": options.with_output}
    response = questions.ask(EXPORT, asked, as_json=True)
    answer = redacted(response.answer, inert.printable)
    if not answer.items:
        tell(" ".join([answer.headline, *answer.notes]))
        return 0
    sessions = cast(Sequence[SessionReport], answer.items)
    export = export._replace(title=answer.headline, sessions=sessions, notes=answer.notes)
    text, is_owner = _rendered(export, kind), response.caller.owner

    # A person at a terminal or in a chat wants a file, unless it is a stand-up to be pasted.
    in_a_chat = is_slash_command or not is_owner
    is_printed = options.file == _STANDARD_OUTPUT or (
        not options.file and (is_stand_up or not (in_a_chat or sys.stdout.isatty()))
    )
    if is_printed and not (in_a_chat and len(text.encode()) > MAX_BYTES):
        print(text.rstrip() if is_owner else inert.wrapped(text))
        return 0
    typed = "" if options.file == _STANDARD_OUTPUT else options.file
    path = _write_new(_candidates(typed, _name(export), kind), text)
    print(inert.printable(f"Wrote {path}"), flush=True)
    absent = not is_stand_up and export.bodies_left_out()
    tell(joined(" ", export.redactions_in(text), absent, "Read it before you share it."))
    return 0


def _rendered(export: Export, kind: str) -> str:
    if kind == "html":
        from readback.surfaces.exports.as_page import page_of

        return page_of(export)
    from readback.surfaces.exports.as_markdown import markdown_of

    return markdown_of(export)


def _name(export: Export) -> str:
    """Of nothing that a transcript could choose: an id may be any text."""
    if not export.is_period:
        return f"readback-{re.sub('[^a-z0-9]', '', export.sessions[0].session[:8].lower())}"
    days = sorted(task.time[:10] for session in export.sessions for task in session.tasks)
    return joined("-", "readback", "-to-".join(dict.fromkeys(days[:1] + days[-1:])))


def _candidates(typed: str, name: str, kind: str) -> Iterable[Path]:
    path = Path(absolute(typed))
    if not (path.is_dir() or typed.endswith(("/", os.sep))):
        return [path]
    return (path / f"{name}{f'-{n}' if n > 1 else ''}.{kind}" for n in count(1))


def _write_new(candidates: Iterable[Path], text: str) -> Path:
    """At the first path that is free. Until it is given away, only its owner can read it."""
    for path in candidates:
        try:
            path.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise _cannot_write(path, error) from None
        try:
            path.write_bytes(text.encode())
        except OSError as error:
            path.unlink()
            raise _cannot_write(path, error) from None
        return path
    raise ReadbackError(f"{path} exists, and an export overwrites nothing. Give -o another name.")


def _cannot_write(path: Path, error: OSError) -> ReadbackError:
    return ReadbackError(f"Cannot write {path} ({error.strerror}). Give -o another place.")


CONTROL = Control(
    "Write a session or a period as Markdown, or as one web page that needs nothing else. A "
    "period in Markdown is a stand-up. It is redacted, and overwrites nothing.",
    _run,
    _options,
)
