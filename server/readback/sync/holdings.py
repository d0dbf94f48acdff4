"""What this writer's prefix really holds, which is not always what its ledger says.

A home can be restored or copied, a target can be restored, and files can come late or twice. So a
file that the ledger does not know is read to find out whose it is, and never taken for rubbish.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b, sha256

from readback.archive.bundle import Bundle, BundleError
from readback.archive.ledger import Pushed
from readback.model.session import Identity
from readback.sync import manifest
from readback.sync.link import Link, open_bundle
from readback.sync.manifest import Manifest

# A file-sync service adds to the name of a conflicted copy, and of a placeholder.
_STEM = re.compile(r"\.?([0-9a-f]{32})")
_DRAFT = re.compile(r"\.(?:[0-9a-f]{32}|manifest)\.age\.tmp")


def stem(file: str) -> str:
    """Files with one stem hold the same bundle. Empty if the name is not a bundle's."""
    found = _STEM.match(file)
    return found[1] if found and ".age" in file else ""


def name_for(digest: str, readers: tuple[str, ...], salt: str) -> str:
    """Only a writer has its salt, so a name that fits a file's content shows who wrote it."""
    return blake2b(f"{digest}{readers}".encode(), key=salt.encode(), digest_size=16).hexdigest()


def identity_of(bundle: Bundle) -> Identity:
    return Identity(
        bundle.session,
        bundle.project,
        bundle.folders,
        bundle.forked_from,
        int(bundle.first_key or "0", 16),
        bundle.other_projects,
    )


def own_manifests(link: Link, files: dict[str, int]) -> dict[str, Manifest]:
    """Those that can be read, conflicted copies included, by name."""
    found = {}
    for name in (name for name in files if name.startswith("manifest")):
        with suppress(BundleError):
            found[name] = manifest.decode(link.fetch(link.ledger.prefix, name, files[name]))
    return found


class Holdings:
    """Brings the ledger in memory into line with the target. Only `delete` changes the target."""

    def __init__(self, link: Link) -> None:
        self._link, self._ledger = link, link.ledger
        listing = link.target.files(link.ledger.prefix)
        self.drafts = list(filter(_DRAFT.fullmatch, listing))
        self.files = {name: size for name, size in listing.items() if name not in self.drafts}
        self.manifests = own_manifests(link, self.files)
        self.published = self.manifests.get(manifest.NAME)
        self.identities = link.ledger.hidden | {
            name: p.identity for name, p in link.ledger.pushed.items()
        }
        self._readerships = {
            link.keys.readers,
            *(p.listing.readers for p in link.ledger.pushed.values()),
        }
        self.has_twin = False
        """A copy of this home has pushed since this one did."""
        for found in sorted(self.manifests.values(), key=lambda found: found.serial):
            self._learn_from(found)
        self.is_in_doubt = self.has_twin or bool(self.files and not self.published)

    def _learn_from(self, found: Manifest) -> None:
        ledger = self._ledger
        self._readerships |= {found.readers, *(one.readers for one in found.sessions.values())}
        ledger.forgotten |= found.forgotten_by(ledger.salt)
        if found.serial <= ledger.serial:
            return
        self.has_twin, ledger.serial = True, found.serial
        for session in found.withdrawn:
            self.withdraw(session)
        for session, listing in found.sessions.items():
            known = ledger.pushed.get(session)
            if known and known.listing.file == listing.file:
                continue
            if known and known.listing.file in self.files:
                ledger.unmerged[listing.file] = session
            else:
                identity = known.identity if known else Identity(session)
                ledger.pushed[session] = Pushed(listing, identity)
                if known:
                    ledger.unmerged[known.listing.file] = session
            ledger.withdrawn.discard(session)

    def read_strangers(self) -> None:
        """One that cannot be read yet is left for the next push."""
        ledger = self._ledger
        listed = (pushed.listing for pushed in ledger.pushed.values())
        sound = {stem(one.file) for one in listed if self.files.get(one.file) == one.size}
        # What was replaced is read again if its successor is not there, as on a restored target.
        for file, session in list(ledger.replaced.items()):
            successor = ledger.pushed.get(session)
            if self.is_in_doubt or not (successor and stem(successor.listing.file) in sound):
                ledger.unmerged[file] = ledger.replaced.pop(file)
        known = {"", *sound, *map(stem, ledger.replaced)}
        # A session that is known only from a manifest has yet to be judged for hiding.
        nameless = {p.listing.file for p in ledger.pushed.values() if not p.identity.project}
        for file in self.files:
            if (file in nameless or stem(file) not in known) and (found := self.read(file)):
                session = found.session
                if not self.identities.get(session, Identity()).project:
                    self.identities[session] = identity_of(found)
                if file in nameless and session in ledger.pushed:
                    ledger.pushed[session].identity = self.identities[session]
                else:
                    ledger.unmerged[file] = session

    def read(self, file: str, digest: str = "") -> Bundle | None:
        """None if it is missing, late or damaged."""
        try:
            data = self._fetch(file) if file in self.files else b""
            return None if digest and digest != sha256(data).hexdigest() else open_bundle(data)
        except BundleError:
            return None

    def read_own(self, file: str) -> Bundle | None:
        """Also None unless this writer made it: whoever can write to the target can add files."""
        with suppress(BundleError):
            data = self._fetch(file) if file in self.files else b""
            digest, salt = sha256(data).hexdigest(), self._ledger.salt
            if any(stem(file) == name_for(digest, readers, salt) for readers in self._readerships):
                return open_bundle(data)
        return None

    def withdraw(self, session: str) -> bool:
        """Stop listing a session. True if it was listed."""
        ledger = self._ledger
        ledger.withdrawn.add(session)
        if pushed := ledger.pushed.pop(session, None):
            ledger.unmerged[pushed.listing.file] = session
        return bool(pushed)

    def delete(self, files: Iterable[str]) -> None:
        """Each with its conflicted copies. A file that is listed is never deleted."""
        ledger = self._ledger
        stems = set(map(stem, files)) - {stem(p.listing.file) for p in ledger.pushed.values()}
        for file in [file for file in self.files if stem(file) in stems]:
            self._link.target.remove(ledger.prefix, file)
            del self.files[file]
        for record in (ledger.replaced, ledger.unmerged):
            for file in [file for file in record if stem(file) in stems]:
                del record[file]

    def _fetch(self, file: str) -> bytes:
        return self._link.fetch(self._ledger.prefix, file, self.files[file])
