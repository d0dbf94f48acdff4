"""The words in which a decision is quoted: the choice, and the reason if one was given."""

from readback.language import asks
from readback.language.asking import closing_question
from readback.language.choosing import is_own_choice, may_hold_own_choice, states_a_choice
from readback.language.markdown import LIST_MARKER, plain, sentences, without_code_blocks
from readback.language.prompts import plan_title
from readback.matching import lazy
from readback.text import clip, joined

_LENGTH = 320
_READ_LIMIT = 6_000
_PICK = lazy(
    r"""(?i) (?: ^ \W* (?: (?:ok|okay|yes|i[ ]think) \W+ )?
                 (?= \w \s* (?: [)+,&] | \.?$ | [ ]and[ ]\w\b ) )
               | \b (?: options? | opción | opção | variante? | вариант ) [ ] | (?<!\w) \# | 方案 )
        ( [1-9a-e] ) \b"""
)
_OPTION = lazy(r"(?i) [-*\#\s|]*+ (?: option[ ] | \( | \# )? ( [1-9a-e] ) [.):|\s—*-]{2,}+ (?=\S)")
_APPROACH = lazy(
    r"(?im) ^ \#+ [ ] .{0,20}? (?: approach | solution | design | decision | fix\b | goal ) .* \n"
)


def statements_in(prompt: str) -> list[str]:
    """The person's own sentences, without what they pasted."""
    return [one for line in asks.own_lines(prompt[:_READ_LIMIT]) for one in sentences(line)]


def choice_among(statements: list[str]) -> str:
    """From the first that states a choice, since the reason tends to follow."""
    told = [one for one in statements if not is_question(one)]
    start = next((at for at, one in enumerate(told) if states_a_choice(one)), 0)
    is_short = sum(map(len, statements)) <= _LENGTH
    return clip(" ".join(statements if is_short or not told else told[start:]), _LENGTH)


def is_question(sentence: str) -> bool:
    return sentence.rstrip("\"')* ").endswith(("?", "？"))


def option_picked(offer: str, answer: str) -> str:
    """The option of the assistant's that an answer such as "B" names, or else its question."""
    if not (pick := _PICK().search(answer[:200])):
        return ""
    options = filter(None, map(_OPTION().match, reversed(offer.splitlines())))
    named = (
        plain(o.string[o.end() :]).strip("|* ") for o in options if o[1].lower() == pick[1].lower()
    )
    return clip(next((one for one in named if not is_question(one)), closing_question(offer)), 200)


def proposal_in(offer: str) -> str:
    """The end of a reply. "Shall I do that?" says nothing without the sentences before it."""
    lines = (line for line in offer.splitlines() if not line.lstrip().startswith(("|", "---")))
    told = [plain(one) for line in lines for one in sentences(line.lstrip("# "))]
    kept: list[str] = []
    while told and (not kept or sum(map(len, kept)) + len(told[-1]) < _LENGTH):
        kept.insert(0, told.pop())
    return clip(" ".join(kept), _LENGTH)


def substance_of(plan: str) -> str:
    """Its title, and the start of the part that says how."""
    text, title = without_code_blocks(plan[:_READ_LIMIT]), plan_title(plan)
    section = _APPROACH().search(text, text.find("\n") + 1)
    lines = (text[section.end() :] if section else text.strip().partition("\n")[2]).splitlines()
    prose = (line for line in lines if not line.lstrip().startswith(("#", "|", "---", "**File")))
    body = (line[m.end() :] if (m := LIST_MARKER().match(line)) else line for line in prose)
    return clip(joined(": ", title, plain(" ".join(body)[: 2 * _LENGTH])), _LENGTH)


def own_choice_in(reply: str) -> str:
    """A sentence in which the assistant takes one way and not another."""
    if not may_hold_own_choice(reply):
        return ""
    lines = without_code_blocks(reply[:_READ_LIMIT]).splitlines()
    spoken = (line for line in lines if may_hold_own_choice(line) and line[:1] not in ">|")
    found = (one for line in spoken for one in sentences(line) if len(one) <= _LENGTH)
    return next((plain(one) for one in found if not is_question(one) and is_own_choice(one)), "")
