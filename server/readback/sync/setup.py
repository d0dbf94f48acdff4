"""`sync init`: makes the key and saves the settings. Running it again adds to them."""

import os
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from readback import config
from readback.archive import ledger
from readback.archive.sync_state import without_credentials
from readback.config import Sync
from readback.errors import ReadbackError, UsageError
from readback.places import Places, lock
from readback.sync import encryption
from readback.sync.address import S3, endpoint_of, machine_name_of, target_of
from readback.sync.target import Target


class Setup(NamedTuple):
    sync: Sync
    public_key: str
    former_target: str


def init(places: Places, typed: Sync) -> Setup:
    """Opens no connection: a bucket is first tried by a push or a pull."""
    old = config.load(places).sync
    target, endpoint = target_of(typed.target), endpoint_of(typed.endpoint)
    if not target.startswith(S3):
        target = _folder(places, target, endpoint)
    elif target == old.target:
        endpoint = endpoint or old.endpoint
    recipients = encryption.public_keys([*old.recipients, *typed.recipients])
    machine = machine_name_of(typed.machine.strip() or old.machine)
    sync = replace(old, target=target, endpoint=endpoint, machine=machine)
    Target(sync).create()
    with lock(places.make(ledger.root(places)) / "key.lock", wait=10) as held:
        if not held:
            raise ReadbackError("Another `readback sync init` is running. Try again.")
        encryption.create(places)
    public = encryption.Keys(places, ()).public
    sync = replace(sync, recipients=tuple(dict.fromkeys([public, *recipients])))
    values = msgspec.json.decode(msgspec.json.encode(sync))
    config.save(places, {f"sync.{name}": value for name, value in values.items()})
    return Setup(sync, public, without_credentials(old.target) if old.target != target else "")


def _folder(places: Places, path: str, endpoint: str) -> str:
    if endpoint:
        raise UsageError("--endpoint goes with a target such as s3://bucket/prefix, not a folder.")
    real = Path(path).resolve()
    if real.is_relative_to(places.store):
        raise UsageError(f"readback never writes in {places.store}. Choose a folder outside it.")
    if places.home.resolve().is_relative_to(real):
        raise UsageError(
            f"{path} holds readback's own folder, and with it the key. Choose a folder that "
            f"does not, such as {os.path.join(path, 'shared-history')}."
        )
    return os.path.abspath(path)
