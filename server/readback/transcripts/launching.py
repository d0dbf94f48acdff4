"""Starts Claude Code on an earlier session."""

import os
import shutil
import signal
import subprocess
import sys

from readback.errors import ReadbackError


def reopen(session: str, folder: str) -> int:
    """The client takes this process's place. With no `folder`, it starts in the current one."""
    if not (found := shutil.which("claude")):
        raise ReadbackError("`claude` is not on PATH. Install Claude Code, or add it to PATH.")
    # Whatever is relative to the current folder has to be settled before that changes.
    command, environment = [os.path.abspath(found), "--resume", session], dict(os.environ)
    if store := environment.get("CLAUDE_CONFIG_DIR"):
        environment["CLAUDE_CONFIG_DIR"] = os.path.abspath(os.path.expanduser(store))
    if folder:
        os.chdir(folder)
        environment["PWD"] = folder
    if sys.platform == "win32":
        # There, exec would hand the console back to the shell. Ctrl-C is for the client.
        signal.signal(signal.SIGINT, lambda *_: None)
        return subprocess.call(command, env=environment)
    return os.execve(command[0], command, environment)
