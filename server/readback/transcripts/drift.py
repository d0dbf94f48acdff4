"""Compares recent records with schema/records.json. Only names and counts come out."""

import json
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from typing import Any

from jsonschema import Draft202012Validator

from readback.model.session import DAMAGED, OVERSIZED
from readback.places import shipped
from readback.transcripts.lines import lines, part, salvage
from readback.transcripts.store import Store

_LINES, _TAIL_BYTES = 300, 2 << 20
_SUBTYPED = ("system", "attachment")
_VERSION = re.compile(r"\d{1,3}\.\d{1,3}\.\d{1,4}", re.ASCII)
_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}


def last_lines(store: Store, path: str, end: int) -> deque[bytes | None]:
    start = max(end - _TAIL_BYTES, 0)
    last: deque[bytes | None] = deque(maxlen=_LINES)
    with store.open(path) as file:
        for begins, _, line in lines(file, start):
            if begins >= end:
                break
            if begins > start or not start:
                last.append(line)
    return last


class DriftSurvey:
    def __init__(self, publishable: Callable[[str], str]) -> None:
        schema = json.loads(shipped("schema/records.json").read_bytes())
        self._publishable = publishable
        self._ignored = schema["ignored"]
        self._envelope = schema["envelope"]
        self._read = {
            kind: rules | {"properties": self._envelope | rules["properties"]}
            for kind, rules in schema["read"].items()
        }
        self._validators = {kind: Draft202012Validator(r) for kind, r in self._read.items()}
        self.unread: dict[str, set[str]] = defaultdict(set)
        self.records = 0
        self.versions: set[str] = set()
        self.drift: Counter[str] = Counter()

    def take_line(self, line: bytes | None) -> None:
        if line is None:
            self.drift[OVERSIZED] += 1
        elif (record := part(line, dict)) is not None:
            self._take(record)
        else:
            pieces, sound = salvage(line)
            self.drift.update([] if sound else [DAMAGED])
            for record in filter(None, (part(piece, dict) for piece in pieces)):
                self._take(record)

    def _take(self, record: dict[str, Any]) -> None:
        self.records += 1
        if isinstance(version := record.get("version"), str) and _VERSION.fullmatch(version):
            self.versions.add(version)
        outer, inner = _type_of(record)
        kind = f"{outer}/{inner}" if outer in _SUBTYPED else outer
        if outer in self._ignored or kind in self._ignored:
            return
        if kind in self._read:
            faults, known = set(self._faults(kind, record)), self._read[kind]["properties"]
        else:
            faults, known = {"unknown type"}, self._envelope
            publishable = self._publishable
            kind = f"{outer}/{publishable(inner)}" if outer in _SUBTYPED else publishable(outer)
        self.drift.update(f"{kind}: {fault}" for fault in faults)
        # A field that went missing has often only been renamed.
        if faults:
            self.unread[kind].update(map(self._publishable, record.keys() - known.keys()))

    def _faults(self, kind: str, record: dict[str, Any]) -> Iterator[str]:
        """jsonschema's messages quote values. An error's path holds only the schema's own names."""
        for error in self._validators[kind].iter_errors(record):
            path = [str(step) for step in error.absolute_path]
            if error.validator == "required":
                missing = set(error.validator_value) - set(error.instance)
                yield from (f"{'.'.join([*path, name])} is missing" for name in missing)
            else:
                found = _JSON_TYPES.get(type(error.instance), "number")
                yield f"{'.'.join(path)} has the unexpected type {found}"


def _type_of(record: dict[str, Any]) -> tuple[str, str]:
    """The type and the subtype, from a record in which anything may be of the wrong type."""
    outer, attachment = record.get("type"), record.get("attachment")
    inner = record.get("subtype")
    if outer == "attachment":
        inner = attachment.get("type") if isinstance(attachment, dict) else None
    return outer if isinstance(outer, str) else "", inner if isinstance(inner, str) else ""
