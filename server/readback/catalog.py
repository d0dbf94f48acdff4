"""The questions that readback answers. MCP, the command line and the docs all come from here."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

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

_ALSO = "up to three other phrasings: synonyms, likely identifiers, a translation"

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

    def page(self, budgeted: bool, default: int = 50) -> slice:
        """A model gets no more than its budget shows, so no more than that is worked out."""
        size = self.limit or (min(default, 40) if budgeted else default)
        return slice(self.offset, self.offset + min(size, 200 if budgeted else MAX_LIMIT))


class Scoped(Paged, kw_only=True):
    when: Name = ""
    project: Name = ""
    session: Name = ""


class BriefingQuery(Scoped, kw_only=True):
    when: Name = "today"


class SessionsQuery(Scoped, kw_only=True):
    state: State | None = None


class SearchQuery(Scoped, kw_only=True):
    query: Name
    also: Annotated[list[Name], Meta(max_length=8, description=_ALSO)] = []
    order: Literal["best", "time"] = "best"


class ReadQuery(Scoped, kw_only=True):
    ref: Annotated[Name, Meta(description="a reference from another answer")] = ""
    last: Annotated[int, Meta(ge=0, le=MAX_LIMIT, description="only the last so many turns")] = 0
    role: Literal["user", "all"] = "all"


class SummaryQuery(Query, kw_only=True):
    session: Name = "last"
    project: Name = ""


class FilesQuery(Scoped, kw_only=True):
    path: Annotated[Name, Meta(description="a path, fragment or glob")] = ""
    all: Annotated[bool, Meta(description="also changes that failed or were refused")] = False


class CommandsQuery(Scoped, kw_only=True):
    text: Annotated[Name, Meta(description="text in the command, description or error")] = ""
    failed: Annotated[bool, Meta(description="failures only")] = False


class ShowQuery(Paged, kw_only=True):
    id: Annotated[Name, Meta(description="a reference or tool use id")]


class RecoverQuery(Scoped, kw_only=True):
    path: Name = ""
    at: Annotated[Name, Meta(description="a time, or an operation's reference or id")] = ""


class WhyQuery(Paged, kw_only=True):
    target: Annotated[Name, Meta(description="PATH[:LINE[-LINE]] or a commit")]
    project: Name = ""


class FixQuery(Scoped, kw_only=True):
    error: Annotated[str, Meta(max_length=MAX_TRACEBACK)]


class ContextQuery(Query, kw_only=True):
    project: Name = ""
    detail: Literal["brief", "normal", "detailed"] = "normal"


class PatternsQuery(Scoped, kw_only=True):
    pass


class ProjectsQuery(Scoped, kw_only=True):
    pass


class UsageQuery(Scoped, kw_only=True):
    by: Literal["project", "branch", "day", "session", "model"] = "project"


class StatusQuery(Query, kw_only=True):
    pass


class SecretsQuery(Scoped, kw_only=True):
    pass


class ResumeQuery(Scoped, kw_only=True):
    query: Name = ""


class ExportQuery(Scoped, kw_only=True):
    turns: bool = True
    diffs: bool = False
    output: bool = False


class NewSessionQuery(Query, kw_only=True):
    pass


class CompactionQuery(Query, kw_only=True):
    pass


class FailureQuery(Query, kw_only=True):
    error: str = ""


class Tool(NamedTuple):
    name: str
    command: str
    query: type[Query]
    about: str = ""
    """It names a sibling by its command, in braces."""
    argument: str = ""
    """The parameter that the command line takes without a flag."""
    by_period: bool = False
    """Files last written before the period can hold nothing for it."""
    caller: Literal["", "default", "reach"] = ""
    """Whether the calling session is its default, or decides what it may show."""

    def named(self, *, as_command: bool) -> str:
        return f"`readback {self.command}`" if as_command else self.name

    def description(self, *, as_command: bool = False) -> str:
        return self.about.format_map({t.command: t.named(as_command=as_command) for t in TOOLS})


# fmt: off
BRIEFING = Tool(
    "get_briefing", "briefing", BriefingQuery,
    "What waits on the user, then each Claude Code session's main tasks and loose ends in a "
    "period (default today): enough for a stand-up. {sessions} gives a plain list.",
    "when", by_period=True,
)
SESSIONS = Tool(
    "list_sessions", "sessions", SessionsQuery,
    "Sessions by period, project and state, newest first. State waiting gives those that "
    "wait on the user.",
    by_period=True,
)
SEARCH = Tool(
    "search_history", "search", SearchQuery,
    "Finds what was said, decided or done in past sessions. It matches words, so also finds far "
    'more. Takes a question, "phrases", -exclusions and project: branch: file: tool: role: '
    "machine: before: after: kind:decision|solution|plan|command|memory, and kind:output|code "
    "for what commands printed or was written. One session or order time lists every hit. "
    "{read} opens one.",
    "query",
)
READ = Tool(
    "read_session", "read", ReadQuery,
    "The turns of a session, or those around a reference. {summary} is shorter.",
    "session",
)
SUMMARY = Tool(
    "get_session_summary", "summary", SummaryQuery,
    "One session's outline, as a hand-off: its tasks in order, the last request, what is left "
    "open, decisions, files and the resume command. Defaults to the project's last session.",
    "session",
)
FILES = Tool(
    "list_file_changes", "files", FilesQuery,
    "Files created, updated and deleted, newest first, and for which request. Defaults to "
    "the calling session; a period or path widens it. {show} gives a diff.",
    "path", by_period=True, caller="default",
)
COMMANDS = Tool(
    "list_bash_history", "commands", CommandsQuery,
    "Shell commands with outcome, exit code and error line, newest first. Defaults to the "
    "calling session; a period or project widens it. {show} gives the output.",
    "text", by_period=True, caller="default",
)
SHOW = Tool(
    "show_operation", "show", ShowQuery,
    "The diff of one file change, or the output of one command. Paged by line.",
    "id", caller="reach",
)
RECOVER = Tool(
    "recover_file", "recover", RecoverQuery,
    "A file's content at a point in time (default: the last known), and whether it is exact. "
    "With a session and no path, its whole change as a patch. Writes nothing.",
    "path", caller="reach",
)
WHY = Tool(
    "explain_code", "why", WhyQuery,
    "Why code is there: the request, the reason given and the session behind each run of lines "
    "of a file or a commit.",
    "target", caller="reach",
)
FIX = Tool(
    "find_solutions", "fix", FixQuery,
    "How an error was fixed before: the failure, the edits and commands after it, and the "
    "rerun that passed. Takes an error line, a traceback or a description.",
    "error",
)
PATTERNS = Tool(
    "find_patterns", "patterns", PatternsQuery,
    "What recurs across sessions: what the user keeps telling Claude (quoted, for CLAUDE.md), "
    "errors, command sequences, topics, most changed files.",
)
PROJECTS = Tool(
    "list_projects", "projects", ProjectsQuery,
    "Projects with their session counts and dates.",
    by_period=True,
)
CONTEXT = Tool(
    "get_project_context", "context", ContextQuery,
    "What a new session should know about a project (default: the current one): where work "
    "left off, what waits, todos, decisions, fixes, commands that pass, memory notes.",
    "project",
)
USAGE = Tool(
    "get_usage", "usage", UsageQuery,
    "Where active time and tokens went, by project, branch, day, session or model.",
    by_period=True,
)
STATUS = Tool(
    "get_status", "status", StatusQuery,
    "What history is covered, how fresh the index is, unknown records, settings and sync.",
)
TOOLS = (
    BRIEFING, SESSIONS, SEARCH, READ, SUMMARY, FILES, COMMANDS, SHOW, RECOVER, WHY, FIX,
    PATTERNS, PROJECTS, CONTEXT, USAGE, STATUS,
)
# fmt: on
BY_NAME = {tool.name: tool for tool in TOOLS}

# The owner's alone, so it is not among the tools that a server offers.
SECRETS = Tool(
    "secrets",
    "secrets",
    SecretsQuery,
    "The credentials that lie in your transcripts, and so need rotating. Never shows a value.",
)

# What the picker and the export ask. They are not offered either.
RESUME = Tool("resume", "resume", ResumeQuery, argument="query")
EXPORT = Tool("export", "export", ExportQuery, argument="session", by_period=True)

# What the hooks ask. They are not offered to anyone, and are named for the audit log.
NEW_SESSION = Tool("session_start", "hook", NewSessionQuery)
AFTER_COMPACTION = Tool("compaction", "hook", CompactionQuery)
AFTER_FAILURE = Tool("fixes", "hook", FailureQuery)

PROMPTS = {
    "briefing": (
        "What my Claude Code sessions did today",
        "Call get_briefing, and tell me what waits on me and what my sessions did today.",
    ),
    "waiting": (
        "Which Claude Code sessions are waiting on me",
        "Call list_sessions with state waiting, and tell me what each asks and how to get to it.",
    ),
}
