"""Remembers which repository a worktree belonged to: once it is removed, nothing on disk says."""

import os
from contextlib import suppress

import msgspec

from readback.model.session import Identity
from readback.paths import is_inside, with_parents
from readback.places import Places, write_atomically


class Worktrees:
    """Kept outside the index, so that a rebuild does not lose it."""

    def __init__(self, places: Places) -> None:
        self._path = places.home / "worktrees.json"
        self._repositories: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self._repositories = msgspec.json.decode(self._path.read_bytes(), type=dict[str, str])

    def place(self, identity: Identity) -> None:
        """Learn from a session whose worktree is there, or correct one whose worktree is gone."""
        folder, known = next(iter(identity.folders), ""), self._repositories
        if is_inside(folder, identity.project):
            remembered = [known[above] for above in with_parents(folder) if above in known]
            if remembered and not os.path.exists(os.path.join(identity.project, ".git")):
                identity.project = remembered[0]
        elif known.get(folder) != identity.project and os.path.isdir(folder):
            known[folder] = identity.project
            write_atomically(self._path, msgspec.json.encode(known))
