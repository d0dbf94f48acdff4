"""Whether a command is known to leave a file alone. Whatever is not known may have changed it."""

from readback.matching import lazy, word_set
from readback.paths import is_inside
from readback.shell.invocations import ASSIGNMENT, invocation, operands
from readback.shell.programs import NEVER_WRITE
from readback.shell.purposes import only_looks
from readback.shell.steps import CHANGES_FOLDER, CommandLine, ShellStep, steps_of
from readback.shell.syntax import parse
from readback.shell.targets import operands_written, readable, redirected_to

# These write only if one of their arguments matches.
_WRITES_WITH = {
    "sed": lazy(
        r"^-[a-zA-Z]*[if] | ^--(?:in-place|file) | \$TEXT | (?<![a-zA-Z]{2}) [wWe] (?:[ ]|$)"
    ),
    "awk": lazy(r"^-[if] | \$TEXT | [>|] | system"),
    "find": lazy(r"^-(?: delete | exec | ok | fprint | fls )"),
    "fd": lazy(r"^-[a-zA-Z]*[xX] | ^--exec"),
    "rg": lazy(r"^--pre\b"),
    "sort": lazy(r"^-[a-zA-Z]*o | ^--o"),
    "tree": lazy(r"^-[a-zA-Z]*o"),
    "uniq": lazy(r"^[^-]"),
    "yq": lazy(r"^-[a-zA-Z]*[is] | ^--(?:inplace|in-place|split)"),
    "curl": lazy(r"^-[a-zA-Z]*[oODcK] | ^--(?:output|remote|dump|cookie-jar|config|trace|stderr)"),
}
# Unlike `uv run` or `npx`, these do nothing but start the command that follows.
_PLAIN_WRAPPERS = word_set("sudo command time timeout nice env xargs")
_OWN_PROGRAM = lazy(r"(?! /(?:usr|bin)/ ) .* [/\\]")
# `commit` is not among these: its hooks often format what is committed.
_GIT_SPARES_FILES = word_set("add fetch push branch tag remote config init")
_GH_WRITES = word_set("checkout clone download merge sync develop close")
_GH_SUBJECTS = word_set("pr issue run api search label auth workflow")


def steps_that_may_change(line: CommandLine, path: str) -> int:
    """How many steps of a command are not known to leave a file alone."""
    line = readable(line)
    if not parse(line.text) or line.text.endswith("…"):
        return 1  # It is too long to read, or was not kept whole.
    footprints = map(_footprint, steps_of(line))
    return sum(any(not place or is_inside(path, place) for place in some) for some in footprints)


def writes_only_what_it_names(line: CommandLine) -> bool:
    return not steps_that_may_change(line, "")


def _footprint(step: ShellStep) -> list[str]:
    """The files and folders that a step may write to. "" stands for any."""
    words, places = step.statement.words, list(redirected_to(step))
    if not (call := invocation(words)):
        return places
    *leading, program = words[: len(words) - len(call) + 1]
    wrappers = [word for word in leading if not ASSIGNMENT().match(word)]
    is_plain = all(w in _PLAIN_WRAPPERS or w[:1] in "-{" or w[:1].isdigit() for w in wrappers)
    if not is_plain or _OWN_PROGRAM().match(program):
        return [""]
    if _writes_nothing(call):
        return places
    if "xargs" in wrappers or call[0] == "perl":
        return [""]
    if (files := operands_written(step)) is not None:
        return [*places, *(file.path for file in files)]
    if call[0] in ("rm", "mv", "touch") and not any(w.startswith(("-t", "--t")) for w in call):
        names = step.words[len(leading) + 1 :]
        return [*places, *(step.path(n) or "" for n in names if not (n and n.startswith("-")))]
    return [""]


def _writes_nothing(call: list[str]) -> bool:
    program = call[0].lower()
    if program in NEVER_WRITE or program in CHANGES_FOLDER or call[:2] == ["command", "-v"]:
        return True
    if program in _WRITES_WITH:
        return not any(map(_WRITES_WITH[program]().search, call[1:]))
    if program == "git":
        spares = only_looks(call) or not _GIT_SPARES_FILES.isdisjoint(operands(call, 1))
        return spares and not any(word.startswith("--output") for word in call)
    if program == "gh":
        names = operands(call, 2)
        return not _GH_SUBJECTS.isdisjoint(names[:1]) and _GH_WRITES.isdisjoint(names)
    return call[1:] == ["--version"]
