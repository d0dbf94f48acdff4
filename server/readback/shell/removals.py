"""The files that a successful command surely deleted or moved."""

import ntpath
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from readback.matching import lazy, word_set
from readback.shell.invocations import program_name
from readback.shell.syntax import Statement, parse


class Removal(NamedTuple):
    path: str
    moved_to: str | None


_MENTION = lazy(r"\b (?: rm | mv ) [ \t]")
_EXPANSION = lazy(r"""^~ | [$`] | ^[^'"]* [*?\[{] | [*?\[{] [^'"]* $""")
_DRIVE = lazy(r"[A-Za-z]: [\\/] | \\\\")
_GIT_BASH_DRIVE = lazy(r"/ (?P<letter>[A-Za-z]) /")
_MAX_PATH = 4096
_UNSURE_OPTIONS = word_set(
    """--cached --dry-run --interactive --no-clobber --update --help --version --ignore-unmatch
    --target-directory --pathspec-from-file --suffix"""
)
_UNSURE_LETTERS = frozenset("iInuktS")


def removals(command: str, cwd: str) -> list[Removal]:
    """Return what `command`, run in `cwd`, surely removed or moved, given that it succeeded.

    The text cannot show whether the `b` of `mv a b` is an existing folder; it is taken as the
    new name, unless it ends in a slash or there are several sources.
    """
    if not ("rm" in command or "mv" in command) or not _MENTION().search(command):
        return []
    script = parse(command)
    sure = _surely_succeeded(script)
    found: list[Removal] = []
    folders: dict[Statement | None, str | None] = {None: cwd}  # by subshell; None if unknown
    previous = ""
    for statement in script:
        shell = _subshell(statement)
        if shell not in folders:
            folders[shell] = _inherited(folders, shell)
        words = _literal_words(statement, command)
        if words[:1] in (["cd"], ["pushd"], ["popd"]):
            certain = previous not in ("||", "|") and _is_unconditional(statement)
            target = words[-1] if len(words) > 1 and words[-1] != "-" and certain else None
            folders[shell] = _resolve(target, folders[shell], cwd)
        elif statement in sure:
            found += _removed_by(words, folders[shell], cwd)
        previous = statement.after
    return found


def _surely_succeeded(script: list[Statement]) -> set[Statement]:
    """Return the commands whose success follows from that of the whole script.

    These are the last `&&` chain and, as `a; b` runs `a` whatever happens, no earlier one
    unless `set -e` is in force.
    """
    strict = bool(script) and script[0].words[:1] == ["set"] and _sets_errexit(script[0].words)
    strict = strict and not any("+e" in statement.words for statement in script)
    members: dict[Statement | None, list[Statement]] = {}
    for statement in script:
        members.setdefault(statement.parent, []).append(statement)
    sure: set[Statement] = set()
    pending: list[Statement | None] = [None]
    while pending:
        for statement in _proven(members.get(pending.pop(), []), strict):
            sure.add(statement)
            if statement.opener in ("(", "{"):
                pending.append(statement)
    return sure


def _sets_errexit(words: list[str]) -> bool:
    return any(word == "errexit" or (word[:1] == "-" and "e" in word) for word in words[1:])


def _proven(siblings: list[Statement], strict: bool) -> list[Statement]:
    proven: list[Statement] = []
    chain: list[Statement] = []
    before = ";"
    for statement in siblings:
        if statement.words[:1] in (["exit"], ["return"]) and statement.words[1:] in ([], ["0"]):
            return proven
        if statement.after in ("||", "&"):
            chain = []
        elif before != "||" and statement.after != "|":
            chain.append(statement)
        if statement.after == ";" and statement is not siblings[-1]:
            # `set -e` overlooks a failure before the last link of a chain.
            proven += chain if strict and before == ";" else []
            chain = []
        before = statement.after
    return proven + chain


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


def _is_unconditional(statement: Statement) -> bool:
    return statement.parent is None or statement.parent.opener in ("(", "{")


def _literal_words(statement: Statement, command: str) -> list[str | None]:
    """Return the words, with None for each that the shell would expand."""
    words: list[str | None] = []
    for word, raw in zip(statement.words, statement.written(command), strict=True):
        literal = len(raw) < _MAX_PATH and not _EXPANSION().search(raw)
        words.append(word if literal else None)
    if words[:1] in (["sudo"], ["command"]):
        del words[0]
    return words


def _removed_by(words: list[str | None], folder: str | None, cwd: str) -> list[Removal]:
    if words[:2] == ["git", "-C"] and len(words) > 3:
        folder, words = _resolve(words[2], folder, cwd), words[3:]
    elif words[:1] == ["git"]:
        words = words[1:]
    program = program_name(words[0] or "") if words else ""
    names = _names(words[1:]) if program in ("rm", "mv") else []
    paths = [_resolve(name, folder, cwd) for name in names]
    if program == "rm":
        return [Removal(path, None) for path in paths if path]
    if len(paths) < 2 or not (target := paths[-1]):
        return []
    flavour = ntpath if _DRIVE().match(cwd) else posixpath
    last = (names[-1] or "").replace("\\", "/").rpartition("/")[2]
    into_folder = len(paths) > 2 or last in ("", ".", "..")
    return [
        Removal(path, flavour.join(target, flavour.basename(path)) if into_folder else target)
        for path in paths[:-1]
        if path
    ]


def _names(arguments: list[str | None]) -> list[str | None]:
    """Return the operands; none if an option lets the command succeed without acting."""
    names: list[str | None] = []
    for at, word in enumerate(arguments):
        if word == "--":
            return names + arguments[at + 1 :]
        if not word or not word.startswith("-"):
            names.append(word)
        elif word.startswith("--"):
            if word.partition("=")[0] in _UNSURE_OPTIONS:
                return []
        elif not _UNSURE_LETTERS.isdisjoint(word):
            return []
    return names


def _resolve(name: str | None, folder: str | None, cwd: str) -> str | None:
    """Return `name` as an absolute path in the style of `cwd`, if that can be known."""
    if not name:
        return None
    if _DRIVE().match(cwd):
        if drive := _GIT_BASH_DRIVE().match(name):
            name = f"{drive['letter'].upper()}:/{name[3:]}"
        if _DRIVE().match(name):
            return ntpath.normpath(name)
        return ntpath.normpath(ntpath.join(folder, name)) if folder and name[0] != "/" else None
    if name.startswith("/"):
        return posixpath.normpath(name)
    return posixpath.normpath(posixpath.join(folder, name)) if folder else None
