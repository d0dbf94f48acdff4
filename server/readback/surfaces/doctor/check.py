"""The result of one of doctor's checks."""

from typing import Literal

from msgspec import Struct

Status = Literal["ok", "warning", "failed", "skipped"]


class Check(Struct):
    check: str
    status: Status
    """Only `failed` means that readback cannot work."""
    finding: str
    fix: str = ""
    counts: dict[str, int] = {}
    """Safe to publish, as is the finding of a check that has any. Others may hold paths."""
    fields: dict[str, list[str]] = {}
    """By record type, the names of the fields that are not read. Safe to publish."""
