"""`readback serve` and `readback hook`, which the client runs."""

import argparse
import os

from readback.answers.context import Surface
from readback.gate.gate import Gate
from readback.places import Places
from readback.surfaces import hooks

_BODIES = ("diffs", "output")


def configure(command: str, parser: argparse.ArgumentParser) -> None:
    if command == "hook":
        return
    parser.add_argument("--claude-dir", default="", help="Claude Code's config folder")
    parser.add_argument("--bundle", action="store_true", help="run as the Claude Desktop bundle")
    for body in _BODIES:
        about = f"give every caller {body}, unless the config says none"
        parser.add_argument(f"--allow-{body}", default="false", metavar="true|false", help=about)


def run(command: str, options: argparse.Namespace) -> int:
    if command == "hook":
        return hooks.main()
    from readback.surfaces.server import serve

    in_plugin = "CLAUDE_PLUGIN_ROOT" in os.environ
    surface: Surface = "bundle" if options.bundle else "plugin" if in_plugin else "mcp"
    allow = tuple(b for b in _BODIES if getattr(options, f"allow_{b}").lower() == "true")
    # A host leaves a setting that has no value as its own placeholder.
    folder = "" if options.claude_dir.startswith("${user_config.") else options.claude_dir
    serve(Gate(Places.find(folder), surface, allow))
    return 0
