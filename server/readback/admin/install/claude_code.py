"""Claude Code's list of servers. Its files hold credentials, so only `claude` opens them."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import msgspec

from readback.admin.install.entry import NAME, ServerEntry, chosen_places
from readback.errors import ReadbackError
from readback.places import Places
from readback.transcripts.layout import STATE_FILE

_PATIENCE = 60
_NOT_THERE = "No MCP server"
# `claude mcp get` joins the arguments with spaces, and a folder may have some of its own.
_ARGUMENT = re.compile(r"(?<=--claude-dir ).+?(?= --|$)|\S+")


class NoClientError(ReadbackError):
    """`claude` is not installed where readback can find it."""


class _Plugin(msgspec.Struct):
    id: str = ""
    enabled: bool = False


def _advice(rule: str) -> str:
    return f'To use its tools without a prompt each time, allow "{rule}" in /permissions.'


class Code:
    key = "code"
    title = "Claude Code"
    where = "user scope"
    package = "plugin"
    remove_package = "with `claude plugin uninstall readback@readback`"
    after_install = f"New sessions have it. {_advice(f'mcp__{NAME}')}"
    after_package = _advice(f"mcp__plugin_{NAME}_{NAME}")

    def __init__(self, places: Places) -> None:
        self._variables = chosen_places(places)
        folder = places.store if "CLAUDE_CONFIG_DIR" in self._variables else Path.home()
        self._state = folder / STATE_FILE

    def is_untouched(self) -> bool:
        # Even a question makes `claude` create this file.
        return not os.path.exists(self._state)

    def has_package(self) -> bool:
        listed = self._claude("plugin", "list", "--json")
        # A client too old to list its plugins is too old to run this one.
        with suppress(msgspec.DecodeError):
            plugins = msgspec.json.decode(listed.stdout, type=list[_Plugin])
            return any(p.enabled and p.id.partition("@")[0] == NAME for p in plugins)
        return False

    def registered(self) -> ServerEntry | None:
        told = self._claude("mcp", "get", NAME)
        if told.returncode and _NOT_THERE in told.stdout + told.stderr:
            return None
        text = _output_of(told)
        fields = dict(re.findall(r"^  (Command|Args): (.*)$", text, re.MULTILINE))
        # What the client takes for a secret it does not show, and readback reads no such variable.
        env = dict(re.findall(r"^    (\w+)=(?!.*\[REDACTED\])(.*)$", text, re.MULTILINE))
        return ServerEntry(
            fields.get("Command", ""), _ARGUMENT.findall(fields.get("Args", "")), env
        )

    def register(self, entry: ServerEntry, earlier: ServerEntry | None) -> str:
        # `claude mcp add` does not replace an entry.
        if earlier:
            self.unregister()
        added = self._add(entry)
        if added.returncode and earlier:
            self._add(earlier)
        _output_of(added)
        return ""

    def unregister(self) -> str:
        _output_of(self._claude("mcp", "remove", "--scope", "user", NAME))
        return ""

    def _add(self, entry: ServerEntry) -> subprocess.CompletedProcess[str]:
        env = [word for pair in entry.env.items() for word in ("--env", "=".join(pair))]
        return self._claude(
            "mcp", "add", "--scope", "user", NAME, *env, "--", entry.command, *entry.args
        )

    def _claude(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "NO_COLOR": "1"}
        # In an empty folder no project's servers shadow the user's, and no server is started.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            try:
                return subprocess.run(
                    [_program(), *arguments],
                    cwd=empty,
                    env=os.environ | self._variables | quiet,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    encoding="utf-8",
                    errors="replace",
                    timeout=_PATIENCE,
                )
            except (OSError, subprocess.TimeoutExpired) as error:
                cause = getattr(error, "strerror", f"no answer in {_PATIENCE} seconds")
                raise ReadbackError(
                    f"`claude` did not run ({cause}). See that `claude mcp list` works, then try "
                    "again."
                ) from None


def _program() -> str:
    if found := shutil.which("claude"):
        return os.path.abspath(found)
    raise NoClientError("`claude` is not on PATH. Install Claude Code, or add its folder to PATH.")


def _output_of(done: subprocess.CompletedProcess[str]) -> str:
    if done.returncode:
        raise ReadbackError(
            f"`claude {' '.join(done.args[1:3])}` failed. Put right what it says, then try again:\n"
            + (done.stderr or done.stdout).strip()
        )
    return done.stdout
