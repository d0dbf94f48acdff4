"""The plugin's hooks. They never wait, never block and never show an error."""

import json
import sys
from contextlib import suppress
from typing import Any

from readback import catalog, config
from readback.catalog import Tool
from readback.gate.gate import Gate
from readback.model.audience import Audience
from readback.places import Places

FAILURE_TOOL = "on_command_failure"
"""Called by an `mcp_tool` hook. It is not listed, so it costs the model nothing."""


def main() -> int:
    """`readback hook`: one event on standard input, and context for the model or nothing."""
    with suppress(Exception):
        event = json.loads(sys.stdin.buffer.read(1 << 22))
        gate = Gate(Places.find(), "hook")
        failed = event.get("hook_event_name") == "PostToolUseFailure"
        sys.stdout.write(on_failure(gate, event) if failed else on_session_start(gate, event))
    return 0


def on_session_start(gate: Gate, event: dict[str, Any]) -> str:
    source, wanted = event.get("source", "startup"), config.load(gate.places).hooks
    if source == "compact" and wanted.compaction:
        return _ask(gate, catalog.AFTER_COMPACTION, {}, event, "SessionStart")
    if source in ("startup", "clear") and wanted.session_start:
        return _ask(gate, catalog.NEW_SESSION, {}, event, "SessionStart")
    return ""


def on_failure(gate: Gate, event: dict[str, Any]) -> str:
    with suppress(Exception):
        if (
            str(event.get("is_interrupt")).lower() != "true"
            and config.load(gate.places).hooks.fixes
        ):
            error = str(event.get("error", ""))[-catalog.MAX_TRACEBACK :]
            return _ask(gate, catalog.AFTER_FAILURE, {"error": error}, event, "PostToolUseFailure")
    return ""


def _ask(
    gate: Gate, tool: Tool, arguments: dict[str, str], event: dict[str, Any], name: str
) -> str:
    session, folder = str(event.get("session_id", "")), str(event.get("cwd", ""))
    audience = Audience(session=session, folder=folder, is_hook=True)
    text = folder and gate.ask(tool, arguments, audience).text
    output = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
    return json.dumps(output) if text else ""
