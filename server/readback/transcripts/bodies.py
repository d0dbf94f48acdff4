"""Reads a diff, output or a code block from its transcript, on request. None of it is redacted."""

from collections.abc import Iterator
from typing import NamedTuple

from readback.model.events import Call, Change, Command, Event, ToolUse
from readback.paths import name_of
from readback.shell.steps import CommandLine
from readback.shell.targets import text_written
from readback.transcripts import tools
from readback.transcripts.lines import lines, part, records_at
from readback.transcripts.records import Block, Record, texts_of
from readback.transcripts.store import Store
from readback.transcripts.tools import Hunk, Replacement, ShellResult
from readback.transcripts.typed import inside, without_wrappers

MAX_OUTPUT = 4 << 20


class Edit(NamedTuple):
    """What was recorded of one change. Any part may be missing."""

    before: str | None = None
    after: str | None = None
    replacements: tuple[Replacement, ...] = ()
    hunks: tuple[Hunk, ...] = ()


class Run(NamedTuple):
    command: str
    output: str


class Bodies:
    def __init__(self, store: Store, path: str, event: Event) -> None:
        self._store = store
        self._path = path
        with store.open(path) as file:
            self._asked = records_at(file, event.offset) if event.offset >= 0 else []
            result = event.result_offset if isinstance(event, ToolUse) else -1
            self._answered = records_at(file, result) if result >= 0 else []

    def message(self) -> str:
        return without_wrappers(_text_in(self._asked))

    def edit(self, event: Change) -> Edit:
        record, _ = _find(self._answered, event.call)
        if event.inferred:
            return Edit(after=self._text_written(event))
        if event.by_command:
            shell = part(record.result, ShellResult) or ShellResult()
            files = (shell.bash_edit_diff or tools.ShellEdits()).files
            hunks = next((file.hunks for file in files if file.file_path == event.path), [])
            return Edit("" if hunks and event.effect == "create" else None, hunks=tuple(hunks))
        given = part(_find(self._asked, event.call)[1].input, tools.EditInput) or tools.EditInput()
        result = part(record.result, tools.EditResult) or tools.EditResult()
        if event.tool == "NotebookEdit":
            cell = Replacement(result.old_source or "", given.new_source)
            return Edit(
                part(result.notebook_before, str), part(result.notebook_after, str), (cell,)
            )
        before = part(result.original_file or result.original_file_contents, str)
        patch = tuple(result.structured_patch)
        if event.tool == "Write":
            # The result holds what was really written, after any change by the user.
            written = part(result.content, str)
            after = given.content if written is None else written
            return Edit("" if event.effect == "create" else before, after, hunks=patch)
        old, new = part(result.old_string, str), part(result.new_string, str)
        if old is not None and new is not None:
            return Edit(before, None, (Replacement(old, new, given.replace_all),), patch)
        return Edit(before, None, tuple(given.replacements()), patch)

    def snapshot(self, event: Call) -> str | None:
        """The file that a Read saw whole."""
        file = tools.whole_file_in(_find(self._answered, event.call)[0])
        return part(file.content, str) if file else None

    def _text_written(self, event: Change) -> str | None:
        record, block = _find(self._asked, event.call)
        command = (part(block.input, tools.CallInput) or tools.CallInput()).command
        if event.effect != "update" or event.tool == tools.POWERSHELL:
            return None
        return text_written(CommandLine(command, record.cwd or ""), event.path)

    def run(self, event: Command) -> Run:
        if event.by_user:
            asked, answered = _text_in(self._asked), _text_in(self._answered)
            streams = (inside(tag, answered) for tag in ("bash-stdout", "bash-stderr"))
            return Run(inside("bash-input", asked), "\n".join(filter(None, streams)))
        given = part(_find(self._asked, event.call)[1].input, tools.CallInput) or tools.CallInput()
        record, block = _find(self._answered, event.call)
        result = part(record.result, ShellResult) or ShellResult()
        output, spilled = tools.shell_output(result, block), result.persisted_output_path
        if not spilled and output.startswith("<persisted-output>"):
            spilled = output.partition("saved to: ")[2].partition("\n")[0]
        output = self._spilled(spilled) or output if spilled else output
        return Run(given.command, tools.split_exit_code(output)[1] if block.is_error else output)

    def _spilled(self, recorded: str) -> str:
        """Only the file's name is taken from the transcript. It is sought beside the session."""
        _, project, session, *_ = self._path.split("/")
        folder = f"projects/{project}/{session.removesuffix('.jsonl')}/tool-results"
        try:
            with self._store.open(f"{folder}/{name_of(recorded)}") as file:
                data = file.read(MAX_OUTPUT)
                if (size := file.seek(0, 2)) > MAX_OUTPUT:
                    # Whole lines only, so that no secret is cut short of what its rule needs.
                    file.seek(size - MAX_OUTPUT // 2)
                    head = data[: MAX_OUTPUT // 2].rpartition(b"\n")[0]
                    tail = file.read(MAX_OUTPUT).partition(b"\n")[2]
                    data = head + b"\n[the middle of this output is too long to read]\n" + tail
        except (OSError, ValueError):
            return ""
        return data.decode(errors="replace")


def edits_relayed(store: Store, path: str, call: Call) -> Iterator[tuple[str, Edit]]:
    """A subagent's edits with their paths, from the copies in its parent's transcript.

    Clients 2.1.12 to 2.1.79 made these, and they are all there is if its own file is missing.
    """
    with store.open(path) as file:
        for start, _, line in lines(file, call.offset):
            if start >= call.result_offset:
                return
            if not line or not (b'"new_string"' in line or b'"Write"' in line):
                continue
            relayed = part(line, tools.Relayed)
            for block in relayed.blocks() if relayed and relayed.call == call.call else ():
                given = part(block.input, tools.EditInput)
                if given and block.name in tools.EDITORS:
                    edit = Edit(None, given.content, tuple(given.replacements()))
                    yield given.file_path, edit


def _text_in(found: list[Record]) -> str:
    return "\n".join(text for r in found if r.message for text in texts_of(r.message.content))


def _find(found: list[Record], call: str) -> tuple[Record, Block]:
    for record in found:
        content = record.message.content if record.message else None
        for block in content if isinstance(content, list) else ():
            if call in (block.id, block.tool_use_id):
                return record, block
    return Record(""), Block()
