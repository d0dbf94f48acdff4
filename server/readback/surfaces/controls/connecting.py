"""The commands that connect readback to a client, and those that a client runs."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial

from readback.errors import UsageError
from readback.gate.gate import Gate
from readback.model.audience import Surface
from readback.places import IRREPLACEABLE, REPLACEABLE, Places
from readback.privacy.inert import printable
from readback.surfaces import hooks
from readback.surfaces.controls.control import Control
from readback.surfaces.plain_text import say

_BODIES = ("diffs", "output")
_REMOTE_STEPS = """\
Run this on this computer, in a folder that Claude Code trusts, and leave it running:

    claude remote-control --name readback

Then open the Claude app on your phone, go to Code, pick the session named readback, and ask:

    What did my sessions do today, and what is waiting on me?

Remote Control needs a Claude subscription, this computer awake, and readback installed in Claude \
Code. readback opens no connection itself; its redacted answers travel with the conversation."""


def _install_options(parser: ArgumentParser, *, undo: bool = False) -> None:
    parser.add_argument(
        "target",
        type=str.lower,
        choices=("desktop", "code", "all"),
        nargs="?" if undo else None,
        default="all",
        metavar="desktop|code|all",
        help="Claude Desktop, Claude Code or both",
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and stop")
    if undo:
        parser.add_argument("--purge", action="store_true", help=f"also delete {REPLACEABLE}")
        parser.add_argument(
            "--also",
            action="extend",
            nargs="+",
            default=[],
            choices=IRREPLACEABLE,
            metavar="|".join(IRREPLACEABLE),
            help=f"with --purge, delete for good: {'; '.join(IRREPLACEABLE.values())}",
        )


def _install(options: Namespace) -> int:
    from readback.admin.install import install

    return install(Places.find(), options.target, dry_run=options.dry_run)


def _uninstall(options: Namespace) -> int:
    from readback.admin.install import uninstall

    if options.also and not options.purge:
        raise UsageError("--also goes with --purge. Nothing was changed.")
    return uninstall(
        Places.find(),
        options.target,
        dry_run=options.dry_run,
        with_data=options.purge,
        also=options.also,
    )


def _export_mcpb_options(parser: ArgumentParser) -> None:
    about = "a file or a folder (default: the current folder)"
    parser.add_argument("path", nargs="?", default="", metavar="PATH", help=about)


def _export_mcpb(options: Namespace) -> int:
    from readback.admin.desktop_bundle import export

    say(printable("\n".join(export(options.path, Places.find()))))
    return 0


def _remote_control(_: Namespace) -> int:
    say(_REMOTE_STEPS)
    return 0


def _serve_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--claude-dir", default="", metavar="FOLDER", help="Claude Code's config folder"
    )
    parser.add_argument("--bundle", action="store_true", help="run as the Claude Desktop bundle")
    for body in _BODIES:
        about = f"give every caller {body}, unless the config says none"
        parser.add_argument(f"--allow-{body}", default="false", metavar="true|false", help=about)


def _serve(options: Namespace) -> int:
    from readback.surfaces.server import serve

    in_plugin = "CLAUDE_PLUGIN_ROOT" in os.environ
    surface: Surface = "bundle" if options.bundle else "plugin" if in_plugin else "mcp"
    allow = tuple(b for b in _BODIES if getattr(options, f"allow_{b}").lower() == "true")
    # A host leaves a setting that has no value as its own placeholder.
    folder = "" if options.claude_dir.startswith("${user_config.") else options.claude_dir
    serve(Gate(Places.find(folder), surface, allow))
    return 0


CONTROLS = {
    "install": Control(
        "Register the server with Claude Desktop or Claude Code.", _install, _install_options
    ),
    "uninstall": Control("Undo install.", _uninstall, partial(_install_options, undo=True)),
    "export-mcpb": Control("Write a Claude Desktop bundle.", _export_mcpb, _export_mcpb_options),
    "rc": Control("Show how to ask for a briefing from a phone.", _remote_control),
    "serve": Control("Run the MCP server on standard input and output.", _serve, _serve_options),
    "hook": Control(
        "Answer one Claude Code hook event from standard input.", lambda _: hooks.main()
    ),
}
