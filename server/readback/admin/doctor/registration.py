"""Whether a client knows the server, and whether what it would start still starts."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from readback import __version__
from readback.admin.doctor.report import Check, Health
from readback.admin.install import runtime
from readback.admin.install.claude_code import NoClientError
from readback.admin.install.client import Client, clients, presence_in
from readback.admin.install.entry import START, ServerEntry
from readback.errors import ReadbackError
from readback.places import Places

_PATIENCE = 30
_GET_UV = (
    "winget install astral-sh.uv"
    if os.name == "nt"
    else "curl -LsSf https://astral.sh/uv/install.sh | sh"
)
_RECONNECT = "Claude Code leaves a server that failed out for 15 minutes; /mcp reconnects it."


def checks(places: Places) -> list[Check]:
    found: list[Check] = []
    # A plugin that was given with --plugin-dir is in no list.
    plugin = "CLAUDE_PLUGIN_ROOT" in os.environ
    for client in clients(places):
        try:
            entry, has_package = presence_in(client)
        except ReadbackError as error:
            status: Health = "skipped" if isinstance(error, NoClientError) else "warning"
            found.append(Check(client.key, status, f"Cannot ask {client.title}.", str(error)))
            continue
        if client.package == "plugin":
            plugin = has_package = has_package or plugin
        found.append(_client(client, entry if entry and entry.is_ours else None, has_package))
    return [_launcher(plugin), *found]


def _launcher(plugin: bool) -> Check:
    if plugin and not shutil.which("uvx"):
        fix = (
            f"Install uv with `{_GET_UV}`, and start Claude Code from a new terminal. {_RECONNECT}"
        )
        return Check("launcher", "failed", "The plugin needs uvx, which is not on PATH.", fix)
    if plugin and (said := _uvx_failure()):
        fix = f"readback needs uv 0.6 or newer (`uv self update`). {_RECONNECT} uv said:\n{said}"
        return Check("launcher", "failed", "uvx cannot start the plugin's server.", fix)
    if not _version_of([sys.executable, "-P", "-m", "readback"]):
        finding = (
            f"{sys.executable} cannot start readback, so nothing is indexed in the background."
        )
        return Check("launcher", "failed", finding, "Install readback again.")
    uvx = "uvx is on PATH" if shutil.which("uvx") else "uvx, which only the plugin needs, is absent"
    return Check("launcher", "ok", f"{sys.executable} starts readback; {uvx}.")


def _client(client: Client, entry: ServerEntry | None, has_package: bool) -> Check:
    if has_package and entry:
        finding = f"The {client.package} and an entry both offer the tools."
        return Check(client.key, "warning", finding, f"Run `readback uninstall {client.key}`.")
    if has_package:
        return Check(client.key, "ok", f"The {client.package} is installed.")
    if not entry:
        fix = f"To use it there, add the {client.package} or run `readback install {client.key}`."
        return Check(client.key, "skipped", f"Not set up in {client.title}.", fix)
    status, finding = _health(entry)
    fix = "" if status == "ok" else f"Run `readback install {client.key}`."
    return Check(client.key, status, finding, fix)


def _health(entry: ServerEntry) -> tuple[Health, str]:
    if not shutil.which(entry.command):
        return "failed", f"Its entry starts {entry.command}, which is not there."
    if not os.path.isabs(entry.command):
        return "warning", f"Its entry starts {entry.command}, which the client's PATH may lack."
    if runtime.is_in_a_cache(Path(entry.command)):
        return "warning", "Its entry starts a copy in a cache, which may be cleaned."
    # Another form of entry might install something, or use the network, if it were started.
    if tuple(entry.args[: len(START)]) != START:
        return "ok", "Registered by hand, so it was not started."
    version = _version_of([entry.command, *START])
    if not version:
        return "failed", f"Its entry starts {entry.command}, which no longer has readback."
    if version != __version__:
        return "warning", f"Its entry starts readback {version}; this is {__version__}."
    return "ok", "Registered, and the entry starts."


def _uvx_failure() -> str:
    """With the settings that plugin.json gives it."""
    command = [shutil.which("uvx") or "uvx", "--quiet", "--offline", "python", "--version"]
    worked, said = _try(command, UV_PYTHON="any", UV_NO_ENV_FILE="1")
    return "" if worked else said[:1_000] or "nothing"


def _version_of(command: list[str]) -> str:
    worked, said = _try([*command, "--version"])
    return said.removeprefix("readback ")[:20] if worked else ""


def _try(command: list[str], **variables: str) -> tuple[bool, str]:
    """Whether it worked, with its output or else its error."""
    try:
        done = subprocess.run(
            command,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, str(error)
    return not done.returncode, (done.stderr if done.returncode else done.stdout).strip()
