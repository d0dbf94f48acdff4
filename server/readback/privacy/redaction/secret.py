"""A value that was hidden: what it stood under, and whether it may be masked everywhere else."""

from collections.abc import Collection
from typing import NamedTuple

from readback.matching import compiled, word_set
from readback.privacy.redaction.grades import Grade, has_sign, key_grade, password_grade
from readback.privacy.redaction.looks import (
    JARGON,
    is_stand_in,
    looks_generated,
    looks_like_password,
    words_of,
)
from readback.privacy.redaction.markers import MASK
from readback.privacy.redaction.rule import GUESSED
from readback.privacy.redaction.secret_names import expectation
from readback.privacy.redaction.signals import KEY_NAMES, PASSWORD_NAMES, words_in
from readback.privacy.redaction.vocabulary import FUNCTION_WORDS, is_description

# Personal data is no credential, and its rules find it wherever it is.
_PERSONAL = ("card", "email", "phone", "ip-address", "ssn")
_MAX_LENGTH = 4096
_CREDENTIALS = PASSWORD_NAMES | KEY_NAMES
# What examples and tests use for a secret, alone or with a number.
_FIXTURE = (
    r"(?:a|abc|admin|api|app|auth|bar|baz|change|changeit|client|db|default|demo|dev|dummy|example"
    r"|fake|foo|guest|hello|invalid|jwt|key|local|me|minio|mock|mongo|my|mysql|new|not|old|pass|passw"
    r"|passwd|password|postgres|pw|pwd|qwerty|real|redis|root|sample|secret|session|sk|some|super"
    r"|test|testing|token|top|user|valid|value|very|word|wrong|xyz){1,5}"
)
_FIXTURE_WORDS = word_set("change changeme dev dummy example fake local mock placeholder test your")
# A host or a file, an address, a version, a date or a time.
_PLACE_OR_NUMBER = r"(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?|v?[\d.:TZ+-]+[.:-][\d.:TZ+-]+|[a-z-]+:\d+"
_PREFIXED_HEX = r"[\w-]{1,24}[_-][\da-f]{24,}"
_NAME = r"""(?<![\w.-])(-{0,2}[A-Za-z][\w.-]{0,63}+)[\\"'`*\]]*+ *+(?::=|=>|[:=,|(])?[\s\\"'`*]*$"""


class Secret(NamedTuple):
    value: str
    # As in its marker.
    kind: str
    # The name or flag that it stood under, or "".
    label: str
    # It was hidden only for being a known value, so it teaches nothing.
    is_repeat: bool = False

    @property
    def is_personal(self) -> bool:
        return self.kind in _PERSONAL

    @property
    def is_memorable(self) -> bool:
        """Whether it is surely a credential, and may be masked wherever else it appears."""
        is_sure = not (self.is_repeat or self.is_personal or self.kind == GUESSED)
        return is_sure and is_memorable(self.value)

    def __repr__(self) -> str:
        """Without the value, which a traceback or a log must not show."""
        return f"Secret(kind={self.kind!r}, label={self.label!r})"


def is_memorable(value: str) -> bool:
    """Whether masking a value everywhere would leave ordinary words, names and places alone."""
    if not 7 <= len(value) <= _MAX_LENGTH or MASK in value or "\n" in value:
        return False
    if compiled(_PLACE_OR_NUMBER).fullmatch(value[:256]):
        return False
    if key_grade(value) or looks_generated(value) or compiled(_PREFIXED_HEX).fullmatch(value):
        return True
    if value.isdigit():
        return len(value) >= 12 and len(set(value)) > 4
    if password_grade(value) is Grade.HIGH and has_sign(value):
        return True
    # Mail providers give out passwords for apps as four groups of four letters.
    is_grouped = compiled(r"[a-z]{4}(?: [a-z]{4}){3}").fullmatch(value)
    if _is_noise(value) or (is_grouped and FUNCTION_WORDS.isdisjoint(value.split())):
        return True
    return not (is_stand_in(value) or compiled(JARGON).fullmatch(value[:256])) and _is_chosen(value)


def _is_noise(value: str) -> bool:
    """Whether a value is random, with signs or spaces in it that would otherwise make it code."""
    letters = "".join(filter(str.isalnum, value))
    is_mixed = len(compiled(r"[a-z][A-Z]|[A-Za-z]\d").findall(letters)) >= 4
    return is_mixed and not value.startswith(("/", "~", "http")) and looks_generated(letters)


def _is_chosen(value: str) -> bool:
    """Whether it is a password or a passphrase that someone made up to keep."""
    words = [word for word in words_of(value) if not word.isdigit()]
    if not has_sign(value) and (
        compiled(_FIXTURE).fullmatch("".join(words)) or not _FIXTURE_WORDS.isdisjoint(words)
    ):
        return False
    if not compiled(r"[\d!@#$%^&*]").search(value):
        is_phrase = len(words) >= (4 if " " in value else 3) and len(value) >= 16
        is_about_secrets = expectation(value) is not None or "_" in value
        is_sentence = not FUNCTION_WORDS.isdisjoint(words[1:-1]) or any(
            map(is_description, words[1:])
        )
        return is_phrase and not (is_about_secrets or is_sentence)
    if compiled(r"[a-z\d]+(?:[_.:/-][a-z\d]+)+").fullmatch(value):
        return password_grade(value) >= Grade.FAIR
    return looks_like_password(value.replace(" ", "")) or not value.isascii()


def label_before(text: str, start: int, hidden: Collection[str]) -> str:
    """The name under which the value at `start` stands. No lower-case `hidden` value is in it."""
    before = text[max(0, start - 96) : start].replace("\\n", "\n")
    # `mysql -pVALUE` has no gap after its flag.
    found = compiled(r"(?<!\S)(-[A-Za-z]) ?\W?$").search(before) or compiled(_NAME).search(before)
    label = found[1] if found and _is_label(found[1]) else ""
    if not label:
        line = before.rstrip().rpartition("\n")[2]
        named = (word for word in reversed(words_in(line)[-8:]) if word in _CREDENTIALS)
        label = next(named, "")
    lower = label.lower()
    parts = (lower[at:end] for at in range(len(lower)) for end in range(at + 3, len(lower) + 1))
    return "" if any(part in hidden for part in parts) else label


def _is_label(name: str) -> bool:
    """Whether a word is plainly a flag's or a variable's name, and so not itself a secret."""
    if compiled(r"\d{3}").search(name) or looks_generated(name) or password_grade(name):
        return False
    return bool(
        compiled(r"--?[A-Za-z][a-z-]*|[A-Z]+(?:_[A-Z\d]+)+").fullmatch(name) or expectation(name)
    )
