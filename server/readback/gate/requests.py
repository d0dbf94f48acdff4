"""Checks a tool's arguments, and works out how much of the store its answer needs."""

import re
from typing import Any

import msgspec

from readback import periods
from readback.answers import catalog
from readback.answers.catalog import Query, Tool
from readback.errors import UsageError
from readback.index.plan import Wanted
from readback.privacy.inert import printable
from readback.transcripts import live
from readback.transcripts.store import MODIFIED, Stamp, Store


def parse(tool: Tool, arguments: dict[str, Any]) -> Query:
    names = tool.query.__struct_fields__
    if unknown := [name for name in arguments if name not in names]:
        takes = ", ".join(names) or "none"
        raise UsageError(f"{tool.name} has no parameter '{unknown[0][:60]}'. It takes: {takes}.")
    given = {
        name: _tidy(name, value) for name, value in arguments.items() if value not in (None, "")
    }
    try:
        query = msgspec.convert(given, tool.query, strict=False)
    except msgspec.ValidationError as error:
        problem = re.sub(r"`\$\.(\w+)", r"`\1", str(error)).replace("Object missing", "Missing")
        raise UsageError(f"{problem}. Correct that parameter of {tool.name}.") from None
    periods.parse(getattr(query, "when", ""))
    return query


def wanted(tool: Tool, query: Query, store: Store) -> Wanted | None:
    """A file last written before a period began holds nothing of it."""
    if not isinstance(query, catalog.Scoped) or not tool.by_period:
        return None
    if query.project or query.session or not (start := periods.parse(query.when).start):
        return None
    if isinstance(query, catalog.Briefing):
        start = min(start, periods.now() - catalog.WAITS_FOR)
    running = [process.session_id for process in live.registered(store)]

    def is_wanted(path: str, stamp: Stamp) -> bool:
        return stamp[MODIFIED] >= start * 1_000_000 or any(session in path for session in running)

    return is_wanted


def depends_on_caller(tool: Tool, query: Query) -> bool:
    session, project, words = (
        str(getattr(query, name, "")) for name in ("session", "project", "query")
    )
    if re.fullmatch(r"\s*(?:current|last)\s*", session, re.IGNORECASE) or re.search(
        "session:(?:current|last)", words, re.IGNORECASE
    ):
        return True
    defaults_to_caller = tool.caller == "default" and not (session or project)
    return defaults_to_caller or tool.caller == "reach"


def _tidy(name: str, value: Any) -> Any:
    if name == "also":
        return [_tidy("", text) for text in (value if isinstance(value, list) else [value])]
    if not isinstance(value, str):
        return value
    if name in ("state", "detail"):
        return value.strip().lower().replace("-", "_")
    return (
        printable(value[: catalog.MAX_TRACEBACK + 1])
        if len(value) <= catalog.MAX_TRACEBACK
        else value
    )
