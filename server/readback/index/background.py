"""Work that outlives the call, the hook or the session that finds it."""

import os
import sys
from typing import TYPE_CHECKING

from readback.places import Places

if TYPE_CHECKING:
    from subprocess import Popen


def start_indexing(places: Places) -> "Popen[bytes]":
    """It ends when the work does."""
    return start(["index", "--background"], os.environ | places.environment())


def start(arguments: list[str], environment: dict[str, str] | None = None) -> "Popen[bytes]":
    """Run readback apart from this process."""
    import subprocess

    return subprocess.Popen(
        [sys.executable, "-P", "-m", "readback", *arguments],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
