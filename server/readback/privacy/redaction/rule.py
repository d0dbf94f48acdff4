"""What a redaction rule is made of."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import regex

Match: TypeAlias = "regex.Match[str]"
Span: TypeAlias = tuple[int, int]
Cues: TypeAlias = str | Callable[[str], object]
Picker: TypeAlias = Callable[[Match], Iterable[Span]]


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
    pattern: str
    # A sample with each secret «marked», and a near miss that must stay as it is.
    hides: str
    keeps: str
    # A short `re` pattern that must match at the cue. It spares ordinary text the import of
    # `regex` and the compiling of `pattern`. It has no timeout, so its repeats are bounded.
    gate: str = ""
    pick: Picker = captured


def noise(length: int, alphabet: str = "q7ZkW2xR9mTb4VnJ8cLp3HdF6sYg5") -> str:
    """Random-looking text for samples, so that nothing shaped like a key is in the source."""
    return (alphabet * (length // len(alphabet) + 1))[:length]


def hex_noise(length: int) -> str:
    return noise(length, "9f3c7a1e5b0d8264c")
