"""Checks a tool's arguments, and works out how much of the store its answer needs."""

import math
import re
from typing import Any

import msgspec

from readback import catalog, periods
from readback.catalog import Query, Tool
from readback.errors import UsageError
from readback.index.refresh import Need
from readback.model.audience import Audience, Surface
from readback.privacy.inert import printable
from readback.transcripts import live
from readback.transcripts.repositories import project_of
from readback.transcripts.store import Store

MODEL_PATIENCE = 4.0
"""Seconds that an MCP call waits for a first index before it answers from what is there."""


def parse(tool: Tool, arguments: dict[str, Any], *, as_command: bool) -> Query:
    asked, names = tool.named(as_command=as_command), tool.query.__struct_fields__
    if unknown := [name for name in arguments if name not in names]:
        takes = ", ".join(names) or "none"
        raise UsageError(f"{asked} has no parameter '{unknown[0][:60]}'. It takes: {takes}.")
    given = {
        name: _tidy(name, value) for name, value in arguments.items() if value not in (None, "")
    }
    try:
        query = msgspec.convert(given, tool.query, strict=False)
    except msgspec.ValidationError:
        from readback.gate.complaints import complaint

        raise complaint(tool, given, as_command=as_command) from None
    periods.parse(getattr(query, "when", ""))
    return query


def need(tool: Tool, query: Query, audience: Audience, surface: Surface, store: Store) -> Need:
    if audience.is_hook:
        own = (audience.session,) if audience.session else ()
        return Need(project=project_of(audience.folder), sessions=own, seconds=0, background=False)
    seconds = math.inf if surface == "cli" else MODEL_PATIENCE
    if not (tool.by_period and isinstance(query, catalog.Scoped)) or query.project or query.session:
        return Need(seconds=seconds)
    # A file last written before a period began holds nothing of it.
    since = periods.parse(query.when).start
    if isinstance(query, catalog.BriefingQuery):
        since = min(since, periods.now() - catalog.WAITS_FOR)
    running = tuple(process.session_id for process in live.registered(store)) if since else ()
    return Need(since=since, sessions=running, seconds=seconds)


def depends_on_caller(tool: Tool, query: Query) -> bool:
    session, project, words = (
        str(getattr(query, name, "")) for name in ("session", "project", "query")
    )
    if re.fullmatch(r"\s*(?:current|last)\s*", session, re.IGNORECASE) or re.search(
        r"session:(?:current|last)|kind:\S*(?:output|code)", words, re.IGNORECASE
    ):
        return True
    defaults_to_caller = tool.caller == "default" and not (session or project)
    return defaults_to_caller or tool.caller == "reach"


def _tidy(name: str, value: Any) -> Any:
    if name == "also":
        return [_tidy("", text) for text in (value if isinstance(value, list) else [value])]
    if not isinstance(value, str):
        return value
    if name in ("state", "detail", "by", "role", "order"):
        return value.strip().lower().replace("-", "_")
    return (
        printable(value[: catalog.MAX_TRACEBACK + 1])
        if len(value) <= catalog.MAX_TRACEBACK
        else value
    )
