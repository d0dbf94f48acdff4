"""Error lines in a command's output."""

from .patterns import lazy

_ERROR = lazy(r"[\w.]*(?:Error|Exception): | (?:error|fatal|panic)[:\[] | FAILED\  | ---\ FAIL")
_WORD = lazy(r"[a-z_]\w+")


def is_error_line(line: str) -> bool:
    """Whether `line` reports an error."""
    return _ERROR().match(line.strip()) is not None


def error_lines(output: str) -> list[str]:
    """Return up to three error lines of `output`, the most specific first."""
    return [line.strip() for line in output.splitlines() if is_error_line(line)][:3]


def hides_failure(command: str, output: str) -> bool:
    """Whether `command` failed although it exited with status 0."""
    return "|" in command and bool(error_lines(output))


def error_words(line: str) -> list[str]:
    """Return the lower-case words that identify the error in `line`."""
    return _WORD().findall(line.lower())
