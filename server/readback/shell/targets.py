"""The files that a command names as the place for what it writes."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from readback.matching import lazy, mentions, word_set
from readback.shell.editors import files_edited
from readback.shell.invocations import invocation
from readback.shell.steps import CommandLine, ShellStep, steps_of
from readback.shell.syntax import Redirect, is_file
from readback.shell.written import WRITTEN_TEXT

_REDIRECT = lazy(r">(?! &[12] | [ ]?/dev/null )")
_WRITERS = word_set("tee cp sed gsed perl")
_FILE_CMDLETS = word_set("set-content add-content clear-content out-file tee-object new-item ac ni")
_COPYING_CMDLETS = word_set("copy-item copy cpi cp")
_MOVING_CMDLETS = word_set("move-item move mi mv rename-item ren rni")
_REMOVING_CMDLETS = word_set("remove-item del erase ri rm")
_SWITCHES = word_set("-force -recurse -append -nonewline -passthru -noclobber -verbose")
_UNSURE_COPY = lazy(r"-[a-zA-Z]*[intuS] | --(?: no-clobber | interactive | update | target | suf )")


class WrittenFile(NamedTuple):
    path: str
    effect: Literal["create", "update", "delete"] = "update"
    """A command line does not show whether what it writes to was there before."""


def written_files(line: CommandLine, *, succeeded: bool) -> list[WrittenFile]:
    """The literal targets of the steps that probably ran. `removals` has those of rm and mv."""
    if not (line.is_powershell or _REDIRECT().search(line.text) or mentions(line.text, _WRITERS)):
        return []
    found: list[WrittenFile] = []
    for step in steps_of(readable(line)):
        if not step.is_unconditional or _compares(step):
            continue
        # The shell opens a redirect's file before the step runs, so also if that then fails.
        if succeeded or step.before != "&&":
            found += (WrittenFile(path) for path in redirected_to(step) if path)
        if succeeded:
            found += (file for file in operands_written(step) or () if file.path)
    return found


def readable(line: CommandLine) -> CommandLine:
    """With one word, which is not literal, for each text that was taken out."""
    return line._replace(text=line.text.replace(WRITTEN_TEXT, "$TEXT"))


def redirected_to(step: ShellStep) -> Iterator[str]:
    """With "" for a file that is not literal."""
    for redirect in filter(_opens_for_writing, step.statement.redirects):
        yield step.path(step.literal(redirect.span)) or ""


def operands_written(step: ShellStep) -> list[WrittenFile] | None:
    """None unless the program writes only to its operands. One that is not literal has no path."""
    if not (call := invocation(step.statement.words)):
        return None
    program, arguments = call[0], step.words[len(step.statement.words) - len(call) + 1 :]
    if step.line.is_powershell and (found := _by_cmdlet(step, program.lower(), arguments)):
        return found
    names = [word for word in arguments if not (word and word.startswith("-"))]
    if program == "cp" and not any(map(_UNSURE_COPY().match, call[1:])):
        return [WrittenFile(target) for _, target in step.transfers(names)] or [WrittenFile("")]
    if program == "tee":
        return [WrittenFile(step.path(name) or "") for name in names if is_file(name or "")]
    if program in ("sed", "perl") and (edited := files_edited(call)):
        return [WrittenFile(step.path(arguments[at - 1]) or "") for at in edited]
    return None


def text_written(line: CommandLine, path: str) -> str | None:
    """All that a file holds after `cat > file <<'EOF'`, if no other step names it."""
    writers = [
        step
        for step in steps_of(line)
        if path in (*redirected_to(step), *(file.path for file in operands_written(step) or ()))
    ]
    if len(writers) != 1:
        return None
    statement = writers[0].statement
    operators = sorted(redirect.operator for redirect in statement.redirects)
    copies_input = statement.words == ["cat"] or (
        statement.words[:1] == ["tee"] and not any(w.startswith("-") for w in statement.words)
    )
    if not copies_input or operators not in (["<<"], ["<<", ">"]):
        return None
    heredoc = next(redirect for redirect in statement.redirects if redirect.feeds_text)
    start, end = heredoc.span
    text = line.text[start:end]
    if not heredoc.is_quoted and any(sign in text for sign in "$`\\"):
        return None  # The shell filled something in.
    return text + "\n" * line.text.startswith("\n", end)


def _compares(step: ShellStep) -> bool:
    """In `[[ a > b ]]` and `(( a > b ))`, the sign is no redirect."""
    group = step.statement.parent
    is_arithmetic = group and group.parent and "((" in step.line.text
    return bool(is_arithmetic or {"[[", "]]"}.intersection(step.statement.words))


def _opens_for_writing(redirect: Redirect) -> bool:
    is_descriptor = redirect.operator.endswith("&") and redirect.target in ("1", "2", "-")
    return ">" in redirect.operator and not is_descriptor and is_file(redirect.target)


def _by_cmdlet(step: ShellStep, cmdlet: str, arguments: list[str | None]) -> list[WrittenFile]:
    named, unnamed = _parameters(arguments)
    if "-whatif" in named or str(named.get("-itemtype")).lower() == "directory":
        return []
    given = [named[name] for name in ("-path", "-literalpath", "-filepath") if name in named]
    first, second, *_ = [*given, *unnamed, None, None]
    # A comma makes a list of paths.
    source = (first and "," not in first and step.path(first)) or ""
    if cmdlet in _FILE_CMDLETS:
        return [WrittenFile("" if "-name" in named else source)]
    if cmdlet in _REMOVING_CMDLETS:
        return [WrittenFile(source, "delete")]
    if cmdlet not in _COPYING_CMDLETS | _MOVING_CMDLETS:
        return []
    destination = named.get("-destination") or named.get("-newname") or second
    if cmdlet.startswith(("ren", "rni")):
        destination = destination and source and f"{source}/../{destination}"
    target = next((target for _, target in step.transfers([source, destination])), "")
    if cmdlet in _COPYING_CMDLETS:
        return [WrittenFile(target)]
    return [WrittenFile(source, "delete"), WrittenFile(target, "create")]


def _parameters(arguments: list[str | None]) -> tuple[dict[str, str | None], list[str | None]]:
    """A cmdlet's named parameters, and the others in order."""
    named: dict[str, str | None] = {}
    unnamed: list[str | None] = []
    words = iter(arguments)
    for word in words:
        if not word or not word.startswith("-"):
            unnamed.append(word)
        elif word.lower() not in _SWITCHES and ":" not in word:
            named[word.lower()] = next(words, None)
    return named, unnamed
