"""Kills a readback process at an exact step of its work."""

import os
import subprocess
import sys

_KILLED = 97
# Every file of the archive and of sync appears by a rename and goes by a removal.
_PROGRAM = f"""
import os, sys
from readback.surfaces.cli import main

left = int(sys.argv[1])
ours = ("archive", "pulled", "sync", "readback-v1")

def step(event, arguments):
    global left
    if event in ("os.rename", "os.remove") and os.path.exists(arguments[0]):
        if set(str(arguments[0]).split(os.sep)[-4:]) & set(ours):
            left -= 1
            if left < 0:
                os._exit({_KILLED})

sys.addaudithook(step)
sys.exit(main(sys.argv[2:]))
"""


def killed_at(step, machine, *arguments):
    """False if the command had fewer steps, and so ran to its end."""
    done = subprocess.run(
        [sys.executable, "-c", _PROGRAM, str(step), *arguments],
        env=os.environ | machine.places.environment(),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode in (0, _KILLED), done.stderr
    return done.returncode == _KILLED
