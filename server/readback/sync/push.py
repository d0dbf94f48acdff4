"""Brings this config folder's prefix at the target up to date.

A file's name follows from its content, so none changes once written, and a push that was killed
finds its own work there. The manifest is written after the files that it lists, and files are
deleted only once it has stopped listing them.
"""

import re
from collections.abc import Set
from contextlib import suppress
from hashlib import blake2b, sha256

from msgspec.structs import replace

from readback import periods
from readback.archive import bundle, sync_state
from readback.archive.bundle import SESSION_ID, BundleError
from readback.archive.ledger import Pushed, Upload
from readback.history.session_queries import SessionQueries
from readback.index.keeping import bundle_of
from readback.index.session_rows import parts_of
from readback.index.sources import source_of
from readback.model.session import Identity, Scope, Session, place
from readback.privacy import hiding
from readback.sync import manifest
from readback.sync.address import machine_name_of
from readback.sync.leaving import is_chosen, names_project, portable
from readback.sync.link import Action, Link, Report, Step
from readback.sync.manifest import Manifest
from readback.text import clip, count

_OURS = re.compile(r"[0-9a-f]{32}\.age|\..*\.age\.tmp")


def push(link: Link, report: Report, *, dry_run: bool = False) -> None:
    link.refresh_index()
    _Push(link, report, dry_run).run()


