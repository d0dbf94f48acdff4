"""Who is asking: what a surface knows of them, and what the gate makes of that."""

import os
from collections.abc import Callable
from typing import Literal, NamedTuple

from readback.catalog import Tool

Surface = Literal["cli", "plugin", "bundle", "mcp", "hook"]
Progress = Callable[[int, int], None]
"""Told of the work just done, and of its total."""


class Audience(NamedTuple):
    tool_use: str = ""
    session: str = ""
    """A server's goes stale after /clear; a command's or a hook's does not."""
    folder: str = ""
    is_hook: bool = False
    wants_json: bool = False

    @classmethod
    def from_environment(cls, tool_use: str = "") -> "Audience":
        session = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
        return cls(tool_use, session, os.environ.get("CLAUDE_PROJECT_DIR", ""))


class Caller(NamedTuple):
    session: str = ""
    project: str = ""
    certain: bool = True
    owner: bool = False
    """The person at the command line."""
    surface: Surface = "cli"
    budgeted: bool = False
    """The answer goes to a model as text, so it has a size budget."""
    wants_json: bool = False

    def tool(self, tool: Tool) -> str:
        """The name by which this caller can reach a tool."""
        return tool.named(as_command=self.surface == "cli")

    def option(self, name: str) -> str:
        return f"--{name}" if self.surface == "cli" else name
