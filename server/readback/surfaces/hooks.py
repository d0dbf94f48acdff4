"""The plugin's hooks. They never wait, never block and never show an error."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from readback import config
from readback.answers import reminders
from readback.answers.answer import Answer
from readback.answers.caller import Clues
from readback.answers.context import Context
from readback.gate.gate import Gate, Request
from readback.index.plan import Wanted
from readback.index.refresh import Index, Need
from readback.paths import slug
from readback.places import Places
from readback.privacy import hiding, inert
from readback.transcripts.projects import project_of
from readback.transcripts.store import Stamp

FAILURE_TOOL = "on_command_failure"
"""Called by an `mcp_tool` hook. It is not listed, so it costs the model nothing."""
_WRAPPER = len(inert.wrapped(""))
_CATCH_UP_BYTES = 4 << 20


def main() -> int:
    """`readback hook`: one event on standard input, and context for the model or nothing."""
    with suppress(Exception):
        event = json.loads(sys.stdin.buffer.read(1 << 22))
        gate = Gate(Places.find(), "hook")
        failed = event.get("hook_event_name") == "PostToolUseFailure"
        sys.stdout.write(on_failure(gate, event) if failed else on_session_start(gate, event))
    return 0


def on_session_start(gate: Gate, event: dict[str, Any]) -> str:
    source = event.get("source", "startup")
    if source == "compact":
        return _context(
            gate, event, "SessionStart", "compaction", reminders.after_compaction, 4_000
        )
    if source in ("startup", "clear"):
        return _context(
            gate, event, "SessionStart", "session_start", reminders.for_new_session, 800
        )
    return ""


def on_failure(gate: Gate, event: dict[str, Any]) -> str:
    def answer(context: Context) -> Answer:
        return reminders.for_failure(context, str(event.get("error", "")))

    with suppress(Exception):
        if str(event.get("is_interrupt")).lower() != "true":
            return _context(gate, event, "PostToolUseFailure", "fixes", answer, 600)
    return ""


def _context(
    gate: Gate,
    event: dict[str, Any],
    event_name: str,
    setting: str,
    answer: Callable[[Context], Answer],
    characters: int,
) -> str:
    settings = config.load(gate.places)
    clues = Clues(session=str(event.get("session_id", "")), folder=str(event.get("cwd", "")))
    if not (getattr(settings.hooks, setting) and clues.folder):
        return ""

    def unless_hidden(context: Context) -> Answer:
        candidates = hiding.marker_paths([clues.folder])
        rules = hiding.rules(gate.places, context.scan.markers, candidates, settings.exclude)
        hidden = rules.hides_folder(clues.folder) or clues.session in rules.sessions
        return reminders.NOTHING if hidden else answer(context)

    def request() -> Request:
        index, project = gate.open(), project_of(clues.folder)
        if gate.surface == "hook":
            index.narrow(project)
        need = Need(_catching_up(index, project, clues.session), seconds=0, background=False)
        return Request(setting, unless_hidden, clues, need, room=characters - _WRAPPER, hook=True)

    text = gate.serve(setting, request).text
    output = {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}}
    return json.dumps(output) if text else ""


def _catching_up(index: Index, project: str, session: str) -> Wanted:
    """Read this session, and as much of the project's newest files as takes no time."""
    prefix, left = f"projects/{slug(project)}", _CATCH_UP_BYTES
    chosen: set[str] = set()

    def is_wanted(path: str, stamp: Stamp) -> bool:
        nonlocal left
        entry = index.planner.catalog.entries.get(path)
        if entry and not entry.shown:
            return False
        cost = index.planner.cost(path, stamp)
        if path.startswith(prefix) and path not in chosen and cost <= left:
            left -= cost
            chosen.add(path)
        return path in chosen or (bool(session) and session in path)

    return is_wanted
