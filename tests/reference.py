"""Writes docs/reference.md from the code: python -m tests.reference"""

import argparse
import json
from pathlib import Path

from readback import config
from readback.catalog import COMMON, TOOLS
from readback.surfaces import cli
from readback.surfaces.helping import placeholder
from readback.surfaces.parameters import descriptions

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
INTRODUCTION = """\
# Reference

Generated from the code by `python -m tests.reference`. [answers.md](answers.md) explains what the
answers mean.

Exit status is 0 (also for no results), 1 for a refusal or a failure, and 2 for wrong usage.
`--json` prints `{"items": [...], "total": N, "notes": [...]}`, redacted, with no size budget.

`CLAUDE_CONFIG_DIR` (else `~/.claude`) is the store. `READBACK_HOME` (else the platform's user data
folder; `readback status` prints it) holds the settings, the index, the audit log and the archive.
"""


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in lines)


def parameters(tool):
    own = descriptions(tool)
    return ", ".join(
        f"`{name}`" + (f" ({own[name]})" if name in own else "")
        for name in tool.query.__struct_fields__
    )


def arguments(parser):
    # Not format_usage(): its wording changes between Python versions.
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            yield "{" + ",".join(action.choices) + "} ..."
        elif not action.option_strings:
            yield placeholder(action)
        elif action.dest != "help" and action.help != argparse.SUPPRESS:
            yield f"[{action.option_strings[-1]}]"


def page():
    defaults = config.Settings().flat()
    tools = [[f"`{t.name}`", f"`{t.command}`", t.description(), parameters(t)] for t in TOOLS]
    mirrored = {tool.command for tool in TOOLS}
    commands = [
        [f"`{' '.join([name, *arguments(cli.parser_for(name))])}`", about]
        for name, about in cli.descriptions().items()
        if name not in mirrored
    ]
    settings = [
        [
            f"`{name}`",
            "not set" if defaults[name] is None else f"`{json.dumps(defaults[name])}`",
            part["description"] + (f" One of {', '.join(part['enum'])}." if "enum" in part else ""),
        ]
        for name, part in config.described().items()
    ]
    sections = [
        INTRODUCTION,
        "## Tools and their commands\n",
        "On the command line a parameter is an option: `readback sessions --when week`.\n",
        table(["MCP tool", "Command", "Answers", "Parameters"], tools) + "\n",
        table(["Common parameter", "Takes"], [[f"`{n}`", text] for n, text in COMMON.items()])
        + "\n",
        "## Other commands\n",
        table(["Command", "Does"], commands) + "\n",
        "## Settings\n",
        "Set with `readback config set KEY VALUE` or `/readback:config set KEY VALUE`.\n",
        table(["Key", "Default", "Meaning"], settings) + "\n",
    ]
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
