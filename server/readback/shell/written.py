"""Takes the text that a command writes to a file out of the command.

This is a privacy boundary, so doubt is settled by taking text out.
"""

from collections.abc import Iterator
from functools import lru_cache

from readback.matching import lazy
from readback.shell import programs
from readback.shell.editors import may_edit, scripts_in
from readback.shell.invocations import ASSIGNMENT, invocation, operands, program_name
from readback.shell.powershell import without_strings
from readback.shell.programs import HOSTS, PATCHERS, PRINTERS
from readback.shell.syntax import Span, Statement, is_file, parse, walk

WRITTEN_TEXT = "[written text]"

_MAX_SHELLS = 4
_INTERPRETERS = programs.INTERPRETERS | programs.POWERSHELLS
_TAKES_TEXT = PRINTERS | PATCHERS | _INTERPRETERS | HOSTS | {"jq", "awk"}

_SCRIPT_OPTION = lazy(r"-[a-zA-Z]{0,3}[ceEpr] | --eval | --print | -[cC]ommand | eval")
# Written text needs a source and a sink; most commands lack one, and are never parsed.
_SOURCES = ("<<", "echo", "print", "yes", "jq", "patch")
_SINK = lazy(
    r""">(?! &[12] | [ ]?/dev/null ) | << | tee | patch | apply | sponge | of= | crontab
      | /dev/stdin | <\( | [ ] (?: am | ed | ex ) \b"""
)
_INLINE_SCRIPT = lazy(r"[ ] (?: -[a-zA-Z]{0,3}[ceEpr] | -{0,2}eval | --print | -[cC]ommand ) [ ]")
_WRITES_FILE = lazy(
    r"""(?<!stdout) (?<!stderr) \. write (?:lines)? \s* \(
      | write_(?:text|bytes) | (?:write|append|output)(?:Text)?(?:File|J[sS]) | writeSync
      | createWriteStream | file_put_contents | fwrite | writeLines | WriteAll
      | (?:File|IO) \. (?:bin)?write
      | open \s* \( (?: (?<=\.open\() | [^\n]{0,200}? [,=] \s* ) \\? ["']
        (?: [wax][bt+]{0,2} | r[bt]?\+ ) \\? ["']
      | open \b [^\n]{0,80}? ["'] >
      | \. (?: to_(?:csv|json|excel|parquet) | save (?:txt)? ) \( | inplace \s* = \s* True
      | (?:Set|Add)-Content | Out-File"""
)
_VARIABLE = lazy(r"\$\{? ( [A-Za-z_]\w*+ )")

_Mask = tuple[int, int, str]


@lru_cache(maxsize=512)
def without_written_text(command: str, is_powershell: bool = False) -> str:
    """Return `command` with all text that it writes to a file replaced by `WRITTEN_TEXT`."""
    return _masked(without_strings(command, WRITTEN_TEXT) if is_powershell else command, 0)


def _masked(text: str, shells: int, stored: bool = False) -> str:
    if not stored and not _may_write(text):
        return text
    if shells > _MAX_SHELLS:
        return WRITTEN_TEXT
    script = parse(text)
    if not script:
        return WRITTEN_TEXT
    edits = list(_edits(script, text, shells, stored))
    if not edits:
        return text
    edits += _variable_edits(script, text, edits)
    pieces: list[str] = []
    position = 0
    for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if position <= start < end:
            pieces += (text[position:start], replacement)
        position = max(position, end) if start < end else position
    return "".join(pieces) + text[position:]


def _may_write(text: str) -> bool:
    if may_edit(text):
        return True
    if any(map(text.__contains__, _SOURCES)):
        if _SINK().search(text):
            return True
    elif not _INLINE_SCRIPT().search(text):
        return False
    elif _SINK().search(text):
        return True
    return _WRITES_FILE().search(text) is not None


def _edits(script: list[Statement], text: str, shells: int, all_stored: bool) -> Iterator[_Mask]:
    """Go backwards, because what becomes of a command's output is written after it."""
    stored_groups: set[Statement] = set()
    next_stores: dict[Statement | None, bool] = {}
    next_runs: dict[Statement | None, bool] = {}
    all_stored = all_stored or any(map(_redirects_the_shell, script))
    for statement in reversed(script):
        call = invocation(statement.words)
        piped = statement.after == "|"
        stored = (
            all_stored
            or statement.parent in stored_groups
            or (piped and next_stores.get(statement.parent, False))
            or any(redirect.writes_file for redirect in statement.redirects)
        )
        stores_input = stored or _stores_input(call) or _hosts_a_writer(call)
        feeds_script = piped and next_runs.get(statement.parent, False)
        next_stores[statement.parent] = stores_input
        next_runs[statement.parent] = _runs_script(call)
        if stored and statement.opener:
            stored_groups.add(statement)
        fed = [redirect.span for redirect in statement.redirects if redirect.feeds_text]
        for span in fed:
            if stores_input:
                yield *span, WRITTEN_TEXT
            elif feeds_script or next_runs[statement.parent]:
                yield from _script_edits(span, text, shells, bool(call) and call[0] in HOSTS)
        for at in scripts_in(statement.words, stored=stored):
            yield *statement.spans(text)[at], WRITTEN_TEXT
        if call and call[0] in _TAKES_TEXT:
            yield from _argument_edits(statement, call, text, shells, stored, feeds_script)
        # What a substitution prints is written only by a program that passes it on.
        passes_on = bool(fed) or not call or call[0] in _TAKES_TEXT or call[0] == "cat"
        inner_stored = (stores_input and passes_on) or _stores_input(call)
        for inner in statement.inner:
            yield from _edits(inner, text, shells, inner_stored)


