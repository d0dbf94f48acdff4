"""Whether a command that exited with status 0 really passed, where a pipe masks that status."""

from typing import Literal

from readback.language.error_lines import shaped_lines
from readback.language.error_shapes import Shape, message_of, without_escapes
from readback.matching import any_of, lazy
from readback.shell.checks import check_of, is_build_or_test, steps_of
from readback.shell.effects import masks_status

_END_LENGTH = 4_000
_LAST_LINES = 10
_HINTS = (
    *("rror", "FAIL", "fail", "Fail", "ERR", "fatal", "panic", "not found", "xception"),
    *("CONFLICT", "✖", "⨯", "** (", "not ok", "exited with"),
)
_LOCATION = lazy(r": \d++ (?: :\d++ )? :[ ]")
_LINE_START = r"\n (?: [\w@/-]{1,40}+ : \w+ : )? [^\w\n]{0,100}+"
# What a runner or a builder says once, of its whole run.
_TALLY = lazy(
    _LINE_START
    + any_of(
        r"(?:Tests?:? +)?(?:\d+ (?:skipped|todo), )*[1-9]\d* pass(?:ed|ing)?\b|0 fail\b|fail 0\b",
        r"OK(?: \(|\n)|Passed!|100% tests passed|(?:INFO\] )?BUILD SUCCE",
        r"Build (?:succeeded|complete)",
        r"(?:[1-9]\d* \w+, ){1,3}0 failures(?!, [1-9]\d* err)",
        r"Executed [1-9]\d* tests?, with 0 failures",
        r"All (?:\d+ )?(?:checks|tests) passed|Success: no issues",
        r"No (?:\w+ ){0,3}(?:issues|errors)\b",
        r"(?:Found )?0 (?:errors|issues|problems)\b|\d+ files? inspected, no offenses",
        r"built in \d|Successfully (?:built|installed)|webpack .{0,20}compiled successfully",
        r"Tasks: +(?P<tasks>\d+) successful, (?P=tasks) total|\(Static\) +prerendered",
    )
)
# What it says of one package or stage, after which another may fail.
_PART_PASSED = lazy(_LINE_START + any_of(r"ok  |PASS\b|test result: ok|Finished .{0,80}target"))
_FAILED_COUNT = lazy(r"(?i) \b [1-9]\d* [ ] (?: fail | errors? \b ) | \n \W{0,3} fail [ ] [1-9]")
_HEAD = lazy(r"\| \s* head (?: \s+ -n? \s* (\d{1,6}) )?")
_FILTER = lazy(
    r"\| \s* (?: [ef]?grep | rg | sed | awk | Select-String ) \b (?! [^\n;]* (?i:fail) )"
)
_CONCLUSIVE = (Shape.DIAGNOSTIC, Shape.FAILED_TEST, Shape.TRAILER)
_NOT_FOUND = ("command not found", ": not found")


def verdict_of(command: str, output: str) -> Literal["passed", "failed", "unknown"]:
    """Judge a command that exited with 0. If that status is masked, only its output can tell."""
    may_mask = "|" in command or ";" in command or "\n" in command or "&" in command
    if not (may_mask and (check := check_of(command)) and masks_status(command)):
        return "passed"
    ending = f"\n{without_escapes(output[-_END_LENGTH:])}\n"
    tallies = list(_TALLY().finditer(ending))
    if tallies and _FAILED_COUNT().search(_lines_around(ending, tallies[-1].start())):
        return "failed"
    if len(tallies) == 1 and len(steps_of(check)) == 1:
        # The runner's own tally outranks whatever its tests logged.
        return "failed" if _shows_failure(check, ending[tallies[0].end() :]) else "passed"
    if _shows_failure(check, output):
        return "failed"
    # A sign that much else follows may be an earlier step's.
    last = "\n" + "\n".join(ending.split("\n")[-_LAST_LINES:])
    is_whole = not _drops_lines(command, output)
    return (
        "passed"
        if _TALLY().search(last) or (is_whole and _PART_PASSED().search(last))
        else "unknown"
    )


def _lines_around(text: str, at: int) -> str:
    """Some runners give each count a line of its own."""
    lines = [*text[:at].split("\n")[-2:], *text[at:].split("\n")[:4]]
    return "".join(f"\n{line}" for line in lines if not _is_prose(line))


def _is_prose(line: str) -> bool:
    """A tally opens with a count, or with a label and then a count."""
    return not any(
        word[:1].isdigit() for part in line.split(":")[:2] for word in part.strip("= ").split()[:2]
    )


def _shows_failure(check: str, output: str) -> bool:
    if not (any(hint in output for hint in _HINTS) or _LOCATION().search(output)):
        return False
    suspect = ""
    for shape, line in shaped_lines(output):
        if shape in _CONCLUSIVE and (shape is not Shape.DIAGNOSTIC or _is_fatal(line, check)):
            if not message_of(line).startswith("Traceback"):
                return True
        elif shape in (Shape.EXCEPTION, Shape.MESSAGE) or any(map(line.__contains__, _NOT_FOUND)):
            suspect = line
    if not suspect:
        return False
    # Tests that pass may print the errors that they provoke.
    rest = without_escapes(output[max(output.rfind(suspect), 0) :]) + "\n"
    return not (_TALLY().search(rest) or _PART_PASSED().search(rest))


def _drops_lines(command: str, output: str) -> bool:
    """Whether the report of a failing part could have been cut off or filtered out."""
    head = _HEAD().search(command)
    is_cut = head is not None and output.count("\n") + 1 >= int(head[1] or 10)
    return is_cut or _FILTER().search(command) is not None


def _is_fatal(diagnostic: str, check: str) -> bool:
    """A bare `file:1:2: text` is an error from a checker, but a search hit from anything else."""
    return "error" in diagnostic or "CONFLICT" in diagnostic or is_build_or_test(check)
