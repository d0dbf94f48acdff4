"""The question on which a reply waits for the user."""

import re
from functools import lru_cache

from readback.language.markdown import LIST_MARKER, plain, sentences, without_code_blocks
from readback.matching import any_of, lazy
from readback.text import clip

_READ_LIMIT = 6000
_QUESTION_LENGTH = 300
# How much prose, options aside, may follow a question that is still waiting for its answer.
_AFTERWORD_LENGTH = 320

COURTESY = lazy(
    any_of(
        r"\b(?:anything|(?<!or )something) (?:else|more|further|specific|in particular)\b"
        r"(?! (?:changed|uses?|depends?|running|happened|before))",
        r"\b(?:how|what)(?: else)? (?:can|may) I (?:help|assist|do for)\b",
        r"\bwhat (?:else )?(?:would|do) you (?:like|want|need)(?: me)?"
        r"(?: to (?:do(?!\?)|work on|tackle|help (?:you )?with)| help with)"
        r"(?: next| today| now)?\?",
        r"\bwhat (?:are|shall|should) (?:we|you) work(?:ing)? on\b",
        r"\bwhat(?:'s| is) (?:next|up|on your mind)\?",
        r"\bany (?:(?:other|more|further) (?:questions|changes|tasks)|questions)\b",
        r"\b(?:let me know if|how are you|need anything)\b",
        r"\bdoes th(?:at|is) (?:help|clarify|clear|answer)\b",
        r"^(?:does th(?:at|is) )?makes? sense\?",
        r"还有(?:什么|其他)|有什么(?:可以|我能)|(?:他|ほか)に(?:何|なに)|お手伝い|도와드릴까요",
    ),
    re.IGNORECASE,
)
_OFFER = lazy(
    any_of("should I|shall |want me|do you want|would you|which|are you thinking"), re.IGNORECASE
)
_ADDRESSES_USER = lazy(
    any_of(
        r"\b(?:you|your|we|I|me|should|shall|want|which|prefer|ready|ok|okay|proceed|thoughts)\b",
        r"\b(?:sounds?|looks? (?:right|good))\b",
        r"[\u3000-\ud7ff]",  # Chinese, Japanese and Korean get the benefit of the doubt
    ),
    re.IGNORECASE,
)
_ANSWERS_ITSELF = lazy(
    any_of(
        r"(?:because|yes|no|nope|not really|(?:it )?turns out|the answer|good question)\b",
        r"let me (?!know)|let's (?:see|check|find)",
    ),
    re.IGNORECASE,
)
_ASKS_FOR_ANSWERS = lazy(r"(?i) \b (?: questions? | clarif\w+ | confirm | decide | know | you ) \b")
_REQUEST = lazy(
    any_of(
        r"please (?:confirm|choose|pick|decide|clarify)\b",
        r"(?:please |just )?(?:let me know|tell me) (?:which|whether)\b",
    ),
    re.IGNORECASE,
)
_REQUEST_HINTS = ("please", "which", "whether")
_QUESTION_MARKS = ("?", "？", "؟")


@lru_cache(maxsize=256)
def closing_question(reply: str) -> str:
    """Return the question on which `reply` waits for the user, or ""."""
    return _question(reply) or _request(reply)


def _request(reply: str) -> str:
    """Return a last sentence that asks for a choice without a question mark."""
    last_line = without_code_blocks(reply)[-_READ_LIMIT:].rstrip().rpartition("\n")[2]
    if not any(map(last_line.lower().__contains__, _REQUEST_HINTS)):
        return ""
    last = plain("".join([*sentences(last_line)][-1:]))
    return clip(last, _QUESTION_LENGTH) if _REQUEST().match(last) else ""


def _question(reply: str) -> str:
    if not any(mark in reply for mark in (*_QUESTION_MARKS, "me to:")):
        return ""
    options: list[str] = []
    afterword: list[str] = []
    for line in reversed(without_code_blocks(reply)[-_READ_LIMIT:].splitlines()):
        if not line.strip() or line.lstrip().startswith((">", "|", "---")):
            continue
        parts = [_spoken(part) for part in sentences(line.lstrip("# "))]
        if LIST_MARKER().match(line) or line.startswith(("  ", "\t")):
            options[:0] = parts
            continue
        question = _question_in(parts, afterword, line) or _question_among(options, parts)
        afterword += reversed(parts)
        if question or sum(map(len, afterword)) > _AFTERWORD_LENGTH:
            return clip(question, _QUESTION_LENGTH)
        options.clear()
    return clip(_question_among(options, []), _QUESTION_LENGTH)


def _spoken(sentence: str) -> str:
    """Return plain text, in which a question mark that belongs to code ends no question."""
    return plain(sentence) + ("." if sentence.endswith("?`") else "")


def _question_in(parts: list[str], afterword: list[str], line: str) -> str:
    """Return the last of a line's sentences that asks the user something."""
    for at in reversed(range(len(parts))):
        following = afterword + parts[:at:-1]
        if sum(map(len, following)) > _AFTERWORD_LENGTH:
            break
        if _is_question(parts[at]) and _awaits_answer(parts[at], following, line):
            continues = at > 0 and parts[at].startswith("Or ") and _is_question(parts[at - 1])
            return " ".join(parts[at - continues : at + 1])
    return ""


def _question_among(items: list[str], lead_in: list[str]) -> str:
    """Return what a list asks: "Should I:" with its options, or the first of several questions."""
    heading = lead_in[-1] if lead_in else ""
    if heading.endswith(":") and items and _OFFER().match(heading):
        return f"{heading} {'; '.join(item.rstrip('.') for item in items)}"
    for item in filter(_is_question, items):
        if _ADDRESSES_USER().search(item) or _ASKS_FOR_ANSWERS().search(heading):
            return item
    return ""


def _is_question(sentence: str) -> bool:
    if not sentence.rstrip("*_)").endswith(_QUESTION_MARKS) or sentence.count('"') % 2:
        return False
    if "://" in sentence.rpartition(" ")[2] and not _ADDRESSES_USER().search(sentence):
        return False
    # "Should I push, or is there anything else?" still asks for a go-ahead, in either order.
    choices = sentence.split(" or ")
    offers = len(choices) > 1 and any(
        _OFFER().match(c) and not COURTESY().search(c) for c in choices
    )
    return offers or not COURTESY().search(sentence)


def _awaits_answer(question: str, afterword: list[str], line: str) -> bool:
    """Tell a real question from a rhetorical one by what follows it (given last to first)."""
    if all(sentence.startswith(("(", "[")) for sentence in afterword):
        return not line.startswith("#") or _OFFER().match(question) is not None
    if line.startswith("#") or _ANSWERS_ITSELF().match(afterword[-1]):
        return False
    if _ADDRESSES_USER().search(question):
        return True
    return not question.lower().startswith(("why", "so ", "the ")) and any(
        _ADDRESSES_USER().search(sentence) or sentence.startswith("If ") for sentence in afterword
    )
