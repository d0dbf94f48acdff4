"""How much speaks for a prompt's being a decision, given what it replies to."""

from typing import NamedTuple

from readback.language import asks, choosing, decisions
from readback.language.asking import closing_question
from readback.language.markdown import LIST_MARKER
from readback.language.prompts import is_substantial
from readback.text import clip

ENOUGH = 3
_BARE_YES = 12


class Weighed(NamedTuple):
    quote: str
    how: str
    weight: int


def weigh(prompt: str, offer: str, *, after_a_stop: bool) -> Weighed | None:
    """`offer` is the end of the reply before, and `after_a_stop` that the person broke that off."""
    said = decisions.statements_in(prompt)
    if not said or asks.says_it_persists(said[0]) or asks.is_thanks(prompt):
        return None

    def quoted(replied_to: str, how: str, weight: int) -> Weighed:
        own = decisions.choice_among(said)
        return Weighed(own if how == "stated" else f"{replied_to} → {own}", how, weight)

    if option := decisions.option_picked(offer, " ".join(said)):
        is_chore = asks.is_housekeeping(option) and not is_substantial(prompt)
        return None if is_chore else quoted(option, "picked", ENOUGH)
    if asks.is_housekeeping(prompt):
        return None
    told = [one for one in said if not decisions.is_question(one)]
    is_stated = any(choosing.states_a_choice(one, alone=len(said) == 1) for one in told)
    question, words = closing_question(offer), asks.word_count(prompt)
    is_yes = asks.agrees(prompt) or (bool(question) and words < 3 and not asks.refuses(prompt))
    if offer and is_yes and words <= _BARE_YES and not is_stated:
        if not asks.accepted_part(question or "?", prompt) or asks.only_offers_a_chore(question):
            return None
        return quoted(decisions.proposal_in(offer), "agreed", ENOUGH - 1)
    weight = ENOUGH * is_stated + after_a_stop - 2 * asks.has_a_paste(prompt)
    weight += any(map(choosing.takes_a_stance, said)) + any(map(choosing.states_a_choice, said))
    how = "stated"
    if told and _answers(prompt, question, offer, is_plain=is_yes or is_stated, leans=weight > 0):
        how, weight = "answer", weight + 2 + _is_itemised(prompt)
    may_count = weight > 0 and (is_stated or _may_direct(prompt, said, told))
    return quoted(clip(question, 160), how, weight) if may_count else None


def _may_direct(prompt: str, said: list[str], told: list[str]) -> bool:
    """Not if it only asks, sends on an errand, or passes on someone else's words."""
    return (
        is_substantial(prompt)
        and bool(told or any(map(choosing.suggests, said)))
        and not any(map(asks.is_housekeeping, told))
        and not choosing.only_looks(said[0])
        and not choosing.is_impersonal(" ".join(said))
    )


def _answers(prompt: str, question: str, offer: str, *, is_plain: bool, leans: bool) -> bool:
    if not question or asks.only_offers_a_chore(question):
        return False
    if is_plain or asks.refuses(prompt) or _is_itemised(prompt):
        return True
    terms = set(choosing.terms_in(prompt[:1000]))
    asked, offered = (terms.intersection(choosing.terms_in(t)) for t in (question, offer[-800:]))
    return not choosing.is_an_offer(question) and bool(asked or len(offered) + leans > 1)


def _is_itemised(prompt: str) -> bool:
    """As an answer to several questions is."""
    return prompt[0].isalnum() and bool(LIST_MARKER().match(prompt))
