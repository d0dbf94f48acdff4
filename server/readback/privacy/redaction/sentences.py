"""Reads the words after "password" or "key", to see which of them is given as its value."""

from collections.abc import Iterator

from readback.matching import compiled, word_set
from readback.privacy.redaction.looks import (
    looks_like_password,
)
from readback.privacy.redaction.rule import (
    NEXT_LINE,
    Match,
    Picker,
    Span,
)
from readback.privacy.redaction.secret_names import Expect
from readback.privacy.redaction.values import (
    Value,
    bare_value,
    is_expression,
    is_variable,
    secret_in,
)
from readback.privacy.redaction.vocabulary import is_description

# A line leads up to the next if it asks or announces, is a bare label, or names a kind of key.
_LEADS_ON = (
    r"(?:\b(?:is|below|the[ ](?:secret|key|token))|[:?])[ *]{0,4}"
    r"|(?:\A|[\n\v])[^A-Za-z\n\v]{0,12}[A-Za-z]{1,12}\**"
    r"|(?i:(?:api|admin|secret|access|private)[ ](?:key|token))(?:(?![ ]is[ ])[^\r\n\v]){0,80}"
)
# The cue, the rest of its line, and the next line with text on it if that is one word.
SENTENCE = (
    r"(?P<name>[A-Za-z\xc0-\u1eff]++)(?![\w/(.-]\w)[*`]{0,2}"
    r"(?P<rest>[^\r\n\v]{0,400}+[\w+/=-]{0,4096}+"
    rf"(?:(?<={_LEADS_ON})(?:{NEXT_LINE}(?:```\w*)?){{1,4}}+(?:(?i:it'?s|it[ ]is|use|try)[ ])?"
    r"\S{1,4096}+(?![ ]\S))?)"
)

_LINKS = word_set("""
    is was are be = : - -- — – -> => → 's it's its
    ist lautet est c'est es é è är er jest je là это
""")
_ADVICE = word_set("try use type enter")
_CHANGES = word_set("changed reset set defaults updated")
_FILLERS = word_set("""
    now still just simply actually currently always probably literally set changed reset to been
    this here also either like btw maybe
""")
# The subject is still the secret in "the password for the staging box is", but not in "the
# password field is".
_QUALIFIERS = word_set("""
    for of on in at to from i we you they he she that which there here should will would has must
    got used do does did can could might may shall instead ,
    für vom von zum zur de du des del pour para da di della per voor van för till от для к
    wifi admin root again with nueva actual protects unlocks opens works
""")
# After these, "to" links as "is" does: "I changed the password to swordfish".
_SETTERS = r"(?i)\b(?:re)?(?:set|chang|updat|rotat|mak|made|switch|default)[^.\n]{0,48}$"
# After these, the value may come as the answer, whatever lies between.
_ASKS = r"(?i)\b(?:which|what|enter|provide|give|tell|send|share|paste|need|have|know)\b[^.\n]*$"
_OWN_LINKS = {"salasana": {"on"}, "hasło": {"to"}, "haslo": {"to"}}
_WORD = (
    r"(?<=[\n\v])(?: *\d+→|[+>-])"
    r"""|(?:\*\*)?(?P<quote>\\?["'`])(?P<inner>[^\s`,][^\n]{0,126}?)(?P=quote)(?!\w)|\S+"""
)
_MAX_WORDS = 20
STANDS_ALONE = r"(?<![\w$./]|[\w-]-)"
EARLIER_WORD = (
    r"""(?<![^\s→])[`"'*+\\-]{0,3}(?P<secret>[^\s`"'*→+\\-][^\s`"→]{0,255}?)[`"'*\\]{0,3}"""
)


def text_before(match: Match) -> str:
    return match.string[max(0, match.start() - 64) : match.start()]


def words_after(match: Match) -> Iterator[tuple[Value, bool]]:
    """Yield each word of a `SENTENCE`, and whether it is given as the secret's value."""
    source, before = match.string, text_before(match)
    links = _LINKS | _OWN_LINKS.get(match["name"].lower(), set())
    if compiled(_SETTERS).search(before):
        links |= {"to", "as"}
        if compiled(r" from \S+ to ").search(match["rest"]):
            links |= {"from"}
    is_asked = bool(compiled(_ASKS).search(before))
    on_subject, linked = True, False
    words = compiled(_WORD).finditer(source, *match.span("rest"))
    for count, found in zip(range(_MAX_WORDS), words, strict=False):
        word = found[0].lower().strip("* ")
        is_advice = word in _ADVICE and (count == 0 or source[found.start() - 2] in ",:?-")
        is_link = is_advice or (word.removesuffix(":") or word) in links or word.startswith("...")
        if is_link or (linked and _is_filler(word)):
            linked = on_subject
            continue
        if found["quote"]:
            yield Value(source, *found.span("inner"), quoted=True), linked or count == 0
        else:
            start = found.start() + found[0].startswith(("(", '"', "'", "`"))
            end = found.start() + len(found[0].rstrip("?\"'`\\,."))
            yield bare_value(source, start, end), linked
        if count == 0 and (word.rstrip(":,") or word) not in _QUALIFIERS and word[:1] not in "(?":
            on_subject = is_asked = False
        if word.endswith((".", ";")) or (linked and "from" not in links):
            on_subject = False
        if is_asked and word.endswith(("?", ":")):
            on_subject = linked = True
        else:
            linked = on_subject and word.endswith(":")
        # "The password was reset to", but not "password reset e-mail sent to".
        if word.rstrip(",") in _CHANGES and count <= 4:
            on_subject = source.startswith((" to ", " it"), found.end())
            links |= {"to"}


def _is_filler(word: str) -> bool:
    """Whether a word may come between "is" and the value, as a margin or a code fence also may."""
    return word.strip(":") in _FILLERS or bool(
        compiled(r"(?:\d+→|[+>-])?(?:```\w*)?").fullmatch(word)
    )


def is_code(value: Value) -> bool:
    in_backticks = value.source[value.start - 1] == "`"
    if value.quoted and not in_backticks:
        return False
    if is_variable(value):
        return True
    is_name = compiled(r"(?i)[a-z_.-]*(?:[_.-]password|password[_.-])[a-z_.-]*").fullmatch(
        value.text
    )
    return bool(is_name) or is_expression(value) or (in_backticks and is_description(value.text))


def may_follow_directly(text: str) -> bool:
    is_number_or_phrase = compiled(r"\d{4,}|[a-z]{3,}(?:-[a-z]{3,}){2,}").fullmatch(text)
    return bool(is_number_or_phrase) or looks_like_password(text)


def linked_value(expect: Expect) -> Picker:
    def pick(match: Match) -> Iterator[Span]:
        for count, (value, linked) in enumerate(words_after(match)):
            is_next_number = count == 0 and expect is Expect.DIGITS
            if (linked or is_next_number) and not is_code(value):
                yield from secret_in(value, expect)

    return pick
