"""Whether a command line's exit status speaks for the work that it does."""

from .programs import invocation, shell_script
from .purposes import only_looks
from .syntax import Command, parse


def masks_status(command: str) -> bool:
    """Whether a step that does more than look could fail while the whole exits with 0."""
    script = parse(command)
    masking = {";", "||", "&"} if "pipefail" in command else {";", "||", "&", "|"}
    masked: set[Command | None] = set()  # the groups in which a later operator drops the status
    last: set[Command | None] = set()
    for simple in reversed(script):
        is_last = simple.parent not in last
        last.add(simple.parent)
        if simple.after in masking and not is_last and simple.after != "|":
            masked.add(simple.parent)
        hidden = simple.parent in masked or (simple.after == "|" and "|" in masking)
        if simple.opener and (hidden or simple.opener not in ("(", "{")):
            masked.add(simple)
        call = invocation(simple.words)
        if call and not only_looks(call) and (hidden or _has_own_pipe(call)):
            return True
    return False


def _has_own_pipe(call: list[str]) -> bool:
    return any(simple.after in ("|", ";", "||") for simple in parse(shell_script(call)))
