"""The lines of a command's output that report an error, and failures that its status hides."""

from collections.abc import Iterator

from readback.language.error_shapes import Shape, message_of, shape_of, without_escapes
from readback.matching import any_of, lazy
from readback.shell.checks import check_of, is_build_or_test
from readback.shell.effects import masks_status

_MAX_LINES = 3
# Compilers report first and test runners last, so of a huge output both ends are read.
_END_LENGTH = 100_000

_SPOKEN_BY_TESTS = (Shape.ASSERTION, Shape.MESSAGE, Shape.COMPLAINT, Shape.LOGGED)
_GO_TEST_HEADER = lazy(r"(?: ===[ ](?:RUN|CONT|NAME) | ---[ ]\w+: ) [ ]+ (?P<name>\S+)")
_GO_TEST_PASSED = lazy(r"---[ ]PASS:[ ](\S+)")


def is_error_line(line: str) -> bool:
    """Whether `line` has the shape of an error report."""
    return shape_of(without_escapes(line).strip()) is not None


def error_lines(output: str) -> list[str]:
    """Return up to three error lines of a failed command's output, the most specific first."""
    found = list(shaped_lines(output))
    if "Traceback (most recent call last)" in output and "\nE  " not in output:
        # Of chained exceptions, the last is the one that ended the program.
        chained = "During handling of the above" in output or "was the direct cause" in output
        found = _exceptions_reversed(found) if chained else found
    found.sort(key=lambda item: item[0])
    if found and found[0][0] is Shape.TRAILER:
        # The client's own "Exit code 1" says least of all.
        return [min((line for _, line in found), key=lambda line: line.startswith("Exit code"))]
    lines = dict.fromkeys(line for shape, line in found if shape is not Shape.TRAILER)
    return list(lines)[:_MAX_LINES]


def shaped_lines(output: str) -> Iterator[tuple[Shape, str]]:
    """Yield each error line of `output`, stripped, with its shape."""
    output = without_escapes(_both_ends(output))
    # Go tests log in the format in which they fail, so those that passed are left out.
    passed = set(_GO_TEST_PASSED().findall(output))
    muted = False
    in_traceback = False
    for raw in output.splitlines():
        line = raw.strip()
        if line.startswith(("=== ", "--- ")) and (header := _GO_TEST_HEADER().match(line)):
            muted = header["name"] in passed
        if in_traceback and raw.startswith("    ") and not line.startswith("File "):
            continue  # source code, quoted under a frame
        ends_traceback = in_traceback and _names_exception(raw)
        in_traceback = line.startswith('File "') or (in_traceback and raw.startswith(" "))
        shape = Shape.EXCEPTION if ends_traceback else shape_of(line)
        if shape is not None and not (muted and shape in _SPOKEN_BY_TESTS):
            yield shape, line


def _names_exception(line: str) -> bool:
    """Whether the line after a traceback's last frame starts with a class name."""
    name = line.partition(":")[0].rpartition(".")[2]
    return name.isidentifier() and name[0].isupper() and " " not in line.partition(":")[0]


def _exceptions_reversed(found: list[tuple[Shape, str]]) -> list[tuple[Shape, str]]:
    exceptions = [item for item in found if item[0] is Shape.EXCEPTION]
    return exceptions[::-1] + [item for item in found if item[0] is not Shape.EXCEPTION]


def _both_ends(output: str) -> str:
    """Cut between lines: half a line could hold half a secret, which redaction would miss."""
    if len(output) <= 2 * _END_LENGTH:
        return output
    head_end = output.find("\n", _END_LENGTH)
    tail_start = output.rfind("\n", 0, -_END_LENGTH)
    return output[:head_end] + output[tail_start:] if 0 < head_end < tail_start else output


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
