"""Joins tool calls to their outcomes. A call alone proves nothing."""

import re
from functools import lru_cache

from readback.language.choosing import takes_a_stance
from readback.language.code import defined_names
from readback.language.decisions import substance_of
from readback.language.prompts import plan_title
from readback.model import events
from readback.model.events import AnyToolUse, Call, Change, Command, Plan, ToolUse
from readback.paths import flavour, name_of
from readback.privacy.credential_files import is_credential_file
from readback.privacy.redaction import asks_for_credential
from readback.shell.effects import only_runs_readback
from readback.transcripts import dumps, runs, tools
from readback.transcripts.draft import Draft
from readback.transcripts.findings import REPORTER, findings_in
from readback.transcripts.lines import part
from readback.transcripts.records import Block, Record
from readback.transcripts.tools import CallInput, CallResult, EditInput, result_text
from readback.transcripts.typed import without_wrappers

_MAX_UNANSWERED = 200
_OWN_TOOL = re.compile(r"mcp__(?:\w*_)?readback__", re.IGNORECASE)
_TASK_NUMBER = re.compile(r"Task #(\w+)")
_POLLERS = ("TaskOutput", "BashOutput")
_KILLERS = ("TaskStop", "KillShell", "KillBash")


def begin(draft: Draft, block: Block) -> None:
    call_id = block.id or f"{draft.identity.session}@{draft.offset}"
    event: AnyToolUse
    if block.name == REPORTER and (findings := findings_in(block)):
        draft.add(call_id, events.Reply(draft.clean(findings)))
        return
    if block.name in tools.EDITORS:
        event = _begin_change(draft, call_id, part(block.input, EditInput) or EditInput())
    else:
        event = _begin_call(draft, call_id, block.name, part(block.input, CallInput) or CallInput())
    await_result(draft, event, call_id, block.name)


def await_result(draft: Draft, event: AnyToolUse, call_id: str, tool: str) -> None:
    event.tool, event.call, event.outcome = draft.clean_name(tool, 200), call_id, "pending"
    calls = draft.mark.calls
    calls[call_id] = event
    if len(calls) > _MAX_UNANSWERED:
        del calls[next(iter(calls))]


def finish(draft: Draft, record: Record, block: Block) -> bool:
    """Record a call's outcome. True if the person stopped the turn there."""
    event = draft.mark.calls.pop(block.tool_use_id, None)
    if not event:
        return False
    draft.events[event.number] = event
    event.result_offset = draft.offset
    if block.is_error:
        return _finish_error(draft, event, record, result_text(block))
    event.outcome = "ok"
    match event:
        case Command():
            runs.succeed(draft, event, record, block)
        case Change():
            _finish_change(draft, event, record, block)
            runs.note_change(draft, event)
        case events.Question() | Plan():
            _finish_choice(draft, event, part(record.result, CallResult) or CallResult())
        case events.Todo() if task := _TASK_NUMBER.match(result_text(block)):
            draft.facts.todos[task[1]] = event.text
        case Call() if event.tool in _POLLERS:
            runs.finish_job(draft, result_text(block)[:500], job=event.job)
        case Call() if event.tool in _KILLERS:
            runs.finish_job(draft, "<status>killed</status>", job=event.job)
        case Call():
            dumps.note_read(draft, event, block)
            event.read_whole = event.tool == tools.READER and bool(tools.whole_file_in(record))
    return False


def _begin_call(draft: Draft, call_id: str, tool: str, given: CallInput) -> AnyToolUse:
    if tool in tools.SHELLS and not only_runs_readback(given.command):
        about, is_powershell = given.description or "", tool == tools.POWERSHELL
        return runs.begin(draft, call_id, given.command, about, is_powershell=is_powershell)
    if tool in tools.SHELLS or _OWN_TOOL.match(tool):
        return draft.add(call_id, events.OwnCall())
    if tool == "ExitPlanMode":
        return draft.add(call_id, Plan(draft.clean(given.plan)))
    if tool == "AskUserQuestion":
        asked = "\n".join(question.question for question in given.questions)
        labels = ", ".join(o.label for question in given.questions for o in question.options)
        question = events.Question(draft.clean(asked), options=draft.clean(labels))
        draft.note_last_words(draft.add(call_id, question))
        return question
    if tool == "TaskCreate":
        return draft.add(call_id, events.Todo(draft.clean(given.subject, 500)))
    if tool in ("TodoWrite", "TaskUpdate"):
        _update_todos(draft, call_id, tool, given)
    # An MCP tool's `description` is its payload, such as the body of a ticket.
    described = "" if tool.startswith("mcp__") else given.skill or given.description or ""
    event = draft.add(call_id, Call(description=draft.clean(described, 200)))
    event.delegates, event.may_write = tool in tools.DELEGATORS, tools.may_write(tool)
    event.path = draft.clean_name(given.file_path or given.path or "", 1000)
    if job := given.job_id or given.bash_id or given.shell_id:
        event.job = draft.clean(job, 40)
    return event


