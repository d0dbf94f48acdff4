"""The files that a successful command surely deleted or moved."""

from typing import NamedTuple

from readback.matching import lazy, word_set
from readback.shell.invocations import program_name
from readback.shell.steps import CommandLine, ShellStep, steps_of
from readback.shell.syntax import Statement, parse


class Removal(NamedTuple):
    path: str
    moved_to: str | None


_MENTION = lazy(r"\b (?: rm | mv ) [ \t]")
_UNSURE_OPTIONS = word_set(
    """--cached --dry-run --interactive --no-clobber --update --help --version --ignore-unmatch
    --target-directory --pathspec-from-file --suffix"""
)
_UNSURE_LETTERS = frozenset("iInuktS")


def removals(command: str, cwd: str) -> list[Removal]:
    """Return what `command`, run in `cwd`, surely removed or moved, given that it succeeded."""
    if not ("rm" in command or "mv" in command) or not _MENTION().search(command):
        return []
    sure = _surely_succeeded(parse(command))
    steps = (step for step in steps_of(CommandLine(command, cwd)) if step.statement in sure)
    return [removal for step in steps for removal in _removed_by(step)]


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


def _removed_by(step: ShellStep) -> list[Removal]:
    words = step.words
    if words[:1] in (["sudo"], ["command"]):
        del words[0]
    if words[:2] == ["git", "-C"] and len(words) > 3:
        step, words = step._replace(folder=step.path(words[2])), words[3:]
    elif words[:1] == ["git"]:
        words = words[1:]
    program = program_name(words[0] or "") if words else ""
    names = _names(words[1:]) if program in ("rm", "mv") else []
    if program == "rm":
        return [Removal(path, None) for path in map(step.path, names) if path]
    return [Removal(*move) for move in step.transfers(names) if move[0]]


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
