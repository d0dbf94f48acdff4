"""Reads a transcript from a bookmark on, through the allowlist, into events."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from io import BufferedReader
from typing import BinaryIO

from readback.model.events import Prompt, PullRequest, Reply, Title
from readback.model.session import DAMAGED, MISHANDLED, OVERSIZED
from readback.transcripts.chain import Chain
from readback.transcripts.checksums import move_past
from readback.transcripts.conversation import Conversation
from readback.transcripts.draft import MAX_PATH, Draft
from readback.transcripts.lines import NEWLINE, is_whole, lines, records, records_at
from readback.transcripts.records import (
    Billed,
    EmbeddedRecord,
    Record,
    RecordHead,
    allowlist,
    type_name,
)
from readback.transcripts.repositories import project_of

PASS_BYTES = 16 << 20
"""A pass stops after about this much, which keeps memory flat on a huge transcript."""
_READ_AHEAD = 1 << 18
_MESSAGES = ("user", "assistant")
_LATEST = datetime(2200, 1, 1).timestamp()
_parse_time = datetime.fromisoformat
_Handlers = dict[str, Callable[[Record], None]]


def read_pass(file: BinaryIO, draft: Draft, agent: str) -> bool:
    """Fill the draft and move its bookmark on. True if there is more to read."""
    # Long lines are read quickest from a large buffer, which the checksum's samples would waste.
    ahead = BufferedReader(file, _READ_AHEAD)  # type: ignore[type-var]
    try:
        more = _Reader(ahead, draft, agent).run()
    finally:
        ahead.detach()
    return more


class _Reader:
    def __init__(self, file: BinaryIO, draft: Draft, agent: str) -> None:
        self._file = file
        self._draft = draft
        self._agent = draft.agent = agent
        self._chain = Chain(draft.mark, file)
        self._talk = Conversation(draft, self._chain)
        self._ignored = allowlist().ignored
        self._branch = ""
        # Neither is capped: any one folder or parent may be what hides the session.
        self._folders = set(draft.identity.folders)
        self._parents = set(draft.identity.forked_from)

    def _handlers(self) -> _Handlers:
        """Not kept on the reader: that cycle would hold a file's events until a collection."""
        talk = self._talk
        handlers: _Handlers = {
            "user": talk.user,
            "assistant": talk.assistant,
            "queue-operation": talk.queue,
            "attachment/queued_command": talk.queued_command,
            "system/local_command": talk.local_command,
            "system/turn_duration": talk.turn_ended,
            "system/api_error": talk.api_error,
            "ai-title": self._title,
            "custom-title": self._title,
            "summary": self._summary,
            "pr-link": self._pull_request,
            "worktree-state": self._worktree,
            "relocated": self._relocated,
            "continued-in": self._continued,
            "system/scheduled_task_fire": talk.timer_fired,
            "last-prompt": self._chain.last_prompt,
            "cost-state": self._cost,
        }
        return {name: handlers[name] for name in allowlist().read if name != "progress"}

    def run(self) -> bool:
        draft, mark = self._draft, self._draft.mark
        stop, handlers = mark.offset + PASS_BYTES, self._handlers()
        for draft.offset, end, line in lines(self._file, mark.offset):
            if line is None:
                draft.skip(OVERSIZED)
            elif (is_ended := line[-1] == NEWLINE) or is_whole(line):
                found, sound = records(line)
                if not sound or (mark.mid_line and found):
                    draft.skip(DAMAGED)
                mark.mid_line = not is_ended
                for record in found:
                    self._take(record, handlers)
            else:
                break
            move_past(self._file, mark, end, line)
            if end >= stop:
                break
        self._talk.close()
        if draft.events and not draft.identity.first_key:
            said = (event for event in draft.events.values() if isinstance(event, Prompt | Reply))
            draft.identity.first_key = next((event.key for event in said), 0)
        return mark.offset >= stop

    def _take(self, record: RecordHead, handlers: _Handlers) -> None:
        draft = self._draft
        try:
            if (uuid := record.uuid) and not record.is_sidechain:
                self._chain.link(record, uuid, draft.offset)
                if uuid in draft.mark.summaries:
                    self._adopt_summary(uuid, draft.mark.summaries.pop(uuid))
            if record.type == "progress":  # A third of all records, and few of them matter.
                self._progress(record)
            elif record.type not in self._ignored:
                self._handle(record, handlers)
        except OSError:
            raise
        except Exception:
            draft.skip(MISHANDLED)

    def _handle(self, record: RecordHead, handlers: _Handlers) -> None:
        draft = self._draft
        is_message = record.type in _MESSAGES
        name = record.type if is_message else type_name(record)
        if not (handler := handlers.get(name)):
            if name not in self._ignored:
                draft.skip(draft.clean(name, 60))
        elif not isinstance(record, Record) or (is_message and record.message is None):
            draft.skip(DAMAGED)
        else:
            self._place(record)
            handler(record)
            fork = record.forked_from
            source = fork.session_id if fork else record.request_session_id or record.session_id
            if source and source != draft.identity.session and record.uuid:
                self._note_copy(source)

    def _place(self, record: Record) -> None:
        """Take the record's time, folder, branch and speaker as the current ones."""
        draft, facts = self._draft, self._draft.facts
        self._take_time(record)
        if not self._agent:
            draft.agent = (record.agent_id or "subagent")[:40] if record.is_sidechain else ""
        if record.git_branch and record.git_branch != self._branch:
            self._branch = record.git_branch
            facts.branch = "" if self._branch == "HEAD" else draft.clean(self._branch, 200)
        if record.cwd and record.cwd != draft.cwd:
            self._enter(record.cwd)
        if record.version and record.version != facts.version:
            facts.version = draft.clean(record.version, 20)
        if record.entrypoint:
            facts.headless = record.entrypoint.startswith("sdk")
            facts.in_desktop = record.entrypoint.startswith("claude-desktop")
        if not draft.identity.session:
            draft.identity.session = draft.clean(record.session_id or "", 100)

    def _take_time(self, record: Record) -> None:
        if record.timestamp:
            try:
                seconds = _parse_time(record.timestamp).timestamp()
            except (ValueError, OverflowError, OSError):
                seconds = 0.0
            if 0.0 < seconds < _LATEST:
                self._draft.mark.time = int(seconds * 1000.0 + 0.5)

    def _enter(self, cwd: str) -> None:
        identity = self._draft.identity
        self._draft.cwd = cwd = _as_path(cwd)
        identity.project = identity.project or self._draft.folders.project_of(cwd)
        if cwd not in self._folders:
            self._folders.add(cwd)
            identity.folders.append(cwd)

    def _note_copy(self, source: str) -> None:
        self._draft.facts.copied_events = self._draft.mark.events
        if source not in self._parents:
            self._parents.add(source)
            self._draft.identity.forked_from.append(source[:100])

    def _title(self, record: Record) -> None:
        draft, facts = self._draft, self._draft.facts
        title = draft.clean(record.custom_title or record.ai_title or record.summary or "", 200)
        if title and title not in (facts.custom_title, facts.client_title):
            draft.add(f"{draft.identity.session}/{draft.mark.events}/{title}", Title(title))
        if record.type == "custom-title":
            facts.custom_title = title
        elif title:
            facts.client_title = title

    def _summary(self, record: Record) -> None:
        """Most summaries describe another session. One is a title only if its leaf is here."""
        summaries = self._draft.mark.summaries
        if not record.leaf_uuid or (record.summary or "").startswith(("API Error", "Invalid API")):
            return
        if self._chain.find(record.leaf_uuid) is not None:
            self._title(record)
        elif len(summaries) < 200:
            summaries[record.leaf_uuid] = self._draft.offset

    def _adopt_summary(self, leaf: str, offset: int) -> None:
        with suppress(StopIteration):
            self._title(next(r for r in records_at(self._file, offset) if r.leaf_uuid == leaf))

    def _pull_request(self, record: Record) -> None:
        draft = self._draft
        url = draft.clean(record.pr_url or "", 400)
        if url and url not in draft.mark.pull_requests:
            draft.mark.pull_requests.append(url)
            draft.add(f"{url}/{record.timestamp}", PullRequest(url))

    def _progress(self, record: RecordHead) -> None:
        embedded = record.data.message if isinstance(record, Record) and record.data else None
        if isinstance(embedded, EmbeddedRecord) and isinstance(record, Record):
            self._take_time(record)
            self._draft.note_tokens(embedded.message or Billed())
            self._draft.note_activity()

    def _cost(self, record: Record) -> None:
        if record.total_cost and 0 < record.total_cost < 1e9:
            self._draft.facts.dollars[str(record.start_time)] = record.total_cost

    def _continued(self, record: Record) -> None:
        self._draft.facts.continued_in = self._draft.clean(
            record.continued_in_session_id or "", 100
        )

    def _relocated(self, record: Record) -> None:
        if record.relocated_cwd:
            self._enter(record.relocated_cwd)
            self._draft.facts.moved_to = project_of(self._draft.cwd)
            self._draft.note_project(self._draft.facts.moved_to)

    def _worktree(self, record: Record) -> None:
        if (worktree := record.worktree_session) and worktree.original_cwd:
            identity = self._draft.identity
            identity.project = identity.project or project_of(_as_path(worktree.original_cwd))


def _as_path(folder: str) -> str:
    """What the system can be asked about."""
    return folder[:MAX_PATH].replace("\0", "")
