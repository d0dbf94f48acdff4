"""Picks, from all that was said during a task, the sentence that explains some lines of code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from readback.language.gists import says_something
from readback.language.markdown import plain, sentences, without_code_blocks
from readback.matching import any_of, lazy, word_set

_READ_LIMIT = 12_000
_LONGEST = 400
_WORD = lazy(r"\w{3,}")
_PART = lazy(r"[A-Z]?[a-z]{3,} | [A-Z]{4,} | [^\W\x00-\x7f]{2,}")
_IS_A_NAME = lazy(r"\w _ \w | [a-z][A-Z]")
_GIVES_A_CAUSE = lazy(
    any_of(
        r"\b(?:because|since|so (?:that|it|the|we|a|an|they)|otherwise|instead of|rather than)\b",
        r"\b(?:to (?:avoid|prevent|ensure|keep|stop|allow|make sure)|prevents|avoids|ensures)\b",
        r"\b(?:cause[sd]?|(?:problem|issue|bug|reason) (?:is|was)|which (?:means|would))\b",
        r"\b(?:weil|damit|porque|para que|parce que|afin de|perché|omdat)\b|потому|чтобы",
        "因为|为了|以免|避免|ため|ので|때문|위해",
    ),
    re.IGNORECASE,
)
_EVERYDAY = word_set("this that with from have will when then also they there which would")
_ANNOUNCES = lazy(r"(?i) (?: (?:now|next|first|then),?[ ] )? (?: let[ ]me | let's | i'll ) \b")
_CHECKING = lazy(
    r"""(?i) (?:now,?[ ])? (?: let[ ]me | let's | i'll ) [ ] (?: also[ ] | first[ ] )?
        (?: check | look | read | see | run | verify | find | search | explore | start )"""
)


class Lexicon(NamedTuple):
    names: frozenset[str]
    """Words such as `retryLimit` and `max_delay`, which only this code would bring up."""
    stems: frozenset[str]


class Remark(NamedTuple):
    text: str
    lexicon: Lexicon
    merit: float
    """What it is worth as a reason, whichever lines it is about."""

    def bearing_on(self, code: Lexicon) -> float:
        names, stems = (len(mine & its) for mine, its in zip(self.lexicon, code, strict=True))
        return 1.5 * min(names, 2) + 3 * stems / (len(self.lexicon.stems) + 3)


def lexicon_of(text: str) -> Lexicon:
    words = set(_WORD().findall(text))
    stems = {part.lower()[:5] for part in _PART().findall(" ".join(words))}
    return Lexicon(frozenset(filter(_IS_A_NAME().search, words)), frozenset(stems - _EVERYDAY))


def remarks_in(text: str) -> Iterator[Remark]:
    """The sentences that could be a reason."""
    for line in without_code_blocks(text[:_READ_LIMIT]).splitlines():
        if line.lstrip().startswith(("#", "|", "---", "<")):
            continue
        for sentence in map(plain, sentences(line)):
            if len(sentence) > _LONGEST or _CHECKING().match(sentence):
                continue
            if says_something(sentence):
                merit = 2.5 * bool(_GIVES_A_CAUSE().search(sentence))
                merit -= bool(_ANNOUNCES().match(sentence)) + (len(sentence) < 40)
                yield Remark(sentence.rstrip(":"), lexicon_of(sentence), merit)
