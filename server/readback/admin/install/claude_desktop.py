"""Claude Desktop's list of servers, which is a JSON file that the user may also edit."""

import json
import os
import platform
import shutil
import time
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from readback.admin.install.entry import NAME, ServerEntry
from readback.errors import ReadbackError
from readback.places import write_atomically

_CONFIG = "claude_desktop_config.json"


class _Server(msgspec.Struct):
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}


class Desktop:
    key = "desktop"
    title = "Claude Desktop"
    package = "bundle"
    remove_package = "in Settings > Extensions"
    after_install = "Quit Claude Desktop and start it again."
    after_package = ""

    def __init__(self) -> None:
        self.config = _folder() / _CONFIG
        self.where = str(self.config)

    def is_untouched(self) -> bool:
        return not os.path.exists(self.config.parent)

    def has_package(self) -> bool:
        for manifest in self.config.parent.glob("Claude Extensions/*/manifest.json"):
            with suppress(OSError, ValueError):
                if msgspec.json.decode(manifest.read_bytes(), type=dict).get("name") == NAME:
                    return True
        return False

    def registered(self) -> ServerEntry | None:
        server = (self._read().get("mcpServers") or {}).get(NAME)
        try:
            found = msgspec.convert(server, _Server | None)
        except msgspec.ValidationError as error:
            raise self._refusal(f"its {NAME} entry is malformed: {error}") from None
        return ServerEntry(found.command, found.args, found.env) if found else None

    def register(self, entry: ServerEntry, earlier: ServerEntry | None) -> str:
        document = self._read()
        servers = document["mcpServers"] = document.get("mcpServers") or {}
        fields = {name: value for name, value in entry._asdict().items() if value}
        servers[NAME] = (servers.get(NAME) or {}) | fields
        return self._write(document)

    def unregister(self) -> str:
        document = self._read()
        del document["mcpServers"][NAME]
        return self._write(document)

    def _read(self) -> dict[str, Any]:
        try:
            raw = self.config.read_bytes()
            # Windows editors add a BOM, and PowerShell writes UTF-16.
            text = raw.decode(json.detect_encoding(raw)).strip() or "{}"
            document = json.loads(text, object_pairs_hook=_without_repeats)
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise self._refusal(f"it cannot be read: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise self._refusal(f"it is not valid JSON: {error}") from None
        if not isinstance(document, dict):
            raise self._refusal("it is not a JSON object")
        if not isinstance(document.get("mcpServers"), dict | None):
            raise self._refusal("its mcpServers is not a JSON object")
        return document

    def _write(self, document: dict[str, Any]) -> str:
        """Returns a sentence that names the backup, if there was a file."""
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        # A config that is a link into someone's dotfiles stays a link.
        target, backup = self.config.resolve(), None
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                backup = self._unused_backup_name()
                shutil.copy(target, backup)
            write_atomically(target, text.encode(errors="backslashreplace"))
            if backup:
                shutil.copymode(backup, target)
        except OSError as error:
            raise self._refusal(f"it cannot be written: {error.strerror}") from None
        return f"The file as it was is in {backup}." if backup else ""

    def _unused_backup_name(self) -> Path:
        names = (Path(f"{self.config}.{time.strftime('%Y%m%d')}-{n}.bak") for n in count(1))
        return next(name for name in names if not os.path.lexists(name))

    def _refusal(self, cause: str) -> ReadbackError:
        return ReadbackError(
            f"{self.config} was left as it is, because {cause}. Correct that and try again."
        )


def _folder() -> Path:
    home = Path.home()
    match platform.system():
        case "Darwin":
            return home / "Library" / "Application Support" / "Claude"
        case "Windows":
            # The packaged build has a private roaming folder, which comes before the plain one.
            local = Path(os.environ.get("LOCALAPPDATA") or home / "AppData" / "Local")
            packaged = sorted(local.glob("Packages/Claude_*/LocalCache/Roaming/Claude"))
            plain = Path(os.environ.get("APPDATA") or home / "AppData" / "Roaming") / "Claude"
            # Until it has a config of its own, it reads the plain one, which a new file would hide.
            in_use = [folder for folder in (*packaged, plain) if (folder / _CONFIG).exists()]
            return (in_use or packaged or [plain])[0]
        case _:
            return Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "Claude"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Writing the file back would silently drop all but the last of a repeated key."""
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"the key {key[:40]!r} is there {times} times")
    return dict(pairs)
