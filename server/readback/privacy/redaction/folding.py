"""Shortens a stretch of text that only repeats itself, so that the rules read it once.

`ghp_` written ten thousand times is ten thousand cues, each the start of a long match.
"""

from collections.abc import Iterable
from typing import NamedTuple

from readback.privacy.redaction.markers import Finding

# Shorter texts are cheap however they repeat.
MIN_LENGTH = 2048
_STRIDE = 1024
_MAX_PERIOD = 32
# What is kept at each end of a stretch, so that any token may still begin or end there.
_KEPT = 32


class Fold(NamedTuple):
    """`cut` characters, a whole number of repeats, are left out at `at` in the shortened text."""

    at: int
    cut: int
    period: int


def folded(text: str) -> tuple[str, list[Fold]]:
    """Return the text with the middle of each long repetition left out."""
    parts: list[str] = []
    folds: list[Fold] = []
    done = length = 0
    for probe in range(0, len(text) - _STRIDE // 2, _STRIDE):
        again = text.find(text[probe : probe + 96], probe + 1, probe + 96 + _MAX_PERIOD)
        if again < 0 or probe < done:
            continue
        period = again - probe
        start, end = _stretch(text, probe, period, floor=done)
        cut = (end - start - 2 * (_KEPT + period)) // period * period
        if cut >= _STRIDE:
            parts.append(text[done : start + _KEPT + period])
            length += len(parts[-1])
            folds.append(Fold(length, cut, period))
            done = start + _KEPT + period + cut
    return ("".join(parts) + text[done:] if folds else text), folds


def _stretch(text: str, probe: int, period: int, floor: int) -> tuple[int, int]:
    start = end = probe
    # Large steps first: a stretch may be megabytes long.
    for count in (1024, 32, 1):
        step = text[probe : probe + period] * count
        while text.startswith(step, end):
            end += len(step)
        while text.endswith(step, floor, start):
            start -= len(step)
    return start, end


def unfolded(findings: Iterable[Finding], folds: list[Fold]) -> list[Finding] | None:
    """Move findings back to the whole text. Return None if a secret may be among the repeats."""

    def moved(position: int) -> int:
        return position + sum(fold.cut for fold in folds if fold.at < position)

    findings = list(findings)
    for at, _, period in folds:
        first, last = at - _KEPT, at + _KEPT
        near = [found for found in findings if found.start < last and found.end > first]
        if near and not any(
            found.start < at - period and found.end > at + period for found in near
        ):
            return None
    return [found._replace(start=moved(found.start), end=moved(found.end)) for found in findings]
