"""Brings this config folder's prefix at the target up to date.

A file's name follows from its content, so none changes once written, and a push that was killed
finds its own work there. The manifest is written after the files that it lists, and a file is
deleted only once all that it holds is in a listed file or in the archive, or was forgotten.
"""

from functools import reduce
from hashlib import blake2b, sha256

from msgspec.structs import replace

from readback import periods
from readback.archive import bundle, folder, sync_state
from readback.archive.bundle import SESSION_ID, Bundle, BundleError
from readback.archive.ledger import Pushed, Upload
from readback.archive.masking import masked
from readback.archive.merging import merged
from readback.history.session_queries import SessionQueries
from readback.index.bundling import bundle_of
from readback.model.session import Identity, Scope, Session, place
from readback.privacy import hiding
from readback.sync import manifest
from readback.sync.address import machine_name_of
from readback.sync.encryption import fingerprint
from readback.sync.erasing import erase_earlier_copies, recall_forgotten
from readback.sync.holdings import Holdings, identity_of, name_for, stem
from readback.sync.leaving import is_chosen, names_project, portable
from readback.sync.link import Action, Link, Report, Step
from readback.sync.manifest import Manifest
from readback.text import clip, count


def push(link: Link, report: Report, *, dry_run: bool = False) -> None:
    holdings = Holdings(link)
    if not dry_run:
        recall_forgotten(link, holdings.manifests.values())
    link.refresh_index()
    _Push(link, holdings, report, dry_run).run()


