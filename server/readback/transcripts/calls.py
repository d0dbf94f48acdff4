"""Joins tool calls to their outcomes. A call alone proves nothing."""

import re
from functools import lru_cache

from readback.language.code import defined_names
from readback.paths import flavour, name_of
from readback.privacy.credential_files import is_credential_file
from readback.shell.effects import only_runs_readback
from readback.transcripts import commands
from readback.transcripts.draft import Draft
from readback.transcripts.events import Event
from readback.transcripts.goals import plan_title
from readback.transcripts.lines import part
from readback.transcripts.outcomes import feedback_in, outcome_of_error, stopped_by_person
from readback.transcripts.records import Block, Record
from readback.transcripts.tools import (
    EDITORS,
    SHELLS,
    CallInput,
    CallResult,
    EditInput,
    EditResult,
    line_counts,
    result_text,
)
from readback.transcripts.typed import without_wrappers

_MAX_UNANSWERED = 200
_OWN_TOOL = re.compile(r"mcp__(?:\w*_)?readback__", re.IGNORECASE)
_TASK_NUMBER = re.compile(r"Task #(\w+)")
_POLLERS = ("TaskOutput", "BashOutput")
_KILLERS = ("TaskStop", "KillShell", "KillBash")


def begin(draft: Draft, block: Block) -> None:
    call_id = block.id or f"{draft.identity.session}@{draft.offset}"
    if block.name in EDITORS:
        event = _begin_change(draft, call_id, part(block.input, EditInput) or EditInput())
    else:
        event = _begin_call(draft, call_id, block.name, part(block.input, CallInput) or CallInput())
    await_result(draft, event, call_id, block.name)


def await_result(draft: Draft, event: Event, call_id: str, tool: str) -> None:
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
    event.result = draft.offset
    if block.is_error:
        return _finish_error(draft, event, record, result_text(block))
    event.outcome = "ok"
    if event.kind == "command":
        commands.succeed(draft, event, record, block)
    elif event.kind == "change":
        _finish_change(event, record, block)
    elif event.kind in ("question", "plan"):
        _finish_choice(draft, event, part(record.result, CallResult) or CallResult())
    elif event.tool == "TaskCreate" and (task := _TASK_NUMBER.match(result_text(block))):
        draft.facts.todos[task[1]] = event.text
    elif event.tool in _POLLERS:
        commands.finish_job(draft, result_text(block)[:500], job=event.checks)
    elif event.tool in _KILLERS:
        commands.finish_job(draft, "<status>killed</status>", job=event.checks)
    return False


def _begin_call(draft: Draft, call_id: str, tool: str, given: CallInput) -> Event:
    if tool in SHELLS and not only_runs_readback(given.command):
        return commands.begin(draft, call_id, given.command, given.description or "")
    if tool in SHELLS or _OWN_TOOL.match(tool):
        return draft.add("own", call_id)
    if tool == "ExitPlanMode":
        return draft.add("plan", call_id, draft.clean(given.plan))
    if tool == "AskUserQuestion":
        asked = "\n".join(question.question for question in given.questions)
        labels = ", ".join(o.label for question in given.questions for o in question.options)
        return draft.add("question", call_id, draft.clean(asked), draft.clean(labels))
    if tool == "TaskCreate":
        return draft.add("todo", call_id, draft.clean(given.subject, 500))
    if tool in ("TodoWrite", "TaskUpdate"):
        _update_todos(draft, call_id, tool, given)
    # An MCP tool's `description` is its payload, such as the body of a ticket.
    described = "" if tool.startswith("mcp__") else given.skill or given.description or ""
    event = draft.add("call", call_id, detail=draft.clean(described, 200))
    event.path = draft.clean_name(given.file_path or given.path or "", 1000)
    if job := given.job_id or given.bash_id or given.shell_id:
        event.checks = draft.clean(job, 40)
    return event


def _update_todos(draft: Draft, call_id: str, tool: str, given: CallInput) -> None:
    todos = draft.facts.todos
    if tool == "TaskUpdate":
        if given.status in ("completed", "deleted"):
            todos.pop(str(given.task_id), None)
        return
    still_open = [draft.clean_name(t.content, 2000) for t in given.todos if t.status != "completed"]
    if new := [text for text in still_open if text not in todos]:
        draft.add("todo", f"{call_id}/todo", "\n".join(new))
    if not draft.agent:
        draft.facts.todos = {text: text for text in still_open}


def _begin_change(draft: Draft, call_id: str, given: EditInput) -> Event:
    path, written = given.file_path or given.notebook_path, given.new_text()
    if path and draft.cwd:
        path = _absolute(draft.cwd, path)
    names = " ".join(defined_names(written))
    names = "" if names and is_credential_file(path) else names
    event = draft.add("change", call_id, detail=draft.clean(names, 1000))
    event.path, event.change = draft.clean_name(path), "update"
    # Counted from the input, for results that come without a patch.
    event.added = _count_lines(written)
    for edit in given.replacements():
        old = edit.old_string.splitlines()
        shared = len(set(old).intersection(edit.new_string.splitlines()))
        event.added -= shared
        event.removed += len(old) - shared
    return event


def _finish_change(event: Event, record: Record, block: Block) -> None:
    result = part(record.result, EditResult)
    if result and result.structured_patch:
        event.added, event.removed = line_counts(result.structured_patch)
    elif result and result.old_source:
        event.removed = _count_lines(result.old_source)
    created = result.type == "create" if result else result_text(block).startswith("File created")
    if created:
        event.change = "create"


def _finish_choice(draft: Draft, event: Event, result: CallResult) -> None:
    if event.kind == "plan":
        if result.plan and not event.text:
            event.text = draft.clean(result.plan)
        if event.text and not draft.agent:
            draft.decide(event.call, plan_title(event.text)[:300], "user", "approved plan")
    for number, (question, answer) in enumerate(result.answers.items()):
        name, asked = f"{event.call}/{number}", draft.clean(question)
        typed = without_wrappers(answer if isinstance(answer, str) else ", ".join(answer))
        # The question tells the redactor what the answer is, as in "Which password?".
        said = draft.clean(f"{asked.rstrip('?')}: {typed}").removeprefix(f"{asked.rstrip('?')}: ")
        draft.add("answer", name, said, asked)
        if "?" not in said:
            draft.decide(name, f"{asked[:300]} → {said[:300]}", "user", "answer")


def _finish_error(draft: Draft, event: Event, record: Record, text: str) -> bool:
    event.outcome = outcome_of_error(record, text)
    if event.outcome == "failed" and event.kind == "command":
        commands.fail(draft, event, text)
    if reason := draft.clean(feedback_in(record, text)):
        draft.add("feedback", f"{event.call}/feedback", reason)
        if "?" not in reason:
            draft.decide(event.call, reason[:300], "user", f"refused {_subject(event)}")
        return False
    return stopped_by_person(record, text)


def _subject(call: Event) -> str:
    if call.kind == "command":
        return f"`{' '.join(call.text[:60].split())}`"
    if call.kind == "plan":
        return f"the plan {plan_title(call.text)[:60]}".strip()
    return f"{call.tool} {name_of(call.path)}".strip()


@lru_cache(maxsize=256)
def _absolute(cwd: str, path: str) -> str:
    absolute: str = flavour(cwd).join(cwd, path)
    return absolute


def _count_lines(text: str) -> int:
    breaks = text.count("\n")
    return breaks + 1 if text and not text.endswith("\n") else breaks
