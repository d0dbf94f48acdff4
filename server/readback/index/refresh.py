"""Keeps the index equal to the disk. One process at a time writes, and no reader is refused."""

import math
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from readback.archive import moves
from readback.config import Settings
from readback.index import background, database, sources, sweep
from readback.index.database import needs_scrub, scrub
from readback.index.hidden import Lineage, Rules, current_rules
from readback.index.plan import Backlog, Planner
from readback.index.sources import IndexedFile, Scan
from readback.model.audience import Progress
from readback.model.session import Identity
from readback.paths import comparable
from readback.places import Places, clear_drafts
from readback.privacy.hiding import marker_paths
from readback.privacy.redaction import RULES_VERSION, Redactor
from readback.privacy.remembered import recall
from readback.privacy.switch import is_off
from readback.transcripts.exposure import without_exposed_prompts
from readback.transcripts.layout import HISTORY, PROJECTS, project_folder, slug
from readback.transcripts.listing import Lister
from readback.transcripts.store import Store

if TYPE_CHECKING:
    from subprocess import Popen

SMALL = 32 << 20
"""Work up to this cost takes a fraction of a second, so it is simply done."""
_ROUNDS = 8
_NO_TIME_BYTES = 4 << 20
_UNCHECKED_SECONDS = 300
SILENT_SECONDS = 3.0
"""How long a command waits for another process before it says so."""


class Need(NamedTuple):
    """What a caller needs indexed, and what it can spend on that."""

    since: int = 0
    """If set, files last written before then can wait."""
    project: str = ""
    """If set, only its newest files are needed, and only as many as take no time."""
    sessions: tuple[str, ...] = ()
    """Needed whatever `since` and `project` say."""
    seconds: float = math.inf
    """With a limit, large work goes to a background process and the answer may be partial."""
    background: bool = True
    thorough: bool = False
    """Also checks grown transcripts whole, tidies the bundles, and retries those that failed."""


