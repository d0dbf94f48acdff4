"""Where Claude Code puts things, what a path in its store says, and how to get back to a session.

Paths in the store are relative to it, with forward slashes.
"""

import os
import re
from functools import lru_cache
from typing import Literal, NamedTuple

from readback.model.events import key_of
from readback.model.session import Session
from readback.paths import flavour, quoted

PROJECTS = "projects"
HISTORY = "history.jsonl"
NOTE_LIST = "MEMORY.md"
"""The memory note that mostly lists the others."""
STATE_FILE = ".claude.json"
TOOL_USE_PREFIX = "toolu_"
RETENTION_DAYS = 30
SourceKind = Literal["main", "agent", "note", "history", "archive", "pulled", "ignored"]
# These subagents only hold a copy of a request that the client made for itself.
_CLIENT_AGENTS = ("agent-acompact-", "agent-aprompt_suggestion-")
_CLIENT_FILE = re.compile(r"[\\/]\.claude[\\/](?:plans|projects)[\\/]")
_SLUG_LENGTH = 200
_DASHES = bytes(byte if bytes([byte]).isalnum() else ord("-") for byte in range(256))


class Source(NamedTuple):
    """What a file's path says about it."""

    kind: SourceKind
    folder: str = ""
    """Under projects/, or the machine that a bundle was pulled from."""
    session: str = ""
    """Empty for a subagent file that lies beside the transcripts."""
    agent: str = ""


def source_in_store(path: str) -> Source:
    if path == HISTORY:
        return Source("history")
    _, *folders, name = path.split("/")
    if is_note(name):
        return Source("note", folders[0], f"note-{key_of(path):015x}")
    name = name.removesuffix(".jsonl")
    if not folders or name.startswith(_CLIENT_AGENTS):
        return Source("ignored")
    if name.startswith("agent-"):
        return Source("agent", folders[0], "".join(folders[1:2]), name.removeprefix("agent-"))
    return Source("main", folders[0], name) if len(folders) == 1 else Source("ignored")


# These are asked of every file on every call, where a whole `Source` would cost too much.


def is_note(path: str) -> bool:
    return path.endswith(".md")


def is_subagents(path: str) -> bool:
    return "/agent-" in path and source_in_store(path).kind == "agent"


def stem_of(path: str) -> str:
    """Of a session's transcript, this is the session's id."""
    return path.rpartition("/")[2].removesuffix(".jsonl")


def project_folder(path: str) -> str:
    """The folder under projects/ that holds a file, if any does."""
    return path.split("/", 2)[1] if path.startswith(f"{PROJECTS}/") else ""


@lru_cache(maxsize=4096)
def slug(path: str) -> str:
    """The folder under projects/ that the client uses for a directory, less any hash suffix."""
    # The client makes a dash of each UTF-16 unit, so an emoji gives two.
    doubled = path if path.isascii() else "".join(c * (1 + (c > "\uffff")) for c in path)
    return doubled.encode("ascii", "replace").translate(_DASHES)[:_SLUG_LENGTH].decode()


def is_client_file(path: str) -> bool:
    """Whether a changed file is a plan or a memory note, and so no part of the person's project."""
    return bool(_CLIENT_FILE.search(path))


def resume_command(session: Session) -> str:
    if session.origin != "transcript" or not re.fullmatch(r"\w[\w-]*", session.id, re.ASCII):
        return ""
    if not (folder := resume_folder(session)):
        return f"claude --resume {session.id}"
    folder = f"./{folder}" if folder.startswith("-") else folder
    if flavour(folder).sep == "/":
        return f"cd {quoted(folder)} && claude --resume {session.id}"
    # PowerShell's `cd` takes brackets for a wildcard, even in quotes.
    return f"cd {'-LiteralPath ' * ('[' in folder)}{quoted(folder)}; claude --resume {session.id}"


def resume_folder(session: Session) -> str:
    """The client resumes a session from anywhere, so a folder that is gone need not stop it."""
    return next(filter(_may_exist, (session.folder, session.home_project)), "")


def _may_exist(folder: str) -> bool:
    """One of another system, as Windows is to WSL, cannot be looked for."""
    return bool(folder) and (flavour(folder) is not os.path or os.path.isdir(folder))
