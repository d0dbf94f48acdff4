"""`index`, `forget`, `audit` and `doctor`: looking after what readback stores."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from contextlib import closing

from readback.errors import UsageError
from readback.gate.gate import Gate
from readback.gate.outgoing import document
from readback.places import Places
from readback.privacy import audit
from readback.privacy.inert import printable
from readback.surfaces.controls.control import Control, json_option
from readback.surfaces.plain_text import say
from readback.surfaces.terminal import progress_bar
from readback.text import clip, count, joined


def _index_options(parser: ArgumentParser) -> None:
    # Two versions in use side by side must not keep deleting each other's index.
    parser.add_argument("--background", action="store_true", help=SUPPRESS)
    json_option(parser)


def _index(options: Namespace) -> int:
    places = Places.find()
    sessions = index_all(places, alone=not options.background)
    text = f"Indexed {count(sessions, 'session')} from {places.store}."
    print(document([{"sessions": sessions}]) if options.json else text)
    return 0


def index_all(places: Places, *, alone: bool = False) -> int:
    with progress_bar(least=0) as progress, closing(Gate(places, "cli", progress=progress)) as gate:
        with gate.discarding_a_corrupt_index():
            return gate.index_everything(alone=alone)
        return gate.index_everything(alone=alone)


def _forget_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "session", nargs="*", metavar="SESSION", help="an id, its prefix, or words of its title"
    )
    parser.add_argument("--project", default="", help="every session of a project")
    parser.add_argument("--all", action="store_true", help="every session there is now")


def _forget(options: Namespace) -> int:
    from readback.admin.forgetting import forget
    from readback.archive.folder import push_reminder

    places, session = Places.find(), " ".join(options.session).strip()
    if sum(map(bool, (session, options.project.strip(), options.all))) != 1:
        raise UsageError("Say what to forget: one SESSION, or --project P, or --all.")
    gone = forget(places, session, options.project)
    names = printable(f" ({', '.join(name[:8] for name in gone)})") if 0 < len(gone) < 10 else ""
    say(
        f"Forgot {count(len(gone), 'session')}{names}: gone from answers, the index and the "
        "archive. Claude Code's own transcripts are untouched."
    )
    if reminder := push_reminder(places):
        say(reminder)
    return 0


def _audit_options(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, metavar="N", default=50, help="how many, newest first")
    parser.add_argument("--offset", type=int, metavar="N", default=0, help="how many to skip")
    json_option(parser)


def _audit(options: Namespace) -> int:
    if options.limit < 1 or options.offset < 0:
        raise UsageError("--limit must be 1 or more, and --offset 0 or more.")
    places = Places.find()
    entries = list(audit.newest_first(places))
    shown = entries[options.offset :][: options.limit]
    if options.json:
        print(document(shown, len(entries)))
        return 0
    lines = [
        joined(
            "  ",
            f"{entry.time}  {entry.surface:4}  {entry.tool:20} {entry.outcome:7} {entry.bytes:6} B",
            clip(" ".join(name[:8] for name in entry.sessions), 40),
            *(f"{kind}×{times}" for kind, times in entry.rules.items()),
        )
        for entry in shown
    ]
    lines.append(f"{len(shown)} of {count(len(entries), 'read')}, logged in {places.home}.")
    say(printable("\n".join(lines)))
    return 0


def _doctor_options(parser: ArgumentParser) -> None:
    about = "also count what was redacted, and the secret-shaped strings that were not"
    parser.add_argument("--redaction", action="store_true", help=about)
    json_option(parser)


def _doctor(options: Namespace) -> int:
    from readback.admin.doctor import examine, report

    with progress_bar() as progress:
        checks = examine(Places.find(), progress, redaction=options.redaction)
    public = report.for_a_bug_report(checks)
    if options.json:
        print(document(checks, notes=public))
    else:
        say("\n".join([report.for_the_owner(checks), "", report.HEADING, "```", *public, "```"]))
    return int(any(check.status == "failed" for check in checks))


CONTROLS = {
    "index": Control(
        "Bring the index up to date now. Every other command does so as needed.",
        _index,
        _index_options,
    ),
    "forget": Control(
        "Remove sessions from every answer, the index and the archive, for good.",
        _forget,
        _forget_options,
    ),
    "audit": Control("Show the log of reads.", _audit, _audit_options),
    "doctor": Control(
        "Check the set-up, and say how to fix what is wrong.", _doctor, _doctor_options
    ),
}
