"""The fields that are read from tool inputs and results, and what a result says of its call."""

import re

from msgspec import Raw, Struct, field

from readback.matching import word_set
from readback.model.events import Outcome
from readback.transcripts.lines import part
from readback.transcripts.records import Block, Message, Record, texts_of
from readback.transcripts.typed import without_wrappers

POWERSHELL = "PowerShell"
SHELLS = ("Bash", POWERSHELL)
TYPED_SHELL = "!"
"""Stands for the tool of a command that the person typed."""
DELEGATORS = ("Agent", "Task")
EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
READER = "Read"
_NEVER_WRITE = word_set(
    """Read NotebookRead Grep Glob LS LSP WebFetch WebSearch ToolSearch Skill TodoRead TodoWrite
    TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell KillBash EnterPlanMode
    ScheduleWakeup CronCreate CronDelete CronList StructuredOutput ListMcpResourcesTool
    ReadMcpResourceTool"""
)
# Of an MCP tool only the name is known. `find_and_replace` does not just find.
_READING_NAME = re.compile(
    r"mcp__.*__(?!.*(?:[_-](?:and|or|then)[_-]|replace|write|edit|fix|save))"
    r"(?:get|list|read|search|find|view|describe)(?![a-z])"
)
_REMINDER = re.compile(r"<system-reminder>.*?(?:(</system-reminder>)|\Z)", re.DOTALL)


class Replacement(Struct, gc=False):
    old_string: str = ""
    new_string: str = ""
    replace_all: bool | str | None = None


class EditInput(Replacement, gc=False):
    file_path: str = ""
    notebook_path: str = ""
    content: str | None = None
    new_source: str = ""
    edits: list[Replacement] = []

    def replacements(self) -> list[Replacement]:
        return self.edits or [self]

    def new_text(self) -> str:
        replaced = "\n".join(edit.new_string for edit in self.replacements())
        return self.content or self.new_source or replaced


class TodoItem(Struct, gc=False):
    content: str = ""
    status: str = ""


class Option(Struct, gc=False):
    label: str = ""


class AskedQuestion(Struct, gc=False):
    question: str = ""
    options: list[Option] = []


class CallInput(Struct, gc=False):
    command: str = ""
    description: str | None = None
    file_path: str = ""
    path: str | None = None
    skill: str = ""
    plan: str = ""
    questions: list[AskedQuestion] = []
    todos: list[TodoItem] = []
    subject: str = ""
    status: str = ""
    task_id: str | int = field(default="", name="taskId")
    shell_id: str = ""
    bash_id: str = ""
    job_id: str = field(default="", name="task_id")


class Hunk(Struct, gc=False, rename="camel"):
    old_start: int = 0
    old_lines: int = 0
    new_start: int = 0
    new_lines: int = 0
    lines: list[str] = []


class EditResult(Struct, gc=False, rename="camel"):
    """The whole files stay undecoded: they are a quarter of a store's bytes."""

    type: str = ""
    structured_patch: list[Hunk] = []
    content: Raw = Raw()
    old_string: Raw = Raw()
    new_string: Raw = Raw()
    original_file: Raw = Raw()
    original_file_contents: Raw = Raw()
    old_source: str | None = field(default=None, name="old_source")
    notebook_before: Raw = field(default=Raw(), name="original_file")
    notebook_after: Raw = field(default=Raw(), name="updated_file")


class FileRead(Struct, gc=False, rename="camel"):
    """Its content stays undecoded until a file is recovered."""

    content: Raw = Raw()
    start_line: int = 0
    num_lines: int = 0
    total_lines: int = -1


class ReadResult(Struct, gc=False):
    file: FileRead | None = None


class ShellEdit(Struct, gc=False, rename="camel"):
    file_path: str = ""
    hunks: list[Hunk] = []
    created: bool = False
    deleted: bool = False


class ShellEdits(Struct, gc=False, rename="camel"):
    files: list[ShellEdit] = []
    changed_files: list[str] = []
    created_files: list[str] = []
    deleted_files: list[str] = []


class GitCommit(Struct, gc=False):
    sha: str = ""


class GitPullRequest(Struct, gc=False):
    url: str = ""


class GitOperation(Struct, gc=False):
    commit: GitCommit | None = None
    pr: GitPullRequest | None = None


