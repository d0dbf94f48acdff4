"""`readback audit`."""

import argparse

import msgspec

from readback.answers.answer import clip, count, joined
from readback.errors import UsageError
from readback.gate.outgoing import document
from readback.places import Places
from readback.privacy import audit
from readback.privacy.inert import printable


def configure(_: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, default=50, help="how many, newest first")
    parser.add_argument("--offset", type=int, default=0, help="how many to skip")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(_: str, options: argparse.Namespace) -> int:
    if options.limit < 1 or options.offset < 0:
        raise UsageError("--limit must be 1 or more, and --offset 0 or more.")
    places = Places.find()
    entries = list(audit.newest_first(places))
    shown = entries[options.offset :][: options.limit]
    if options.json:
        print(document(msgspec.to_builtins(shown), len(entries)))
        return 0
    for entry in shown:
        line = joined(
            "  ",
            f"{entry.time}  {entry.surface:4}  {entry.tool:20} {entry.outcome:7} {entry.bytes:6} B",
            clip(" ".join(name[:8] for name in entry.sessions), 40),
            *(f"{kind}×{times}" for kind, times in entry.rules.items()),
        )
        print(printable(line))
    print(f"{len(shown)} of {count(len(entries), 'read')}, logged in {places.home}.")
    return 0
