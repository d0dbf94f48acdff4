"""The lines of a command's output that report an error."""

from collections.abc import Iterator

from readback.language.error_shapes import Shape, shape_of, without_escapes
from readback.matching import lazy

MAX_LENGTH = 300
_MAX_LINES = 3
_LAST_LINES = 12
# Compilers report first and test runners last, so of a huge output both ends are read.
_END_LENGTH = 100_000

_SPOKEN_BY_TESTS = (Shape.ASSERTION, Shape.MESSAGE, Shape.COMPLAINT, Shape.LOGGED)
_GO_TEST_HEADER = lazy(r"(?: ===[ ](?:RUN|CONT|NAME) | ---[ ]\w+: ) [ ]+ (?P<name>\S+)")
_GO_TEST_PASSED = lazy(r"---[ ]PASS:[ ](\S+)")
# Stack frames, diffs, search hits, tables, code and data are content, not a message.
_CONTENT = lazy(
    r"""at[ ] | File[ ]" | [-+<>|@#/*"{}] (?!\w+/) | \d+ \s* [:|→] | \S+ :\d+ [:-] (?![ ]\w)
      | .* (?: \t | [ ]{3} | [ ]=[ ] | [,;{(\[]$ ) | Shell[ ]cwd[ ]was[ ]reset"""
)
_SENTENCE = lazy(r"[^\W\d_]{2} [:,]? [ ]+ \W? [^\W\d_]{2} | [\u0e00-\u0e7f\u3040-\ud7af]{3}")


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


def failure_lines(output: str) -> list[str]:
    """Return its error lines, or where none tells what went wrong, the last that say something."""
    shaped = error_lines(output)
    if shaped and shape_of(shaped[0]) is not Shape.TRAILER:
        return shaped
    ending = without_escapes("\n".join(output.rstrip().rsplit("\n", _LAST_LINES)[-_LAST_LINES:]))
    kept, room = shaped, MAX_LENGTH - sum(map(len, shaped))
    for line in map(str.strip, reversed(ending.splitlines())):
        if line not in kept and _says_something(line):
            room -= len(line) + 1
            if len(kept) == _MAX_LINES or (room < 0 and kept != shaped):
                break
            kept = [line, *kept]
    return kept


def _says_something(line: str) -> bool:
    start = line[:MAX_LENGTH]
    return bool(_SENTENCE().search(start)) and not _CONTENT().match(start) and not shape_of(line)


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
