"""The shapes that tools give to a line that reports an error."""

from enum import IntEnum
from functools import lru_cache

from readback.matching import any_of, lazy

# A line is judged by its start, which also bounds the work of every pattern.
_JUDGED_LENGTH = 400


class Shape(IntEnum):
    """From the most specific to the least."""

    EXCEPTION = 0
    DIAGNOSTIC = 1
    ASSERTION = 2
    FAILED_TEST = 3
    MESSAGE = 4
    COMPLAINT = 5
    LOGGED = 6
    TRAILER = 7


_ESCAPE = lazy(
    r"\x1b (?: \[ [0-9;?]*+ [ -/]*+ [@-~] | \] [^\x07\x1b\n]*+ (?: \x07 | \x1b\\ )? | \(B )"
)
# What task runners, containers and CI put before the lines of the tool that they run.
_PREFIX = lazy(
    r"""(?: \[ (?! ERROR\] | FATAL\] | error\] | Errno ) [\w:@/. -]{1,40} \] [ ]+    # [lint]
          | [\w.-]{1,40}+ (?<=[-_]\d) [ ]+ \| [ ]+                                       # web-1 |
          | \#\d+ [ ] (?: \d+\.\d+ [ ] )?                                           # #12 3.4
          | [\w@/-]{1,40}+ : (?: build | test | lint | typecheck ) : [ ]+            # app:build:
          | \d{4}[-/]\d\d[-/]\d\d [T ] [\d:.,]+ Z? [ ]+
          | \d\d:\d\d:\d\d [\d.]* [ ]+
          | [│┃╷] [ ]* | \#\#(?=\[error) | remote: [ ]+
        ){0,3}+ \s*+"""
)

_FILE = r"(?:[A-Za-z]:)?(?:[\w/\\@~+\[\]$-]*+\.)++[A-Za-z]\w{0,6}+"
_SOME = r"[1-9]\d*"
# A line that ends like this is source code or data.
_NOT_CODE = r"(?!.*[,;{(]$)"

