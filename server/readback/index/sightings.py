"""Where a value was hidden, as keyed hashes: for `readback secrets`, and for the sweep."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from readback.privacy.redaction import GUESSED, Fingerprint, KnownValues, Secret

_BLOCK = "private-key"


class HiddenValue(NamedTuple):
    time: int
    identity: int
    anchor: int
    kind: str
    label: str
    taught: bool
    """The value was learnt here."""
    listed: bool
    """It counts as a credential, which a mere guess does not."""


def hashed(
    secrets: Iterable[tuple[int, Secret]], known: KnownValues
) -> tuple[list[HiddenValue], list[Fingerprint]]:
    """The sightings of these secrets, and the fingerprints of those that are to be remembered."""
    sightings: dict[HiddenValue, None] = {}
    learnt: dict[Fingerprint, None] = {}
    for time, secret, stands_for_itself in _with_blocks_as_one(secrets):
        value, kind, label, _ = secret
        if secret.is_personal or not (spelling := known.spelling(value)):
            continue
        taught = secret.is_memorable
        identity = None if taught else known.identity_of(value)
        is_credential = identity is not None or taught or kind not in (GUESSED, "custom")
        if identity is None and is_credential:
            fingerprint = known.fingerprint(value, kind)
            identity = fingerprint.identity
            if taught:
                learnt[fingerprint] = None
        anchor, listed = spelling.anchor, is_credential and stands_for_itself
        sightings[HiddenValue(time, identity or 0, anchor, kind, label, taught, listed)] = None
    return list(sightings), list(learnt)


def put_sightings(db: sqlite3.Connection, file: int, sightings: Iterable[HiddenValue]) -> None:
    db.executemany(f"INSERT INTO sightings VALUES ({file}, ?, ?, ?, ?, ?, ?, ?)", sightings)


def _with_blocks_as_one(
    secrets: Iterable[tuple[int, Secret]],
) -> Iterator[tuple[int, Secret, bool]]:
    """Each line of a private key is a value. Keys share their first lines, so the middle counts."""
    for (time, is_block), group in groupby(secrets, lambda one: (one[0], one[1].kind == _BLOCK)):
        run = [secret for _, secret in group]
        for number, secret in enumerate(run):
            if is_block:
                yield time, secret._replace(label=""), number == len(run) // 2
            else:
                yield time, secret, True
