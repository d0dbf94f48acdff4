"""The commits that a command line made, read from its text and from what it printed."""

from collections.abc import Iterator
from typing import NamedTuple

from readback.matching import lazy
from readback.shell.effects import makes_commits
from readback.shell.invocations import invocation, operands, shell_script
from readback.shell.syntax import Statement, parse

_ANNOUNCED = lazy(r"(?m) ^ \[ [^\]\n]{1,200} [ ] ([0-9a-f]{7,40}) \] [ ] (.*)")
_LOGGED = lazy(r"(?m) ^ [*\s]{0,4} ([0-9a-f]{7,40}) [ ] (?: \([^()\n]{1,200}\)[ ] )? (.*)")
_NOTHING_STAGED = lazy(r"nothing [ ] (?: added [ ] )? to [ ] commit | no [ ] changes [ ] added")
_REFUSED = lazy(
    r"""(?mi) aborting [ ] commit | ^ [ ]* (?: fatal | error ) : | \.{3} failed $
      | \b (?: hook | pre-commit | commit-msg ) \b .{0,60} \b (?: failed | exited )"""
)
_PUSH_RAN = lazy(r"(?m) ^ (?: To [ ] \S+ $ | .{0,60} (?: failed[ ]to[ ]push | no[ ]upstream ) )")
_MESSAGE_OPTION = lazy(r"(?s) (?: -[aqnsve]*m | --message=? ) (.*)")
_FROM_STDIN = ("-F-", "--file=-", "-", "/dev/stdin")


class MadeCommit(NamedTuple):
    sha: str
    subject: str
    amends: bool = False


def commits_made(command: str, output: str, *, succeeded: bool) -> list[MadeCommit]:
    """A quiet commit counts unless something speaks against it; after a failure it needs proof."""
    if "git" not in command or not ("commit" in command or "]" in output):
        return []
    asked = list(_asked_for(command))
    printed = dict(_ANNOUNCED().findall(output)) if "]" in output else {}
    printed = printed if asked or (printed and makes_commits(command)) else {}
    amended = {commit.subject for commit in asked if commit.amends}
    made = [MadeCommit(sha, text, bool(amended & {text, ""})) for sha, text in printed.items()]
    if len(made) >= len(asked):
        return made
    quiet = [commit for commit in asked if commit.subject not in printed.values()]
    logged = {subject.strip(): sha for sha, subject in _LOGGED().findall(output)}
    found = (c._replace(sha=logged.get(c.subject, "")) for c in quiet[: len(asked) - len(made)])
    is_sound = _nothing_went_wrong(command.rpartition("commit")[2], output, succeeded)
    return [*made, *(commit for commit in found if commit.sha or is_sound)]


def _nothing_went_wrong(rest_of_command: str, output: str, succeeded: bool) -> bool:
    before_push, *after_push = _PUSH_RAN().split(output, maxsplit=1)
    # `git status` after a commit says the same as a commit of nothing, but only once.
    from_status = "git status" in rest_of_command and "git status -" not in rest_of_command
    return (
        (succeeded or (bool(after_push) and ";" not in rest_of_command))
        and len(_NOTHING_STAGED().findall(before_push)) <= from_status
        and not _REFUSED().search(before_push)
    )


def _asked_for(command: str, *, nested: bool = False) -> Iterator[MadeCommit]:
    previous = ""
    for statement in parse(command):
        call = invocation(statement.words)
        is_commit = call[:1] == ["git"] and operands(call, 1) == ["commit"]
        if not nested and (script := shell_script(call)):
            yield from _asked_for(script, nested=True)
        # One after `||` is a second try, or depends on a test.
        elif is_commit and previous != "||" and {"--dry-run", "--help", "-h"}.isdisjoint(call):
            subject = _message(statement, call, command).strip().partition("\n")[0].strip()
            yield MadeCommit("", subject, "--amend" in call)
        previous = statement.after


def _message(statement: Statement, call: list[str], command: str) -> str:
    for word, following in zip(call, [*call[1:], ""], strict=True):
        if option := _MESSAGE_OPTION().fullmatch(word):
            message = option[1] or following
            inner = [part for script in statement.inner for part in script]
            return _fed_text(inner, command) if message.startswith("$(") else message
    return _fed_text([statement], command) if any(map(call.__contains__, _FROM_STDIN)) else ""


def _fed_text(statements: list[Statement], command: str) -> str:
    spans = (r.span for statement in statements for r in statement.redirects if r.feeds_text)
    return next((command[start:end] for start, end in spans), "")
