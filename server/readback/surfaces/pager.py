"""Sends a long answer through the person's pager."""

import os
import shutil
import signal
import subprocess

_SHELL_FOUND_NO_COMMAND = (126, 127)


def page(text: str) -> bool:
    """Whether a pager showed it. As for git, PAGER is a shell command, and empty means none."""
    command = os.environ.get("PAGER", "less" if shutil.which("less") else "")
    if not command.strip() or os.environ.get("TERM") == "dumb":
        return False
    # -R shows colours. Unless the person has set others, -X leaves the answer on the screen.
    environment = os.environ | {"LESS": f"-R {os.environ.get('LESS', '-FX')}"}
    with subprocess.Popen(command, shell=True, stdin=subprocess.PIPE, env=environment) as pager:
        # Ctrl-C belongs to the pager, which would be left on a terminal that the shell took back.
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            pager.communicate(text.encode(errors="replace"))
        finally:
            signal.signal(signal.SIGINT, before)
    return pager.returncode not in _SHELL_FOUND_NO_COMMAND
