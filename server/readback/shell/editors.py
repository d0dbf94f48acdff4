"""Finds the words of a command that are a stream editor's script, and so quote a file."""

from collections.abc import Iterator
from itertools import islice

from readback.matching import lazy, mentions
from readback.shell.invocations import program_name

_EDITORS = frozenset({"sed", "gsed", "sd", "perl", "ruby", "awk", "gawk"})
_IN_PLACE = lazy(r"-[a-zA-Z0]{0,4}i | --in-place")
_SCRIPT_FOLLOWS = lazy(r"-[a-zA-Z0]{0,4}e | --expression")
_SCRIPT_ATTACHED = lazy(r"(?s) (?: -[nEri]{0,3}e | --expression= ) .+")
_BACKUP_SUFFIX = lazy(r"(?: \.\w{1,8} )?")
_ONLY_LINE_NUMBERS = lazy(r"[\d,$;~+!dpq\s]*")
_EDITOR = lazy(rf"\b (?: {'|'.join(sorted(_EDITORS))} ) \s")


def may_edit(command: str) -> bool:
    return mentions(command, _EDITORS) and bool(_EDITOR().search(command))


def scripts_in(words: list[str], *, stored: bool) -> Iterator[int]:
    """Their places, if the result goes to a file. The editor may follow `xargs` or `find -exec`."""
    editors = ((at, name) for at, name in enumerate(map(program_name, words)) if name in _EDITORS)
    for at, program in islice(editors, 4):
        arguments = dict(enumerate(words[at + 1 :], at + 1))
        operands = [n for n, word in arguments.items() if not word.startswith("-")]
        in_place = any(map(_IN_PLACE().match, arguments.values()))
        if program == "sd":
            yield from operands[:2] if stored or operands[2:] else ()
        elif program.endswith("awk"):
            is_editing = "inplace" in arguments.values()
            yield from [n for n in operands if words[n] != "inplace"][:-1] if is_editing else ()
        elif in_place or (stored and program.endswith("sed")):
            given = [
                n
                for n, word in arguments.items()
                if _SCRIPT_FOLLOWS().fullmatch(words[n - 1]) or _SCRIPT_ATTACHED().fullmatch(word)
            ]
            first = [n for n in operands if not _BACKUP_SUFFIX().fullmatch(words[n])][:1]
            yield from (n for n in given or first if not _ONLY_LINE_NUMBERS().fullmatch(words[n]))


def files_edited(call: list[str]) -> list[int]:
    """The places of the files that a call of `sed` or `perl` changes in place."""
    if not any(map(_IN_PLACE().match, call[1:])):
        return []
    files = [
        at
        for at, word in enumerate(call[1:], 1)
        if not word.startswith("-")
        and not (_SCRIPT_FOLLOWS().fullmatch(call[at - 1]) or call[at - 1] in ("-f", "--file"))
        # On macOS, the suffix for a backup is a word of its own.
        and not (call[at - 1] == "-i" and _BACKUP_SUFFIX().fullmatch(word))
    ]
    has_script = any(
        _SCRIPT_FOLLOWS().fullmatch(word) or _SCRIPT_ATTACHED().fullmatch(word) or word == "-f"
        for word in call[1:]
    )
    return files if has_script else files[1:]
