"""The manifest: one encrypted file in each prefix that says whose it is and what it holds."""

import re
from hashlib import blake2b
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from readback.archive.bundle import END, BundleError, SessionId, check_version
from readback.archive.ledger import Upload

NAME = "manifest.age"
VERSION = 1
MACHINE = re.compile(r"[^\W_](?:[\w.-]{0,38}[^\W_])?")


class Manifest(Struct):
    version: int
    machine: Annotated[str, Meta(pattern=f"^{MACHINE.pattern}{END}")]
    serial: int
    """Rises with each change, so that a stale copy is known for one."""
    readers: tuple[str, ...]
    sessions: dict[SessionId, Upload]
    withdrawn: list[SessionId]
    """Only this removes a pulled copy. A session that is merely absent stays."""
    # 0.1.0 neither writes nor reads the rest.
    writer: str = ""
    """The last characters of its own key."""
    forgotten: list[SessionId] = []
    """Those of the withdrawn that are gone for good, whoever else has pushed a copy."""
    proof: str = ""

    def forgotten_by(self, salt: str) -> set[str]:
        """Empty unless the writer that has this salt made the list."""
        return set(self.forgotten) if self.proof == proof_of(self.forgotten, salt) else set()


def proof_of(forgotten: list[str], salt: str) -> str:
    """age does not sign, and a forged list must not make a writer delete from its own archive."""
    return blake2b(" ".join(forgotten).encode(), key=salt.encode(), digest_size=16).hexdigest()


def encode(manifest: Manifest) -> bytes:
    return msgspec.json.encode(manifest)


def decode(data: bytes) -> Manifest:
    try:
        check_version(data, VERSION)
        return msgspec.json.decode(data, type=Manifest)
    except (ValueError, RecursionError):
        raise BundleError("it is corrupt") from None
