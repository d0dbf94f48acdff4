"""Decides whether what follows the name of a secret is the secret, or code, or prose."""

from collections.abc import Iterator
from typing import NamedTuple

from readback.matching import compiled, word_set
from readback.privacy.redaction.looks import (
    is_stand_in,
    looks_generated,
    looks_like_password,
    words_of,
)
from readback.privacy.redaction.rule import Match, Span
from readback.privacy.redaction.secret_names import Expect, expectation
from readback.privacy.redaction.vocabulary import FUNCTION_WORDS, TOOLS, is_description

_GOES_ON = (
    r"(?:and|but|for|on|if|so|then|now|please|btw|lol|too|again|i|it|can|until|to|when|as|at|in"
    r"|yesterday|today|tho|though|right|which|or|unless|because|since|last|just|ok|thanks|with|by"
    r"|before|after)\b"
)
# What may follow a password that is a plain word. After anything else it began a sentence.
_AFTER_A_VALUE = (
    r"(?i)[*_`'\"\\]*(?:[ \t]*(?:[\r\n\v|#(<&]|\Z|//|-|—|[.,;!?)}\]](?!\w))|[,;]"
    rf"|[ \t]+(?:\w+[:=]|{_GOES_ON}))"
)
_AFTER_A_VARIABLE = r"\)|[,;][ \t]*(?:[\r\n\v]|\Z|\w+ ?[=:])| ?\}| [=|?]{1,2} "
_PASSPHRASE = rf"[A-Za-z]+(?: (?!{_GOES_ON})[A-Za-z\d]++!?(?![:=/_-])){{1,9}}"
_CALL = (
    r"[&*!(\[]*+(?:[A-Za-z_$]++(?:8|32|64|256)?|(?=\w*[._:]|\w{14})[A-Za-z_$][\w$.:?>-]*+)!?[(\[<{]"
)
_ATTRIBUTE = r"[&*(]?[A-Za-z_$]\w*+(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*+){1,8}[!})\]]*"
# People start a password with these, and seldom a variable.
_BOASTS = word_set("my super top very really change")


class Value(NamedTuple):
    """A candidate, with the text that it lies in."""

    source: str
    start: int
    end: int
    quoted: bool

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def after(self) -> str:
        return self.source[self.end : self.end + 48]


def value_of(match: Match) -> Value:
    """The candidate that `VALUE` matched."""
    start, end = match.span("secret")
    if match["quote"]:
        return Value(match.string, start, end, quoted=True)
    return bare_value(match.string, start, end)


def unless_stand_in(match: Match) -> Iterator[Span]:
    """Pick every capture but a reference or placeholder, for syntax that only a secret can fill."""
    for start, end in match.spans("secret"):
        if not is_stand_in(match.string[start:end]):
            yield start, end


def bare_value(source: str, start: int, end: int) -> Value:
    """A candidate without the punctuation and emphasis of the text around it."""
    text = source[start:end].rstrip(".,;:")
    if text.startswith("**") and text[2:3] != "*":
        text, start = text[2:], start + 2
    if text.strip("*"):
        text = text.removesuffix("**")
    for opening, closing in ("()", "{}", "[]", "()"):
        surplus = min(
            text.count(closing) - text.count(opening), len(text) - len(text.rstrip(closing))
        )
        text = text[: len(text) - max(surplus, 0)]
    return Value(source, start, start + len(text.rstrip(".,;:")), quoted=False)


def secret_in(value: Value, expect: Expect) -> Iterator[Span]:
    """Yield the secret, if the value is one. A passphrase reaches beyond the first word."""
    text = value.text
    if not text or is_stand_in(text):
        return
    if expect is Expect.PASSWORD and not value.quoted and (end := _passphrase_end(value)):
        yield value.start, end
    elif _meets(value, expect):
        yield value.start, value.end


def _meets(value: Value, expect: Expect) -> bool:
    text = value.text
    if expect is Expect.DIGITS:
        return text.isdigit() and 3 <= len(text) <= 10
    if expect is Expect.GENERATED:
        return looks_generated(text)
    if expect is Expect.MIXED:
        return looks_like_password(text) and not _is_numbered_name(text)
    if value.quoted:
        return len(text) >= (1 if expect is Expect.PASSWORD else 3) and not _is_message(text)
    if text.isdigit():
        return len(text) >= (3 if expect is Expect.PASSWORD else 6)
    if compiled(r"[A-Za-z'/-]+|[^\x00-\x7f]+").fullmatch(text) and not looks_generated(text):
        # A label is often followed by a sentence, which opens with a capital, a verb or a plural.
        may_open_sentence = expect is Expect.SECRET or not text.islower() or text.endswith("s")
        if may_open_sentence and not compiled(_AFTER_A_VALUE).match(value.after):
            return False
        return len(text) >= 3 and not is_description(text)
    if is_description(text):
        return False
    return len(text) >= 3 and not compiled(r"\d+(?:[+-]\d*|-[a-z]+)|-[^A-Z]*|-[$-].*|-.").fullmatch(
        text
    )


