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
    folding,
    key_blocks,
    logins,
    personal,
    spoken_keys,
    spoken_passwords,
    tables,
    tokens,
    unexplained,
    urls,
    web,
)
from readback.privacy.redaction.cues import WATCHED, Cue, CueFinder
from readback.privacy.redaction.handover import credentials_in_answer
from readback.privacy.redaction.markers import (
    Finding,
    apart_from,
    insert_markers,
    marker,
    mask_markers,
    pieces_of,
)
from readback.privacy.redaction.rule import GUESSED, Guess, Match, Rule
from readback.privacy.redaction.secret import Secret, label_before

if TYPE_CHECKING:
    import regex

    from readback.privacy.redaction.known import KnownValues

# In order of precedence: the more a rule knows about a value, the earlier it is.
RULES = (
    *tokens.RULES,
    *key_blocks.RULES,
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
_SHORT = 256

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
    one, else its whole match. The values in `known` are hidden wherever they appear.
    Redacting twice changes nothing, and threads may share an instance.
    """

    def __init__(
        self, *, pii: bool = False, patterns: Sequence[str] = (), known: KnownValues | None = None
    ) -> None:
        self._rules = RULES_WITH_PII if pii else RULES
        self._cues = _cue_finder(self._rules)
        self._last_resorts = {rank for rank, rule in enumerate(self._rules) if rule.is_last_resort}
        self._custom = [_compile_custom(pattern) for pattern in patterns]
        self._known = known
        self._rules_alone = Redactor(pii=pii, patterns=patterns) if known else self

    def __call__(self, text: str, asked: bool = False) -> str:
        """`asked` says that the text answers a reply for which `asks_for_credential` held."""
        if asked or not self._is_plainly_clean(text):
            return self._redacted(text, asked, [])
        return text

    def examine(self, text: str, asked: bool = False) -> tuple[str, list[Secret]]:
        """Return the redacted text, and the secrets in it.

        What the rules find is reported as if no value were known, so that what is learnt from a
        text does not depend on what was read before it.
        """
        if not asked and self._is_plainly_clean(text):
            return text, []
        passes: list[tuple[str, list[Finding]]] = []
        redacted = self._redacted(text, asked, passes)
        secrets = self._secrets(passes) if passes else []
        if secrets and self._rules_alone is not self:
            by_rules = self._rules_alone.examine(text, asked)[1]
            values = {secret.value for secret in by_rules}
            again = (s._replace(is_repeat=True) for s in secrets if s.value not in values)
            secrets = [*by_rules, *again]
        return redacted, secrets

    def secrets_in_dump(self, text: str) -> list[Secret]:
        """Return, once each, the secrets in a credential file or in a command's dump of them."""
        from readback.privacy.redaction.dumped import secrets_in

        return secrets_in(text, lambda part: self._rules_alone.examine(part)[1])

    def _is_plainly_clean(self, text: str) -> bool:
        """Most texts are short and cue nothing, and the full path would double their cost."""
        if len(text) > _SHORT or self._custom or not text.isascii() or "\\" in text:
            return False
        watch = self._known.has_anchor if self._known else None
        return "[redacted:" not in text and not self._cues.find(text, watch)

    def _redacted(self, text: str, asked: bool, passes: list[tuple[str, list[Finding]]]) -> str:
        """`passes` is given each version of the text, with what was hidden in it."""
        # Hiding one value can change how its neighbours read, so go on until nothing changes.
        try:
            for _ in range(_MAX_PASSES):
                findings = self._findings(text, asked)
                if not findings or not (pieces := pieces_of(text, findings)):
                    return text
                passes.append((text, pieces))
                text = insert_markers(text, pieces)
        except TimeoutError:
            pass
        return marker("timeout")

    def _secrets(self, passes: list[tuple[str, list[Finding]]]) -> list[Secret]:
        hidden = [(text, piece) for text, pieces in passes for piece in pieces]
        values = {text[piece.start : piece.end].lower() for text, piece in hidden}
        return [
            Secret(text[start:end], kind, label_before(text, start, values))
            for text, (start, _, end, kind) in hidden
        ]

    def _findings(self, text: str, asked: bool) -> list[Finding]:
        masked = mask_markers(text)
        view = _normalised(masked)
        findings, may_hold_known = self._by_rules(view)
        if self._custom:
            allowance = _Allowance(len(text))
            for version in {masked, view}:
                findings += self._of_user(version, allowance)
        if findings or asked:
            findings = self._best_informed(findings, view, asked)
        # These come last, so that knowing a value never hides less. An escape such as `\n` changes
        # the words that the rules see.
        if self._known and (may_hold_known or "\\" in masked):
            rank = len(self._rules)
            findings += [Finding(at, rank, end, kind) for at, end, kind in self._known.find(masked)]
        return findings

    def _best_informed(self, findings: list[Finding], view: str, asked: bool) -> list[Finding]:
        """Where findings overlap, one that goes only by a value's shape gives way."""
        by_shape = self._last_resorts
        kept = [found for found in findings if found.rank not in by_shape]
        if asked:
            spans = credentials_in_answer(view)
            kept += apart_from(kept, [Finding(start, 0, end, "secret") for start, end in spans])
        return kept + apart_from(kept, [found for found in findings if found.rank in by_shape])

    def _by_rules(self, view: str) -> tuple[list[Finding], bool]:
        """Return what the rules find, and whether the text may also hold a known value."""
        if len(view) >= folding.MIN_LENGTH:
            short, folds = folding.folded(view)
            if folds:
                findings = folding.unfolded(self._in_one_reading(short)[0], folds)
                if findings is not None:
                    return findings, True
        return self._in_one_reading(view)

    def _in_one_reading(self, view: str) -> tuple[list[Finding], bool]:
        cues = self._cues.find(view, self._known.has_anchor if self._known else None)
        if not cues:
            return [], False
        of_rules = [cue for cue in cues if cue != WATCHED]
        return list(self._at_cues(view, of_rules, _Allowance(len(view)))), WATCHED in cues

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