class ShellResult(Struct, gc=False, rename="camel"):
    interrupted: bool | None = None
    return_code_interpretation: str | None = None
    background_task_id: str | None = None
    persisted_output_path: str | None = None
    git_operation: GitOperation | None = None
    bash_edit_diff: ShellEdits | None = None
    stdout: str | None = None
    stderr: str | None = None


class RelayedRecord(Struct, gc=False):
    message: Message


class RelayedData(Struct, gc=False):
    message: RelayedRecord


class Relayed(Struct, gc=False):
    """A `progress` record that repeats one of a subagent's."""

    call: str = field(name="parentToolUseID")
    data: RelayedData

    def blocks(self) -> list[Block]:
        content = self.data.message.message.content
        return content if isinstance(content, list) else []


class CallResult(Struct, gc=False):
    answers: dict[str, str | list[str]] = {}
    plan: str | None = None


def may_write(tool: str) -> bool:
    return tool not in _NEVER_WRITE and not _READING_NAME.match(tool)


def whole_file_in(record: Record) -> FileRead | None:
    """What a Read gave, unless that was only a part of the file, or no text."""
    file = (part(record.result, ReadResult) or ReadResult()).file
    return file if file and file.start_line == 1 and file.num_lines == file.total_lines else None


def result_text(block: Block) -> str:
    """What the tool told the model."""
    text = part(block.content, str)
    if text is None:
        text = "\n".join(texts_of(part(block.content, list[Block])))
    return _without_reminders(text)


def shell_output(result: ShellResult, block: Block) -> str:
    """A command's output, from the fuller of its two copies."""
    if result.stdout is None:
        return result_text(block)
    return _without_reminders("\n".join(filter(None, (result.stdout, result.stderr))))


def line_counts(hunks: list[Hunk]) -> tuple[int, int]:
    signs = [line[:1] for hunk in hunks for line in hunk.lines]
    return signs.count("+"), signs.count("-")


def _without_reminders(text: str) -> str:
    """The client appends its own notes, and the output of hooks, to a result."""
    if "<" not in text or "<system-reminder>" not in text:
        return text
    return _REMINDER.sub(_unless_mentioned, text).rstrip()


def _unless_mentioned(reminder: re.Match[str]) -> str:
    """An unclosed tag inside a line is the output's own text, such as a search hit."""
    start = reminder.start()
    is_closed, opens_line = reminder[1], not start or reminder.string[start - 1] == "\n"
    return "" if is_closed or opens_line else reminder[0]


_REFUSED_BY_PERSON = ("The user doesn't want to", "User rejected", "User chose to stay in plan")
_DENIED = re.compile(
    r"(?:<tool_use_error>)?(?:Blocked:|Permission (?:to use|for this)|Claude requested permissions"
    r"|This (?:Bash )?command (?:requires approval|contains multiple operations)"
    r"|[^\n]{1,300} was blocked\. For security"
    r"|PreToolUse:|Hook PreToolUse|\w+ operation blocked by hook)"
)
_CANCELLED = re.compile(
    r"(?:Exit code \d+\n)?(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled:"
    r"|\[Request interrupted by user|\[Tool call interrupted|Interrupted by user)"
)
_EXIT_CODE = re.compile(r"Exit code (-?\d{1,10})\b\n?")


def outcome_of_error(record: Record, text: str) -> Outcome:
    """`is_error` also covers calls that never ran."""
    if record.tool_call_ended or _CANCELLED.match(text):
        return "interrupted"
    if record.tool_denial_kind or text.startswith(_REFUSED_BY_PERSON) or _DENIED.match(text):
        return "refused"
    return "failed"


def stopped_by_person(record: Record, text: str) -> bool:
    if record.permission_decision and record.permission_decision.source == "config":
        return False
    return text.startswith((*_REFUSED_BY_PERSON, "[Request interrupted by user"))


def feedback_in(record: Record, text: str) -> str:
    """The reason that the person gave for refusing."""
    if not record.user_feedback and not text.startswith(_REFUSED_BY_PERSON):
        return ""
    said = record.user_feedback or text.partition("the user said:")[2]
    said = said or text.partition("reason for the rejection:")[2]
    if said.lstrip().startswith("The user wants to clarify"):
        return ""  # The client's words for the choice to discuss a question.
    return without_wrappers(said).partition("\n\nNote: The user's next message")[0].strip()


def split_exit_code(text: str) -> tuple[int | None, str]:
    """Clients before 2.0.37 record no code."""
    match = _EXIT_CODE.match(text)
    return (int(match[1]), text[match.end() :]) if match else (None, text)
