"""What a prompt asks for, and how it stands to the turn before.

These wordings are only the weaker evidence. `history/tasks.py` goes first by what a turn did.
"""

from collections import Counter
from functools import lru_cache
from itertools import compress
from string import ascii_letters

from readback.language.markdown import plain, sentences, without_code_blocks
from readback.language.prompts import is_substantial
from readback.matching import any_of, lazy
from readback.text import clip

_ENDS = 3_000
_LOG_LINES = 3
"""So many lines that begin alike are a log."""
_LETTERS = f"{ascii_letters} ".encode()
_PASTED_LINE = lazy(
    r"""(?: \t | [ ]{2} ) (?! [ ]* (?: [-*•] | \d+[.)] ) [ ] )
      | \W{0,3} (?: \d\d:\d\d:\d\d | \d{4}[-/]\d\d[-/]\d\d | [A-Z]{3,}\b[:\]] | Traceback
                  | \w*(?:Error|Exception)\b: | (?:error|warning|fatal|panic) (?:\[\w+\])? :
                  | npm[ ](?:ERR|WARN) )
      | [$>❯⏺⎿│|+{}<=] | -{3} | at[ ]\S+[ ]?\( | \S+ :\d+ (?::\d+)? \b | \S*[/\\]\S* $"""
)
_UNSPACED = lazy("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_WORD = lazy(r"[^\W_]+ (?: ['’] [^\W_]+ )?")
_YES = any_of(
    r"y|yes|yeah|yep|yup|ok(?:ay)?|sure|agreed?|correct|exactly|lgtm|go (?:ahead|on|for it|with)",
    r"(?:please )?do (?:it|that|this|so|both)|(?:all|sounds|looks) good|(?:it'?s )?perfect|proceed",
    r"let'?s (?:do|go|try|implement) (?:it|that|this|with|option)|option \w|continue|both",
    r"ja|oui|d'accord|s[ií]|sim|vale|dale|да|давай|tak|evet",
)
_UNSPACED_YES = "好 | 可以 | 是的 | 继续 | はい | お願い | 네 | 응 | 좋 | 진행"
_ASSENT = lazy(rf"(?i) \W* (?: {_YES} (?![\w'’-]) | {_UNSPACED_YES} )")
_LEADING_WORDS = any_of(
    r"ok(?:ay)?|so|now|then|and|but|also|well|hmm+|erm+|um+|oh|ah|hey|hi|yeah|yes|great|cool|nice",
    r"or|actually|alright|please|just|next|q|question|quick question|one more thing|thanks",
    r"go ahead and",
    r"(?:can|could|would|will|shall|should) (?:you|we|i)|let'?s|i(?:'d| would) like (?:you )?to",
    r"i (?:want|need) (?:you )?to|we (?:need|want) to|i think|(?:want|like) (?:me )?to|do you",
)
_LEAD_IN = lazy(rf"(?i) ^ (?: {_LEADING_WORDS} [,.:!…]*+ [ ]++ )+")
_REFUSAL = lazy(
    r"(?i) \W* (?: (?: no | nope | nah | not | nein | non | não | нет ) \b | 不 | いいえ | 아니 )"
)
_OPEN_QUESTION = lazy(r"(?i) (?: which | what | how | where | who | any \w* ) \b")
_THANKS = lazy(
    r"""(?i) \b (?: thanks? | thx | ty | cheers | bye | exit | quit | danke | merci | gracias
      | obrigad[oa] | спасибо ) \b | 谢谢 | ありがとう\S* | 감사\S* | 고마\S*"""
)
_PERSISTS = lazy(
    r"(?i) \b"
    + any_of(
        r"still|same (?:error|issue|problem|thing)|(?:did|does|is)(?:n'?t| not) (?:work|help|fix)",
        r"not (?:working|fixed)|(?:fails?|failing|failed|broken|happen\w*) again|no change",
        r"immer noch|weiterhin|toujours pas|encore|todavía|sigue|ainda|ancora|вс[её] ещ[её]",
    )
    + r"| 还是 | 仍然 | 依然 | まだ | 아직 | 여전히"
)
_CHORE = any_of(
    r"commit|push|merge|rebase|stage|amend|ship",
    r"(?:open|create|make|raise|update|mark) (?:\w+ ){0,2}(?:pr|mr|pull request)",
    r"(?:re-?)?run (?:\w+ ){0,2}(?:tests?|lint\w*|fmt|checks?|suite)",
)
_HOUSEKEEPING = lazy(rf"(?i) (?: (?! not[ ] | don'?t | never ) \S+ \s+ ){{0,5}}? /? {_CHORE} \b")


def request_in(prompt: str, length: int = 300) -> str:
    """The person's own words in a prompt. They often follow a pasted log, or stand around it."""
    if len(prompt) <= length and "\n" not in prompt:
        return prompt
    text = prompt if len(prompt) < 2 * _ENDS else f"{prompt[:_ENDS]}\n{prompt[-_ENDS:]}"
    lines, is_own = _lines_of(text)
    if all(is_own):
        return _both_ends(" ".join(lines) or prompt, length)
    first, after_last = is_own.index(False), len(lines) - is_own[::-1].index(False)
    own = " ".join(" ".join([*lines[:first], "…", *lines[after_last:]]).split()).strip("… ")
    if word_count(own) > 4:
        return _both_ends(own, length)
    # "Fix this" needs what it points at, and a pasted command needs what it printed.
    pasted = " ".join(line.strip() for line in lines[first : first + 3])
    own = "" if own in pasted else own
    return f"{own} {clip(pasted, length - len(own) - 1)}".strip()


def own_lines(prompt: str) -> list[str]:
    return list(compress(*_lines_of(prompt)))


def has_a_paste(prompt: str) -> bool:
    return "```" in prompt or _lines_of(prompt[:_ENDS])[1].count(False) > 1


def tightened(request: str) -> str:
    """Without the words that only lead up to it, for where there is room for few."""
    rest = _LEAD_IN().sub("", request, count=1)
    return rest if word_count(rest) > 1 else request


@lru_cache(maxsize=1024)
def word_count(text: str) -> int:
    """In a script without spaces, about two characters make a word."""
    start = text[:1000]
    spaced, characters = (start, 0) if start.isascii() else _UNSPACED().subn(" ", start)
    return len(_WORD().findall(spaced)) + (characters + 1) // 2


def topic_of(text: str) -> set[str]:
    """The starts of its longer words, by which two texts can be seen to be about one thing."""
    return {word[:5] for word in _WORD().findall(text[:2000].lower()) if len(word) > 3}


def agrees(prompt: str) -> bool:
    return bool(_ASSENT().match(prompt))


def refuses(prompt: str) -> bool:
    return bool(_REFUSAL().match(prompt))


def accepted_part(question: str, answer: str) -> str:
    """The offer in a question that a bare yes takes up. "Which do you prefer?" holds none."""
    is_yes = agrees(answer) or (word_count(answer) < 3 and not refuses(answer))
    offers = [one for one in sentences(question) if not _OPEN_QUESTION().match(one)]
    return clip(" ".join(offers), 200) if is_yes and not says_it_persists(answer) else ""


def is_thanks(prompt: str) -> bool:
    return (
        word_count(prompt) <= 5
        and bool(_THANKS().search(prompt))
        and not is_substantial(_THANKS().sub("", prompt))
    )


@lru_cache(maxsize=1024)
def says_it_persists(prompt: str) -> bool:
    return bool(_PERSISTS().search(" ".join(prompt[:100].split()[:8])))


def is_housekeeping(prompt: str) -> bool:
    """Whether it only asks to commit, publish or check what was done."""
    return word_count(prompt) <= 10 and bool(_HOUSEKEEPING().match(prompt))


def only_offers_a_chore(question: str) -> bool:
    return is_housekeeping(tightened(question))


@lru_cache(maxsize=1024)
def asks_nothing_new(prompt: str) -> bool:
    return not says_it_persists(prompt) and (is_housekeeping(prompt) or not is_substantial(prompt))


@lru_cache(maxsize=1)
def _lines_of(text: str) -> tuple[list[str], list[bool]]:
    """Its lines outside code blocks, and for each whether the person wrote it."""
    lines = [line for line in without_code_blocks(text).splitlines() if line.strip()]
    if len(lines) < _LOG_LINES:
        return lines, [not _is_pasted(line) for line in lines]
    openings = list(map(_opening, lines))
    times = Counter(openings)
    pairs = zip(lines, openings, strict=True)
    return lines, [times[opening] < _LOG_LINES and not _is_pasted(line) for line, opening in pairs]


def _opening(line: str) -> str:
    """The lines of a log begin alike, apart from their numbers. Those of a list are let be."""
    first = line.split(maxsplit=4)[:4]
    words = [word for word in first if word.isalpha() or not any(map(str.isdigit, word))]
    return " ".join(words[:2]) if line.lstrip()[0] not in "-*•#" else line


def _is_pasted(line: str) -> bool:
    sample = line[:200]
    # Deleting the usual letters at once leaves few to look at.
    others = sample.encode(errors="replace").translate(None, _LETTERS).decode()
    letters = len(sample) - len(others) + sum(map(str.isalpha, others))
    return bool(_PASTED_LINE().match(sample)) or (len(sample) > 12 and letters < 0.6 * len(sample))


def _both_ends(text: str, length: int) -> str:
    """A long prompt opens with its subject, and often ends with what to do about it."""
    text = plain(text.lstrip("# "))
    if len(text) <= length:
        return text
    last = (sentences(text[-length:]) or [""])[-1]
    if not 15 < len(last) < length // 2:
        last = text[-length // 3 :].partition(" ")[2]
    return f"{clip(text, length - len(last) - 1)} {last}"
