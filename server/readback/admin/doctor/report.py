"""The results of doctor's checks, as text for the owner and as a report that is safe to publish."""

import platform
import sqlite3
import textwrap
from typing import Literal

from msgspec import Struct

from readback import __version__
from readback.text import count

Health = Literal["ok", "warning", "failed", "skipped"]


class Check(Struct):
    check: str
    status: Health
    """Only `failed` means that readback cannot work."""
    finding: str
    fix: str = ""
    counts: dict[str, int] = {}
    """Safe to publish, as is the finding of a check that has any. Others may hold paths."""
    fields: dict[str, list[str]] = {}
    """By record type, the names of the fields that are not read. Safe to publish."""


HEADING = "To paste into a bug report (it holds no content, path or project name):"
_MARGIN = " " * 21


def for_the_owner(checks: list[Check]) -> str:
    lines = []
    for check in checks:
        lines.append(f"{check.status:8} {check.check:11} {check.finding}")
        if check.fix:
            lines.append(textwrap.indent(f"Fix: {check.fix}", _MARGIN))
    failed = sum(check.status == "failed" for check in checks)
    verdict = f"{count(failed, 'check')} failed." if failed else "No check failed."
    return "\n".join([*lines, "", verdict])


def for_a_bug_report(checks: list[Check]) -> list[str]:
    lines = [
        f"readback {__version__}, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, {platform.system()} {platform.machine()}",
        ", ".join(f"{check.check} {check.status}" for check in checks),
    ]
    for check in checks:
        if check.counts:
            lines.append(f"{check.check}: {check.finding}")
        lines += [f"{number:8,}  {name}" for name, number in check.counts.items()]
        lines += [f"Unread in {kind}: {', '.join(names)}" for kind, names in check.fields.items()]
    return lines
