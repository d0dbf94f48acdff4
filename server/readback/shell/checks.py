"""Normal forms of commands, so that a rerun can be recognised."""

from collections.abc import Iterator
from functools import lru_cache
from zlib import crc32

from readback.matching import lazy, word_set
from readback.shell.invocations import invocation, operands, shell_script
from readback.shell.programs import SCRIPT_RUNNERS, TASK_RUNNERS, WITH_SUBCOMMANDS
from readback.shell.purposes import checks_code, only_looks
from readback.shell.suites import includes
from readback.shell.syntax import Statement, parse
from readback.shell.written import without_written_text

_MAX_SHELLS = 3
_PACKAGE_MANAGERS = word_set("npm pnpm yarn")
_WITH_NESTED_SUBCOMMANDS = word_set("gh glab aws gcloud az")
_NESTING_SUBCOMMANDS = word_set("run compose mod pip tool worktree submodule buildx")

# Options that change how much is printed, or how soon a run gives up, but not whether it passes.
_NOISE = lazy(
    r"""-v+ | -q+ | --verbose | --quiet | --silent | --no-header | --(?:no-)?colou?r (?:=.*)?
      | -no-color | --no-progress | --(?:no|show)-?(?:capture|output) | --stacktrace | --info
      | --(?: tb | reporter | durations | maxfail | capture | verbosity | log-?level | console
            | message-format | output-format | progress | pretty ) (?:=.*)?
      | --?(?:no-)?fail-?fast | --bail | --disable-warnings | --output-on-failure | --no-pager
      | -count=1 | -timeout (?:=.*)?"""
)
_NOISE_WITH_VALUE = word_set(
    "--tb --reporter --durations --maxfail --verbosity --loglevel --log-level -timeout"
)
_NOISE_OF = {
    "pytest": lazy(r"-[vqsxl]+ | -r[a-zA-Z]+ | --exitfirst | --showlocals"),
    "mvn": lazy(r"-[BeX] | -ntp | --batch-mode"),
    "make": lazy(r"-j\d* | -s | V=1 | VERBOSE=1"),
    "curl": lazy(r"-[sSv]+"),
    "mix": lazy(r"--trace"),
}
# Variables that choose what is checked; the others only adjust how.
_SELECTING_VARIABLE = lazy(
    r"(?:\w*_)? (?: TESTS? | SPEC | FILTER | PATTERN | TARGET | SUITE | GOOS | GOARCH ) ="
)
_NEEDS_QUOTES = lazy(r"""[\s;&|<>()'"\\`\#$] | ^$""")
_PURPOSE = lazy(r"test | lint | build | \bci\b")
_NAME = lazy(r"[A-Za-z][\w:.-]*")


@lru_cache(maxsize=512)
def check_of(command: str) -> str:
    """Return a normal form of what `command` checks or does; "" if it only looks around.

    The result is itself a command line, with steps joined by `&&`, `||`, `|` or `;`.
    It holds no text that the command writes to a file.
    """
    parts: list[str] = []
    for joint, statement, call in _steps(without_written_text(command)):
        words = _normal_words(call)
        if "=" in statement.words[0]:
            words[:0] = filter(_SELECTING_VARIABLE().match, statement.words[: -len(call)])
        parts += (joint, " ".join(map(_quoted, words)))
        if statement.redirects:
            parts += (f"< {_quoted(r.target)}" for r in statement.redirects if r.operator == "<")
    return " ".join(parts[1:])


@lru_cache(maxsize=4096)
def covers(later: str, earlier: str) -> bool:
    """Whether passing the check `later` proves that the check `earlier` passes."""
    if not later or not earlier:
        return False
    if later == earlier:
        return True
    calls, proven = _proof(later)
    if "<" in later or "<" in earlier:
        return f"&& {earlier} &&" in f"&& {later} &&" and proven == calls
    return all(any(includes(wide, call) for wide in proven) for call in _proof(earlier)[0])


