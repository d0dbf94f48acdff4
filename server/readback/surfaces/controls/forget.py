"""`readback forget`."""

import argparse

from readback.answers.answer import count
from readback.archive.removal import push_reminder
from readback.errors import UsageError
from readback.gate.forgetting import forget
from readback.places import Places
from readback.privacy.inert import printable


def configure(_: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "session", nargs="*", metavar="SESSION", help="an id, its prefix, or words of its title"
    )
    parser.add_argument("--project", default="", help="every session of a project")
    parser.add_argument("--all", action="store_true", help="every session there is now")


def run(_: str, options: argparse.Namespace) -> int:
    places, session = Places.find(), " ".join(options.session).strip()
    if sum(map(bool, (session, options.project.strip(), options.all))) != 1:
        raise UsageError("Say what to forget: one SESSION, or --project P, or --all.")
    gone = forget(places, session, options.project)
    names = printable(f" ({', '.join(name[:8] for name in gone)})") if 0 < len(gone) < 10 else ""
    print(
        f"Forgot {count(len(gone), 'session')}{names}: gone from answers, the index and the "
        "archive. Claude Code's own transcripts are untouched."
    )
    if reminder := push_reminder(places):
        print(reminder)
    return 0
