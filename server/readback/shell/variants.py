"""How a command differs from an earlier one that it may be a second try at."""

from collections.abc import Iterator
from functools import lru_cache

from readback.matching import lazy, word_set
from readback.shell.invocations import invocation, operands
from readback.shell.programs import WITH_SUBCOMMANDS
from readback.shell.purposes import only_looks
from readback.shell.syntax import parse

_MOST_WORDS = 300
_KEPT = 0.6
_ENTERING = word_set("source . export unset")
_SCENERY = word_set("cd pushd popd echo printf true sleep")
_TIMERS = word_set("time timeout gtimeout")
_DISPLAY = lazy(
    r"""[ ] 2> (?: &1 | /dev/null ) | \| [ ]* (?: tail | head | cat ) [-\w ]* (?=$|[;&])"""
)
_PIECE = lazy(r"[^\W_]+")


def difference(earlier: str, later: str) -> tuple[list[str], list[str]]:
    """Return the words that were dropped and those that were added, as they were typed."""
    old, new = (_DISPLAY().sub("", text).split()[:_MOST_WORDS] for text in (earlier, later))
    return [word for word in old if word not in new], [word for word in new if word not in old]


def is_started_differently(earlier: str, later: str) -> bool:
    """Of two runs of one check: whether the environment, the launcher or the quoting changed."""
    dropped, added = difference(earlier, later)
    requoted = {word.strip("\"'") for word in added} & {word.strip("\"'") for word in dropped}
    return bool(requoted) or set(_launchers(earlier)) != set(_launchers(later))


def resembles(earlier: str, later: str) -> bool:
    """Whether `later` asks the same program for much the same, or another for just the same."""
    old, new = _calls(earlier), _calls(later)
    if not old or not new:
        return False
    if _action(old[-1]) not in map(_action, new):
        return any(len(old[-1]) > 2 and call[1 - len(old[-1]) :] == old[-1][1:] for call in new)
    before, after = (pieces(" ".join(word for call in c for word in call)) for c in (old, new))
    return len(before & after) >= _KEPT * len(before)


def is_corrected(earlier: str, later: str) -> bool:
    """Whether it differs, yet names all that `earlier` did. `cat b` does not mend `cat a`."""
    dropped, added = difference(earlier, later)
    if "".join(dropped).replace("/", "") == "".join(added).replace("/", ""):
        return False
    old, new = _calls(earlier), _calls(later)
    named = pieces(" ".join(word for call in new for word in call))
    targets = (word for call in old for word in operands(call, _MOST_WORDS))
    return all(pieces(word.rstrip("/.").rpartition("/")[2]) <= named for word in targets)


def pieces(text: str) -> set[str]:
    return set(_PIECE().findall(text.lower()))


@lru_cache(maxsize=1024)
def _calls(command: str) -> list[list[str]]:
    """Those that do something; if none does, those that look, less the filters after them."""
    calls, previous = [], ""
    for statement in parse(command):
        call = invocation(statement.words)
        if call and call[0] not in _SCENERY and not (previous == "|" and only_looks(call)):
            calls.append(call)
        previous = statement.after
    return [call for call in calls if not only_looks(call)] or calls


def _action(call: list[str]) -> list[str]:
    names = operands(call, 2) if call[0] in WITH_SUBCOMMANDS else []
    is_nested = call[0] in ("gh", "aws", "gcloud", "az") or names[:1] in (["run"], ["compose"])
    return [call[0], *names[: 1 + (is_nested and names[:1] != ["api"])]]


def _launchers(command: str) -> Iterator[str]:
    for statement in parse(command):
        words, call = statement.words, invocation(statement.words)
        if call and call[0] in _ENTERING:
            yield " ".join(words)
        elif call and not only_looks(call):
            before = words[: len(words) - len(call) + 1]
            yield from (w for w in before if w not in _TIMERS and not w[:1].isdigit())
