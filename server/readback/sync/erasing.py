"""Carries `forget` to the copies that this writer's ledger does not list."""

from collections.abc import Iterable
from contextlib import suppress

from readback.archive import ledger
from readback.archive.bundle import BundleError
from readback.archive.folder import delete_bundles
from readback.privacy import hiding
from readback.sync.address import machine_name_of
from readback.sync.encryption import fingerprint
from readback.sync.holdings import stem
from readback.sync.link import Link, Report, Step
from readback.sync.manifest import Manifest
from readback.sync.target import DeniedError


def recall_forgotten(link: Link, own: Iterable[Manifest]) -> None:
    """A home that was restored from a backup learns from its manifest what it forgot since."""
    listed = {session for found in own for session in found.forgotten_by(link.ledger.salt)}
    if lost := listed - hiding.load(link.places).forgotten:
        hiding.forget(link.places, lost)
        delete_bundles(link.places, lost)


def erase_earlier_copies(link: Link, report: Report, forgotten: set[str], *, dry_run: bool) -> None:
    """Delete forgotten sessions from the prefixes that this machine wrote under another identity.

    Their manifests stay as they are. Readers learn from this writer's that the sessions are gone.
    """
    ledgers = [other for _, other in ledger.everywhere(link.places)]
    ours = {prefix for one in ledgers for prefix in (one.prefix, *one.former_prefixes)}
    name, key = machine_name_of(link.settings.sync.machine), fingerprint(link.keys.public)
    for prefix in sorted(set(link.prefixes) - {link.ledger.prefix}) if forgotten else ():
        with suppress(BundleError, DeniedError):
            files = link.target.files(prefix)
            if not (listed := link.manifest_of(prefix, files)):
                continue
            has_our_key = key == listed.writer or listed.readers == (key,)
            is_namesake = listed.machine == name
            for session in sorted(forgotten & listed.sessions.keys()):
                copies = [f for f in files if stem(f) == stem(listed.sessions[session].file)]
                # A teammate's machine may have our name, and one of our own may share our key.
                signs = has_our_key + is_namesake + (session in link.ledger.forgotten)
                if copies and (prefix in ours or signs >= 2):
                    link.ledger.forgotten.add(session)
                    report.steps.append(Step("withdraw", session, "from an earlier identity"))
                    for file in () if dry_run else copies:
                        link.target.remove(prefix, file)
                elif copies and (is_namesake or session in link.ledger.forgotten):
                    paths = ", ".join(link.target.path(prefix, file) for file in copies)
                    report.notes.append(
                        f"{listed.machine} has pushed the forgotten session {session[:8]} too. "
                        f"Forget it there and push, or delete {paths}."
                    )
