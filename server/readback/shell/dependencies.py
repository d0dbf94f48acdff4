"""The packages that a command line adds to a project, or drops from it."""

from collections.abc import Iterator

from readback.matching import lazy, mentions, word_set
from readback.shell.invocations import invocation
from readback.shell.syntax import parse, walk

_MANAGERS = word_set("npm pnpm yarn bun deno cargo uv poetry pdm pixi bundle composer go dotnet")
_VERBS = {
    **dict.fromkeys(("add", "install", "i", "require", "get"), "Added"),
    **dict.fromkeys(("remove", "uninstall", "rm"), "Dropped"),
}
_INSTALLS_INTO_PROJECT = word_set("npm pnpm bun")
_TAKES_A_VALUE = word_set("--features -F --group --filter --prefix --version -p --package -C")
_VERB_NAMES = frozenset(_VERBS)
_PACKAGE = lazy(r"[@a-zA-Z] [\w@/.:^~=<>\[\],-]*")


def dependency_changes(command: str) -> Iterator[str]:
    may_manage = mentions(command, _MANAGERS) and mentions(command, _VERB_NAMES)
    for statement in walk(parse(command)) if may_manage else ():
        manager, verb, *rest = [*invocation(statement.words), "", ""]
        is_global = not {"-g", "--global", "--dry-run"}.isdisjoint(rest) or (
            verb in ("install", "i", "uninstall") and manager not in _INSTALLS_INTO_PROJECT
        )
        names = [
            word
            for before, word in zip(["", *rest], rest, strict=False)
            if _PACKAGE().fullmatch(word) and before not in _TAKES_A_VALUE and word != "package"
        ]
        if manager in _MANAGERS and verb in _VERBS and names and not is_global:
            yield f"{_VERBS[verb]} {', '.join(names[:12])}"
