"""Keeps the index equal to the disk. One process at a time writes, and no reader is refused."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from readback.config import Settings
from readback.index import database, sources
from readback.index.plan import Plan, Planner, Wanted
from readback.index.scrub import is_due, scrub
from readback.index.sources import Scan
from readback.paths import slug
from readback.places import Places
from readback.privacy.switch import is_off
from readback.transcripts.listing import Lister
from readback.transcripts.store import HISTORY, SIZE, Store

if TYPE_CHECKING:
    from subprocess import Popen

    from readback.index.update import Updater

SMALL = 32 << 20
"""Work up to this cost takes a fraction of a second, so it is simply done."""
_ROUNDS = 8


class Need(NamedTuple):
    """What a caller needs indexed, and what it can spend on that."""

    wanted: Wanted | None = None
    seconds: float = math.inf
    """With a limit, large work goes to a background process and the answer may be partial."""
    background: bool = True
    progress: Callable[[int, int], None] | None = None
    """Told the bytes just done, and their total."""
    thorough: bool = False
    """Also rewrites the bundles that could wait."""


class Index:
    def __init__(self, places: Places, settings: Settings, *, watch: bool = False) -> None:
        """`watch` suits a process that will ask many times."""
        self.places = places
        self.settings = settings
        self.store = Store(places.store)
        self._file = database.IndexFile(places, settings)
        self.path = self._file.find_or_create()
        self.db = database.connect(self.path)
        self._lister = Lister(self.store, watch=watch)
        self.planner = Planner(places, settings)
        self._updater: Updater | None = None
        self._helper: Popen[bytes] | None = None

    def narrow(self, project: str) -> None:
        """Look only at one project's folders from now on, which spares a hook the whole store.

        The caller must not ask for files that are withheld: why they are may lie elsewhere.
        """
        if self.places.archive.exists() or self.places.pulled.exists():
            return  # Whether a bundle counts depends on every folder.
        ours = self.db.execute("SELECT id, forked_from FROM sessions WHERE project = ?", (project,))
        sessions = {name for row in ours for name in " ".join(row).split()}
        paths = self.db.execute("SELECT session, path FROM files")
        folders = {path.split("/")[1] + "/" for name, path in paths if name in sessions}
        prefixes = (HISTORY, *(f"projects/{folder}" for folder in (slug(project), *folders)))
        self._lister.focus = lambda folder: f"{folder}/".startswith(prefixes)
        self.planner.catalog.focus = lambda path: path.startswith(prefixes)

    def scan(self) -> Scan:
        return sources.scan(self._lister, self.places)

    @contextmanager
    def snapshot(self, scan: Scan, need: Need) -> Iterator[int]:
        """Refresh, then hold the index still. Yields the number of files not yet read.

        Whatever is deleted or hidden but still stored is masked for the length of the block.
        """
        try:
            plan = self._begin(scan, need)
            if not plan.is_empty:
                self.db.rollback()
                self._refresh(plan, scan, need)
                plan = self._begin(scan, need)
            masked = [(session,) for session in plan.stale_sessions()]
            self.db.executemany("INSERT INTO masked VALUES (?)", masked)
            yield len(plan.reads)
        finally:
            self.db.rollback()
        if need.background and is_due(self.db):
            self._start_helper()

    def complete(self, scan: Scan, progress: Callable[[int, int], None] | None = None) -> None:
        """Index everything, and wait until removed text has left the file's bytes."""
        with self.snapshot(scan, Need(background=False, progress=progress, thorough=True)):
            pass
        while is_due(self.db):
            with self._file.writing(wait=1) as held:
                if held and is_due(self.db):
                    self._file.discard_others(self.path)
                    scrub(self.path)

    def close(self) -> None:
        self._lister.close()
        self.db.close()

    def _begin(self, scan: Scan, need: Need) -> Plan:
        self.db.execute("BEGIN")
        return self._plan(scan, need)

    def _plan(self, scan: Scan, need: Need) -> Plan:
        plan = self.planner.plan(self.db, scan, thorough=need.thorough)
        if need.wanted and plan.reads and (plan.cost > SMALL or not need.background):
            return self.planner.plan(self.db, scan, need.wanted)
        return plan

    def _refresh(self, plan: Plan, scan: Scan, need: Need) -> None:
        deadline, rounds = time.monotonic() + need.seconds, 0
        # Reading a file can show that others are hidden, or need archiving: hence the rounds.
        while not plan.is_empty and rounds < _ROUNDS and not is_off(self.places):
            helper_failed = bool(self._helper and self._helper.poll())
            with self._file.writing(wait=min(need.seconds, 0.05)) as held:
                ours = held and (plan.cost <= SMALL or need.seconds == math.inf or helper_failed)
                if ours:
                    self._helper = None if helper_failed else self._helper
                    self._update(self._plan(scan, need), scan, need)
                    rounds += 1
            if not ours:
                if held and need.background:
                    self._start_helper()
                # Removals alone are masked, so no answer waits for them.
                if time.monotonic() >= deadline or (need.background and not plan.reads):
                    return
                time.sleep(0.05)
            plan = self._plan(scan, need)

    def _update(self, plan: Plan, scan: Scan, need: Need) -> None:
        from readback.index.update import Updater

        total = sum(stamp[SIZE] for stamp in plan.reads.values())
        progress = need.progress or (lambda done, total: None)
        self._updater = self._updater or Updater(self.db, self.planner, self.places, self.settings)
        self._updater.run(plan, scan, lambda done: progress(done, total))
        if plan.cost > SMALL and not need.wanted:
            # A search reads one segment several times faster than dozens.
            self.db.execute("INSERT INTO search (search) VALUES ('optimize')")

    def _start_helper(self) -> None:
        """Run `readback index` apart from this process. It ends when the work does."""
        import subprocess

        if self._helper and self._helper.poll() is None:
            return
        self._helper = subprocess.Popen(
            [sys.executable, "-P", "-m", "readback", "index"],
            env=os.environ | self.places.environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
