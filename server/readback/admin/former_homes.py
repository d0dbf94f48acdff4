"""Finds the data that 0.1.0 kept under %LOCALAPPDATA%. This runs at every start on Windows.

Windows gives whatever Claude Desktop starts a private copy of each file that it writes there, so
Desktop and a terminal could each have a home of their own.
"""

import os
import sys
from glob import escape, glob
from pathlib import Path

from readback.errors import ReadbackError
from readback.places import Places

ARRIVING = "arriving"
"""In the home, what has left a former home and is not merged yet."""
SET_ASIDE = "set-aside"
"""In the home, the older of two files that could not be merged."""
SIGN = b'this_version_is_outdated_and_its_data_has_moved = "to .readback in your user folder"\n'
"""Left as the settings, which makes 0.1.0 refuse. With none, it would show what was excluded."""
_PRIVATE_COPY = "Packages/Claude_*/LocalCache/Local/readback"
# A client's entry may start the lasting copy, and a server that still runs holds the index.
_LEFT_BEHIND = ("readback-env", "index", "config.checked")


def bring_over_or_exit() -> None:
    try:
        bring_over()
    except ReadbackError as error:
        sys.exit(0 if sys.argv[1:2] == ["hook"] else f"readback: {error}")


def bring_over() -> None:
    """Raises ReadbackError while anything is left to move, since that may say what to hide."""
    if os.environ.get("READBACK_HOME"):
        return
    places, homes = Places.find(), former_homes()
    if any(map(belongings, homes)) or (places.home / ARRIVING).exists():
        from readback.admin.moving_in import move_in

        move_in(places, homes)


def former_homes() -> list[Path]:
    """The private copies come first: under Desktop, their files cover those of the real folder."""
    local = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    found = [*sorted(glob(f"{escape(local)}/{_PRIVATE_COPY}")), f"{local}/readback"]
    return [Path(folder) for folder in found if os.path.isdir(folder)]


def is_private_copy(home: Path) -> bool:
    return home.match(_PRIVATE_COPY)


def belongings(home: Path) -> list[Path]:
    """The files that have yet to be moved."""
    found: list[Path] = []
    for folder, folders, names in os.walk(home, followlinks=True):
        if folder == str(home):
            folders[:] = [name for name in folders if name not in _LEFT_BEHIND]
        wanted = (name for name in names if name not in _LEFT_BEHIND and not name.endswith(".lock"))
        found += (Path(folder, name) for name in wanted)
    return [path for path in found if path != home / "config.toml" or path.read_bytes() != SIGN]
