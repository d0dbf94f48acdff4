"""The text around a value: its label, its line, and the line that leads up to it."""

from enum import IntEnum
from functools import cached_property

from readback.matching import compiled, word_set
from readback.privacy.redaction.signals import PLACES, SECRETS, THINGS, Signal, signal_of, words_in


class Evidence(IntEnum):
    EXPLAINED = -3  # it is an id, a hash or a name
    NONE = 0
    HINTED = 1
    NAMED = 2


_REACH = 240
_LINE_BREAK = r"[\r\n\v]+"
QUOTES = r"""[\\"'`*]*"""
# Only quotes and one sign lie between a label and its value.
_LABEL = (
    r"""(?<![\w.-])-*([A-Za-z][\w.-]*+)[\\"'`*\])]*+"""
    r"""(\(|[ \t]*(?::=|=>|[:=#])[ \t*]*|[ \t]+|(?<=[_-]))[\\"'`*(\[<{]*$"""
)
_MARGIN = r"""(?:[ -@\[-`{-~\t→•]|\b[bru](?=['"]))*"""
OTHER_VALUE = r"(?<![\w-])(?=[A-Za-z-]*+\d)[\w-]{12,}+"
_ERROR = (
    r"(?i)not found|not a valid|does not exist|no such|no match"
    r"|unknown|recognized|unexpected|invalid"
    r"|denied|failed|error|could not"
)
# A settings page puts these between a label and its value.
_BUTTONS = word_set("copy copied show hide reveal value edit regenerate text bash sh")


class Surroundings:
    """The lines around `source[start:end]`."""

    def __init__(self, source: str, start: int, end: int) -> None:
        self.value = source[start:end]
        earlier = source[max(0, start - _REACH) : start]
        *self.above, self.before = compiled(_LINE_BREAK).split(earlier)
        self.after, *self.below = compiled(_LINE_BREAK).split(source[end : end + _REACH // 2])
        label = compiled(_LABEL).search(self.before[-64:])
        self.label = (words_in(label[1]) or [""])[-1] if label else ""
        self.is_called = bool(label and label[2] == "(")
        self.is_assigned = bool(label and label[2].strip() not in ("", "("))

    @cached_property
    def opens_line(self) -> bool:
        return bool(compiled(_MARGIN).fullmatch(self.before))

    @cached_property
    def fills_line(self) -> bool:
        return self.opens_line and not self.following

    @cached_property
    def lead_in(self) -> str:
        """The text that leads up to the value: its line, or else the last that says anything."""
        if self.opens_line or _BUTTONS.issuperset(words_in(self.before)):
            for line in reversed(self.above):
                if not _BUTTONS.issuperset(words := words_in(line)):
                    leads_on = len(words) <= 3 or line.rstrip(" *").endswith((":", "?"))
                    if leads_on or not self.following:
                        return f"{line} {self.before}"
                    break
        return self.before

    @cached_property
    def leading(self) -> list[str]:
        return _words_leading_to_value(self.lead_in)

    @cached_property
    def following(self) -> list[str]:
        return words_in(compiled(OTHER_VALUE).sub(" ", self.after))

    @property
    def is_named_otherwise(self) -> bool:
        """Whether the word just before says what the value is, as in "order X" and "fixed in X"."""
        if signal_of(self.label) is Signal.ID:
            return True
        if self.label in PLACES:
            is_quoted = self.before.endswith(("'", '"')) and is_error(self)
            is_sql = self.leading[-2:] == ["identified", "by"]
            return not (self.is_called or self.is_assigned or is_quoted or is_sql)
        if self.label == "login" and self.before.endswith("="):
            return False
        return self.label in THINGS and not (self.is_assigned and self._names_which_secret())

    def _names_which_secret(self) -> bool:
        """Whether a thing only says which secret is meant, as in "key for the app: X"."""
        words = self.leading[-8:]
        signals = set(map(signal_of, words))
        is_qualified = "for" in words and not signals.isdisjoint((*SECRETS, Signal.SERVICE))
        return is_qualified or "unlock" in words


def _words_leading_to_value(text: str) -> list[str]:
    """The words of a text, less other values and each "id" or "hash" that one of those used up."""
    *earlier, last = map(words_in, compiled(OTHER_VALUE).split(text))
    is_list = not set(last) - {"and", "or", "to"}
    words: list[str] = []
    for part in earlier:
        used_up = [] if is_list else [word for word in part[-2:] if signal_of(word) is Signal.ID]
        words += [word for word in part if word not in used_up]
    return words + last


def holds(words: list[str], *signals: Signal) -> bool:
    return any(signal_of(word) in signals for word in words)


def is_error(around: Surroundings) -> bool:
    return bool(compiled(_ERROR).search(around.before + around.after))