def _update_todos(draft: Draft, call_id: str, tool: str, given: CallInput) -> None:
    todos = draft.facts.todos
    if tool == "TaskUpdate":
        if given.status in ("completed", "deleted"):
            todos.pop(str(given.task_id), None)
        return
    still_open = [draft.clean_name(t.content, 2000) for t in given.todos if t.status != "completed"]
    if new := [text for text in still_open if text not in todos]:
        draft.add(f"{call_id}/todo", events.Todo("\n".join(new)))
    if not draft.agent:
        draft.facts.todos = {text: text for text in still_open}


def _begin_change(draft: Draft, call_id: str, given: EditInput) -> Change:
    path, written = given.file_path or given.notebook_path, given.new_text()
    if path and draft.cwd:
        path = _absolute(draft.cwd, path)
    dumps.note_edit(draft, path, given)
    names = " ".join(defined_names(written))
    names = "" if names and is_credential_file(path) else names
    event = draft.add(
        call_id, Change(path=draft.clean_name(path), defines=draft.clean(names, 1000))
    )
    # Counted from the input, for results that come without a patch.
    event.added = _count_lines(written)
    for edit in given.replacements():
        old = edit.old_string.splitlines()
        shared = len(set(old).intersection(edit.new_string.splitlines()))
        event.added -= shared
        event.removed += len(old) - shared
    return event


def _finish_change(draft: Draft, event: Change, record: Record, block: Block) -> None:
    if result := part(record.result, tools.EditResult):
        dumps.note_original(draft, event, result)
    if result and result.structured_patch:
        event.added, event.removed = tools.line_counts(result.structured_patch)
    elif result and result.old_source:
        event.removed = _count_lines(result.old_source)
    created = result.type == "create" if result else result_text(block).startswith("File created")
    if created:
        event.effect = "create"


def _finish_choice(draft: Draft, event: ToolUse, result: CallResult) -> None:
    if isinstance(event, Plan):
        if result.plan and not event.text:
            event.text = draft.clean(result.plan)
        if event.text and not draft.agent:
            draft.decide(event.call, _by_user(substance_of(event.text), "approved plan"))
    for number, (question, answer) in enumerate(result.answers.items()):
        name, asked = f"{event.call}/{number}", draft.clean(question)
        typed = without_wrappers(answer if isinstance(answer, str) else ", ".join(answer))
        # The question tells the redactor what the answer is, as in "Which password?".
        said = draft.clean(f"{asked.rstrip('?')}: {typed}").removeprefix(f"{asked.rstrip('?')}: ")
        # An option that was offered is the assistant's wording, and no credential.
        if asks_for_credential(asked) and typed not in getattr(event, "options", ""):
            said = draft.clean(said, asked=True)
        draft.note_last_words(None)
        draft.add(name, events.Choice(said, question=asked))
        if "?" not in said:
            draft.decide(name, _by_user(f"{asked[:300]} → {said[:300]}", "answer"))


def _finish_error(draft: Draft, event: ToolUse, record: Record, text: str) -> bool:
    event.outcome = tools.outcome_of_error(record, text)
    if event.outcome == "failed" and isinstance(event, Command):
        runs.fail(draft, event, text)
    if reason := draft.clean_typed(tools.feedback_in(record, text)):
        draft.add(f"{event.call}/feedback", events.Feedback(reason))
        # To hold back a commit or a push for a moment decides nothing.
        only_waits = (
            isinstance(event, Command) and "git " in event.text and not takes_a_stance(reason)
        )
        if "?" not in reason and not only_waits:
            draft.decide(event.call, _by_user(reason[:300], f"refused {_subject(event)}"))
        return False
    return tools.stopped_by_person(record, text)


def _by_user(quote: str, how: str) -> events.Decision:
    return events.Decision(quote, author="user", how=how)


def _subject(call: ToolUse) -> str:
    match call:
        case Command():
            return f"`{' '.join(call.text[:60].split())}`"
        case Plan():
            return f"the plan {plan_title(call.text)[:60]}".strip()
        case Change() | Call():
            return f"{call.tool} {name_of(call.path)}".strip()
    return call.tool


@lru_cache(maxsize=256)
def _absolute(cwd: str, path: str) -> str:
    absolute: str = flavour(cwd).join(cwd, path)
    return absolute


def _count_lines(text: str) -> int:
    breaks = text.count("\n")
    return breaks + 1 if text and not text.endswith("\n") else breaks
