"""How a turn came out, in a sentence or two."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from readback.language.asking import COURTESY
from readback.language.asks import word_count
from readback.language.markdown import LIST_MARKER, plain, sentences, without_code_blocks
from readback.matching import any_of, lazy
from readback.text import clip

_READ_LIMIT = 6000
_LENGTH = 200
_MOST_STATEMENTS = 10
_REFERS_BACK = ("It ", "They ", "This is ", "These ", "Both ")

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
        r"(?:now )?(?:let me|here(?:'s| is| are))|now I (?:have|see|understand)|feel free",
        r"(?:\w+ )?summary(?: of [\w ]+)?\W*$",
    ),
    re.IGNORECASE,
)
_DANGLING = lazy(r"\b (?: like | so | now | is | are | by | with | that | to | as | shows? ) :$")
_CHECK = any_of(
    r"tests?|checks?|lint\w*|builds?|ci|suite|fmt|formatting|type ?check\w*",
    r"everything|all|it|they|code",
)
_PASSES = r"(?:pass\w*|succe\w+|green|clean\w*|compil\w+|work(?:s|ing)|0 issues)"
_SAYS_LITTLE = lazy(
    any_of(
        rf"(?:\S++ ){{0,4}}{_CHECK}\b(?: \S++){{0,3}} {_PASSES}\b\S*+(?: \S++){{0,6}}",
        r"(?:\S+ ){0,6}(?:is|are|it's|looks?|has been|have been) (?:now |all )?"
        r"(?:complete\w*|done|ready|good|fixed|implemented|in place|finished|correct|working)"
        r"(?:(?: \S+){0,2}| and .{0,50})\W*",
        rf"all (?:\S++ ){{0,2}}{_CHECK} {_PASSES}\b.*",
        r"you'?re welcome.*|(?:happy|glad) to .*|no problem.*|files? (?:modified|changed).*",
        r"(?:I(?:'ve| have)? )?(?:made|completed) (?:the|all|these) (?:\w+ )?changes\W*",
    ),
    re.IGNORECASE,
)
_ACHIEVEMENT = lazy(
    r"""(?: (?:I|We) (?:'ve|[ ]have)? [ ] (?: (?:also|successfully|now) [ ] )? | Successfully[ ] )?
        (?i: (?! based | tested | verified | confirmed | checked | need | expected | staged )
             [a-z]{2,}ed
           | made | (?:re)?wrote | (?:re)?built | set | split | put | done[ ]\w ) \b (?![:.])
      | (?: \S+ [ ] ){0,7} (?i: now | no[ ]longer ) [ ] (?! you | let | I | we | ready | pass )
      | (?: \S+ [ ] ){1,6} (?: has | have ) [ ] been [ ] \w+ed"""
)
_CAUSE = lazy(
    r"(?i) (?:the[ ])? (?: (?:root[ ])?cause | issue | bug | problem | fix ) (?: : | [ ](?:wa|i)s )"
)
_I_HAVE = lazy(r"^ I (?:'ve|[ ]have)? [ ] (?: (?:successfully|now) [ ] )? ([a-z]) (?=[a-z]+ed[ ])")
_FOLDERS = lazy(r"(?<![\w:/.@-]) /? (?: [\w.@-]++ / ){2,} (?= [\w-]+ \. \w )")
_LINE_NUMBERS = lazy(
    r"[ ]? \( (?: lines?[ ] | [+-]\d+[ ]lines? ) [\d, -]* \) | (?<=\.\w\w) :\d[\d:-]*+ "
)


@lru_cache(maxsize=256)
def gist(reply: str, *, of_changes: bool = False) -> str:
    """Return a plain sentence or two that say what a turn found, or what its changes achieved."""
    text = without_code_blocks(reply[:_READ_LIMIT])
    statements = list(islice(_statements(text), _MOST_STATEMENTS))
    if not statements:
        lines = (line.strip("#|> ") for line in text.splitlines() if not line.startswith("<"))
        return clip(plain(next(filter(None, lines), "")), _LENGTH)
    telling = list(filter(says_something, statements)) or statements[:2]
    starts = (at for at, one in enumerate(telling) if of_changes and reports_a_change(one))
    start = next(starts, 0)
    start -= bool(start) and telling[start].startswith(_REFERS_BACK)
    told, *others = telling[start:]
    for following in others:
        # After a few words, half of the next sentence says more than none of it.
        fits = (
            len(told) + len(following) < _LENGTH or len(told) < _LENGTH // 3 or told.endswith(":")
        )
        if following.endswith("?") or not fits or len(told) > _LENGTH:
            break
        told = f"{told} {following}"
    told = _I_HAVE().sub(lambda match: match[1].upper(), told) if of_changes else told
    return clip(told[:-1] + "." if told.endswith(":") else told, _LENGTH)


def reports_a_change(sentence: str) -> bool:
    return bool(_ACHIEVEMENT().match(sentence) or _CAUSE().match(sentence))


def says_something(sentence: str) -> bool:
    """Not if it is a question, a few words in any language, or only says that all is well."""
    is_short = word_count(sentence) < 3 or (sentence.isascii() and sentence.count(" ") < 2)
    return not (is_short or sentence.endswith("?") or _SAYS_LITTLE().fullmatch(sentence[:90]))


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
                sentence = sentence if sentence.endswith(":") else sentence.rstrip(",;") + "."
            yield lead_in + sentence if LIST_MARKER().match(line) else sentence
            lead_in = ""


def _is_layout(line: str) -> bool:
    """Whether `line` is a heading, a bold label, a rule, a quote, a table row or a tag."""
    is_label = line.startswith("**") and line.endswith(("**", "**:")) and "." not in line[-4:]
    return line.startswith(("#", "|", ">", "---", "===", "<")) or (is_label and len(line) < 50)


def _content(sentence: str) -> str:
    """Return `sentence` as plain text without its interjections; "" if it says nothing."""
    whole = _LINE_NUMBERS().sub("", _FOLDERS().sub("", plain(sentence)))
    rest = _OPENING().sub("", whole)
    if not any(map(str.isalpha, rest)) or _SIGNPOST().match(rest):
        return ""
    if rest.endswith("?") and COURTESY().search(rest):
        return ""
    return rest[0].upper() + rest[1:] if rest != whole and rest.split()[0].isalpha() else rest