@lru_cache(maxsize=1024)
def _proof(check: str) -> tuple[list[list[str]], list[list[str]]]:
    """The calls of a check, and those among them that must have passed if it did."""
    steps = parse(check)
    proven: list[list[str]] = []
    previous = ""
    for step in steps:
        if previous != "&&":
            proven.clear()
        if previous not in ("||", "|"):
            proven.append(step.words)
        previous = step.after
    return [step.words for step in steps], proven


def steps_of(command: str) -> list[str]:
    """Return short names for the meaningful steps of `command`, such as `git commit`."""
    names: list[str] = []
    for _, _, call in _steps(command):
        name = _step_name(call)
        if name not in names[-1:]:
            names.append(name)
    return names


def may_run(later: str, earlier: str) -> bool:
    """Whether a task of the project's own, such as `make test`, may well include a check."""
    purposes = set(_PURPOSE().findall(earlier.partition(" -")[0]))
    if "build" in purposes:
        purposes.add("test")  # Code that does not build passes no test.
    tasks = (" ".join(call) for _, _, call in _steps(later) if call[0] in TASK_RUNNERS)
    return any(not {"ci", *purposes}.isdisjoint(_PURPOSE().findall(task)) for task in tasks)


@lru_cache(maxsize=1024)
def is_build_or_test(check: str) -> bool:
    """Whether any step of `check` builds, tests, lints or type-checks."""
    return any(checks_code(call) for _, _, call in _steps(check))


def _steps(command: str, shells: int = 0) -> Iterator[tuple[str, Statement, list[str]]]:
    """Yield each call that does more than look, with the operator that ties it to the last."""
    joint = ""
    for statement in parse(command):
        call = invocation(statement.words)
        if call and not only_looks(call):
            if (script := shell_script(call)) and shells < _MAX_SHELLS:
                for inner_joint, inner, inner_call in _steps(script, shells + 1):
                    yield inner_joint or joint, inner, inner_call
            else:
                yield joint, statement, _with_fed_text(call, statement, command)
            joint = statement.after or "&&"
        elif joint and statement.after and statement.after != "|" and joint != ";":
            joint = statement.after


def _with_fed_text(call: list[str], statement: Statement, command: str) -> list[str]:
    """Tell `python <<EOF` runs apart by their scripts, without quoting those."""
    for redirect in statement.redirects:
        if redirect.feeds_text:
            text = command[slice(*redirect.span)].encode(errors="replace")
            call = [*call, f"stdin:{crc32(text):08x}"]
    return call


def _normal_words(call: list[str]) -> list[str]:
    program = call[0]
    words = [program]
    own_noise = _NOISE_OF.get(program)
    previous = ""
    for word in call[1:]:
        is_noise = (
            (word.startswith("-") and _NOISE().fullmatch(word))
            or (own_noise and own_noise().fullmatch(word))
            or (previous in _NOISE_WITH_VALUE and not word.startswith("-"))
        )
        if not is_noise:
            words.append(word if program == "go" else _normal_path(word))
        previous = word
    if words[-1] == "--":
        words.pop()
    if program in _PACKAGE_MANAGERS and words[1:3] == ["run", "test"]:
        del words[1]
    return words


def _normal_path(word: str) -> str:
    return word.removeprefix("./").rstrip("/") or word.replace("./", ".")


def _quoted(word: str) -> str:
    if not _NEEDS_QUOTES().search(word):
        return word
    return "'" + " ".join(word.split()).replace("'", r"'\''") + "'"


def _step_name(call: list[str]) -> str:
    program = call[0]
    names = operands(call, 2)
    if program in SCRIPT_RUNNERS:
        is_script = names and "." in names[0] and {"-c", "-e", "-p"}.isdisjoint(call[:3])
        return f"{program} {names[0].rpartition('/')[2]}" if is_script else program
    if program not in WITH_SUBCOMMANDS or not names:
        return program.rpartition("/")[2]
    nested = program in _WITH_NESTED_SUBCOMMANDS or (
        names[0] in _NESTING_SUBCOMMANDS and program not in ("go", "cargo")
    )
    if names[0] == "run" and program in ("docker", "podman"):
        nested = False
    return " ".join([program, *filter(_NAME().fullmatch, names[: 1 + nested])])
