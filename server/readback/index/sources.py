"""Everything that gets indexed: the store's files, kept bundles and pulled ones."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from readback.archive.bundle import SUFFIX
from readback.places import Places
from readback.transcripts.events import key_of
from readback.transcripts.listing import Lister
from readback.transcripts.store import HISTORY, SIZE, Stamp, stamp_of

SourceKind = Literal["main", "agent", "note", "history", "archive", "pulled", "ignored"]
# These subagents only hold a copy of a request that the client made for itself.
_CLIENT_AGENTS = ("agent-acompact-", "agent-aprompt_suggestion-")


class Source(NamedTuple):
    """What a file's path says about it."""

    kind: SourceKind
    folder: str = ""
    """Under projects/, or the machine that a bundle was pulled from."""
    session: str = ""
    """Empty for a subagent file that lies beside the transcripts."""
    agent: str = ""


class Scan(NamedTuple):
    time: int
    files: dict[str, Stamp]
    markers: list[str]


def source_of(path: str) -> Source:
    if path == HISTORY:
        return Source("history")
    root, *folders, name = path.split("/")
    if root != "projects":
        kind: SourceKind = "archive" if root == "archive" else "pulled"
        return Source(kind, "".join(folders), name.removesuffix(SUFFIX))
    if name.endswith(".md"):
        return Source("note", folders[0], f"note-{key_of(path):015x}")
    name = name.removesuffix(".jsonl")
    if not folders or name.startswith(_CLIENT_AGENTS):
        return Source("ignored")
    if name.startswith("agent-"):
        return Source("agent", folders[0], "".join(folders[1:2]), name.removeprefix("agent-"))
    return Source("main", folders[0], name) if len(folders) == 1 else Source("ignored")


def bundle_path(places: Places, path: str) -> Path:
    root, _, rest = path.partition("/")
    return (places.archive if root == "archive" else places.pulled) / rest


def scan(lister: Lister, places: Places) -> Scan:
    began = time.time_ns()
    files, markers = lister.look()
    folders = {"archive": places.archive}
    folders |= {f"pulled/{name}": places.pulled / name for name in sorted(_names(places.pulled))}
    bundles = [(prefix, name) for prefix, folder in folders.items() for name in _names(folder)]
    # A session has one source: its transcript, else the archive, else another machine.
    present = (path for path, stamp in files.items() if stamp[SIZE]) if bundles else ()
    taken = {path.rpartition("/")[2].removesuffix(".jsonl") for path in present}
    for prefix, name in bundles:
        if name.endswith(SUFFIX) and (session := name.removesuffix(SUFFIX)) not in taken:
            with suppress(OSError):
                files[f"{prefix}/{name}"] = stamp_of(os.stat(f"{folders[prefix]}/{name}"))
                taken.add(session)
    return Scan(began, files, markers)


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
