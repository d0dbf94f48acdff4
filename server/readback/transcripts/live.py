"""The client processes that are running now, from sessions/*.json."""

import os
import re
import sys
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec import Struct

from readback.transcripts.store import Store

_REGISTERS_SINCE = [2, 1, 358]
"""The earliest client that is known to write sessions/<pid>.json."""
_BELIEVED_FOR = 86_400_000
_CLOCK_SLACK_MS = 5_000


class Process(Struct, rename="camel"):
    pid: int
    session_id: str
    cwd: str = ""
    started_at: float = 0
    proc_start: str | int | None = None
    pid_domain: str = ""
    status: str | None = None
    waiting_for: str | None = None
    status_updated_at: float = 0

    @property
    def is_out_of_sight(self) -> bool:
        """Its pid belongs to a container or to another system, and so cannot be looked up."""
        system, _, rest = self.pid_domain.partition(":")
        if system == "linux" == sys.platform:
            return not rest.endswith(_own_pid_namespace())
        return system in ("linux", "darwin", "win32") and system != sys.platform

    @property
    def runs_a_job(self) -> bool:
        return self.status == "shell"

    @property
    def wants_input(self) -> bool:
        return self.waiting_for == "input needed"

    @property
    def wants_permission(self) -> bool:
        return self.waiting_for == "permission prompt"


class Processes(NamedTuple):
    alive: dict[str, Process]
    """By session. Of two processes on one session, the one that waits."""
    killed: set[str]
    """Sessions whose process left its file behind."""


def processes(store: Store, now: int) -> Processes:
    found = Processes({}, set())
    for process in sorted(registered(store), key=lambda process: process.status == "waiting"):
        if process.is_out_of_sight:
            # A container that was stopped leaves the file behind, so an old one says nothing.
            if now - process.status_updated_at < _BELIEVED_FOR:
                found.alive[process.session_id] = process
        elif is_alive(process):
            found.alive[process.session_id] = process
        else:
            found.killed.add(process.session_id)
    return found


def registered(store: Store) -> list[Process]:
    found = []
    for path in store.process_files():
        try:
            with store.open(path) as file:
                found.append(msgspec.json.decode(file.read(1 << 16), type=Process))
        except (OSError, ValueError, RecursionError):
            continue
    return found


def registers_itself(version: str) -> bool:
    return [int(number) for number in re.findall(r"\d{1,9}", version)] >= _REGISTERS_SINCE


def is_alive(process: Process) -> bool:
    """Whether that very process runs. A pid that was given out again does not count."""
    if sys.platform == "linux" and process.proc_start:
        try:
            with open(f"/proc/{process.pid}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].decode().split()
        except OSError:
            return False
        return fields[0] != "Z" and fields[19] == str(process.proc_start)
    import psutil

    try:
        running = psutil.Process(process.pid)
        began = running.create_time() * 1000
        return running.status() != "zombie" and began <= process.started_at + _CLOCK_SLACK_MS
    except (psutil.Error, ValueError, OverflowError):
        return False


def parent_client(store: Store) -> Process | None:
    """The client that started this process. Under uvx it is not the direct parent."""
    by_pid = {p.pid: p for p in registered(store) if not p.is_out_of_sight}
    clients = (by_pid[pid] for pid in (_ancestors() if by_pid else ()) if pid in by_pid)
    return next(filter(is_alive, clients), None)


@cache
def _own_pid_namespace() -> str:
    try:
        return os.readlink("/proc/self/ns/pid")
    except OSError:
        return ""


@cache
def _ancestors() -> list[int]:
    import psutil

    try:
        return [parent.pid for parent in psutil.Process().parents()]
    except psutil.Error:
        return []
