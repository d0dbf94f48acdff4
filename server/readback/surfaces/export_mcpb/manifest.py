"""The bundle's manifest.json."""

from typing import Any

from readback import __version__
from readback.answers.catalog import TOOLS
from readback.surfaces.export_mcpb import project
from readback.surfaces.server import PROMPTS

_SETTINGS = {
    "claude_dir": {
        "type": "directory",
        "title": "Claude folder",
        "description": "Where Claude Code keeps its history. Leave it empty for ~/.claude.",
        # A host does not expand ${HOME} inside a setting's default.
        "default": "",
    },
    "allow_diffs": {
        "type": "boolean",
        "title": "Allow diffs",
        "description": "Let Claude read the redacted diffs and file contents of every project.",
        "default": False,
    },
    "allow_output": {
        "type": "boolean",
        "title": "Allow command output",
        "description": "Let Claude read the redacted output of the commands in every session.",
        "default": False,
    },
}


def build() -> dict[str, Any]:
    about = project.declared()["project"]
    arguments = ["run", "--directory", "${__dirname}", "python", "-I", "-m", "readback"]
    arguments += ["serve", "--bundle"]
    for name in _SETTINGS:
        arguments += [f"--{name.replace('_', '-')}", f"${{user_config.{name}}}"]
    return {
        "manifest_version": "0.4",
        "name": "readback",
        "version": __version__,
        "description": about["description"],
        "author": {"name": "The readback project"},
        "license": about["license"],
        "icon": "icon.png",
        "server": {
            "type": "uv",
            "entry_point": "server/readback/__main__.py",
            "mcp_config": {"command": "uv", "args": arguments},
        },
        "tools": [{"name": tool.name, "description": tool.description} for tool in TOOLS],
        "prompts": [
            {"name": name, "description": description, "text": text}
            for name, (description, text) in PROMPTS.items()
        ],
        # No Python runtime is named: Desktop would demand one on the system, and uv needs none.
        "compatibility": {"platforms": ["darwin", "win32", "linux"]},
        "user_config": _SETTINGS,
    }
