"""`readback sync`: init, push, pull and status."""

import argparse
import json
import os
import shlex
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import unquote

import msgspec

from readback import config
from readback.archive import ledger, sync_state
from readback.archive.sync_state import sync_line
from readback.config import Sync
from readback.errors import ReadbackError
from readback.gate.outgoing import document
from readback.paths import quoted
from readback.places import Places
from readback.privacy import inert
from readback.privacy.remembered import recall
from readback.surfaces.terminal import progress_bar
from readback.text import count

_EXTRAS = {"fsspec": "sync", "pyrage": "sync", "s3fs": "s3"}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(json=False)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")

    def add(name: str, about: str) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=about, description=about, allow_abbrev=False)

    init = add("init", "Make this machine's key and name the target. Run it again to add keys.")
    init.add_argument("target", metavar="TARGET", help="a folder, or s3://bucket/prefix")
    init.add_argument("--machine", default="", metavar="NAME", help="by default, the host's name")
    init.add_argument("--endpoint", default="", metavar="URL", help="of S3-compatible storage")
    init.add_argument(
        "--recipient",
        action="append",
        default=[],
        metavar="KEY",
        help="the public key of a machine that may read what this one pushes",
    )
    push = add("push", "Send the projects in sync.projects; withdraw what is hidden or forgotten.")
    push.add_argument("--dry-run", action="store_true", help="list what would go, and send nothing")
    pull = add("pull", "Fetch what other machines have pushed.")
    status = add("status", "Show the target, this machine's public key and the last transfers.")
    for action in (push, pull, status):
        action.add_argument("--json", action="store_true", help="print JSON")


def run(options: argparse.Namespace) -> int:
    action = {"init": _init, "push": _transfer, "pull": _transfer}.get(options.action, _status)
    try:
        print(inert.printable(action(Places.find(), options)))
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        raise ReadbackError(_how_to_install(error.name)) from None
    return 0


def _init(places: Places, options: argparse.Namespace) -> str:
    from readback.sync.encryption import key_file
    from readback.sync.setup import init

    typed = Sync(options.target, options.endpoint, options.machine, tuple(options.recipient))
    sync, public, former = init(places, typed)
    again = f"readback sync init {quoted(sync.target)}"
    if sync.endpoint:
        again += f" --endpoint {shlex.quote(sync.endpoint)}"
    lines = [
        f"This machine is {sync.machine}, and syncs through {sync.target}.",
        f"Its public key: {public}",
        f"Its secret key is in {key_file(places)}. Back it up.",
        f"Pushes are encrypted to {count(len(sync.recipients), 'key')}.",
    ]
    if former:
        lines.append(f"What was pushed to {former} stays there until you delete it.")
    if not sync.projects:
        lines += [
            "\nNothing is pushed until you name projects ('*' is all of them):",
            "  readback config set sync.projects NAME...",
            "  readback sync push --dry-run",
        ]
    lines += [
        "\nTo add a machine, run this there, with its own path if the target is a folder:",
        f"  {again} --recipient {public}",
        "Then run this here, with the public key that it prints, and push:",
        f"  {again} --recipient KEY",
    ]
    return "\n".join(lines)


def _transfer(places: Places, options: argparse.Namespace) -> str:
    from readback.sync import link
    from readback.sync.pull import pull
    from readback.sync.push import push

    dry_run = options.action == "push" and options.dry_run
    name = "push --dry-run" if dry_run else options.action
    work = partial(push, dry_run=dry_run) if options.action == "push" else pull
    report = link.run(places, name, work, partial(progress_bar, 0))
    redact = recall(places).redactor(config.load(places))
    for step in report.steps:
        step.about = step.about if step.action == "skip" else redact(step.about)
    if options.json:
        return document(report.steps, notes=report.notes)
    lines = [report.headline(options.action, dry_run=dry_run)]
    lines += [step.line() for step in report.steps if dry_run or step.action == "skip"]
    text = "\n".join([*lines, *report.notes])
    # Titles are quoted from transcripts, and in a session it is a model that reads them.
    return inert.wrapped(text) if dry_run and os.environ.get("CLAUDE_CODE_SESSION_ID") else text


def _status(places: Places, options: argparse.Namespace) -> str:
    sync, folder = config.load(places).sync, ledger.folder_of(places)
    if not sync.target.strip():
        note = "Sync is off. Set it up with `readback sync init TARGET`."
        return document([], notes=[note]) if options.json else note
    from readback.sync.encryption import Keys

    keys = Keys(places, sync.recipients)
    peers = sorted(peer.folder for peer in ledger.load(folder).peers.values())
    if options.json:
        item = msgspec.to_builtins(sync_state.load(folder))
        item |= {"target": sync_state.without_credentials(sync.target), "machine": sync.machine}
        item |= {"public_key": keys.public, "projects": sync.projects, "machines": peers}
        return document([item])
    lines = [
        f"Sync: {sync_line(places, sync)}",
        f"Public key: {keys.public}",
        f"Encrypted to: {count(len(keys.readers), 'key')}",
        f"Projects: {', '.join(sync.projects) or 'none'}",
        f"Pulls from: {', '.join(peers) or 'no machine yet'}",
    ]
    return "\n".join(lines)


def _how_to_install(missing: str) -> str:
    """From the folder that readback was installed from: it is in no package index."""
    origin = json.loads(distribution("readback-mcp").read_text("direct_url.json") or "{}")
    clone = Path(unquote(origin.get("url", "")).removeprefix("file://"))
    source = clone if clone.is_absolute() and clone.exists() else "<path of your clone>"
    return (
        f"Sync needs {missing}, which comes with the extra '{_EXTRAS[missing]}'. Install it with: "
        f"uv tool install {quoted(f'{source}[{_EXTRAS[missing]}]')}"
    )
