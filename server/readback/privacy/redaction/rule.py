"""What a redaction rule is made of, and the pieces of pattern that rules share."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from readback.privacy.redaction.markers import MASK

if TYPE_CHECKING:
    import regex

Match: TypeAlias = "regex.Match[str]"
Span: TypeAlias = tuple[int, int]
Cues: TypeAlias = str | Callable[[str], object]
Picker: TypeAlias = Callable[[Match], Iterable[Span]]


class Guess(NamedTuple):
    """A span that only its shape speaks against. Its marker says so, and it is not remembered."""

    start: int
    end: int


GUESSED = "possible-secret"


def captured(match: Match) -> list[Span]:
    """Pick every capture of the group `secret`."""
    return match.spans("secret")


def where(is_secret: Callable[[str], object]) -> Picker:
    """Pick the captures of the group `secret` that pass a test."""

    def pick(match: Match) -> Iterator[Span]:
        for start, end in match.spans("secret"):
            if is_secret(match.string[start:end]):
                yield start, end

    return pick


class Rule(NamedTuple):
    """One way to recognise a secret, with its proof.

    The pattern is tried only where a cue starts, and reaches earlier text by looking behind.
    """

    kind: str
    # A test of a word, or a list separated by spaces: lower-case words, `beginnings*` of words,
    # and exact strings for what is not ASCII letters and digits. With none, all text is searched
    # if the gate opens at its start.
    cues: Cues
    # With none, `pick` is handed the match of the gate.
    pattern: str
    # A sample with each secret «marked», and a near miss that must stay as it is.
    hides: str
    keeps: str
    # A short `re` pattern that must match at the cue. It spares ordinary text the import of
    # `regex` and the compiling of `pattern`. It has no timeout, so its repeats are bounded.
    gate: str = ""
    pick: Picker = captured
    # Whether a number joined to a word is also a cue, for a value such as `Summer@2024` in which
    # no word stands out.
    at_numbers: bool = False
    # Whether it gives way to any other rule, which knows better where the value begins.
    is_last_resort: bool = False


def noise(length: int, alphabet: str = "q7ZkW2xR9mTb4VnJ8cLp3HdF6sYg5") -> str:
    """Random-looking text for samples, so that nothing shaped like a key is in the source."""
    return (alphabet * (length // len(alphabet) + 1))[:length]


def hex_noise(length: int) -> str:
    return noise(length, "9f3c7a1e5b0d8264c")


# Backslashes come before a quote in JSON-escaped text, once or twice escaped.
QUOTE = r"""\\{0,3}["'`]"""
LINE_END = r"(?=[ \t]*(?:[\r\n\v]|\Z))"
# A line break with the margin that a diff, a numbered listing or a quotation puts after it.
NEXT_LINE = r"[ \t]*+(?:\r?\n|\v{2,4}+)[ \t]*+(?:\d{1,7}[\t→:|])?[+>-]?[ \t]*+"

# The look-arounds tell a literal from the gap between two, as in `ask("Password: ", "x")`.
QUOTED = (
    rf"""(?:[bruf@$](?=["']))?(?P<quote>"{{3}}|'{{3}}|{QUOTE})(?![\s),;\]}}])"""
    r"""(?P<secret>(?:(?!(?P=quote))(?:\\{3}["']|\\.|[^\r\n]))++)"""
    rf"(?P=quote)(?![A-Za-z0-9{MASK}])"
)
# Ends at white space, at a closing quote or tag, or where the next `&name=` or `;Name=` begins.
BARE = (
    rf"(?:{QUOTE}(?=[\w$]))?(?P<secret>(?:"
    r"""(?![&;,][A-Za-z][\w ]{1,24}=|%26)[^\s"'`<\\，。、]|["'<\\](?=\w)|\\(?![\s"'\\])"""
    r"){1,256}+[\w+/-]*+)"
)
VALUE = rf"(?:{QUOTED}|{BARE})"
