"""The plugin's hooks. They never wait, never block and never show an error of their own."""

import json
import sys
from contextlib import suppress
from typing import Any

from readback import catalog, config
from readback.catalog import Tool
from readback.gate.gate import Gate
from readback.model.audience import Audience
from readback.places import Places


def main() -> int:
    """`readback hook`: one event on standard input, and context for the model or nothing."""
    with suppress(Exception):
        event = json.loads(sys.stdin.buffer.read(1 << 22))
        gate = Gate(Places.find(), "hook")
        match event.get("hook_event_name"):
            case "PostToolUseFailure":
                sys.stdout.write(on_failure(gate, event))
            case "PostToolUse":
                sys.stdout.write(on_piped_command(gate, event))
            case "SessionEnd":
                gate.keep_in_background()
            case _:
                sys.stdout.write(on_session_start(gate, event))
    return 0


def on_session_start(gate: Gate, event: dict[str, Any]) -> str:
    output: dict[str, Any] = {}
    if trouble := gate.keeping_trouble():
        output["systemMessage"] = f"readback: {trouble}"  # Shown to the person, not the model.
    with suppress(Exception):
        output |= _context_at_start(gate, event)
    # A session that was killed had no end, and the client cleans up a few seconds from now.
    gate.keep_in_background()
    return json.dumps(output) if output else ""


def _context_at_start(gate: Gate, event: dict[str, Any]) -> dict[str, Any]:
    source, wanted = event.get("source", "startup"), config.load(gate.places).hooks
    if source == "compact" and wanted.compaction:
        return _ask(gate, catalog.AFTER_COMPACTION, {}, event, "SessionStart")
    if source in ("startup", "clear") and wanted.session_start:
        return _ask(gate, catalog.NEW_SESSION, {}, event, "SessionStart")
    return {}


def on_failure(gate: Gate, event: dict[str, Any]) -> str:
    if str(event.get("is_interrupt")).lower() == "true":
        return ""
    return _earlier_fix(gate, event, str(event.get("error", "")), "PostToolUseFailure")


def on_piped_command(gate: Gate, event: dict[str, Any]) -> str:
    """A pipe hides a failure from the client, so only the output shows it."""
    from readback.language.verdicts import verdict_of

    command, response = event["tool_input"]["command"], event["tool_response"]
    output = f"{response['stdout']}\n{response['stderr']}"
    has_failed = verdict_of(command, output) == "failed"
    return _earlier_fix(gate, event, output, "PostToolUse") if has_failed else ""


def _earlier_fix(gate: Gate, event: dict[str, Any], output: str, name: str) -> str:
    with suppress(Exception):
        if config.load(gate.places).hooks.fixes:
            error = output[-catalog.MAX_TRACEBACK :]
            said = _ask(gate, catalog.AFTER_FAILURE, {"error": error}, event, name)
            return json.dumps(said) if said else ""
    return ""


def _ask(
    gate: Gate, tool: Tool, arguments: dict[str, str], event: dict[str, Any], name: str
) -> dict[str, Any]:
    session, folder = str(event.get("session_id", "")), str(event.get("cwd", ""))
    audience = Audience(session=session, folder=folder, is_hook=True)
    text = folder and gate.ask(tool, arguments, audience).text
    output = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
    return output if text else {}