class _Push:
    def __init__(self, link: Link, report: Report, dry_run: bool) -> None:
        self._link, self._report, self._dry_run = link, report, dry_run
        self._ledger, self._db = link.ledger, link.index.db
        self._patterns = link.settings.sync.projects
        self._machine = machine_name_of(link.settings.sync.machine)
        self._files = link.target.files(link.ledger.prefix)
        self._published: Manifest | None = None
        with suppress(BundleError):
            self._published = link.manifest_of(link.ledger.prefix, self._files)

    def run(self) -> None:
        link, ledger = self._link, self._ledger
        self._adopt_newer_manifest()
        hidden = link.index.hidden(
            link.scan, [pushed.identity for pushed in ledger.pushed.values()]
        )
        if not self._dry_run:
            link.save()
            sync_state.update(link.folder, push_due=True)
        # First, so that no long or failing upload holds it up.
        self._withdraw(hidden)
        local = SessionQueries(self._db).active(Scope(local=True))
        here = {session.id: session for session in local if session.id not in hidden}
        projects = {name: pushed.identity.project for name, pushed in ledger.pushed.items()}
        projects |= {
            name: s.first_project for name, s in here.items() if SESSION_ID.fullmatch(name)
        }
        chosen = {p for p in set(projects.values()) if is_chosen(p, self._patterns)}
        sessions = sorted(name for name, project in projects.items() if project in chosen)
        with link.progress("Pushing") as advance:
            for session in sessions:
                try:
                    if session not in here or not self._send_indexed(here[session]):
                        self._encrypt_again(session)
                except BundleError as error:
                    self._report.steps.append(Step("skip", session, str(error)))
                advance(1, len(sessions))
        self._withdraw(set(hiding.load(link.places).forgotten))
        self._explain_choice(chosen, len(ledger.pushed.keys() - set(sessions)))
        if not self._dry_run:
            self._publish()
            self._sweep({pushed.listing.file for pushed in ledger.pushed.values()})
            done = {"pushed_at": periods.now(), "pushed": len(self._listed())}
            sync_state.update(link.folder, push_due=False, failed="", **done)

    def _adopt_newer_manifest(self) -> None:
        """This home was restored from a backup, or copied. What the target lists must survive."""
        ledger, published = self._ledger, self._published
        if not published or published.serial <= ledger.serial:
            return
        ledger.serial = published.serial
        ledger.withdrawn.update(published.withdrawn)
        for session in published.withdrawn:
            ledger.pushed.pop(session, None)
        for session, listing in published.sessions.items():
            known = ledger.pushed.get(session)
            ledger.pushed[session] = Pushed(listing, known.identity if known else Identity(session))
            ledger.withdrawn.discard(session)
        self._report.notes.append(
            "A copy of this readback folder has pushed here too. If it is on another machine, "
            f"delete {self._link.folder} on one of the two, so that each can pull from the other."
        )

    def _withdraw(self, sessions: set[str]) -> None:
        ledger = self._ledger
        gone = {name: ledger.pushed.pop(name) for name in sorted(sessions & ledger.pushed.keys())}
        ledger.withdrawn.update(gone)
        self._report.steps += [Step("withdraw", session) for session in gone]
        if gone and not self._dry_run:
            self._publish()
            self._sweep(self._files.keys() - {pushed.listing.file for pushed in gone.values()})

    def _send_indexed(self, session: Session) -> bool:
        """False if the index no longer has the whole session."""
        link, known = self._link, self._ledger.pushed.get(session.id)
        with link.index.held_still():
            source = blake2b(link.index.version_of(session.id).encode(), digest_size=8).hexdigest()
            if known and known.source == source and self._is_current(known.listing):
                return True
            link.check_gate()
            parts = parts_of(self._db, session.id)
            if not parts or (known and source_of(parts[0].entry.path).kind == "agent"):
                return False
            whole = bundle_of(self._db, session.id)
        first_key = parts[0].entry.identity.first_key
        identity = Identity(
            session.id,
            whole.project,
            whole.folders,
            whole.forked_from,
            first_key,
            whole.other_projects,
        )
        about = f"{place(session.project)}  {clip(session.title, 70)}"
        listing = self._send(session.id, bundle.encode(portable(whole, link.redact)), about)
        self._ledger.pushed[session.id] = Pushed(listing, identity, source)
        self._ledger.withdrawn.discard(session.id)
        return True

    def _encrypt_again(self, session: str) -> None:
        """An expired session's only copy is at the target, so new readers get it from there."""
        link, known = self._link, self._ledger.pushed.get(session)
        if not known or known.listing.readers == link.keys.readers:
            return
        link.check_gate()
        if (file := known.listing.file) not in self._files:
            raise BundleError("it has expired here, and its file is not at the target")
        data = link.fetch(self._ledger.prefix, file, self._files[file])
        if sha256(data).hexdigest() != known.listing.digest:
            raise BundleError("it has expired here, and its file at the target was replaced")
        known.listing = self._send(session, data, place(known.identity.project))

    def _send(self, session: str, data: bytes, about: str) -> Upload:
        link, ledger = self._link, self._ledger
        digest, readers = sha256(data).hexdigest(), link.keys.readers
        name = blake2b(f"{digest}{readers}".encode(), key=ledger.salt.encode(), digest_size=16)
        file = f"{name.hexdigest()}.age"
        old = ledger.pushed[session].listing if session in ledger.pushed else None
        is_sound = self._is_current(old) if old and old.file == file else self._files.get(file)
        if not is_sound:
            sealed = link.keys.seal(data)
            if not self._dry_run:
                link.target.write(ledger.prefix, file, sealed)
            self._files[file] = len(sealed)
            is_rekeyed = old and old.digest == digest and old.readers != readers
            action: Action = "re-encrypt" if is_rekeyed else "push"
            self._report.steps.append(Step(action, session, about, len(sealed)))
        return Upload(file, self._files[file], digest, readers)

    def _is_current(self, listing: Upload) -> bool:
        is_whole = self._files.get(listing.file) == listing.size
        return is_whole and listing.readers == self._link.keys.readers

    def _listed(self) -> dict[str, Upload]:
        listings = {name: pushed.listing for name, pushed in sorted(self._ledger.pushed.items())}
        return {name: found for name, found in listings.items() if found.file in self._files}

    def _publish(self) -> None:
        link, ledger = self._link, self._ledger
        wanted = Manifest(
            manifest.VERSION,
            self._machine,
            ledger.serial,
            link.keys.readers,
            self._listed(),
            sorted(ledger.withdrawn),
        )
        if wanted == self._published or not (self._files or ledger.withdrawn):
            link.save()
            return
        ledger.serial = max(ledger.serial + 1, periods.now())
        link.save()
        self._published = replace(wanted, serial=ledger.serial)
        sealed = link.keys.seal(manifest.encode(self._published))
        link.target.write(ledger.prefix, manifest.NAME, sealed)

    def _sweep(self, wanted: Set[str]) -> None:
        for file in filter(_OURS.fullmatch, self._files.keys() - wanted):
            self._link.target.remove(self._ledger.prefix, file)
            del self._files[file]

    def _explain_choice(self, chosen: set[str], left_behind: int) -> None:
        notes = self._report.notes
        if not self._patterns:
            notes.append(
                "Nothing is pushed until sync.projects names projects: `readback config set "
                "sync.projects NAME...`, or '*' for all."
            )
        notes += [
            f"'{pattern}' in sync.projects matches no project that may be pushed."
            for pattern in self._patterns
            if not any(names_project(pattern, project) for project in chosen)
        ]
        if left_behind:
            notes.append(
                f"sync.projects no longer covers {count(left_behind, 'pushed session')}. What was "
                "pushed stays at the target until you hide or forget it."
            )
