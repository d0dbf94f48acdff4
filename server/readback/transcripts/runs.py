"""Shell commands: their outcomes, and the changes, commits and pull requests that they made."""

import re

from readback.language.error_lines import MAX_LENGTH, error_lines, failure_lines
from readback.language.verdicts import verdict_of
from readback.model.events import Change, Command, Commit, Effect, PullRequest
from readback.paths import flavour
from readback.privacy.withheld import prints_secrets
from readback.shell.checks import check_of
from readback.shell.commits import MadeCommit, commits_made
from readback.shell.effects import LOG_FILE, masks_status, runs_readback
from readback.shell.removals import removals
from readback.shell.steps import CommandLine
from readback.shell.targets import written_files
from readback.shell.written import without_written_text
from readback.transcripts import dumps, tools
from readback.transcripts.draft import Draft
from readback.transcripts.layout import is_client_file
from readback.transcripts.lines import part
from readback.transcripts.records import Block, Record
from readback.transcripts.tools import ShellEdit, ShellEdits, ShellResult
from readback.transcripts.typed import inside

MAX_COMMAND = 8_000
_PULL_REQUEST = re.compile(r"https://\S{1,300}/(?:pull|merge_requests)/\d+")
_BACKGROUND = re.compile(
    r"Command (?:running in background with|.{0,80} background \()\s?ID: (\w+)"
)
_ENDS_IN_A_SEARCH = re.compile(
    r"""(?:^|[|;&]\s*)(?:git )?(?:[efp]?grep|rg|ag) (?:"[^"]*+"|'[^']*+'|>&|[^|;&"'])*+$"""
)
_JOB_EXIT_CODE = re.compile(r"exit code (-?\d{1,10})\)?\s*$")


def begin(
    draft: Draft, call_id: str, command: str, description: str, *, is_powershell: bool = False
) -> Command:
    without_text = without_written_text(command, is_powershell)
    dumps.note_written(draft, command, without_text)
    text = draft.clean(without_text, MAX_COMMAND)
    event = draft.add(call_id, Command(text, description=draft.clean_name(description, 500)))
    event.folder, event.checks = draft.clean_name(draft.cwd), check_of(text)[:300]
    event.is_powershell = is_powershell
    # A command is judged when its output comes, unless its text was not kept whole.
    if runs_readback(command) or (text != command and prints_secrets(command)):
        draft.mark.sensitive = [*draft.mark.sensitive[-200:], call_id]
    return event


def fail(draft: Draft, event: Command, text: str) -> None:
    event.exit_code, output = tools.split_exit_code(text)
    dumps.note_output(draft, event, output)
    if event.exit_code == 1 and not output.strip() and _ENDS_IN_A_SEARCH.search(event.text):
        # Older clients report a search with no match as an error.
        event.outcome, event.inferred = "ok", bool(event.checks)
        return
    _keep_error(draft, event, output)
    _note_git(draft, event, ShellResult(), output)
    _note_changes(draft, event, None)


def succeed(draft: Draft, event: Command, record: Record, block: Block) -> None:
    result = part(record.result, ShellResult) or ShellResult()
    output = tools.shell_output(result, block)
    dumps.note_output(draft, event, output)
    moved = _BACKGROUND.match(output)
    if job := result.background_task_id or (moved and moved[1]):
        event.outcome = "pending"
        draft.mark.jobs[job] = event.call
        draft.mark.calls[event.call] = event
        return
    if result.interrupted:
        event.outcome = "interrupted"
        return
    # An interpreted code, such as grep's 1, is known only not to be 0.
    event.exit_code = None if result.return_code_interpretation else 0
    verdict = verdict_of(event.text, output)
    event.inferred = verdict != "passed"
    # What readback prints may quote the errors of other sessions.
    if verdict == "failed" and not runs_readback(event.text):
        event.outcome = "failed"
        _keep_error(draft, event, output)
    _note_git(draft, event, result, output)
    _note_changes(draft, event, result.bash_edit_diff)


def finish_typed(draft: Draft, event: Command, text: str) -> None:
    """A `!` command has no exit code, so its outcome is read from its output."""
    stdout, stderr = inside("bash-stdout", text), inside("bash-stderr", text)
    dumps.note_output(draft, event, stdout)
    event.outcome, event.inferred = ("failed" if error_lines(stderr) else "ok"), True
    if event.outcome == "failed":
        _keep_error(draft, event, stderr)
    _note_git(draft, event, ShellResult(), stdout)
    if event.outcome == "ok":
        _note_changes(draft, event, None)


