"""Words of choosing. They only add weight: `weighing.py` goes first by the exchange."""

from collections.abc import Callable
from functools import lru_cache

from readback.language.asks import word_count
from readback.language.markdown import plain
from readback.matching import any_of, lazy, word_set


def _words(*alternatives: str, unspaced: str = "(?!)") -> Callable[[str], bool]:
    """A test for any of these, which are given in lower case. One sentence meets it many times."""
    spaced, other = lazy(rf"(?<!\w) {any_of(*alternatives)} (?!\w)"), lazy(unspaced)

    @lru_cache(maxsize=64)
    def are_in(text: str) -> bool:
        # A pattern that ignores case takes three times as long.
        return bool(spaced().search(text.lower()) or (not text.isascii() and other().search(text)))

    return are_in


_ALTERNATIVE = any_of(
    r"instead of|rather than|in favou?r of|(?:an)?statt|au lieu d[eu]|plutôt que",
    r"e[nm] (?:vez|lugar) de|invece di|вместо|zamiast",
)
_CHOOSE = r"(?:use|keep(?! going| in mind)|drop|ditch|switch|adopt|replace|rename|migrate|store)"
_CHOICE = _words(
    r"(?<!n't )(?<!not )decided|decision(?=:| is| was)|chose|opted|settled on|prefer|i'?d rather",
    r"(?:go|going|went|stick(?:ing)?|stay(?:ing)?) with|switch(?:ed|ing)? from",
    r"^\w+ it is(?=[.!]?$)|let'?s leave|(?:let'?s|can we) not(?! jump)",
    rf"(?:^|(?<=[,;] ))(?:just |please |don'?t |never )?{_CHOOSE}",
    rf"(?:let'?s|we(?:'ll| will| should| want to)|i(?: want to| would|'d)) (?:\w+ )?{_CHOOSE}",
    r"entschieden|wir nehmen|décidé|on (?:part sur|garde)|decid(?:imos|í|iu|ido)|deciso",
    r"vamos a usar|usaremos|usemos|vamos usar|usiamo|решил[иа]?|(?:будем|давай) использ\w+",
    unspaced="决定 | 改用 | 採用 | 采用 | に(?:決め|しま|しよう|する) | 결정 | 하기로 | 쓰기로",
)
_CONTRAST = _words(
    _ALTERNATIVE,
    r"instead|(?<=\w, )not(?! sure| yet| just)",
    unspaced="而不是 | 不用 | 取代 | ではなく | の代わりに | 대신",
)
_STANCE = _words(
    r"let'?s(?! think)|i think|i(?:'d| would)|(?:i|we) (?:want|need)|should(?:n'?t)?|must|needs",
    r"(?:can|could) we(?! figure)|we could|don'?t|^no|for now|is fine|lass|давай|vamos",
)
_SUGGESTION = _words(r"(?:can|could|should|shall) we|we (?:could|should|might)|how about")
_LOOKING = _words(
    r"(?:^|let'?s |can (?:we|you) )(?:\w+ )?"
    r"(?:check|look|investigate|review|discuss|summari[sz]e|explain|debug)"
)
_ROUTINE = _words(
    r"us(?:e|ing) (?:\S+ ){0,3}(?:tool|task|grep|sed|(?:sub)?agent|skill|superpower)s?"
)
_SUPPOSED = _words(r"maybe|perhaps|whether|what if|not sure|wonder\w*")
_WONDERING = _words(r"wonder\w*|don'?t (?:know|see|remember|understand)")
_FIRST_PERSON = _words(r"i|we|let'?s|please")
_OFFER = lazy(r"(?i)" + any_of(r"(?:do you |would you )?(?:want|like|shall i)(?!\w)"))
_QUOTATION = lazy(r""" "[^"]*+" | “[^”]*+” | `[^`]*+` """)