def _is_numbered_name(text: str) -> bool:
    return bool(compiled(r"[a-z]+(?:[_.:/-][a-z]+)*[_.:/-]v?\d{1,2}").fullmatch(text))


def is_plain_password(value: Value) -> bool:
    """Whether a word in a place that only a password fits is one, whatever follows it."""
    text = value.text
    if len(text) < 4 or is_stand_in(text) or is_description(text) or is_expression(value):
        return False
    if looks_like_password(text):
        return True
    return bool(compiled(r"[A-Za-z]+(?:-[a-z]+)*|\d+").fullmatch(text)) and not _is_of_the_trade(
        text
    )


def _is_of_the_trade(text: str) -> bool:
    return text.lower() in TOOLS or expectation(text) is not None


def _is_message(text: str) -> bool:
    """Whether a string is a label or sentence about a secret, or the name of its variable."""
    about = compiled(r"(?i)password|token|secret|key|required|invalid|must|enter").search(text)
    if " " in text:
        is_sentence = text[0].isupper() or not FUNCTION_WORDS.isdisjoint(text.split()[1:])
        return bool(about) and is_sentence and not any(map(looks_like_password, text.split()))
    return bool(
        about
        and compiled(r"[A-Z]+(?:_[A-Z]+)+|[a-z_]+_key_id|Password:?|Token|Secret").fullmatch(text)
    )


def _passphrase_end(value: Value) -> int | None:
    """Where a password of several words ends, if the value starts one and no sentence."""
    phrase = compiled(_PASSPHRASE).match(value.source, value.start, value.start + 160)
    if not phrase or not compiled(_AFTER_A_VALUE).match(
        value.source, phrase.end(), phrase.end() + 48
    ):
        return None
    first, *rest = words = phrase[0].split()
    if first.lower() in ("my", "i", "we") and len(rest) > 1:
        words = [word for word in rest if word not in FUNCTION_WORDS]
    elif (
        first.lower() in FUNCTION_WORDS
        or not FUNCTION_WORDS.isdisjoint(rest)
        or (len(rest) == 1 and (first.endswith("s") or first.istitle() != rest[0].istitle()))
    ):
        return None
    return phrase.end() if sum(map(is_description, words)) <= len(words) // 3 else None


def is_expression(value: Value) -> bool:
    """Whether an unquoted value is a call, a subscript, an attribute or a constant's name."""
    text = value.text[:256]
    if compiled(r"[a-z]\w{4,}\([\w.()]*\)").fullmatch(text):
        return True
    if call := compiled(_CALL).match(text):
        is_closed = text.endswith((")", "]", ">", "}", "(", "[", "{", "?")) or "." in text
        return is_closed or not compiled(r"\d").search(text, call.end())
    if compiled(_ATTRIBUTE).fullmatch(text):
        return not looks_generated(text) and not compiled(r"[a-z]\d{2,}$").search(text)
    return bool(compiled(r"[A-Z]+(?:_[A-Z]+)+|[(\[{&*]+[A-Za-z_]*[)\]}]*|\[\]\w+").fullmatch(text))


def is_variable(value: Value, name: str = "", link: str = "") -> bool:
    """Whether an unquoted word after `name` and `link` is a variable or a type."""
    text = value.text
    if compiled(r"[A-Z]\w+(?:Private|Public|Secret)Key\w*").fullmatch(text):
        return True
    if not compiled(r"[A-Za-z_]+(?:\d|8|16|32|64)?").fullmatch(text) or looks_generated(text):
        return False
    words = words_of(text)
    if text[-1].isdigit():
        return bool(
            compiled(r"(?:[iuf]|u?int|float|pass(?:word)?_|token|key|secret_)\d+").fullmatch(text)
        )
    if not words or not _BOASTS.isdisjoint(words[:1]):
        return False
    if link and compiled(_AFTER_A_VARIABLE).match(value.after):
        return True
    names_secret = expectation(text) is not None
    if link == " = " and name in ("token", "tokens"):
        return True
    if link.strip() == ":=" or name.startswith(("self.", "this.")) or text == name:
        return text != "secret" or link != ": "
    is_type = words[-1] in ("str", "string", "bytes", "type", "field", "buffer")
    return len(words) > 1 and (names_secret or is_type or (link == " = " and text[0].islower()))