def finish_job(draft: Draft, report: str, job: str = "") -> None:
    """End a background command from a notification, or from a tool that polled it."""
    job = job or inside("task-id", report) or inside("shell-id", report)
    status = inside("status", report)
    event = draft.mark.calls.get(draft.mark.jobs.get(job, ""))
    if not isinstance(event, Command) or status not in ("completed", "failed", "killed", "stopped"):
        return
    stated = _JOB_EXIT_CODE.search(inside("summary", report))
    code = stated[1] if stated else inside("exit_code", report)
    event.exit_code = int(code) if re.fullmatch(r"-?\d{1,10}", code) else None
    if status in ("killed", "stopped"):
        event.outcome = "interrupted"
    else:
        event.outcome = "failed" if event.exit_code or status == "failed" else "ok"
        event.inferred = event.outcome == "ok" and masks_status(event.text)
    event.ended = draft.mark.time
    del draft.mark.calls[event.call], draft.mark.jobs[job]
    draft.events[event.number] = event
    if event.outcome == "ok":
        _note_git(draft, event, ShellResult(), "")


def note_change(draft: Draft, change: Change) -> None:
    if not is_client_file(change.path):
        draft.note_work(flavour(change.path).dirname(change.path))


def _keep_error(draft: Draft, event: Command, output: str) -> None:
    if not draft.error_lines or event.call in draft.mark.sensitive:
        return
    if (lines := failure_lines(output)) and not prints_secrets(event.text):
        event.error = draft.clean("\n".join(lines), MAX_LENGTH - 1)


def _note_git(draft: Draft, event: Command, result: ShellResult, output: str) -> None:
    operation, command = result.git_operation, event.text
    made = commits_made(command, output, succeeded=event.outcome == "ok" or event.exit_code == 0)
    if operation and operation.commit and not any(commit.sha for commit in made):
        made[-1:] = [(made[-1] if made else MadeCommit("", ""))._replace(sha=operation.commit.sha)]
    for number, (sha, subject, amends) in enumerate(made):
        commit = Commit(draft.clean(subject, 200), sha=draft.clean(sha)[:12], amends=amends)
        draft.add(f"{event.call}/{sha or f'commit{number}'}", commit)
        draft.note_work(event.folder)
    url = operation.pr.url if operation and operation.pr else ""
    if not url and ("pr create" in command or "mr create" in command) and not event.exit_code:
        url = next(iter(_PULL_REQUEST.findall(output)), "")
    if url:
        draft.add(f"{event.call}/pr", PullRequest(draft.clean(url, 400)))


def _note_changes(draft: Draft, event: Command, edits: ShellEdits | None) -> None:
    effects = _inferred_effects(event)
    if not (effects or edits):
        return
    edits = edits or ShellEdits()
    effects |= dict.fromkeys(edits.created_files, "create")
    effects |= dict.fromkeys(edits.deleted_files, "delete")
    listed = {*edits.changed_files, *edits.created_files, *edits.deleted_files}
    recorded = {file.file_path: file for file in edits.files}
    for path in dict.fromkeys([*recorded, *edits.changed_files, *effects]):
        change = draft.add(f"{event.call}/{path}", Change(outcome="ok", by_command=True))
        change.path, change.tool, change.call = draft.clean_name(path), event.tool, event.call
        change.time, change.offset = event.time, event.offset
        change.result_offset, change.effect = event.result_offset, effects.get(path, "update")
        if file := recorded.get(path):
            change.added, change.removed = tools.line_counts(file.hunks)
            change.effect = _effect_of(file)
        else:
            change.inferred = path not in listed
        if not (change.inferred and LOG_FILE().search(path)):
            note_change(draft, change)


def _inferred_effects(event: Command) -> dict[str, Effect]:
    # A failure that is judged from the output comes after the shell has run every step.
    succeeded = event.outcome == "ok" or event.exit_code == 0
    line = CommandLine(event.text, event.folder, event.is_powershell)
    effects = {file.path: file.effect for file in written_files(line, succeeded=succeeded)}
    if event.outcome == "ok" and not event.is_powershell:
        for removal in removals(event.text, event.folder):
            effects[removal.path] = "delete"
            if removal.moved_to:
                effects[removal.moved_to] = "create"
    return effects


def _effect_of(file: ShellEdit) -> Effect:
    if file.created:
        return "create"
    return "delete" if file.deleted else "update"
