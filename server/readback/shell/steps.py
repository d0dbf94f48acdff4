"""The steps of a command line: the folder that each runs in, and its words that are literal."""

import ntpath
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from readback.matching import lazy, word_set
from readback.shell.syntax import Span, Statement, parse, unquote

_DRIVE = lazy(r"[A-Za-z]: [\\/] | \\\\")
_GIT_BASH_DRIVE = lazy(r"/ (?P<letter>[A-Za-z]) /")
_EXPANSION = lazy(r"""^~ | [$`] | ^[^'"]* [*?\[{] | [*?\[{] [^'"]* $""")
_MAX_PATH = 4096
CHANGES_FOLDER = word_set("cd pushd popd set-location push-location pop-location sl chdir")


class CommandLine(NamedTuple):
    text: str
    cwd: str
    is_powershell: bool = False


class ShellStep(NamedTuple):
    line: CommandLine
    statement: Statement
    folder: str | None
    """None if it cannot be known."""
    before: str
    """The operator that leads to it."""

    @property
    def words(self) -> list[str | None]:
        """With None for each that the shell would expand."""
        return [self.literal(span) for span in self.statement.spans(self.line.text)]

    @property
    def is_unconditional(self) -> bool:
        groups = _ancestors(self.statement)
        return self.before != "||" and all(group.opener in ("(", "{") for group in groups)

    def literal(self, span: Span) -> str | None:
        raw = self.line.text[slice(*span)]
        if len(raw) >= _MAX_PATH or _EXPANSION().search(raw):
            return None
        # In PowerShell a backslash separates folders, and escapes nothing.
        return raw.strip("'\"") if self.line.is_powershell else unquote(raw)

    def path(self, name: str | None) -> str | None:
        """`name` as an absolute path in the style of the working folder, if that can be known."""
        if not name:
            return None
        if _DRIVE().match(self.line.cwd):
            if drive := _GIT_BASH_DRIVE().match(name):
                name = f"{drive['letter'].upper()}:/{name[3:]}"
            if _DRIVE().match(name):
                return ntpath.normpath(name)
            is_placed = self.folder and name[0] != "/"
            return ntpath.normpath(ntpath.join(self.folder or "", name)) if is_placed else None
        if name.startswith("/"):
            return posixpath.normpath(name)
        return posixpath.normpath(posixpath.join(self.folder, name)) if self.folder else None

    def transfers(self, names: list[str | None]) -> list[tuple[str, str]]:
        """Each source of a move or a copy, or "" if that is not literal, and where it ends up.

        The text cannot show whether the `b` of `mv a b` is an existing folder; it is taken as the
        new name, unless it ends in a slash or there are several sources.
        """
        if len(names) < 2 or not (target := self.path(names[-1])):
            return []
        sources = [self.path(name) or "" for name in names[:-1]]
        last = (names[-1] or "").replace("\\", "/").rpartition("/")[2]
        if len(names) == 2 and last not in ("", ".", ".."):
            return [(sources[0], target)]
        flavour = ntpath if _DRIVE().match(self.line.cwd) else posixpath
        return [(path, flavour.join(target, flavour.basename(path))) for path in sources if path]


def steps_of(line: CommandLine) -> Iterator[ShellStep]:
    """In order, with those of substitutions."""
    return _steps(line, parse(line.text), line.cwd)


def _steps(line: CommandLine, script: list[Statement], start: str | None) -> Iterator[ShellStep]:
    folders: dict[Statement | None, str | None] = {None: start}  # by subshell
    before = ""
    for statement in script:
        shell = _subshell(statement)
        if shell not in folders:
            folders[shell] = _inherited(folders, shell)
        step = ShellStep(line, statement, folders[shell], before)
        for inner in statement.inner:
            yield from _steps(line, inner, step.folder)
        yield step
        if statement.words and statement.words[0].lower() in CHANGES_FOLDER:
            target = step.words[-1] if statement.words[1:] and statement.words[-1] != "-" else None
            folders[shell] = step.path(target) if step.is_unconditional and before != "|" else None
        before = statement.after


def _ancestors(statement: Statement) -> Iterator[Statement]:
    group = statement.parent
    for _ in range(32):
        if group is None:
            return
        yield group
        group = group.parent


def _subshell(statement: Statement) -> Statement | None:
    return next((group for group in _ancestors(statement) if group.opener == "("), None)


def _inherited(folders: dict[Statement | None, str | None], shell: Statement | None) -> str | None:
    outer = (group for group in _ancestors(shell) if group in folders) if shell else iter(())
    return folders[next(outer, None)]
