"""config.toml: read, checked against its JSON Schema, and written."""

import re
import zlib
from contextlib import suppress
from typing import Any, Literal

import msgspec
from msgspec import Struct

from readback import __version__
from readback.errors import ReadbackError, UsageError
from readback.places import Places, shipped, write_atomically

Extent = Literal["none", "session", "project", "all"]
_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_RECEIPT = "config.checked"
"""A digest of the last file that was sound, and on a second line its settings."""


class Hooks(Struct, frozen=True):
    session_start: bool = True
    compaction: bool = True
    fixes: bool = True


class Sync(Struct, frozen=True):
    target: str = ""
    endpoint: str = ""
    machine: str = ""
    recipients: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()


class Settings(Struct, frozen=True):
    diffs: Extent = "project"
    output: Extent = "session"
    redact_pii: bool = False
    redact_patterns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    allow_shared_store: bool = False
    keep: bool | None = None
    """None until the owner has chosen."""
    hooks: Hooks = Hooks()
    sync: Sync = Sync()

    def flat(self) -> dict[str, Any]:
        """Every setting under its dotted name."""
        return _flatten(msgspec.to_builtins(self))


def load(places: Places) -> Settings:
    """The settings in force. A broken file refuses; it never falls back to the defaults."""
    document = _read(places)
    if not document:
        return Settings()
    # jsonschema takes 100 ms to import, so a file that passed once is not checked again.
    receipt = places.home / _RECEIPT
    digest = b"%x\n" % zlib.crc32(f"{__version__}{document}".encode())
    if not receipt.exists() or not receipt.read_bytes().startswith(digest):
        if fault := _fault(document):
            raise ReadbackError(f"{fault}. Correct or remove that line in {places.config}.")
        write_atomically(receipt, digest + msgspec.json.encode(document))
    return msgspec.convert(document, Settings)


def last_sound(places: Places) -> Settings | None:
    """What held before the file broke. Only archiving goes on under it, never an answer."""
    try:
        document = (places.home / _RECEIPT).read_bytes().partition(b"\n")[2]
        return msgspec.json.decode(document, type=Settings)
    except (OSError, ValueError):
        return None


def wants_keep(places: Places) -> bool:
    """Whether `keep` is on, as far as even a broken file shows."""
    try:
        return bool(load(places).keep)
    except (ReadbackError, OSError):
        with suppress(OSError):
            if said := re.search(rb"(?m)^\s*keep\s*=\s*(true|false)\b", places.config.read_bytes()):
                return said[1] == b"true"
        return bool((last_sound(places) or Settings()).keep)


def save(places: Places, changes: dict[str, Any]) -> None:
    """Set values by dotted name, keeping the rest of the file, comments included."""
    import tomlkit

    _read(places)  # Refuses a file that is not TOML.
    document = tomlkit.parse(places.config.read_text("utf-8-sig") if places.config.exists() else "")
    for name, value in changes.items():
        table, _, key = name.rpartition(".")
        if table and not isinstance(document.get(table), dict):
            document[table] = {}
        (document.setdefault(table) if table else document)[key] = value
    if fault := _fault(_tidy(document.unwrap())):
        raise UsageError(f"{fault}. {places.config} was left as it was.")
    places.make(places.home)
    write_atomically(places.config.resolve(), tomlkit.dumps(document).encode())


def described() -> dict[str, dict[str, Any]]:
    """Each setting's part of the schema, by dotted name."""
    found: dict[str, dict[str, Any]] = {}
    for name, part in _schema()["properties"].items():
        if part.get("type") == "object":
            found |= {f"{name}.{key}": inner for key, inner in part["properties"].items()}
        else:
            found[name] = part
    return found


def known_name(typed: str) -> str:
    name = typed.strip().lower().replace("-", "_")
    if name not in described():
        raise UsageError(_unknown(name))
    return name


def parse_value(name: str, words: list[str]) -> Any:
    """A value as a person types it: `true`, `project`, several words, or a JSON list."""
    text = " ".join(words).strip()
    part = described()[name]
    if part.get("type") == "array":
        try:
            return msgspec.json.decode(text, type=list[str])
        except msgspec.DecodeError:
            return [word for word in words if word]
    if part.get("type") == "boolean" and text.lower() in _YES + _NO:
        return text.lower() in _YES
    return text.lower() if "enum" in part else text


def _read(places: Places) -> dict[str, Any]:
    try:
        raw = places.config.read_bytes()
    except FileNotFoundError:
        return {}
    import tomllib

    try:
        document = tomllib.loads(raw.decode("utf-8-sig"))
    except ValueError as error:
        raise ReadbackError(
            f"{places.config} is not valid TOML in UTF-8: {error}. Correct it or delete it."
        ) from None
    return _tidy(document)


def _tidy(document: dict[str, Any]) -> dict[str, Any]:
    for name in ("diffs", "output"):
        if isinstance(document.get(name), str):
            document[name] = document[name].strip().lower()
    return document


def _fault(document: dict[str, Any]) -> str:
    from jsonschema import Draft202012Validator

    from readback.privacy.redaction import Redactor

    for error in Draft202012Validator(_schema()).iter_errors(document):
        table = [str(part) for part in error.absolute_path]
        if error.validator == "additionalProperties":
            known = described()
            names = [".".join([*table, name]) for name in _flatten(error.instance)]
            return _unknown(next((name for name in names if name not in known), "a table"))
        return f"The setting {'.'.join(table)} is wrong: {error.message}"
    try:
        Redactor(patterns=document.get("redact_patterns", ()))
    except ValueError as error:
        return f"The setting redact_patterns is wrong: {error}"
    return ""


def _unknown(name: str) -> str:
    from difflib import get_close_matches

    near = get_close_matches(name, described(), n=1)
    hint = f"did you mean {near[0]}?" if near else f"there are {', '.join(described())}"
    return f"There is no setting {name} ({hint})"


def _flatten(document: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in document.items():
        if isinstance(value, dict):
            flat |= {f"{name}.{key}": inner for key, inner in value.items()}
        else:
            flat[name] = value
    return flat


def _schema() -> dict[str, Any]:
    return msgspec.json.decode(shipped("schema/config.schema.json").read_bytes(), type=dict)
