"""Failures that a pipe or a later command keeps out of the exit status."""

from readback.language.errors.picking import shaped_lines
from readback.language.errors.shapes import Shape, message_of
from readback.matching import any_of, lazy
from readback.shell.checks import check_of, is_build_or_test
from readback.shell.effects import masks_status

_HINTS = (
    "rror",
    "FAIL",
    "fail",
    "ERR",
    "fatal",
    "panic",
    "not found",
    "xception",
    "CONFLICT",
    "✖",
    "** (",
    "not ok",
)
_LOCATION = lazy(r": \d++ (?: :\d++ )? :[ ]")
_PASSED = lazy(
    r"\n [ =]*+"
    + any_of(
        r"\d+ pass(?:ed|ing)|Tests:? +\d+ passed|ok  |OK\b|PASS\b|test result: ok|Passed!",
        r"(?:\[INFO\] )?BUILD SUCCESS|Build succeeded|\d+ (?:tests?|examples?), 0 failures",
    )
)
_HEAD = lazy(r"\| \s* head (?: \s+ -n? \s* (\d{1,6}) )?")
_DISCARDED = lazy(r"(?<![2>]) >>? \s* /dev/null")
_CONCLUSIVE = (Shape.DIAGNOSTIC, Shape.FAILED_TEST, Shape.TRAILER)
_NOT_FOUND = ("command not found", ": not found")


def hides_failure(command: str, output: str) -> bool:
    """Whether `command` really failed, although it exited with status 0."""
    if not ("|" in command or ";" in command or "\n" in command) or not (
        check := check_of(command)
    ):
        return False
    has_hint = any(hint in output for hint in _HINTS) or _LOCATION().search(output)
    if not has_hint or not masks_status(command):
        return False
    suspect = ""
    for shape, line in shaped_lines(output):
        if shape in _CONCLUSIVE and (shape is not Shape.DIAGNOSTIC or _is_fatal(line, check)):
            if not message_of(line).startswith("Traceback"):
                return True
        elif shape in (Shape.EXCEPTION, Shape.MESSAGE) or any(map(line.__contains__, _NOT_FOUND)):
            suspect = line
    # Tests that pass may print the errors that they provoke.
    return bool(suspect) and not _PASSED().search(output, max(output.rfind(suspect), 0))


def hides_outcome(command: str, output: str) -> bool:
    """Whether a failure of `command` would have shown neither in its status nor in its output."""
    if "/dev/null" not in command and "head" not in command:
        return False
    head = _HEAD().search(command)
    is_cut = head is not None and output.count("\n") + 1 >= int(head[1] or 10)
    is_blind = is_cut or _DISCARDED().search(command) is not None
    return is_blind and masks_status(command) and not _PASSED().search(f"\n{output}")


def _is_fatal(diagnostic: str, check: str) -> bool:
    """A bare `file:1:2: text` is an error from a checker, but a search hit from anything else."""
    return "error" in diagnostic or "CONFLICT" in diagnostic or is_build_or_test(check)
