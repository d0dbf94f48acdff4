"""Copies other writers' bundles here. Nothing that they wrote is trusted."""

import time
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

from readback import periods
from readback.archive import bundle, folder, ledger, sync_state
from readback.archive.bundle import BundleError
from readback.archive.ledger import Peer, Upload
from readback.privacy import hiding
from readback.sync import manifest
from readback.sync.encryption import NotForUsError, fingerprint
from readback.sync.erasing import recall_forgotten
from readback.sync.holdings import own_manifests
from readback.sync.leaving import portable
from readback.sync.link import Link, Report, Step, open_bundle
from readback.sync.manifest import Manifest
from readback.sync.target import DeniedError

_SAVE_SECONDS = 1.0


def pull(link: Link, report: Report) -> None:
    recall_forgotten(link, own_manifests(link, link.target.files(link.ledger.prefix)).values())
    # This home's other config folders are left alone, so that accounts do not mix.
    own = {other.prefix for _, other in ledger.everywhere(link.places)}
    others = [prefix for prefix in link.prefixes if prefix not in own]
    if not others:
        report.notes.append("No other machine has pushed to this target yet.")
    try:
        pulls = [_Pull(link, report, prefix) for prefix in others]
        # Every manifest first: one may say that a session which another lists is forgotten.
        for one, listed in [(one, one.read_manifest()) for one in pulls]:
            if listed:
                one.run(listed)
    finally:
        link.save()
        _remove_what_others_forgot(link, report)
        # `forget` may have run meanwhile.
        folder.delete_bundles(link.places, hiding.load(link.places).forgotten)
    link.refresh_index()
    sync_state.update(link.folder, pulled_at=periods.now(), skipped=report.count("skip"), failed="")


def _forgotten_by_others(link: Link) -> set[str]:
    return {session for peer in link.ledger.peers.values() for session in peer.forgotten}


def _remove_what_others_forgot(link: Link, report: Report) -> None:
    """Every pulled copy, from whichever machine. This machine's own history is not theirs."""
    forgotten = _forgotten_by_others(link)
    for path in link.places.pulled.glob(f"*/*{bundle.SUFFIX}*") if forgotten else ():
        if (session := folder.session_in(path)) in forgotten:
            path.unlink()
            report.steps.append(Step("remove", session, path.parent.name))


class _Pull:
    def __init__(self, link: Link, report: Report, prefix: str) -> None:
        self._link, self._report, self._prefix = link, report, prefix
        self._files: dict[str, int] = {}
        self._peer = link.ledger.peers.get(prefix) or Peer()
        self._forgotten = hiding.load(link.places).forgotten

    @property
    def _folder(self) -> Path:
        return self._link.places.pulled / self._peer.folder

    def read_manifest(self) -> Manifest | None:
        link, peer = self._link, self._peer
        try:
            listed = self._manifest()
        except NotForUsError:
            self._report.notes.append(
                f"{peer.folder or 'Another machine'} does not encrypt to this one. There, run "
                f"`readback sync init TARGET --recipient {link.keys.public}` and push."
            )
            return None
        except BundleError as error:
            self._skip("", manifest.NAME, error)
            return None
        peer.serial = listed.serial
        self._settle_folder(listed.machine)
        peer.forgotten.update(listed.forgotten)
        return listed

    def run(self, listed: Manifest) -> None:
        link, gone = self._link, _forgotten_by_others(self._link)
        for session in listed.withdrawn:
            self._remove(session)
        wanted = {
            name: at
            for name, at in listed.sessions.items()
            if name not in gone and self._wants(name, at)
        }
        total, saved = sum(listing.size for listing in wanted.values()), time.monotonic()
        with link.progress("Pulling") as advance:
            for session, listing in wanted.items():
                link.check_gate()
                try:
                    self._take(session, listing)
                except BundleError as error:
                    self._skip(session, listing.file, error)
                advance(listing.size, total)
                if time.monotonic() - saved > _SAVE_SECONDS:
                    link.save()
                    saved = time.monotonic()

    def _manifest(self) -> Manifest:
        try:
            self._files = self._link.target.files(self._prefix)
        except DeniedError:
            raise BundleError("its folder may not be listed") from None
        listed = self._link.manifest_of(self._prefix, self._files)
        if not listed:
            raise BundleError("it has not arrived yet")
        if listed.serial < self._peer.serial:
            raise BundleError("it is older than one that was pulled before")
        return listed

    def _settle_folder(self, name: str) -> None:
        """The ledger names a folder before anything is in it, so a kill orphans nothing."""
        link, peer = self._link, self._peer
        self._finish_move()
        if name != peer.name:
            others = (other for other in link.ledger.peers.values() if other is not peer)
            taken = {f.casefold() for other in others for f in (other.folder, other.former_folder)}
            choices = chain([name], (f"{name}-{number}" for number in count(2)))
            peer.name, peer.former_folder = name, peer.folder
            peer.folder = next(
                choice
                for choice in choices
                if choice.casefold() not in taken
                and not (peer.former_folder and (link.places.pulled / choice).exists())
            )
            link.ledger.peers[self._prefix] = peer
            link.save()
            self._finish_move()

    def _finish_move(self) -> None:
        former = self._link.places.pulled / self._peer.former_folder
        if self._peer.former_folder and former.exists():
            former.rename(self._folder)
        self._peer.former_folder = ""

    def _remove(self, session: str) -> None:
        self._peer.digests.pop(session, None)
        if (path := bundle.path_in(self._folder, session)).exists():
            path.unlink()
            self._report.steps.append(Step("remove", session, self._peer.folder))

    def _wants(self, session: str, listing: Upload) -> bool:
        if session in self._forgotten or fingerprint(self._link.keys.public) not in listing.readers:
            return False
        is_known = self._peer.digests.get(session) == listing.digest
        return not (is_known and bundle.path_in(self._folder, session).exists())

    def _take(self, session: str, listing: Upload) -> None:
        link = self._link
        if listing.file not in self._files:
            raise BundleError("it has not arrived yet")
        data = link.fetch(self._prefix, listing.file, self._files[listing.file])
        if sha256(data).hexdigest() != listing.digest:
            raise BundleError("it is not the file that its manifest lists")
        found = open_bundle(data)
        # The index gives memory notes ids of that form.
        if found.session != session or session.startswith("note-"):
            raise BundleError("it holds another session than it should")
        if self._forgotten.intersection(found.forked_from):
            # Another writer's word is not enough to delete what was archived here.
            if not bundle.path_in(link.places.archive, session).exists():
                hiding.forget(link.places, [session])
            return
        folder.store(link.places, self._folder, portable(found, link.redact))
        self._peer.digests[session] = listing.digest
        self._report.steps.append(Step("pull", session, self._peer.folder, listing.size))

    def _skip(self, session: str, file: str, error: BundleError) -> None:
        path = self._link.target.path(self._prefix, file)
        self._report.steps.append(Step("skip", session, f"{path}: {error}"))
