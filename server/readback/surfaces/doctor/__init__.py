"""`readback doctor`: checks the set-up, and says how to fix what is wrong."""

import argparse
import json
import os
import re

import msgspec
from msgspec.structs import replace

from readback.gate.gate import Gate
from readback.places import Places
from readback.privacy.inert import printable
from readback.privacy.redaction import Redactor
from readback.surfaces.doctor import basics, history, registration, report
from readback.surfaces.doctor.check import Check
from readback.surfaces.terminal import in_commands


def configure(command: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--redaction",
        action="store_true",
        help="also count what was redacted, and the secret-shaped strings that were not",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(command: str, options: argparse.Namespace) -> int:
    checks = [_shown(check) for check in _checks(Places.find(), options.redaction)]
    public = report.for_a_bug_report(checks)
    if options.json:
        items = msgspec.to_builtins(checks)
        print(json.dumps({"items": items, "total": len(items), "notes": public}))
    else:
        print(report.for_the_owner(checks), "", report.HEADING, "```", *public, "```", sep="\n")
    return int(any(check.status == "failed" for check in checks))


def _checks(places: Places, redaction: bool) -> list[Check]:
    gate = Gate(places, "cli")
    checks = basics.checks(gate)
    # Doctor reads no history that a question would be refused.
    obstacles = [
        check.check
        for check in checks
        if check.status == "failed" or (check.check, check.status) == ("switch", "warning")
    ]
    try:
        checks += [] if obstacles else history.checks(gate, redaction)
    finally:
        gate.close()
    wanted = ["index", "records", *["redaction"] * redaction]
    reason = f"See the {(obstacles or ['index'])[0]} check."
    done = {check.check for check in checks}
    checks += [Check(name, "skipped", reason) for name in wanted if name not in done]
    return checks + registration.checks(places)


def _shown(check: Check) -> Check:
    """People paste the whole output as well, so no line spells out their home folder."""
    home = os.path.expanduser("~").rstrip(os.sep)

    def tidy(text: str) -> str:
        # A quoted path is part of a command, where ~ would not be expanded.
        short = re.sub(rf"(?<![\w'/.]){re.escape(home)}(?=[/\\])", "~", text) if home else text
        return Redactor()(printable(in_commands(short)))

    return replace(check, finding=tidy(check.finding), fix=tidy(check.fix))
