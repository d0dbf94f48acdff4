"""This machine's age key, and the keys that it encrypts to."""

from collections.abc import Iterable
from pathlib import Path

import pyrage  # type: ignore[import-untyped]

from readback.archive import ledger
from readback.archive.bundle import BundleError
from readback.errors import ReadbackError, UsageError
from readback.places import Places, write_atomically


class NotForUsError(BundleError):
    """A sound file that is encrypted to other keys."""


class Keys:
    def __init__(self, places: Places, recipients: Iterable[str]) -> None:
        self._identity = _read(key_file(places))
        self.public = str(self._identity.to_public())
        # Always to itself too, or what has expired here could never be encrypted again.
        keys = sorted({self.public, *public_keys(recipients)})
        self._recipients = [pyrage.x25519.Recipient.from_str(key) for key in keys]
        self.readers = tuple(map(fingerprint, keys))

    def seal(self, data: bytes) -> bytes:
        return bytes(pyrage.encrypt(data, self._recipients))

    def open(self, sealed: bytes) -> bytes:
        try:
            return bytes(pyrage.decrypt(sealed, [self._identity]))
        except pyrage.DecryptError as error:
            if "No matching keys" in str(error):
                raise NotForUsError("it is not encrypted to this machine's key") from None
            raise BundleError("it is cut short or corrupt") from None


def key_file(places: Places) -> Path:
    return ledger.root(places) / "key.txt"


def fingerprint(key: str) -> str:
    return key[-8:]


def create(places: Places) -> None:
    """Make the key unless there is one, in the form that `age --identity` reads."""
    if not key_file(places).exists():
        identity = pyrage.x25519.Identity.generate()
        text = f"# public key: {identity.to_public()}\n{identity}\n"
        write_atomically(key_file(places), text.encode())


def public_keys(typed: Iterable[str]) -> list[str]:
    """A wrong key is never repeated in the error: it may be a secret one."""
    words = [word.strip("\"'") for text in typed for word in text.replace(",", " ").split()]
    try:
        return [str(pyrage.x25519.Recipient.from_str(word)) for word in words]
    except pyrage.RecipientError:
        raise UsageError(
            "A recipient (--recipient, or sync.recipients) is not an age public key. Give the "
            "whole key that starts with age1, as `readback sync status` shows it on its machine."
        ) from None


def _read(path: Path) -> pyrage.x25519.Identity:
    try:
        words = path.read_text(encoding="utf-8-sig", errors="replace").split()
        secret = next((word for word in words if word.startswith("AGE-SECRET-KEY-")), "")
        return pyrage.x25519.Identity.from_str(secret)
    except FileNotFoundError:
        raise ReadbackError(
            f"There is no key at {path}. Restore it, or make one with `readback sync init TARGET`."
        ) from None
    except pyrage.IdentityError:
        raise ReadbackError(
            f"{path} holds no age key. Restore it, or delete it and run `readback sync init` again."
        ) from None
