"""`readback doctor`: checks the set-up, and says how to fix what is wrong."""

import os
import re
from contextlib import closing

from msgspec.structs import replace

from readback.admin.doctor import basics, contents, registration
from readback.admin.doctor.report import Check
from readback.gate.gate import Gate
from readback.model.audience import Progress
from readback.places import Places
from readback.privacy.inert import printable
from readback.privacy.redaction import Redactor


def examine(places: Places, progress: Progress, *, redaction: bool) -> list[Check]:
    with closing(Gate(places, "cli", progress=progress)) as gate:
        return [_shown(check) for check in _checks(gate, redaction)]


def _checks(gate: Gate, redaction: bool) -> list[Check]:
    checks = basics.checks(gate)
    # Doctor reads no history that a question would be refused.
    obstacles = [
        check.check
        for check in checks
        if check.status == "failed" or (check.check, check.status) == ("switch", "warning")
    ]
    checks += [] if obstacles else contents.checks(gate, redaction)
    wanted = ["index", "records", *["redaction"] * redaction]
    reason = f"See the {(obstacles or ['index'])[0]} check."
    done = {check.check for check in checks}
    checks += [Check(name, "skipped", reason) for name in wanted if name not in done]
    return checks + basics.archive(gate) + registration.checks(gate.places)


def _shown(check: Check) -> Check:
    """People paste the whole output as well, so no line spells out their home folder."""
    home = os.path.expanduser("~").rstrip(os.sep)

    def tidy(text: str) -> str:
        # A quoted path is part of a command, where ~ would not be expanded.
        short = re.sub(rf"(?<![\w'/.]){re.escape(home)}(?=[/\\])", "~", text) if home else text
        return Redactor()(printable(short))

    return replace(check, finding=tidy(check.finding), fix=tidy(check.fix))