def _argument_edits(
    statement: Statement, call: list[str], text: str, shells: int, stored: bool, feeds_script: bool
) -> Iterator[_Mask]:
    program, arguments = call[0], call[1:]
    spans = statement.spans(text)[len(statement.words) - len(arguments) :]
    if program in HOSTS:
        for at, word in enumerate(arguments):
            if program_name(word) in PRINTERS | _INTERPRETERS:
                inner = [program_name(word), *arguments[at + 1 :]]
                yield from _argument_edits(statement, inner, text, shells, stored, feeds_script)
                break
            if " " in word:
                yield from _quoted_script_edits(word, spans[at], text, shells, stored)
    elif program in PRINTERS or program in PATCHERS:
        if arguments and arguments[0] in ("-n", "-e", "-ne", "-en", "-E", "--"):
            spans = spans[1:]
        writes = stored or program not in PRINTERS
        if writes or (feeds_script and _script_writes(" ".join(arguments), shells)):
            yield from _runs_of(spans, text)
    elif program in _INTERPRETERS:
        at = next((at for at, word in enumerate(arguments) if _SCRIPT_OPTION().fullmatch(word)), -1)
        if at >= 0 and (stored or _WRITES_FILE().search(" ".join(arguments))):
            yield from _runs_of(spans[at + 1 :], text)
    elif _prints_own_text(call, stored):
        yield from _runs_of(spans, text)


def _prints_own_text(call: list[str], stored: bool) -> bool:
    """Whether `jq` or `awk` writes text from its program, as opposed to filtering a file."""
    if call[0] == "jq":
        return stored and not {"-n", "-nc", "-cn", "--null-input"}.isdisjoint(call)
    return any("BEGIN" in word and (stored or '> "' in word or '>"' in word) for word in call)


def _runs_of(spans: list[Span], text: str) -> Iterator[_Mask]:
    """Replace adjacent words together, sparing a redirection that stands between two."""
    if not spans:
        return
    start, end = spans[0]
    for next_start, next_end in spans[1:]:
        if text[end:next_start].strip(" \t\r\n\\"):
            yield start, end, WRITTEN_TEXT
            start = next_start
        end = next_end
    yield start, end, WRITTEN_TEXT


def _script_writes(script: str, shells: int) -> bool:
    return bool(_WRITES_FILE().search(script)) or _masked(script, shells + 1) != script


def _script_edits(span: Span, text: str, shells: int, is_shell: bool) -> Iterator[_Mask]:
    script = text[slice(*span)]
    if is_shell and (masked := _masked(script, shells + 1)) != script:
        yield *span, masked
    elif _script_writes(script.strip("'\""), shells):
        yield *span, WRITTEN_TEXT


def _quoted_script_edits(
    script: str, span: Span, text: str, shells: int, stored: bool
) -> Iterator[_Mask]:
    masked = _masked(script, shells + 1, stored)
    if masked != script:
        start, end = span
        plainly_quoted = text[start + 1 : end - 1] == script
        yield (start + 1, end - 1, masked) if plainly_quoted else (start, end, WRITTEN_TEXT)


def _variable_edits(script: list[Statement], text: str, edits: list[_Mask]) -> list[_Mask]:
    """Take out the values of variables that written text refers to."""
    names = {name for start, end, _ in edits for name in _VARIABLE().findall(text, start, end)}
    found: list[_Mask] = []
    for statement in reversed(list(walk(script))) if names else ():
        if "read" in statement.words[:2] and not names.isdisjoint(statement.words):
            found += ((*r.span, WRITTEN_TEXT) for r in statement.redirects if r.feeds_text)
        for word, (start, end) in zip(statement.words, statement.spans(text), strict=True):
            assignment = ASSIGNMENT().match(text, start, end)
            if assignment and assignment["name"] in names:
                found.append((assignment.end(), end, WRITTEN_TEXT))
                names.update(_VARIABLE().findall(word))
    return found


def _redirects_the_shell(statement: Statement) -> bool:
    return statement.words == ["exec"] and any(r.writes_file for r in statement.redirects)


def _stores_input(call: list[str]) -> bool:
    if not call:
        return False
    program = call[0]
    if program == "tee":
        return any(is_file(word) for word in call[1:] if not word.startswith("-"))
    if program == "git":
        return operands(call, 1) in (["apply"], ["am"])
    if program == "dd":
        return any(word.startswith("of=") for word in call)
    if program in _INTERPRETERS:
        return _WRITES_FILE().search(" ".join(call)) is not None
    return program in programs.STORE_INPUT or (
        program in ("cp", "install") and any(word.startswith(("/dev/stdin", "<(")) for word in call)
    )


def _hosts_a_writer(call: list[str]) -> bool:
    """Whether input goes on to a file, as in `ssh host 'cat > file'`."""
    if not call or call[0] not in HOSTS:
        return False
    return any(
        word in ("tee", "patch", "dd")
        or any(
            _stores_input(invocation(inner.words)) or any(r.writes_file for r in inner.redirects)
            for inner in parse(word)
        )
        for word in call[1:]
    )


def _runs_script(call: list[str]) -> bool:
    return bool(call) and (call[0] in _INTERPRETERS or call[0] in HOSTS)
