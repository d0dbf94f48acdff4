"""The questions that readback answers. MCP, the command line and the docs all come from here."""

from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

if TYPE_CHECKING:
    from readback.answers.answer import Answer
    from readback.answers.context import Context

WAITS_FOR = 3 * 86_400_000
"""How long a closed session's question waits, in milliseconds."""
MAX_LIMIT = 1000
MAX_QUERY = 2_000
MAX_TRACEBACK = 50_000

Name = Annotated[str, Meta(max_length=MAX_QUERY)]
State = Literal[
    "waiting", "waiting_permission", "waiting_question", "waiting_plan", "asked", "running",
    "interrupted", "cut_off", "error", "done",
]  # fmt: skip

COMMON = {
    "when": "today, yesterday, week, 7d, monday, 2026-12-03, Dec 3, a range A..B, or all",
    "project": "a name, a path, current or all",
    "session": "an id, its prefix, a title fragment, current, last or all",
    "limit": f"how many, up to {MAX_LIMIT}",
    "offset": "how many to skip",
}
"""Parameters that mean the same everywhere. The server's instructions explain them once."""


class Query(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Paged(Query, kw_only=True):
    limit: Annotated[int, Meta(ge=1, le=MAX_LIMIT)] | None = None
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0


class Scoped(Paged, kw_only=True):
    when: Name = ""
    project: Name = ""
    session: Name = ""


class Briefing(Scoped, kw_only=True):
    when: Name = "today"


class Sessions(Scoped, kw_only=True):
    state: State | None = None


class Search(Scoped, kw_only=True):
    query: Name
    also: Annotated[list[Name], Meta(max_length=8, description="other phrasings, fused")] = []


class Read(Scoped, kw_only=True):
    ref: Annotated[Name, Meta(description="a reference from another answer")] = ""


class Summary(Query, kw_only=True):
    session: Name = "last"
    project: Name = ""


class Files(Scoped, kw_only=True):
    path: Annotated[Name, Meta(description="a path, fragment or glob")] = ""
    all: Annotated[bool, Meta(description="also changes that failed or were refused")] = False


class Commands(Scoped, kw_only=True):
    text: Annotated[Name, Meta(description="text in the command, description or error")] = ""
    failed: Annotated[bool, Meta(description="failures only")] = False


class Show(Paged, kw_only=True):
    id: Annotated[Name, Meta(description="a reference or tool use id")]


class Recover(Scoped, kw_only=True):
    path: Name
    at: Annotated[Name, Meta(description="a time, or an operation's reference or id")] = ""


class Fix(Scoped, kw_only=True):
    error: Annotated[str, Meta(max_length=MAX_TRACEBACK)]


class ProjectContext(Query, kw_only=True):
    project: Name = ""
    detail: Literal["brief", "normal", "detailed"] = "normal"


class Tool(NamedTuple):
    name: str
    command: str
    module: str
    query: type[Query]
    description: str
    argument: str = ""
    """The parameter that the command line takes without a flag."""
    by_period: bool = False
    """Files last written before the period can hold nothing for it."""
    caller: Literal["", "default", "reach"] = ""
    """Whether the calling session is its default, or decides what it may show."""

    def answer(self, context: "Context", query: Query) -> "Answer":
        # Imported on use: a command should not pay for the other thirteen.
        return import_module(f"readback.answers.{self.module}").answer(context, query)  # type: ignore[no-any-return]


TOOLS = (
    Tool(
        "get_briefing", "briefing", "briefing", Briefing,
        "What waits on the user, then what each Claude Code session did in a period (default "
        "today), by project. list_sessions gives a plain list.",
        "when",
        by_period=True,
    ),
    Tool(
        "list_sessions", "sessions", "sessions", Sessions,
        "Sessions by period, project and state, newest first. State waiting gives those that "
        "wait on the user.",
        by_period=True,
    ),
    Tool(
        "search_history", "search", "search", Search,
        "Finds where something was said, decided or done in past sessions. Takes a question, "
        'keywords, "phrases", -exclusions and the filters project: branch: session: file: tool: '
        "role: machine: before: after: kind:decision|solution|plan|command|memory. "
        "read_session opens a hit.",
        "query",
    ),
    Tool(
        "read_session", "read", "read", Read,
        "The turns of a session, or those around a reference. get_session_summary is shorter.",
        "session",
    ),
    Tool(
        "get_session_summary", "summary", "summary", Summary,
        "One session's goal, outcome, decisions, open todos, files, failing commands, commits "
        "and resume command. Defaults to the project's last session.",
        "session",
    ),
    Tool(
        "list_file_changes", "files", "files", Files,
        "Files created, updated and deleted, newest first, and for which request. Defaults to "
        "the calling session; session all widens it. show_operation gives a diff.",
        "path",
        by_period=True, caller="default",
    ),
    Tool(
        "list_bash_history", "commands", "commands", Commands,
        "Shell commands with outcome, exit code and error line, newest first. Defaults to the "
        "calling session; session all widens it. show_operation gives the output.",
        "text",
        by_period=True, caller="default",
    ),
    Tool(
        "show_operation", "show", "show", Show,
        "The diff of one file change, or the output of one command. Paged by line.",
        "id",
        caller="reach",
    ),
    Tool(
        "recover_file", "recover", "recover", Recover,
        "A file's whole content at a point in time (default: the last known), rebuilt from "
        "recorded edits, and whether it is exact. Writes nothing. Paged by line.",
        "path",
        caller="reach",
    ),
    Tool(
        "find_solutions", "fix", "solutions", Fix,
        "How an error was fixed before: the failure, the edits and commands after it, and the "
        "rerun that passed. Takes an error line, a traceback or a description.",
        "error",
    ),
    Tool(
        "find_patterns", "patterns", "patterns", Scoped,
        "What recurs across sessions: errors, command sequences, topics, most changed files, "
        "and corrections that the user keeps repeating.",
    ),
    Tool(
        "list_projects", "projects", "projects", Scoped,
        "Projects with their session counts and dates.",
        by_period=True,
    ),
    Tool(
        "get_project_context", "context", "project_context", ProjectContext,
        "What a new session should know about a project (default: the current one): where work "
        "left off, what waits, todos, decisions, fixes, commands that pass, memory notes.",
        "project",
    ),
    Tool(
        "get_status", "status", "status", Query,
        "What history is covered, how fresh the index is, unknown records, settings and sync.",
    ),
)  # fmt: skip
BY_NAME = {tool.name: tool for tool in TOOLS}