class Index:
    def __init__(
        self,
        places: Places,
        settings: Settings,
        progress: Progress | None = None,
        *,
        watch: bool = False,
    ) -> None:
        """`watch` suits a process that will ask many times."""
        self.places = places
        self.settings = settings
        self.store = Store(places.store)
        moves.follow(places, will_write=bool(settings.keep or settings.sync.target))
        self._file = database.Database(places, settings)
        self.path = self._file.find_or_create()
        self._file.discard_others(self.path, unused_for=database.IDLE_SECONDS)
        self.db = database.connect(self.path)
        self._lister = Lister(self.store, watch=watch)
        self._planner = Planner(places, settings)
        self._helper: Popen[bytes] | None = None
        self._needed: set[str] | None = None
        self._progress = progress
        self._has_said_it_waits = False

    @property
    def files(self) -> Mapping[str, IndexedFile]:
        """By path, as of the last snapshot."""
        return self._planner.inventory.entries

    def hidden(self, scan: Scan, others: Collection[Identity]) -> set[str]:
        """The hidden and forgotten sessions, also among `others`, which need not be indexed."""
        rules = self._rules(scan, {f for one in others for f in one.places})
        indexed = (file.identity for file in self.files.values())
        return Lineage(rules, [*indexed, *others]).hidden | self._planner.visibility.hidden

    def hides(self, scan: Scan, session: str, folder: str) -> bool:
        """Whether a session that may have no transcript yet is hidden."""
        rules = self._rules(scan, [folder])
        return rules.hides_folder(folder) or session in rules.sessions

    def version_of(self, session: str) -> str:
        """Changes whenever what is indexed of the session may have."""
        sql = "SELECT id, revision FROM files WHERE session = ? ORDER BY id"
        return f"{self.path.name}{self.db.execute(sql, (session,)).fetchall()}"

    def redactor(self) -> Redactor:
        """With every value that is known by now."""
        return recall(self.places).redactor(self.settings)

    def redaction_version(self) -> str:
        """Changes whenever the redactor may hide more."""
        patterns = self.settings.redact_pii, self.settings.redact_patterns
        return f"{RULES_VERSION}{patterns}{recall(self.places).edition}"

    def narrow(self, project: str) -> None:
        """Look only at one project's folders from now on, which spares a hook the whole store."""
        if self.places.archive.exists() or self.places.pulled.exists():
            return  # Whether a bundle counts depends on every folder.
        ours = self.db.execute(
            "SELECT id, forked_from FROM workplaces JOIN sessions ON id = session WHERE key = ?",
            (comparable(project),),
        )
        sessions = {name for row in ours for name in " ".join(row).split()}
        paths = self.db.execute("SELECT session, path FROM files")
        folders = {f"{project_folder(path)}/" for name, path in paths if name in sessions}
        prefixes = (HISTORY, *(f"{PROJECTS}/{folder}" for folder in (slug(project), *folders)))
        self._lister.focus = self._planner.inventory.focus = prefixes

    def scan(self) -> Scan:
        scan = sources.scan(self._lister, self.places)
        if self.settings.allow_shared_store:
            return scan
        return scan._replace(files=without_exposed_prompts(self.places.store, scan.files))

    @contextmanager
    def snapshot(self, scan: Scan, need: Need) -> Iterator[int]:
        """Refresh, then hold the index still. Yields the number of files not yet read.

        Whatever is deleted or hidden but still stored is masked for the length of the block, and
        so is a session whose stored text holds a value that has since been learnt.
        """
        self._needed = None
        try:
            plan = self._begin(scan, need)
            if not plan.is_empty:
                self.db.rollback()
                self._refresh(plan, scan, need)
                plan = self._begin(scan, need)
            exposed = sweep.exposed_sessions(self.db, recall(self.places))
            masked = [(session,) for session in plan.stale_sessions() | exposed]
            self.db.executemany("INSERT INTO masked VALUES (?)", masked)
            yield max(len(plan.reads), len(exposed) if plan.unswept else 0)
        finally:
            self.db.rollback()
        since = min(self._planner.inventory.unchecked.values(), default=math.inf)
        if need.background and (needs_scrub(self.db) or time.time() - since > _UNCHECKED_SECONDS):
            self._start_helper()

    def mask_pulled(self) -> None:
        """For the rest of a snapshot, leave out each session that has text from elsewhere."""
        self.db.execute(
            "INSERT OR IGNORE INTO masked SELECT session FROM files"
            " WHERE path > 'pulled/' AND path < 'pulled0' AND EXISTS (SELECT 1 FROM events"
            "  WHERE number BETWEEN files.id << ?1 AND ((files.id + 1) << ?1) - 1)",
            (database.FILE_BITS,),
        )

    def complete(self, scan: Scan) -> None:
        """Index everything, and wait until removed text has left the file's bytes."""
        clear_drafts(self.places)
        self._planner.retry_before = time.time()
        with self.snapshot(scan, Need(background=False, thorough=True)):
            pass
        has_rewritten = self._mask_bundles()
        if has_rewritten or self.settings.keep:  # Take them in now, and not in some answer's time.
            with self.snapshot(self.scan(), Need(background=False)):
                pass
        began = time.monotonic()
        while needs_scrub(self.db):
            self._say_if_waiting_long(began)
            with self._file.writing(wait=1) as held:
                if held and needs_scrub(self.db):
                    self._file.discard_others(self.path)
                    scrub(self.path)

    def discard_other_versions(self) -> None:
        """Their indexes may hold what has since been deleted or hidden."""
        self._file.discard_others(self.path)

    @contextmanager
    def held_still(self) -> Iterator[None]:
        """Without a refresh. Keep it short: `forget` cannot scrub an index that is being read."""
        self.db.execute("BEGIN")
        try:
            yield
        finally:
            self.db.rollback()

    def verify(self) -> None:
        """Damage on a page that no question has touched yet is raised as if one had."""
        if self.db.execute("PRAGMA main.quick_check(1)").fetchone() != ("ok",):
            error = sqlite3.DatabaseError("quick_check failed")
            error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
            raise error

    def close(self) -> None:
        self._lister.close()
        self.db.close()

    def _mask_bundles(self) -> bool:
        """True if any file was rewritten."""
        from readback.index.stored_bundles import BundleMasker

        masker = BundleMasker(self.db, self.places, self.settings)
        masker.run()
        if masker.checked:
            with self._file.writing(wait=5) as held:
                if held:
                    masker.record()
        return bool(masker.rewritten)

    def _begin(self, scan: Scan, need: Need) -> Backlog:
        self.db.execute("BEGIN")
        return self._plan(scan, need)

    def _plan(self, scan: Scan, need: Need) -> Backlog:
        plan = self._planner.plan(self.db, scan, thorough=need.thorough)
        if (
            (need.since or need.project)
            and plan.reads
            and (plan.cost > SMALL or not need.background)
        ):
            if self._needed is None:
                self._needed = set(self._select(plan, need))
            return self._planner.plan(self.db, scan, self._needed)
        return plan

    def _select(self, plan: Backlog, need: Need) -> Iterator[str]:
        prefix, left = f"{PROJECTS}/{slug(need.project)}", _NO_TIME_BYTES
        for path, stamp in plan.reads.items():
            if need.project and path in self.files and not self.files[path].shown:
                continue  # A narrowed index cannot tell whether it still has to be withheld.
            if (
                any(session in path for session in need.sessions)
                or 0 < need.since <= stamp.modified
            ):
                yield path
            elif (
                need.project and path.startswith(prefix) and self._planner.cost(path, stamp) <= left
            ):
                left -= self._planner.cost(path, stamp)
                yield path

    def _rules(self, scan: Scan, folders: Iterable[str]) -> Rules:
        return current_rules(
            self.places, scan.markers, marker_paths(folders), self.settings.exclude
        )

    def _refresh(self, plan: Backlog, scan: Scan, need: Need) -> None:
        waiting_since = time.monotonic()
        deadline, rounds = waiting_since + need.seconds, 0
        # Reading a file can show that others are hidden, or need archiving: hence the rounds.
        while not plan.is_empty and rounds < _ROUNDS and not is_off(self.places):
            helper_failed = bool(self._helper and self._helper.poll())
            with self._file.writing(wait=min(need.seconds, 0.05)) as held:
                ours = held and (plan.cost <= SMALL or need.seconds == math.inf or helper_failed)
                if ours:
                    self._helper = None if helper_failed else self._helper
                    self._update(self._plan(scan, need), scan, need)
                    waiting_since, rounds = time.monotonic(), rounds + 1
            if not ours:
                if held and need.background:
                    self._start_helper()
                # Removals alone are masked, so no answer waits for them.
                only_removes = not (plan.reads or plan.unswept)
                if time.monotonic() >= deadline or (need.background and only_removes):
                    return
                if need.seconds == math.inf:
                    self._say_if_waiting_long(waiting_since)
                time.sleep(0.05)
            plan = self._plan(scan, need)

    def _say_if_waiting_long(self, since: float) -> None:
        if time.monotonic() - since > SILENT_SECONDS and not self._has_said_it_waits:
            import logging

            self._has_said_it_waits = True
            logging.getLogger(__name__).warning(
                "readback: waiting for another readback process, which is writing the index. "
                "If that one was suspended, as by Ctrl-Z, resume it with `fg` or end it."
            )

    def _update(self, plan: Backlog, scan: Scan, need: Need) -> None:
        from readback.index.update import Updater

        Updater(self.db, self._planner, self.places, self.settings).run(plan, scan, self._progress)
        if plan.cost > SMALL and not (need.since or need.project):
            # A search reads one segment several times faster than dozens.
            self.db.execute("INSERT INTO search (search) VALUES ('optimize')")

    def _start_helper(self) -> None:
        if not self._helper or self._helper.poll() is not None:
            self._helper = background.start_indexing(self.places)
