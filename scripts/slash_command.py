"""Runs /readback:config and the other user-only commands, as a UserPromptExpansion hook.

The client would put typed arguments into an inline shell line unescaped. A hook gets them as JSON,
so they never meet a shell, and blocking the expansion shows the result to the person without the
model taking part. Like the launcher, this runs on Python 3.6 or newer.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

LAUNCHER = Path(__file__).absolute().parents[1] / "server" / "launch.py"
COMMANDS = ("off", "on", "config", "forget", "doctor", "export", "export-mcpb", "secrets", "sync")
# Unlike a shell, this leaves alone the apostrophe in a title and the backslash in a path or a
# pattern: a quote counts only around a whole word, and a closing JSON list is one word.
_WORD = re.compile(
    r"""\[\s*".*\]$|(--[\w-]+=)?(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’)(?!\S)|\S+""", re.DOTALL
)
_AS_TYPED_IN_A_SHELL = re.compile(
    # Advice is in backticks or on an indented line. Elsewhere, "readback off" may be prose.
    r"(?:(?<=`)|(?<=  ))readback (?=(?:{})\b)".format("|".join(COMMANDS))
)


def main() -> None:
    event = json.loads(sys.stdin.buffer.read())
    command = event["command_name"].partition(":")[2]
    if command not in COMMANDS:
        return
    arguments = words(event["command_args"])
    if command in ("forget", "export") and _names_this_session(arguments):
        arguments[0] = event["session_id"]
    # With this set, readback would take the model for the caller. Here it is the owner.
    os.environ.pop("CLAUDE_CODE_SESSION_ID", None)
    done = subprocess.run(
        [sys.executable, "-I", str(LAUNCHER), command, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    said = _AS_TYPED_IN_A_SHELL.sub("/readback:", done.stdout).rstrip()
    # The client heads this with "blocked by hook", which reads like a failure.
    verdict = "did not succeed" if done.returncode else "is done"
    reason = f"/readback:{command} {verdict}. It ran here, and was not sent to Claude.\n\n{said}"
    specific = {"hookEventName": "UserPromptExpansion", "suppressOriginalPrompt": True}
    print(json.dumps({"decision": "block", "reason": reason, "hookSpecificOutput": specific}))


def _names_this_session(arguments: "list[str]") -> bool:
    """`current` with nothing but options after it. With more words, it begins a title."""
    first, second = [*arguments, "-", "-"][:2]
    return first.lower() == "current" and second.startswith("-")


def words(typed: str) -> "list[str]":
    return [
        "".join(word.groups("")) if word.lastindex else word[0]
        for word in _WORD.finditer(typed.strip())
    ]


if __name__ == "__main__":
    main()
