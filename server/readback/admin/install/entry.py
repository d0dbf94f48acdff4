"""How a client is told to start the server."""

import os
from pathlib import Path
from typing import NamedTuple

from readback.paths import quoted
from readback.places import Places

NAME = "readback"
START = ("-E", "-P", "-m", "readback")
"""A client starts it inside the user's project, whose modules and PYTHONPATH must not count."""
# XDG_DATA_HOME moves the default home, and a client that the desktop starts does not inherit it.
_DECIDED_BY = {
    "CLAUDE_CONFIG_DIR": ("CLAUDE_CONFIG_DIR",),
    "READBACK_HOME": ("READBACK_HOME", "XDG_DATA_HOME"),
}


class ServerEntry(NamedTuple):
    command: str
    args: list[str]
    env: dict[str, str]

    @property
    def is_ours(self) -> bool:
        """Whether it starts this readback, however it was written. Others use the name too."""
        words = " ".join([self.command, *self.args]).lower()
        return "serve" in self.args and (NAME in words or "launch.py" in words)

    def line(self) -> str:
        """Of the environment, only our own variables: the others may hold secrets."""
        places = [f"{name}={quoted(self.env[name])}" for name in _DECIDED_BY if name in self.env]
        return " ".join([*places, *map(quoted, [self.command, *self.args])])


def entry_for(python: Path, places: Places, earlier: ServerEntry | None) -> ServerEntry:
    """The options and variables of an earlier entry are the user's choices, so they stay."""
    options = earlier.args[earlier.args.index("serve") + 1 :] if earlier else []
    env = (earlier.env if earlier else {}) | chosen_places(places)
    return ServerEntry(str(python), [*START, "serve", *options], env)


def chosen_places(places: Places) -> dict[str, str]:
    """The variables for those places that are not the defaults."""
    return {
        name: value
        for name, value in places.environment().items()
        if any(map(os.environ.get, _DECIDED_BY[name]))
    }
