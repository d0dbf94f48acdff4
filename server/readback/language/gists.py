"""How a turn came out, in a sentence or two."""

import re
from collections.abc import Iterator

from readback.language.asking import COURTESY
from readback.language.markdown import LIST_MARKER, plain, sentences, without_code_blocks
from readback.matching import any_of, lazy
from readback.text import clip

_READ_LIMIT = 6000
_LENGTH = 200

_INTERJECTION = any_of(
    r"perfect|great|excellent|awesome|good|nice|ok(?:ay)?|alright|sure|got it|understood|right",
    r"(?:all )?(?:done|set)|ah|hmm+|thanks|success|absolutely",
    r"(?:good|great|fair|excellent) (?:catch|question|point|idea|call|news|insight)",
    r"you(?:'re| are| were) (?:absolutely )?(?:right|correct)",
    r"I see(?: the \w+)?(?: now)?",
)
_OPENING = lazy(
    rf"^ (?: {_INTERJECTION} (?: [.!,]+ (?:[ ]|$) | [ ]?[—–][ ]? | [ ]-[ ] | $ ) )+", re.IGNORECASE
)
_SIGNPOST = lazy(
    any_of(
        r"(?:now )?let me|here(?:'s| is| are)|now I (?:have|see|understand)|feel free",
        r"(?:\w+ )?summary(?: of [\w ]+)?\W*$",
    ),
    re.IGNORECASE,
)
_DANGLING = lazy(r"\b (?: like | so | now | is | are | by | with | that | to | as | shows? ) :$")


def gist(reply: str) -> str:
    """Return a plain sentence or two that say how a turn came out."""
    text = without_code_blocks(reply[:_READ_LIMIT])
    statements = _statements(text)
    first = next(statements, "")
    if not first:
        lines = (line.strip("#|> ") for line in text.splitlines() if not line.startswith("<"))
        return clip(plain(next(filter(None, lines), "")), _LENGTH)
    second = next(statements, "")
    fits = len(first) + len(second) < _LENGTH
    # After "All tests pass.", half of the next sentence says more than none of it.
    if second and not second.endswith("?") and (fits or len(first) < _LENGTH // 4):
        return clip(f"{first} {second}", _LENGTH)
    return clip(first, _LENGTH)


def _statements(text: str) -> Iterator[str]:
    """Yield the sentences that carry content, each with its closing punctuation."""
    lead_in = ""  # as in "Fixed by:", which the first item of a list completes
    for line in map(str.strip, text.splitlines()):
        if _is_layout(line):
            lead_in = ""
            continue
        for sentence in filter(None, map(_content, sentences(line))):
            if sentence.endswith(":") and (sentence.count(" ") < 5 or _DANGLING().search(sentence)):
                lead_in = f"{sentence} "
                continue
            if not sentence.rstrip("\"')").endswith((".", "!", "?", "。", "！", "？")):
                sentence = sentence.rstrip(":,;") + "."
            yield lead_in + sentence if LIST_MARKER().match(line) else sentence
            lead_in = ""


def _is_layout(line: str) -> bool:
    """Whether `line` is a heading, a bold label, a rule, a quote, a table row or a tag."""
    is_label = line.startswith("**") and line.endswith(("**", "**:")) and "." not in line[-4:]
    return line.startswith(("#", "|", ">", "---", "===", "<")) or (is_label and len(line) < 50)


def _content(sentence: str) -> str:
    """Return `sentence` as plain text without its interjections; "" if it says nothing."""
    whole = plain(sentence)
    rest = _OPENING().sub("", whole)
    if not any(map(str.isalpha, rest)) or _SIGNPOST().match(rest):
        return ""
    if rest.endswith("?") and COURTESY().search(rest):
        return ""
    return rest[0].upper() + rest[1:] if rest != whole and rest.split()[0].isalpha() else rest
