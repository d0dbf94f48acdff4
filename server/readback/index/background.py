"""Work that outlives the call, the hook or the session that finds it."""

import os
import sys
from typing import TYPE_CHECKING

from readback.places import Places

if TYPE_CHECKING:
    from subprocess import Popen


def start_indexing(places: Places) -> "Popen[bytes]":
    """Run `readback index` apart from this process. It ends when the work does."""
    import subprocess

    return subprocess.Popen(
        [sys.executable, "-P", "-m", "readback", "index", "--background"],
        env=os.environ | places.environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
