"""Turns what the person and the assistant said into events, and follows how the turn ends."""

import re

from msgspec.structs import replace

from readback.language.asking import closing_question
from readback.language.code_blocks import set_aside
from readback.language.prompts import is_correction, plan_title
from readback.model import events
from readback.model.events import Command, Plan, Prompt, Question, Reply, SlashCommand, key_of
from readback.model.session import Ending
from readback.shell.effects import only_runs_readback
from readback.transcripts import calls, runs
from readback.transcripts.chain import Chain
from readback.transcripts.deciding import Decider
from readback.transcripts.draft import MAX_TEXT, Draft
from readback.transcripts.records import Content, Record, texts_of
from readback.transcripts.tools import TYPED_SHELL
from readback.transcripts.typed import Said, classify, from_channel, summary_text

MAX_SCRIPTED_PROMPT = 8_000
_OWN_COMMAND = re.compile(r"/(?:readback|mcp__\w*readback__\w+)(?:[:\s]|$)")
_SLASH_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")
_CLIENT_ERROR = re.compile(
    r"API Error|limit|Invalid API key|Credit balance|too long|/login", re.IGNORECASE
)


class Conversation:
    def __init__(self, draft: Draft, chain: Chain) -> None:
        self._draft = draft
        self._chain = chain
        self._decider = Decider(draft)
        self._last_reply: str | None = None

    def user(self, record: Record) -> None:
        draft = self._draft
        content = record.message.content if record.message else None
        if not draft.mark.own_turn and not record.is_meta:
            draft.note_activity()
        if isinstance(content, list):
            results, stopped = 0, draft.tail.ending == "interrupted"
            for block in content:
                if block.type == "tool_result":
                    results += 1
                    call = draft.mark.calls.get(block.tool_use_id or "")
                    stopped |= calls.finish(draft, record, block)
                    if call and not draft.agent:
                        self._decider.see(call)
            if results:
                self._end_on("interrupted" if stopped else "open")
            if results == len(content):
                return
        if record.is_compact_summary:
            self._say(events.Compaction, record, summary_text("\n".join(texts_of(content))))
        elif record.turn_origin == "scheduled":
            self._trigger(record, "timer")
        elif not record.is_meta or _author(record) == "channel":
            for said in _said_in(content, _author(record)):
                self._hear(record, said)

    def assistant(self, record: Record) -> None:
        draft, message = self._draft, record.message
        if not message:
            return
        model = draft.note_tokens(message)
        if draft.agent in draft.mark.warm_ups:
            return
        if not draft.mark.own_turn:
            draft.note_activity(model)
        texts = texts_of(message.content)
        if texts and draft.agent and not (record.parent_uuid or draft.mark.events):
            # Some clients record a warm-up ping's reply without its prompt.
            draft.mark.warm_ups.append(draft.agent)
            return
        if texts and (text := "\n".join(texts).strip()):
            self._reply(record, text, synthetic=message.model == "<synthetic>")
            if message.stop_reason == "tool_use":
                self._end_on("open")
            elif message.stop_reason == "end_turn":
                self._end_own_turn()
        for block in message.content if isinstance(message.content, list) else ():
            if block.type == "tool_use":
                calls.begin(draft, block)
                self._end_on("open")

    def queue(self, record: Record) -> None:
        """A message that leaves the queue by `remove` was absorbed mid-turn, with no record."""
        draft, queue = self._draft, self._draft.mark.queue
        text = self._typed_mid_turn(record.content, "")
        if record.operation == "enqueue":
            queue[:] = [*queue[-50:], text]
        elif record.operation == "popAll":
            queue.clear()
        elif queue:
            text = queue.pop(queue.index(text) if record.content and text in queue else 0)
            if record.operation == "remove" and text:
                self._absorb(f"{record.timestamp}/{text}", text)
                draft.mark.absorbed = [*draft.mark.absorbed[-20:], text]

    def queued_command(self, record: Record) -> None:
        attachment = record.attachment
        if not attachment:
            return
        author = attachment.origin.kind if attachment.origin else ""
        if attachment.command_mode not in (None, "prompt"):
            author = "system"
        text = self._typed_mid_turn(attachment.prompt, author)
        if text and not self._was_absorbed(text, record):
            self._absorb(self._name(record), text)
            mark = self._draft.mark
            mark.queue = ["" if queued == text else queued for queued in mark.queue]

    def local_command(self, record: Record) -> None:
        for said in _said_in(record.content, ""):
            if said.source == "builtin":
                self._builtin(record, said.text)

    def timer_fired(self, record: Record) -> None:
        self._draft.mark.timer_prompt = key_of((record.prompt or "").strip())

    def turn_ended(self, _: Record) -> None:
        self._end_own_turn()
        if self._draft.tail.ending == "open" and not self._draft.agent:
            self._draft.tail.ending = "done"

    def api_error(self, _: Record) -> None:
        if self._draft.tail.ending == "open":
            self._end_on("error", "The API request failed and was being retried")

    def close(self) -> None:
        """Work out what the last turn waits on. Only the last is worth the cost."""
        tail = self._draft.tail
        self._look_for_question()
        if tail.ending == "done" and (earlier := self._draft.mark.unanswered):
            tail.ending, tail.time, tail.text = "asked", earlier.time, earlier.text
        for event in self._draft.mark.calls.values() if tail.ending == "open" else ():
            if isinstance(event, Question) and event.time >= tail.turn_began:
                tail.ending, tail.text = "question", event.text
            elif isinstance(event, Plan) and event.time >= tail.turn_began:
                tail.ending, tail.text = "plan", plan_title(event.text)

    def _look_for_question(self) -> None:
        tail = self._draft.tail
        if tail.ending == "done" and self._last_reply:
            tail.text = closing_question(self._last_reply)
            tail.ending = "asked" if tail.text else "done"

    def _trigger(self, record: Record, sender: events.Sender, text: str = "") -> None:
        """Only the person answers a question, so one that waits outlasts this turn."""
        draft = self._draft
        self._end_own_turn()
        draft.add(self._name(record), events.Trigger(draft.clean(set_aside(text)), sender=sender))
        if draft.agent:
            return
        self._look_for_question()
        if draft.tail.ending == "asked":
            draft.mark.unanswered = replace(draft.tail)
        if sender != "job" and not draft.facts.prompts and draft.facts.opened_by == "person":
            draft.facts.opened_by = sender

    def _hear(self, record: Record, said: Said) -> None:
        draft = self._draft
        match said.source:
            case "typed" if draft.agent:
                self._brief(record, said.text)
            case "typed" if self._is_timers(said) and _author(record) != "human":
                self._trigger(record, "timer")
            case "agent" | "timer":
                self._trigger(record, said.source, said.text)
            case "note":
                self._chain.pass_over_aside()
                draft.add(self._name(record), Prompt(draft.clean(said.text), is_note=True))
            case "typed" | "custom" | "plan" if not draft.agent:
                self._prompt(record, said)
            case "builtin":
                self._builtin(record, said.text)
            case "shell" if not only_runs_readback(said.text):
                event = runs.begin(draft, self._name(record), said.text, "")
                event.by_user = True
                calls.await_result(draft, event, self._name(record), TYPED_SHELL)
                draft.facts.ended = max(draft.facts.ended, draft.mark.time)
            case "shell_output":
                self._shell_output(said.text)
            case "summary":
                self._say(events.Compaction, record, said.text)
            case "notification":
                self._trigger(record, "job")
                runs.finish_job(draft, said.text)
            case "interrupt" if draft.mark.events:
                draft.add(self._name(record), events.Notice(events.INTERRUPTION))
                self._end_on("interrupted")

    def _prompt(self, record: Record, said: Said) -> None:
        draft, name = self._draft, self._name(record)
        if said.source == "custom":
            self._chain.pass_over_aside()
        self._chain.begin_turn(record, draft.offset)
        draft.tail.turn_began = draft.mark.time
        draft.mark.own_turn = bool(_OWN_COMMAND.match(said.text))
        if draft.mark.own_turn:
            return
        limit = MAX_SCRIPTED_PROMPT if draft.facts.headless else MAX_TEXT
        text = draft.clean_typed(said.text, limit)
        draft.note_last_words(None)
        if said.source == "plan":
            plan = draft.add(name, Plan(text, outcome="ok", handed_from=draft.clean(said.origin)))
            self._decider.hear_plan(name, plan)
        elif said.source == "custom":
            draft.add(name, SlashCommand(text, starts_work=True))
        elif not self._was_absorbed(text, record):
            self._absorb(name, text)
        draft.mark.absorbed.clear()
        draft.mark.unanswered, draft.facts.continued_in = None, ""
        draft.facts.prompts += 1
        self._end_on("open")

    def _end_own_turn(self) -> None:
        if not self._draft.agent:
            self._draft.mark.own_turn = False

    def _absorb(self, name: str, text: str) -> None:
        self._draft.add(name, Prompt(text, is_correction=is_correction(text)))
        self._decider.hear(name, text, after_a_stop=self._draft.tail.ending == "interrupted")
        self._draft.mark.unanswered = None

    def _is_timers(self, said: Said) -> bool:
        timers = self._draft.mark.timer_prompt
        return bool(timers) and timers == key_of(said.text)

    def _was_absorbed(self, text: str, record: Record) -> bool:
        absorbed = self._draft.mark.absorbed
        if text not in absorbed or record.prompt_source == "typed":
            return False
        absorbed.remove(text)
        return True

    def _typed_mid_turn(self, content: Content, author: str) -> str:
        typed = ""
        for said in _said_in(content, author):
            if said.source == "notification":
                runs.finish_job(self._draft, said.text)
            elif said.source == "typed" and not _SLASH_COMMAND.match(said.text):
                typed = "" if self._is_timers(said) else self._draft.clean_typed(said.text)
        return typed

    def _brief(self, record: Record, text: str) -> None:
        if text == "Warmup":
            self._draft.mark.warm_ups.append(self._draft.agent)
        else:
            self._draft.mark.warm_ups = [
                a for a in self._draft.mark.warm_ups if a != self._draft.agent
            ]
            self._say(events.Brief, record, text)

    def _builtin(self, record: Record, line: str) -> None:
        self._chain.pass_over_aside()
        if _OWN_COMMAND.match(line):
            self._draft.mark.own_turn = True
        elif line.startswith("/goal "):
            self._prompt(record, Said("custom", line))  # Built in, but it sets Claude to work.
        elif " " in line:
            self._say(SlashCommand, record, line)
        elif line == "/clear" and not self._draft.mark.events:
            self._draft.facts.after_clear = True

    def _shell_output(self, text: str) -> None:
        draft = self._draft
        if typed := [c for c in draft.mark.calls.values() if isinstance(c, Command) and c.by_user]:
            event = draft.events[typed[-1].number] = typed[-1]
            del draft.mark.calls[event.call]
            event.result_offset = draft.offset
            runs.finish_typed(draft, event, text)

    def _reply(self, record: Record, text: str, *, synthetic: bool) -> None:
        draft = self._draft
        if record.is_api_error_message or (synthetic and _CLIENT_ERROR.search(text[:200])):
            notice = draft.add(self._name(record), events.Notice(draft.clean(text, 300)))
            self._end_on("error", notice.text)
        elif not draft.mark.own_turn and text not in ("No response requested.", "(no content)"):
            reply = self._say(Reply, record, text)
            self._end_on("done")
            draft.note_last_words(reply)
            if not draft.agent:
                self._last_reply = reply.text
                self._decider.hear_reply(self._name(record), reply)

    def _say(
        self,
        kind: type[events.Compaction | events.Brief | SlashCommand | Reply],
        record: Record,
        text: str,
    ) -> events.Event:
        draft = self._draft
        takes_orders = draft.agent or (draft.facts.opened_by == "agent" and not draft.facts.prompts)
        if takes_orders or kind is events.Compaction:
            text = set_aside(text)
        return draft.add(self._name(record), kind(draft.clean(text)))

    def _end_on(self, ending: Ending, text: str = "") -> None:
        draft, now = self._draft, self._draft.mark.time
        # Asking readback is not work, and it leaves an earlier question as it stood.
        if draft.mark.own_turn:
            return
        if now > draft.facts.ended:
            draft.facts.ended = now
        if not draft.agent:
            tail = draft.tail
            tail.ending, tail.time, tail.text = ending, now, text
            self._last_reply = None

    def _name(self, record: Record) -> str:
        return record.uuid or f"{self._draft.identity.session}@{self._draft.offset}"


def _author(record: Record) -> str:
    if record.origin:
        return record.origin.kind
    return "system" if record.prompt_source == "system" else ""


def _said_in(content: Content, author: str) -> list[Said]:
    """The pieces of a message, with all that was typed joined into one."""
    texts = texts_of(content)
    if author == "channel":
        texts, author = list(map(from_channel, texts)), "human"
    pieces = [classify(text, by_human=author == "human") for text in texts]
    typed = "\n".join(said.text for said in pieces if said.source == "typed")
    others = [said for said in pieces if said.source != "typed"]
    if not typed:
        return others
    if author in ("", "human"):
        return [*others, Said("typed", typed)]
    return [*others, Said("notification" if author in ("task-notification", "system") else "agent")]
