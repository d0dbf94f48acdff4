"""Scratch machines that share a target, and a look at it with a machine's own key."""

import gzip
import json
from hashlib import sha256

import pyrage

from tests.support.machine import Machine


class Syncing(Machine):
    def join(self, target, name, *options):
        self.target = target
        self.text("sync", "init", target, "--machine", name, *options)
        self.text("config", "set", "sync.projects", "*")
        return self

    @property
    def key(self):
        return self.items("sync", "status")[0]["public_key"]

    def admit(self, other):
        self.text("sync", "init", self.target, "--recipient", other.key)

    def push(self, *options):
        return self._sync("push", *options)

    def pull(self):
        return self._sync("pull")

    def _sync(self, *arguments):
        """What was done to each session."""
        return {item["session"]: item["action"] for item in self.items("sync", *arguments)}

    def decrypt(self, path):
        secret = (self.home / "sync" / "key.txt").read_text().split()[-1]
        return pyrage.decrypt(path.read_bytes(), [pyrage.x25519.Identity.from_str(secret)])

    def encrypt(self, path, data):
        path.write_bytes(pyrage.encrypt(data, [pyrage.x25519.Recipient.from_str(self.key)]))


def pair(folder, target, *options):
    laptop = Syncing(folder / "laptop").join(target, "laptop", *options)
    desktop = Syncing(folder / "desktop").join(target, "desktop", *options)
    laptop.admit(desktop)
    desktop.admit(laptop)
    return laptop, desktop


def files_at(target):
    return {path: path.read_bytes() for path in target.rglob("*") if path.is_file()}


def manifest_at(target):
    (path,) = target.rglob("manifest.age")
    return path


def file_of(reader, session):
    manifest = manifest_at(reader.target)
    return manifest.with_name(json.loads(reader.decrypt(manifest))["sessions"][session.id]["file"])


def bundle_of(reader, session):
    return json.loads(gzip.decompress(reader.decrypt(file_of(reader, session))))


def change_manifest(reader, change):
    document = json.loads(reader.decrypt(manifest_at(reader.target)))
    change(document)
    reader.encrypt(manifest_at(reader.target), json.dumps(document).encode())


def replace_bundle(reader, session, document):
    """As a faulty or hostile writer would: well encrypted, and listed in its manifest."""
    data = gzip.compress(json.dumps(document).encode())
    reader.encrypt(file_of(reader, session), data)
    digest = sha256(data).hexdigest()
    change_manifest(reader, lambda listed: listed["sessions"][session.id].update(digest=digest))