class _Push:
    def __init__(self, link: Link, holdings: Holdings, report: Report, dry_run: bool) -> None:
        self._link, self._holdings, self._report, self._dry_run = link, holdings, report, dry_run
        self._ledger, self._db, self._files = link.ledger, link.index.db, holdings.files
        self._patterns = link.settings.sync.projects
        self._machine = machine_name_of(link.settings.sync.machine)

    def run(self) -> None:
        link, ledger, holdings = self._link, self._ledger, self._holdings
        holdings.read_strangers()
        hidden = link.index.hidden(link.scan, holdings.identities.values()) | ledger.forgotten
        if not self._dry_run:
            link.save()
            sync_state.update(link.folder, push_due=True)
        # First, so that no long or failing upload holds it up.
        self._withdraw(hidden)
        local = SessionQueries(self._db).active(Scope(local=True))
        here = {s.id: s for s in local if s.id not in hidden and SESSION_ID.fullmatch(s.id)}
        there = holdings.identities.items()
        # What this writer hid, and still has at the target, comes back once it is not hidden.
        gone = hidden | (ledger.withdrawn - ledger.hidden.keys())
        projects = {name: one.project for name, one in there if name not in gone}
        projects |= {name: session.first_project for name, session in here.items()}
        chosen = {p for p in set(projects.values()) if is_chosen(p, self._patterns)}
        sessions = sorted(name for name, project in projects.items() if project in chosen)
        with link.progress("Pushing") as advance:
            for session in sessions:
                try:
                    self._update(session, here.get(session))
                except BundleError as error:
                    self._report.steps.append(Step("skip", session, str(error)))
                advance(1, len(sessions))
        # `forget` may have run meanwhile.
        forgotten = set(hiding.load(link.places).forgotten)
        self._withdraw(forgotten)
        erase_earlier_copies(link, self._report, forgotten, dry_run=self._dry_run)
        self._explain_doubt()
        self._explain_choice(chosen, len(ledger.pushed.keys() - set(sessions)))
        if not self._dry_run:
            self._publish()
            self._delete_replaced()
            link.save()
            done = {"pushed_at": periods.now(), "pushed": len(self._listed())}
            sync_state.update(link.folder, push_due=False, failed="", **done)

    def _withdraw(self, hidden: set[str]) -> None:
        link, ledger, holdings = self._link, self._ledger, self._holdings
        gone, forgotten = hidden & ledger.sessions(), hiding.load(link.places).forgotten
        for session in sorted(gone):
            if holdings.withdraw(session):
                self._report.steps.append(Step("withdraw", session))
                ledger.hidden[session] = holdings.identities.get(session, Identity(session))
        ledger.forgotten |= gone & forgotten
        if self._dry_run or not gone:
            return
        files = {f: name for f, name in (ledger.unmerged | ledger.replaced).items() if name in gone}
        # A fork holds its parent's text.
        forks = (n for n, one in holdings.identities.items() if forgotten & set(one.forked_from))
        for_good = ledger.forgotten.union(forks)
        erased = [file for file, session in files.items() if session in for_good]
        saved = [file for file in files if file not in erased and self._bring_home(file)]
        self._publish()
        holdings.delete(erased if holdings.is_in_doubt else erased + saved)
        waiting = set(ledger.unmerged.values())
        ledger.hidden = {name: one for name, one in ledger.hidden.items() if name in waiting}

    def _bring_home(self, file: str) -> bool:
        """Hiding can be undone, and this may be the last copy: it goes to the archive, masked."""
        places = self._link.places
        if not (found := self._holdings.read_own(file)):
            return False
        # A pushed bundle lacks the folders by which it is hidden.
        known = self._holdings.identities.get(found.session) or identity_of(found)
        whose = {name: getattr(known, name) for name in ("project", "folders", "other_projects")}
        folder.store(places, places.archive, replace(found, **whose))
        return True

    def _update(self, name: str, session: Session | None) -> None:
        """Send a session if it has changed here, has other readers, or has copies to take in."""
        link, ledger = self._link, self._ledger
        known = ledger.pushed.get(name)
        others = [f for f, whose in ledger.unmerged.items() if whose == name and f in self._files]
        with link.index.held_still():
            version = link.index.redaction_version()
            version += link.index.version_of(name) if session else ""
            source = blake2b(version.encode(), digest_size=8).hexdigest()
            if known and not others and not self._needs_sending(known, source, session):
                return
            link.check_gate()
            local = bundle_of(self._db, name) if session else None
        identity = self._holdings.identities.get(name, Identity(name))
        if local:
            identity = self._holdings.identities[name] = _widened(identity_of(local), identity)
            local = portable(local, link.redact)
        if known and local and not others and self._is_there(local, known.listing):
            listing = known.listing
        else:
            about = place(identity.project) + (f"  {clip(session.title, 70)}" if session else "")
            listing = self._merge_and_send(name, local, others, about)
        ledger.pushed[name] = Pushed(listing, identity, source)
        ledger.withdrawn.discard(name)
        ledger.hidden.pop(name, None)

    def _merge_and_send(
        self, name: str, local: Bundle | None, others: list[str], about: str
    ) -> Upload:
        """One file that holds the session as it is here, and every copy that is at the target."""
        ledger, known = self._ledger, self._ledger.pushed.get(name)
        digests = dict.fromkeys(others, "")
        if known:
            digests[known.listing.file] = known.listing.digest
        read = {file: self._holdings.read(file, digest) for file, digest in digests.items()}
        found = {file: copy for file, copy in read.items() if copy and copy.session == name}
        if not (copies := list(filter(None, (*found.values(), local)))):
            raise BundleError("it has expired here, and its file at the target cannot be read")
        whole = reduce(merged, copies)
        if known and known.listing.file not in found:
            self._check_not_smaller(whole, known.listing, known.identity)
        listing = self._send(whole, about)
        for file in (*digests, listing.file):
            ledger.unmerged.pop(file, None)
            ledger.replaced.pop(file, None)
            if file != listing.file:
                (ledger.replaced if file in found else ledger.unmerged)[file] = name
        return listing

    def _check_not_smaller(self, fresh: Bundle, unreadable: Upload, known: Identity) -> None:
        """A file that is only a placeholder here, or half copied, may be whole for the readers."""
        has_lost_its_start = identity_of(fresh).first_key != known.first_key
        if has_lost_its_start and stem(unreadable.file) in map(stem, self._files):
            path = self._link.target.path(self._ledger.prefix, unreadable.file)
            raise BundleError(f"{path} holds more, but cannot be read. Let it sync, or delete it")

    def _needs_sending(self, known: Pushed, source: str, session: Session | None) -> bool:
        """Without a `session`, it has expired here: only its readers and its masking can change."""
        if known.source != source or (session and not self._is_whole(known.listing)):
            return True
        return known.listing.readers != self._link.keys.readers

    def _send(self, leaving: Bundle, about: str) -> Upload:
        """The one place at which a bundle leaves the machine."""
        link, ledger, session = self._link, self._ledger, leaving.session
        data = bundle.encode(masked(portable(leaving, link.redact), link.redact))
        digest, readers = sha256(data).hexdigest(), link.keys.readers
        file = f"{name_for(digest, readers, ledger.salt)}.age"
        old = ledger.pushed[session].listing if session in ledger.pushed else None
        if not self._holdings.read(file, digest):
            sealed = link.keys.seal(data)
            if not self._dry_run:
                link.target.write(ledger.prefix, file, sealed)
            self._files[file] = len(sealed)
            is_rekeyed = old and old.digest == digest and old.readers != readers
            action: Action = "re-encrypt" if is_rekeyed else "push"
            self._report.steps.append(Step(action, session, about, len(sealed)))
        return Upload(file, self._files[file], digest, readers)

    def _is_there(self, leaving: Bundle, listing: Upload) -> bool:
        is_current = self._is_whole(listing) and listing.readers == self._link.keys.readers
        return is_current and sha256(bundle.encode(leaving)).hexdigest() == listing.digest

    def _is_whole(self, listing: Upload) -> bool:
        return self._files.get(listing.file) == listing.size

    def _listed(self) -> dict[str, Upload]:
        """A file that is only late here, or a placeholder, may well be there for the readers."""
        published = self._holdings.published
        expected = [one.file for one in published.sessions.values()] if published else []
        stems = set(map(stem, (*self._files, *expected)))
        listings = {name: pushed.listing for name, pushed in sorted(self._ledger.pushed.items())}
        return {name: one for name, one in listings.items() if stem(one.file) in stems}

    def _publish(self) -> None:
        link, ledger, holdings = self._link, self._ledger, self._holdings
        forgotten = sorted(ledger.forgotten)
        wanted = Manifest(
            manifest.VERSION,
            self._machine,
            ledger.serial,
            link.keys.readers,
            self._listed(),
            sorted(ledger.withdrawn | ledger.forgotten),
            fingerprint(link.keys.public),
            forgotten,
            manifest.proof_of(forgotten, ledger.salt),
        )
        if wanted == holdings.published or not (self._files or wanted.withdrawn):
            link.save()
            return
        ledger.serial = max(ledger.serial + 1, periods.now())
        link.save()
        holdings.published = replace(wanted, serial=ledger.serial)
        sealed = link.keys.seal(manifest.encode(holdings.published))
        link.target.write(ledger.prefix, manifest.NAME, sealed)

    def _delete_replaced(self) -> None:
        """Only while the file that took their place is there."""
        ledger, holdings = self._ledger, self._holdings
        if holdings.is_in_doubt:
            return
        for draft in holdings.drafts:
            self._link.target.remove(ledger.prefix, draft)
        sound = {name for name, pushed in ledger.pushed.items() if self._is_whole(pushed.listing)}
        holdings.delete([file for file, name in ledger.replaced.items() if name in sound])

    def _explain_doubt(self) -> None:
        if self._holdings.has_twin:
            self._report.notes.append(
                "A copy of this readback folder has pushed here too, and its sessions were kept. "
                f"If it is on another machine, delete {self._link.folder} on one of the two, so "
                "that each can pull from the other."
            )
        elif self._holdings.is_in_doubt:
            self._report.notes.append(
                "This machine's manifest could not be read, so it is made anew from the files at "
                "the target. Older copies are deleted at the next push."
            )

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


def _widened(fresh: Identity, earlier: Identity) -> Identity:
    """The pushed session holds its earlier copies, so whatever would hide those hides it."""
    return replace(
        fresh,
        folders=list(dict.fromkeys(earlier.folders + fresh.folders)),
        forked_from=list(dict.fromkeys(earlier.forked_from + fresh.forked_from)),
        first_key=earlier.first_key or fresh.first_key,
        other_projects=list(dict.fromkeys(earlier.other_projects + fresh.other_projects)),
    )
