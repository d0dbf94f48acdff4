"""`readback export-mcpb`: writes the bundle that Claude Desktop installs."""

import io
import json
import os
import zipfile
from pathlib import Path
from typing import Any

from readback import __version__
from readback.admin import packaging
from readback.catalog import PROMPTS, TOOLS
from readback.errors import ReadbackError
from readback.places import Places, write_atomically

_SUFFIX = ".mcpb"
_SETTINGS = {
    "claude_dir": {
        "type": "directory",
        "title": "Claude folder",
        "description": "Where Claude Code keeps its history. Leave it empty for ~/.claude.",
        # A host does not expand ${HOME} inside a setting's default.
        "default": "",
    },
    "allow_diffs": {
        "type": "boolean",
        "title": "Allow diffs",
        "description": "Let Claude read the redacted diffs and file contents of every project.",
        "default": False,
    },
    "allow_output": {
        "type": "boolean",
        "title": "Allow command output",
        "description": "Let Claude read the redacted output of the commands in every session.",
        "default": False,
    },
}


def export(typed: str, places: Places) -> list[str]:
    """Write the bundle, and return what the person should know of it."""
    path, bundle = _destination(typed.strip()), _bundle(places)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, bundle)
    except OSError as error:
        raise ReadbackError(
            f"Cannot write {path} ({error.strerror}). Give a PATH in a folder that is writable."
        ) from None
    return [
        f"Wrote {path}",
        "Open it with Claude Desktop, or drag it into Settings > Extensions. Its first start needs "
        "the network. Diffs and command output stay off until you allow them in its settings.",
        *_caveats(places),
    ]


def _destination(typed: str) -> Path:
    path = Path(os.path.expanduser(typed)).absolute()
    if os.path.isdir(path) or typed.endswith(("/", os.sep)):
        return path / f"readback-{__version__}{_SUFFIX}"
    # Desktop opens no other suffix, and a slip of the hand must not replace another kind of file.
    return path if path.suffix.lower() == _SUFFIX else path.with_name(path.name + _SUFFIX)


def _bundle(places: Places) -> bytes:
    manifest = json.dumps(_manifest(places), indent=2).encode()
    files = {"manifest.json": manifest, **packaging.files()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            # With a fixed date and mode, the same source gives the same bytes.
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _caveats(places: Places) -> list[str]:
    caveats = {
        "CLAUDE_CONFIG_DIR": f"In its settings, set the Claude folder to {places.store}.",
        "READBACK_HOME": f"It uses the data folder {places.home}, so it is for this computer only.",
    }
    return [caveat for variable, caveat in caveats.items() if os.environ.get(variable)]


def _manifest(places: Places) -> dict[str, Any]:
    about = packaging.declared()["project"]
    arguments = ["run", "--directory", "${__dirname}", "python", "-I", "-m", "readback"]
    arguments += ["serve", "--bundle"]
    for name in _SETTINGS:
        arguments += [f"--{name.replace('_', '-')}", f"${{user_config.{name}}}"]
    command: dict[str, Any] = {"command": "uv", "args": arguments}
    if os.environ.get("READBACK_HOME"):  # What was hidden or forgotten there must stay so.
        command["env"] = {"READBACK_HOME": str(places.home)}
    return {
        "manifest_version": "0.4",
        "name": "readback",
        "version": __version__,
        "description": about["description"],
        "author": {"name": "The readback project"},
        "license": about["license"],
        "icon": "icon.png",
        "server": {
            "type": "uv",
            "entry_point": "server/readback/__main__.py",
            "mcp_config": command,
        },
        "tools": [{"name": tool.name, "description": tool.description()} for tool in TOOLS],
        "prompts": [
            {"name": name, "description": description, "text": text}
            for name, (description, text) in PROMPTS.items()
        ],
        # No Python runtime is named: Desktop would demand one on the system, and uv needs none.
        "compatibility": {"platforms": ["darwin", "win32", "linux"]},
        "user_config": _SETTINGS,
    }
