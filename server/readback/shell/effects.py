"""What running a command sets off, and whether its exit status speaks for that."""

from collections.abc import Iterator
from functools import lru_cache

from readback.matching import lazy, word_set
from readback.shell.invocations import invocation, operands, shell_script
from readback.shell.programs import DATABASE_CLIENTS, FORMATTERS, PROBES, SCRIPT_RUNNERS
from readback.shell.purposes import CHECK_ONLY_OPTIONS, checks_code, only_looks
from readback.shell.syntax import Statement, is_file, parse, walk
from readback.shell.written import WRITTEN_TEXT, without_written_text

_FIXING_OPTIONS = word_set("--fix --write --autocorrect --auto-correct --update-snapshot -update")
_FIXING_OPTIONS_OF = {"rubocop": ("-a", "-A"), "jest": ("-u",), "vitest": ("-u",)}
_ENVIRONMENT_SETTERS = word_set("export unset source .")
_CHANGING_REQUEST = word_set("-o -O -LO --output -d --data POST PUT PATCH DELETE")
# These record, publish or preview the work, and leave the files as they were.
_BOOKKEEPING = word_set("add commit push plan")
_CHANGING_STATEMENT = lazy(
    r"(?i) \b (?: create | alter | drop | insert | update | delete | grant | flush\w* | set ) \b"
)
LOG_FILE = lazy(r"(?: \.(?:log|out) | ^/tmp/.*\.txt ) $")
_READBACK = lazy(r"(?: .*/ )? (?: readback (?:-mcp)? (?: [.@] [\w.]+ )? | server/launch\.py )")
# Beside readback, these only set the scene or print what they are given.
_INCIDENTAL = word_set("cd pushd popd export set echo printf true : sleep")
_COMMITTING = word_set("commit cherry-pick revert merge rebase am")


def changes_state(command: str) -> bool:
    """Whether `command` could be the fix between a failure and a passing rerun."""
    written = without_written_text(command)
    return WRITTEN_TEXT in written or any(
        _changes(statement, command) for statement in walk(parse(command))
    )


def runs_readback(command: str) -> bool:
    """Whether any part of `command` runs readback's own command line."""
    if "readback" not in command and "launch.py" not in command:
        return False
    return any(_is_readback(call) for call, _ in _calls(command))


def only_runs_readback(command: str) -> bool:
    """Whether `command` does nothing but run readback, and perhaps filter what it prints."""
    return runs_readback(command) and all(
        _is_readback(call) or call[0] in _INCIDENTAL or (is_piped and only_looks(call))
        for call, is_piped in _calls(command)
    )


def makes_commits(command: str) -> bool:
    """Whether `command` calls git in a way that records a commit."""
    return any(
        call[0] == "git" and not _COMMITTING.isdisjoint(operands(call, 1))
        for call, _ in _calls(command)
    )


def _calls(command: str, *, nested: bool = False) -> Iterator[tuple[list[str], bool]]:
    """Yield each call, those of `bash -c` included, and whether a pipe feeds it."""
    is_piped = False
    for statement in walk(parse(command)):
        call = invocation(statement.words)
        if not nested and (script := shell_script(call)):
            yield from _calls(script, nested=True)
        elif call:
            yield call, is_piped
        is_piped = statement.after == "|"


def _is_readback(call: list[str]) -> bool:
    if call[:1] == ["python"]:
        call = operands(call)
    return bool(call) and _READBACK().fullmatch(call[0].replace("\\", "/")) is not None


def _changes(statement: Statement, command: str) -> bool:
    call = invocation(statement.words)
    if call and checks_code(call):
        fixing = _FIXING_OPTIONS.union(_FIXING_OPTIONS_OF.get(call[0], ()))
        return not fixing.isdisjoint(call) or any(word.endswith((":fix", "-fix")) for word in call)
    if any(r.writes_file and not LOG_FILE().search(r.target) for r in statement.redirects):
        return True
    if not call:
        return False
    if call[-1].endswith("/activate"):
        return not statement.after  # before another command, it is only the way to run that
    if call[0] == "tee":
        return any(is_file(path) and not LOG_FILE().search(path) for path in operands(call))
    return call[0] in _ENVIRONMENT_SETTERS or (
        not only_looks(call) and _acts(call, statement, command)
    )


def _acts(call: list[str], statement: Statement, command: str) -> bool:
    """Judge a call that is neither a look nor a check. An unknown program may change anything."""
    program = call[0]
    if program in FORMATTERS:
        prints = program in ("prettier", "gofmt", "goimports", "gofumpt", "shfmt", "clang-format")
        writes = not {"-w", "--write", "-i"}.isdisjoint(call)
        return CHECK_ONLY_OPTIONS.isdisjoint(call) and (writes or not prints)
    if program in PROBES:
        return not _CHANGING_REQUEST.isdisjoint(call) and "/dev/null" not in call
    if program in DATABASE_CLIENTS:
        reads_file = "-f" in call or any(r.operator == "<" for r in statement.redirects)
        return reads_file or _CHANGING_STATEMENT().search(command) is not None
    if program in ("git", "terraform"):
        return _BOOKKEEPING.isdisjoint(operands(call, 1))
    if program in ("gh", "glab"):
        return not {"auth", "checkout", "clone", "secret"}.isdisjoint(operands(call, 2))
    if script := shell_script(call):
        inner = (invocation(step.words) for step in parse(script))
        return any(step and not only_looks(step) and not checks_code(step) for step in inner)
    if program in SCRIPT_RUNNERS and program != "perl":
        # An inline script that writes was recognised by its written text.
        inline = not {"-c", "-e", "-p", "-"}.isdisjoint(call[:3]) or len(call) == 1
        return not inline
    return True


@lru_cache(maxsize=512)
def masks_status(command: str) -> bool:
    """Whether a step that does more than look could fail while the whole exits with 0."""
    script = parse(command)
    masking = {";", "||", "&"} if "pipefail" in command else {";", "||", "&", "|"}
    masked: set[Statement | None] = set()  # the groups in which a later operator drops the status
    last: set[Statement | None] = set()
    for statement in reversed(script):
        is_last = statement.parent not in last
        last.add(statement.parent)
        if statement.after in masking and not is_last and statement.after != "|":
            masked.add(statement.parent)
        hidden = statement.parent in masked or (statement.after == "|" and "|" in masking)
        if statement.opener and (hidden or statement.opener not in ("(", "{")):
            masked.add(statement)
        call = invocation(statement.words)
        if call and not only_looks(call) and (hidden or _has_own_pipe(call)):
            return True
    return False


def _has_own_pipe(call: list[str]) -> bool:
    return any(statement.after in ("|", ";", "||") for statement in parse(shell_script(call)))
