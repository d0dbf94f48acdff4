"""Cuts what the person typed into clauses, each with the terms by which it can be compared."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from readback.language import asks
from readback.language.markdown import sentences
from readback.language.prompts import states_a_rule
from readback.matching import lazy, word_set

RULE = "!"
"""A term that sets "never push to main" apart from the chore that has the same words."""
_TYPED_IN_FULL = 500
"""Of a longer message, the middle is a specification or a paste."""
_LONGEST_LINE = 400
_BREAK = lazy(r"[,;] \s | [()，；、（）] | \s [-–—>+]+ \s | \.{3}")
_HEADING_OR_LOG = lazy(
    r"\# | \*\* | (?: [A-Z][a-z]++ [ ] ){1,3} [A-Z][a-z]++ $ | [^:]*+ : [ ] (?: / | [A-Z]:\\ )"
)
_NOT_A_WORD = lazy(r"\[ (?i: redacted ) [^\]]*+ \] | (?<! [!-~] ) (?= [!-~]*? [/\\=@] ) [!-~]++")
_HAN_GRAMMAR = lazy("不要 | 一下 | [的了吗呢吧请并和把我你是在就都也再这那个不别]")
_HAN = "\u3400-\u9fff"
_THAI = "\u0e00-\u0e7f"
_INDIC = "\u0900-\u0dff"
# Hiragana is left out: it spells the grammar.
_TOKEN = lazy(
    rf"""[{_HAN}]+ | [{_THAI}]+ | [\u30a1-\u30ff]{{2,}}
       | (?: [^\W{_HAN}{_THAI}\u3040-\u30ff] | [{_INDIC}] ){{2,}} (?: ['’] [a-z]{{1,2}} \b )?"""
)
_NAME_PART = lazy("[A-Z]? [a-z]{2,}")
_COMMAND_WORD = lazy(r"\b [a-z]{3,} \b")
_ENDING = lazy(r"(?<=\w{3}) (?: ing | ed | ures? | e[nrs] | [aeios] | [ao]s ) $")

# A long history shows its own small words. These lists serve one that is too short to.
_GRAMMAR = word_set(
    """about actually after again all also am an and any anything are as at be because been
    before being both but by can could did didn do does doesn doing don each else even few for
    from had has have having he her here him his how if in instead into is isn it its just let
    lets ll maybe me more my no not now of off ok okay on or other our out please she should so
    some something sorry still such than thanks that the their them then there these they this
    those though to too up us ve very was we well were what when where which while who why will
    with would yeah yep yes you your
    aber auch bitte das dass dem den der die du ein eine einen es ich ist ja jetzt kannst mal mit
    nein nicht noch und wir zu
    avec ce dans de des du est et il je la le les merci ne non oui pas peux plaît pour que stp te
    tu un une
    ahora al con del el en favor gracias las lo los para por puedes se sí una
    agora com da não os pode sim um uma você
    che di il per
    да для как на не нет пожалуйста теперь ты что это"""
)
_EVERYDAY = word_set(
    """add address ahead already always another back branch change check code commit continue
    create done double everything file fine first fix get give go going good got great idea
    implement issue keep know like look main make mean merge mind need never new next one open
    option part plan pr push read really right run same say see seem sense sound start stop sure
    take tell thing think time told try update use wait want way work write
    weiter mach continúa sigue adelante haz continuer vas продолжай давай закоммить запушь
    继续 提交 推送 コミット プッシュ 계속 커밋 푸시"""
)


class Clause(NamedTuple):
    sentence: str
    """The one in which it stands, as it was typed."""
    terms: tuple[str, ...]


@lru_cache(maxsize=4096)
def clauses_in(message: str) -> tuple[Clause, ...]:
    """Those in the person's own words, and not in what they pasted."""
    found = (sentence for line in _typed_lines(message) for sentence in sentences(line))
    return tuple(
        Clause(sentence, terms) for sentence in found for terms in _terms_by_clause(sentence)
    )


def terms_in_name(name: str) -> set[str]:
    """Of a file. Tests are named for what they test, so "test" itself is none."""
    words = _NAME_PART().findall(name.rpartition(".")[0])
    return {term for word in words for term in _terms_of(word.lower())} - {"test", "spec"}


def terms_in_commands(commands: Iterable[str]) -> set[str]:
    """Those in several. After the first quote, a commit's message would bring in any word."""
    heads = {command.partition("'")[0] for command in commands}
    words = Counter(_COMMAND_WORD().findall(" ".join(heads)))
    return {term for word, times in words.items() if times > 2 for term in _terms_of(word)}


@lru_cache(maxsize=1024)
def phrases_in(title: str) -> dict[tuple[str, ...], str]:
    """Each two adjacent words that both name something, by their terms."""
    words = [
        (word, _terms_of(word) if word[2:] and word.isalpha() else ())
        for word in title.lower().split()
    ]
    return {
        before + after: f"{first} {second}"
        for (first, before), (second, after) in pairwise(words)
        if len(before) == len(after) == 1 and not any(map(is_everyday, before + after))
    }


def is_everyday(term: str) -> bool:
    """Whether it could be said in any project, and so names no subject."""
    return term in _everyday_terms()


def is_unspaced(term: str) -> bool:
    """Whether its script puts no spaces between words, so that it may straddle two."""
    return "\u3400" <= term[0] <= "\u9fff" or "\u0e00" <= term[0] <= "\u0e7f"


def _typed_lines(message: str) -> list[str]:
    lines = asks.own_lines(message)
    if len(message) > _TYPED_IN_FULL or ("\n" in message and asks.has_a_paste(message)):
        ends = (message.partition("\n")[0], message.rpartition("\n")[2])
        lines = [line for line in lines if line in ends]
    if "\n" in message:
        lines = [line for line in lines if not _HEADING_OR_LOG().match(line)]
    return [line for line in lines if len(line) <= _LONGEST_LINE]


def _terms_by_clause(sentence: str) -> list[tuple[str, ...]]:
    """A part with one term stands alone, and also with the part before: "use tabs, not spaces"."""
    clauses: list[list[str]] = []
    lone: list[list[str]] = []
    has_signs = any(map(sentence.__contains__, "[/\\=@"))
    prose = _NOT_A_WORD().sub(" ", sentence) if has_signs else sentence
    prose = prose if prose.isascii() else _HAN_GRAMMAR().sub(" ", prose)
    for part in _BREAK().split(prose.lower()):
        terms = [*chain.from_iterable(map(_terms_of, _TOKEN().findall(part)))]
        if clauses and min(len(terms), len(clauses[-1])) < 2:
            lone += [terms] if len(terms) == 1 and clauses[-1] else []
            clauses[-1] += terms
        else:
            clauses.append(terms)
    if clauses[0] and all(map(is_everyday, clauses[0])) and states_a_rule(sentence):
        clauses[0].insert(0, RULE)
    return [tuple(dict.fromkeys(terms)) for terms in clauses + lone if terms]


@lru_cache(maxsize=1 << 14)
def _terms_of(token: str) -> tuple[str, ...]:
    """The start of a word, which its other forms share. Without spaces, each pair of characters."""
    word = token.replace("’", "'").partition("'")[0]
    if word in _GRAMMAR or word[0].isdigit():
        return ()
    if is_unspaced(word):
        return tuple(word[n : n + 2] for n in range(len(word) - 1))
    if "\uac00" <= word[0] <= "\ud7a3":
        return (word[:2],)
    if word[0] >= "\u0370":
        return (word[:4],)
    unaccented = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode() or word
    stem = _ENDING().sub("", unaccented)
    return ((stem[:-1] if stem[3:] and stem[-1] == stem[-2] else stem)[:6],)


@cache
def _everyday_terms() -> frozenset[str]:
    return frozenset(term for word in _EVERYDAY for term in _terms_of(word))