_OWN_CUES = ("instead", "rather than", "chose", "ecided", "oing with", "witched", "cleanest")
_OWN_CHOICE = _words(
    r"(?:i|we)(?:'ve| have)? (?:chose|decided|opted|went with)|(?:^|i'm )going with",
    r"switched (?:\S+ ){0,3}from .{1,80} to|the cleanest \w+ is to",
)
_OWN_DEED = _words(
    r"(?:^|(?<=[.:—-] ))(?:(?:i|we)(?:'ll|'ve| will| should)? |let me |(?!use ))"
    r"(?:used?|keep|kept|switch\w*|chang\w+|replaced?|stored?|moved?|updated?)"
)
_REASON = _words(r"because|since|so (?:that|it|we)|to avoid|which|—")

_DROPPING = any_of(
    r"remov\w+|drop\w*|ditch|replac\w+|revert|undo|not|don'?t use|no longer|get rid of",
    r"(?:switch|mov|migrat|chang)\w* (?:\S+ ){0,4}from",
)
_REJECTED = lazy(
    rf"""(?i) (?: (?<!\w) (?: {_ALTERNATIVE} | {_DROPPING} ) [ ] | 而不是 | 不用 | 去掉 )
        ( [^,.;!?，。→]{{1,60}}? )
        (?= [ ] (?: and | with | to | for | but | because | since ) [ ] | [,.;!?，。→(] | $ )
      | (?<!\w) ( \w{{1,40}}? ) [ ]? (?: ではなく | の代わりに | 대신 )"""
)
_TERM = lazy(r"https?://\S++ | ( \d++-\w++ | [^\W\d_]{3,}+ )")
_COMMON = word_set(
    """the and for but not use using used let lets keep drop remove with from that this these those
    them then than there here instead rather because since should would could can will want need
    think like just also only all any our your you are was were has have had its into out now new
    what which when how yes okay please make add one two decided going switch replace don fine"""
)


def states_a_choice(sentence: str, *, alone: bool = False) -> bool:
    """Among other sentences, one with "instead of" may only describe a fault."""
    own = _own_words(sentence)
    is_choice = _CHOICE(own) or (
        _CONTRAST(own) and ((alone and word_count(own) <= 15) or takes_a_stance(own))
    )
    return is_choice and _is_firm(own)


def takes_a_stance(sentence: str) -> bool:
    own = _own_words(sentence)
    return _STANCE(own) and not _WONDERING(own)


def suggests(question: str) -> bool:
    return _SUGGESTION(question)


def only_looks(sentence: str) -> bool:
    return _LOOKING(sentence)


def is_an_offer(question: str) -> bool:
    """Only a yes, a no or a choice answers it. Anything else has passed it over."""
    return bool(_OFFER().match(question)) and " or " not in question.lower()


def is_impersonal(text: str) -> bool:
    """As a reviewer's comment is, which people paste without a mark."""
    return text.isascii() and word_count(text) > 35 and not _FIRST_PERSON(text)


def may_hold_own_choice(reply: str) -> bool:
    return any(map(reply.__contains__, _OWN_CUES))


def is_own_choice(sentence: str) -> bool:
    """Without an alternative and a reason, what the assistant does is only its next step."""
    own = plain(_own_words(sentence))
    is_weighed = _CONTRAST(own) and _OWN_DEED(own) and _REASON(own)
    return (is_weighed or _OWN_CHOICE(own)) and _is_firm(own)


def terms_in(text: str) -> list[str]:
    """The starts of the words that could name a subject."""
    return [word[:6] for word in _TERM().findall(text.lower()) if word and word not in _COMMON]


def rejected_in(text: str) -> set[str]:
    """The terms of what a choice turns down."""
    return {term for match in _REJECTED().finditer(text) for term in terms_in(match[1] or match[2])}


@lru_cache(maxsize=64)
def _own_words(sentence: str) -> str:
    """Quoted words can name what was chosen, but not state a choice."""
    return _QUOTATION().sub("it", sentence).replace("’", "'")


def _is_firm(sentence: str) -> bool:
    return not (_SUPPOSED(sentence) or _ROUTINE(sentence))
