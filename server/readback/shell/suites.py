"""Whether one run of a test runner or checker takes in all that another does."""

from typing import NamedTuple

from readback.matching import word_set


class _Runner(NamedTuple):
    narrowing: str = ""  # options, each with a value, that pick some of the tests
    default: str = "."  # what it runs when given no target; "" if that is not the whole tree


class _Run(NamedTuple):
    targets: list[str]
    filters: set[str]
    options: set[str]


_JAVASCRIPT = _Runner("-t --testNamePattern --testPathPattern --testPathPatterns -g --grep")
_GO = _Runner("-run -skip", default="")
_ANY_TESTS = _Runner(f"{_JAVASCRIPT.narrowing} -run -k")
_RUNNERS = {
    "pytest": _Runner("-k --deselect --ignore"),
    "unittest": _Runner("-k"),
    "python manage.py test": _Runner("-k"),
    "go test": _GO,
    "go build": _GO,
    "go vet": _GO,
    "golangci-lint run": _Runner(),
    "cargo test": _Runner("--test --bin -p --package"),
    "cargo nextest run": _Runner("--test -E -p --package"),
    "npm test": _JAVASCRIPT,
    "pnpm test": _JAVASCRIPT,
    "yarn test": _JAVASCRIPT,
    "bun test": _JAVASCRIPT,
    "deno test": _Runner("--filter"),
    "jest": _JAVASCRIPT,
    "vitest run": _JAVASCRIPT,
    "vitest": _JAVASCRIPT,
    "mocha": _JAVASCRIPT,
    "playwright test": _JAVASCRIPT,
    "rspec": _Runner("-e --example"),
    "rails test": _Runner("-n --name"),
    "mix test": _Runner(),
    "mvn test": _Runner("-Dtest -pl"),
    "mvn verify": _Runner("-Dtest -Dit.test -pl"),
    "gradle test": _Runner("--tests"),
    "dotnet test": _Runner("--filter"),
    "dotnet build": _Runner(),
    "swift test": _Runner("--filter"),
    "flutter test": _Runner("--name --plain-name"),
    "phpunit": _Runner("--filter"),
    "ctest": _Runner("-R -E"),
    "ruff check": _Runner(),
    "rubocop": _Runner(),
    "mypy": _Runner(default=""),
    "pyright": _Runner(),
    "eslint": _Runner(),
}
_NARROWING_SWITCHES = word_set("--lf --last-failed --failed --only-failures --lib --doc --exact")
_NEUTRAL = word_set("-- --workspace --all --run --runInBand --no-coverage --watchAll=false")
# Their value is no target, and may bring in tests that a plain run leaves out.
_WITH_VALUE = word_set("-m -c -n -p -tags --features --config --project --tag --only --include")


def includes(wide: list[str], narrow: list[str]) -> bool:
    """Whether the call `wide` runs everything that the call `narrow` does."""
    if wide == narrow:
        return True
    for length in (3, 2, 1):
        runner = _RUNNERS.get(" ".join(wide[:length])) or _task_runner(wide[:length])
        if runner and len(wide) >= length and wide[:length] == narrow[:length]:
            break
    else:
        return False
    big, small = _run(runner, wide[length:]), _run(runner, narrow[length:])
    if big.options != small.options or (big.filters and big.filters != small.filters):
        return False
    return all(any(_holds(outer, inner) for outer in big.targets) for inner in small.targets)


def _task_runner(words: list[str]) -> _Runner | None:
    """Recognise a project's own test task, such as `npm run test:unit`."""
    is_test_task = len(words) == 3 and words[1] == "run" and words[2].startswith("test")
    return _ANY_TESTS if is_test_task else None


def _run(runner: _Runner, arguments: list[str]) -> _Run:
    run = _Run([], set(), set())
    words = iter(arguments)
    for word in words:
        option, equals, value = word.partition("=")
        if option in runner.narrowing.split():
            run.filters.add(f"{option}={value if equals else next(words, '')}")
        elif word in _NARROWING_SWITCHES:
            run.filters.add(word)
        elif word in _WITH_VALUE:
            run.options.add(f"{word}={next(words, '')}")
        elif not word.startswith("-"):
            run.targets.append(_target(word, runner))
        elif word not in _NEUTRAL:
            run.options.add(word)
    if not run.targets:
        run.targets.append(runner.default or _target(".", runner))
    return run


def _target(word: str, runner: _Runner) -> str:
    """Return the target as a tree. A Go package excludes those below it, unless it ends in ..."""
    if runner is not _GO:
        return word.removesuffix("...").rstrip("/") or "."
    path = word.removeprefix("./").rstrip("/") or "."
    return (path.removesuffix("...").rstrip("/") or ".") if path.endswith("...") else f"{path}/*"


def _holds(outer: str, inner: str) -> bool:
    if outer == ".":
        return not inner.startswith("../")
    return inner == outer or inner.startswith((f"{outer}/", f"{outer}:", f"{outer}["))
