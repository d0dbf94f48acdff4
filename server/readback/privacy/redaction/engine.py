"""Runs the rules over a text."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, cast

from readback.matching import compiled
from readback.privacy.redaction import (
    assignments,
    codes,
    entropy,
    flags,
    keys,
    logins,
    personal,
    repeats,
    spoken_keys,
    spoken_passwords,
    tables,
    tokens,
    unexplained,
    urls,
    web,
)
from readback.privacy.redaction.cues import Cue, CueFinder
from readback.privacy.redaction.markers import (
    Finding,
    apart_from,
    insert_markers,
    marker,
    mask_markers,
)
from readback.privacy.redaction.rule import GUESSED, Guess, Match, Rule

if TYPE_CHECKING:
    import regex

# In order of precedence: the more a rule knows about a value, the earlier it is.
RULES = (
    *tokens.RULES,
    *keys.RULES,
    *web.RULES,
    *flags.RULES,
    *assignments.RULES,
    *tables.RULES,
    *spoken_passwords.RULES,
    *logins.RULES,
    *spoken_keys.RULES,
    *codes.RULES,
    *urls.RULES,
    *entropy.RULES,
    *unexplained.RULES,
    *personal.CARD_RULES,
)
RULES_WITH_PII = (*RULES, *personal.PII_RULES)

# The allowance is CPU time, which a busy machine does not use up, and it grows with the text.
BASE_SECONDS = 3.0
SECONDS_PER_MEGABYTE = 10.0
_MAX_PASSES = 8

# Rules see each of these as plain text of the same length. An escaped line break becomes
# vertical tabs, which end a line as a real break does but may also lie inside quotes.
_ESCAPES = (
    ("\\\\\\n", " \\\v\v"),
    ("\\\\n", "\v\v\v"),
    ("\\n", "\v\v"),
    ("\\r", "\v\v"),
    ("\\t", "\t\t"),
)
_TYPOGRAPHY = tuple(zip("“”‘’\xa0：│", "\"\"'' :|", strict=True))


class Redactor:
    """A callable that replaces each secret in a text with `[redacted:kind]`.

    `pii` adds e-mail, phone and IP addresses. Each of `patterns` hides its first group if it has
    one, else its whole match. Redacting twice changes nothing, and threads may share an instance.
    """

    def __init__(self, *, pii: bool = False, patterns: Sequence[str] = ()) -> None:
        self._rules = RULES_WITH_PII if pii else RULES
        self._cues = _cue_finder(self._rules)
        self._custom = [_compile_custom(pattern) for pattern in patterns]

    def __call__(self, text: str) -> str:
        # Most texts are short and cue nothing, and the calls below would be half of their cost.
        is_as_seen = text.isascii() and "\\" not in text and "[redacted:" not in text
        if is_as_seen and len(text) < 256 and not self._custom and not self._cues.find(text):
            return text
        # Hiding one value can change how its neighbours read, so go on until nothing changes.
        try:
            for _ in range(_MAX_PASSES):
                findings = self._findings(text)
                if not findings or (redacted := insert_markers(text, findings)) == text:
                    return text
                text = redacted
        except TimeoutError:
            pass
        return marker("timeout")

    def _findings(self, text: str) -> list[Finding]:
        masked = mask_markers(text)
        view = _normalised(masked)
        findings = self._by_rules(view) if len(view) < repeats.MIN_LENGTH else self._in_long(view)
        if self._custom:
            allowance = _Allowance(len(text))
            for version in {masked, view}:
                findings += self._of_user(version, allowance)
        return findings

    def _in_long(self, view: str) -> list[Finding]:
        short, folds = repeats.folded(view)
        findings = repeats.unfolded(self._by_rules(short), folds) if folds else None
        return self._by_rules(view) if findings is None else findings

    def _by_rules(self, view: str) -> list[Finding]:
        cues = self._cues.find(view)
        if not cues:
            return []
        findings = list(self._at_cues(view, cues, _Allowance(len(view))))
        informed = [found for found in findings if not self._rules[found.rank].is_last_resort]
        if not informed or len(informed) == len(findings):
            return findings
        return informed + apart_from(informed, findings)

    def _at_cues(self, view: str, cues: list[Cue], allowance: _Allowance) -> Iterator[Finding]:
        hidden_until: dict[int, int] = {}
        for rank, position in sorted(cues):
            # A long secret may hold thousands of its own rule's cues.
            if position < hidden_until.get(rank, 0):
                continue
            rule = self._rules[rank]
            for match in _matches(rule, view, position, allowance):
                for span in rule.pick(match):
                    start, hidden_until[rank] = span
                    kind = GUESSED if isinstance(span, Guess) else rule.kind
                    yield Finding(start, rank, span[1], kind)

    def _of_user(self, text: str, allowance: _Allowance) -> Iterator[Finding]:
        for pattern in self._custom:
            for match in pattern.finditer(text, timeout=allowance.left()):
                # The first group may belong to an alternative that did not match.
                spans = match.spans(1) if pattern.groups else []
                for start, end in spans or [match.span()]:
                    yield Finding(start, len(self._rules), end, "custom")


class _Allowance:
    def __init__(self, characters: int) -> None:
        self._end = time.thread_time() + BASE_SECONDS + SECONDS_PER_MEGABYTE * characters / 1e6

    def left(self) -> float:
        seconds = self._end - time.thread_time()
        if seconds <= 0:
            raise TimeoutError
        return seconds


def _matches(rule: Rule, view: str, position: int, allowance: _Allowance) -> Iterable[Match]:
    if not rule.pattern:
        allowance.left()
        return [cast("Match", compiled(rule.gate).match(view, position))]
    pattern = _compile(rule.pattern)
    if not rule.cues:
        return pattern.finditer(view, timeout=allowance.left())
    match = pattern.match(view, position, timeout=allowance.left())
    return [match] if match else []


def _normalised(text: str) -> str:
    if "\\" in text:
        for escape, plain in _ESCAPES:
            text = text.replace(escape, plain)
    if not text.isascii():
        for character, plain in _TYPOGRAPHY:
            text = text.replace(character, plain)
    return text


@cache
def _cue_finder(rules: tuple[Rule, ...]) -> CueFinder:
    return CueFinder(rules)


@cache
def _compile(pattern: str) -> regex.Pattern[str]:
    import regex

    return regex.compile(pattern, regex.ASCII)


def _compile_custom(pattern: str) -> regex.Pattern[str]:
    import regex

    try:
        return regex.compile(pattern)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise ValueError(f"The redaction pattern '{pattern}' is not valid: {error}") from error