_TRAILER = any_of(
    rf"(?i:exit(?:ed)? (?:with )?(?:code|status):? -?{_SOME}\W*$)",
    r"(?i:(?:error:? |err! |\[error\] ?)?"
    r"(?:task|command|process|job|script|recipe|build|tests?|compilation|lint)(?: [\"'`].*[\"'`])? "
    rf"(?:failed|failure|(?:completed|exited) with (?:exit )?(?:code )?{_SOME})"
    r"(?: (?:with|in|on line) [\w ]*)?\W*$)",
    rf"(?:[\w.]++ ){{1,4}}exited with (?:exit )?code:? {_SOME}\b(?: and signal.*)?\W*$",
    r"FAIL(?:ED|URES?)?\W*$|Error$",
    r"FAIL\s+\S+(?:\s+[\d.]+s| \[\w+ failed\]| \([\d. ]+m?s\))?$",  # a Go package, a Jest file
    r"FAILED \(|FAILURE: Build|Failed! |test result: FAILED",  # unittest, Gradle, .NET, Cargo
    r"g?make(?:\[\d+\])?: \*\*\* (?:\[.*\] )?Error \d|ninja: build stopped|collect2: error",
    r"error: (?:could not compile|aborting due|test failed,|failed to push some)",
    r"error: script \".*\" exited",
    r"Traceback \(most|Automatic merge failed|(?:ERR_PNPM_\w+_FAIL|ELIFECYCLE)\b",
    r"npm (?:ERR!|error) (?:code (?:ELIFECYCLE|\d)|errno|Lifecycle|(?:command|Test) failed)",
    r"npm (?:ERR!|error) (?:Exit status|Failed at)",
    # Counts.
    rf"(?:Found |✖ )?{_SOME} (?:errors?|issues?|problems?|diagnostics?)"
    r"(?:[.:]?$| (?:in|generated|found|\((?!0 errors)))",
    r"(?:=+ |Tests?:? +|Test (?:Suites:|Files) +)?(?:\d+ \w+, ){0,4}"
    rf"{_SOME} (?:fail(?:ed|ing|ures?)?|errors?)(?:$|,| (?:in \d|\||\())",
    r"(?:\[ERROR\] )?Tests run: .*(?:Failures|Errors): [1-9]",
)
_EXCEPTION_CLASS = (
    r"(?:[\w$]++(?:\.|::))*+[A-Z][\w$]*"
    r"(?:Error|Exception|Failure|Refused|NotFound|DoesNotExist|Violation|Timeout|Expired|Denied)"
)
_EXCEPTION = any_of(
    r"(?:E +|Caused by: |Uncaught |Unhandled exception\. |Exception in thread \"[^\"]*\" )?"
    + any_of(
        rf"{_EXCEPTION_CLASS}(?: ?[\[(]\w+[\])])?(?:: (?![\w.]+,$)\S|:?$)",
        r"(?:[a-z]\w*+\.)+(?:error|gaierror|timeout|errors\.\w+|exceptions\.\w+): ",
        r"Error \[\w+\]: |Exception: |KeyboardInterrupt$|StopIteration$",
    ),
    r"panic: |fatal error: |WARNING: DATA RACE",  # Go
    r"thread '.*' (?:\(\d+\) )?(?:panicked|has overflowed)",  # Rust
    r"\*\* \([\w.]+\) ",  # Elixir
    r"(?:PHP )?(?:Fatal|Parse) error:",
    r"[^\s:]++:\d+:in .*\([A-Z][\w:]+\)$",  # Ruby
    r"(?:\S++ (?:line \d+: +\d+ )?)?(?:[Ss]egmentation fault|Bus error|Abort trap)",
    r"==\d+== ?ERROR:",  # sanitizers
)
_DIAGNOSTIC = any_of(
    rf"{_FILE}(?::\d+(?::\d+)?| ?\(\d+(?:,\d+)?\)) ?[:-]? (?:fatal )?error[ :\[]",
    rf"(?:vet: )?{_FILE}:\d+:\d+: (?!(?i:warning|note|info|help)\b|required from)\S",
    rf"{_FILE}:\d+: \S.* \([a-z]+\)$",  # golangci-lint
    rf"{_FILE}:\d+(?::\d+)?:[a-z]+_[a-z_]+(?:$| [A-Z])",  # Dialyzer
    rf"{_FILE}:\d+:\d+ (?:lint/|parse )",  # Biome
    rf"\[ERROR\] {_FILE}:\[\d|e: \S+\.kts?:",  # Maven, Kotlin
    r"error(?:\[[\w-]+\]| [A-Z]+\d+):|[^\s:]++ ?: error [A-Z]+\d+:",  # rustc, tsc, MSBuild
    r"\d+:\d+ +error  ",  # ESLint
    r"[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Z`]",  # Ruff
    r"\^-+\^? SC\d+",  # ShellCheck
    r"(?:\S++ ){1,2}undefined reference to|Undefined symbols|CMake Error",
    r"Type error: |Module not found:|CONFLICT \(",
)
_ASSERTION = any_of(
    r"E +(?:assert |Failed: |fixture ')",  # pytest
    r"Failure/Error: |Assert\.\w+(?:\(\))? [Ff]ail|expect\(received\)|match \(=\) failed",
    r"[Aa]ssertion .*failed|\S++ \S+:\d+: .*Assertion .*failed",
    # Go tests log and fail in one format.
    r"\w+_test\.go:\d+: .*\b(?i:want|expected|got|failed|error|mismatch|missing|unexpected"
    r"|incorrectly|should(?![^()]*\)$))\b",
)
_FAILED_TEST = any_of(
    r"--- FAIL: ",  # Go
    r"(?:FAILED|ERROR) \S+(?:::|\.py)|[^\s:]++::\S++ (?:FAILED|ERROR)\b",  # pytest
    r"(?:FAIL|ERROR): \w+ \(",  # unittest
    r"test \S+ \.\.\. FAILED",  # Cargo
    r"FAIL +\S+ [>\[]|● .* › |[✕✗×✘] +\w",  # Vitest, Jest
    r"not ok \d+(?!.*# (?:TODO|SKIP))|\(fail\) \S",  # TAP, Bun
    r"\d+\) (?:doc)?test .*\([A-Z][\w.]+\)$|rspec \./",  # ExUnit, RSpec
    r"Failed [\w.]+.*\[[^\]]+s\]$",  # .NET
    r"\w++ > .* FAILED$|(?:\[ERROR\] )?\S++[ -]++Time elapsed.*<<< (?:FAILURE|ERROR)!",  # JUnit
    r"\[ +FAILED +\] \w+\.|[\w -]++\.{5,}+Failed$",  # GoogleTest, pre-commit
)
_MESSAGE = any_of(
    r"(?:[\w./-]{1,60}+: )?(?:[Ee]rror|ERROR|[Ff]atal|FATAL)(?: \d+(?: \(\w+\))?)?: +"
    rf"{_NOT_CODE}(?!(?:null|nil|none|None|false|true|string|str|err|\d+)$)\S",
    r"npm (?:ERR!|error) (?!A complete|path|syscall|command|workspace|location|cwd|at |To see|Log"
    r"|This is)\S",
    r"ERR_PNPM_\w+|error [A-Z]|✘ \[ERROR\]|ERROR in ",  # pnpm, Yarn, esbuild, webpack
    r"(?:[\w-]++: )?Error (?:response from|from server)|An error occurred \(",  # Docker, k8s, AWS
    r"E: [A-Z]|! \[(?:remote )?rejected\]|g?make(?:\[\d+\])?: \*\*\* |curl: \(\d+\)",
    r"Execution failed for task|\[ERROR\] Failed to execute",  # Gradle, Maven
)
_TROUBLE = any_of(
    r"no (?:such|matches|space|module|rule|required)|cannot|can't|could ?n[o']t|unable to",
    r"not (?:found|permitted|an? \w+|installed|running|recognized|supported|allowed)",
    r"failed|invalid|illegal|unknown|unrecogni[sz]ed|unexpected|undefined|unbound|unterminated",
    r"denied|unauthorized|forbidden|connection (?:refused|reset)|timed out|too many|read-only",
    r"already (?:exists|in use)|does not exist|is a directory|(?:syntax|parse) error",
    r"bad|missing|requires|exclude all|needed(?=;)",
)
_NOT_A_PROGRAM = any_of(
    r"warn(?:ing)?|note|hint|help|info|debug|usage|todo|modified|expected|got",
    r"fix|feat|chore|docs|refactor|test|message|body|title|description|subject",
)
_COMPLAINT = any_of(
    # program: what went wrong
    rf"(?!(?i:{_NOT_A_PROGRAM})\b|\S+\.\w+:\d){_NOT_CODE}"
    r"(?:package |stat |open |(?:dial|listen) tcp |(?:\w++ ){1,3}(?=failed:))?"
    rf"(?:[A-Z]:)?[\w./@()\[\]\\-]{{0,200}}+(?::\d+)?:(?:[\w:]{{1,12}}:)? (?![\"{{\[]|\S+$)"
    rf".{{0,250}}?\b(?i:{_TROUBLE})\b",
    rf"{_NOT_CODE}(?:[✖>] +)?"
    + any_of(
        r"[Ff]ailed to |Cannot |Could not |Couldn't |Unable to |Error [a-z]+ing |Invalid \w.*[^:]$",
        r"Permission denied|No such file|Connection refused|Killed$|Command (?:timed out|failed:)",
        r"[Uu]nknown (?:flag|command|option)|accepts .*arg\(s\)|no matches found",
        r"no (?:required module|Go files)|imports .*import cycle not",
        r"Author identity unknown|The following paths are ignored|You are not currently on",
        r"Pre-commit .*failed|'[^']+' is not recognized|HTTP(?:/[\d.]+)? [45]\d\d\b|[❌⨯] +\w",
    ),
)
_LOGGED = any_of(
    r"\[(?:ERROR|FATAL|error)\] ?(?!->|Re-run|To see|For more|\[Help)\S",
    r"(?:\w++ )?(?:ERROR|FATAL) +\w",
    r"(?:time=\"[^\"]*\" )?level=(?:error|fatal) ",
)

