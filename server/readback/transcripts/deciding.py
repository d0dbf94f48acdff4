"""Reads decisions from the shape of an exchange: what was asked, said, and then changed.

A prompt that is not yet weighty enough waits for the changes that follow it.
"""

from readback.language import decisions
from readback.language.asking import closing_question
from readback.language.markdown import without_code_blocks
from readback.language.weighing import ENOUGH, weigh
from readback.model.events import Change, Command, Decision, Event, Plan, ToolUse
from readback.shell.dependencies import dependency_changes
from readback.transcripts.draft import Draft, Exchange, Tentative
from readback.transcripts.layout import is_client_file

_OFFER_LENGTH = 2_500
_MOST_FILES = 20


class Decider:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._state = draft.mark.exchange = draft.mark.exchange or Exchange()

    def hear(self, name: str, prompt: str, *, after_a_stop: bool) -> None:
        state = self._state
        offer = without_code_blocks(self._draft.text_of(state.reply))[-_OFFER_LENGTH:]
        state.reply, state.tentative, state.has_chosen = None, [], False
        state.changed_before, state.changed = state.changed or state.changed_before, []
        if weighed := weigh(prompt, offer, after_a_stop=after_a_stop):
            self._consider(Tentative(name, self._draft.mark.time, *weighed))

    def hear_plan(self, name: str, plan: Plan) -> None:
        self._state.reply, self._state.tentative = None, []
        self._draft.decide(
            name, Decision(decisions.substance_of(plan.text), author="user", how="approved plan")
        )

    def hear_reply(self, name: str, reply: Event) -> None:
        state = self._state
        state.reply = reply.number
        if not state.has_chosen and (quote := decisions.own_choice_in(reply.text)):
            state.has_chosen = True
            weight = ENOUGH if state.changed or not closing_question(reply.text) else ENOUGH - 1
            self._consider(
                Tentative(name, self._draft.mark.time, quote, "stated", weight, "assistant")
            )

    def see(self, call: ToolUse) -> None:
        """A call that has just had its result."""
        state, state.reply = self._state, None
        if call.outcome != "ok":
            return
        if isinstance(call, Command):
            for number, quote in enumerate(dependency_changes(call.text)):
                decision = Decision(quote, author="assistant", how="dependency")
                self._draft.decide(f"{call.call}/{number}", decision)
        elif isinstance(call, Change) and not is_client_file(call.path):
            waiting, state.tentative = state.tentative, []
            for one in waiting:
                self._consider(one, more=1 + (call.path in state.changed_before))
            if call.path not in state.changed:
                state.changed = [*state.changed[-_MOST_FILES:], call.path]

    def _consider(self, one: Tentative, more: int = 0) -> None:
        if one.weight + more >= ENOUGH:
            decision = Decision(one.quote, author=one.author, how=one.how)
            self._draft.decide(one.name, decision).time = one.time
        elif one.weight > 0:
            self._state.tentative.append(one)