# The first that matches wins, so that a trailer is not taken for the message that it resembles.
_PATTERNS = {
    Shape.TRAILER: _TRAILER,
    Shape.EXCEPTION: _EXCEPTION,
    Shape.DIAGNOSTIC: _DIAGNOSTIC,
    Shape.ASSERTION: _ASSERTION,
    Shape.FAILED_TEST: _FAILED_TEST,
    Shape.MESSAGE: _MESSAGE,
    Shape.COMPLAINT: _COMPLAINT,
    Shape.LOGGED: _LOGGED,
}
_SHAPES = lazy("|".join(f"(?P<{shape.name}>{pattern})" for shape, pattern in _PATTERNS.items()))
# The bulk of a test run's output, skipped before any pattern is tried.
_ORDINARY = ("=== ", "--- PASS", "ok ", "? ", "//", "# ", "+", "at ", "}", '"', "✓", "PASS")


def without_escapes(text: str) -> str:
    """Return `text` without terminal colours and cursor movements."""
    return _ESCAPE().sub("", text) if "\x1b" in text else text


def message_of(line: str) -> str:
    """Return a stripped line less what a task runner or a logger put before it."""
    prefix = _PREFIX().match(line, 0, _JUDGED_LENGTH)
    return line[prefix.end() :] if prefix else line


def shape_of(line: str) -> Shape | None:
    """Return the way in which a stripped line reports an error, if it does."""
    if not line or (line.startswith(_ORDINARY) and not line.endswith("=")):
        return None
    return _shape_of_message(message_of(line[:_JUDGED_LENGTH]))


@lru_cache(maxsize=2048)
def _shape_of_message(message: str) -> Shape | None:
    """A command is rerun until it passes, and prints most of its lines every time."""
    match = None if message.startswith(("INFO", "DEBUG")) else _SHAPES().match(message)
    return Shape[match.lastgroup] if match and match.lastgroup else None
