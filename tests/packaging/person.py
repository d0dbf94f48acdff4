"""Someone with a home folder of their own, one session of history, and readback from outside."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from tests.support.machine import Machine
from tests.support.real import require

REPOSITORY = Path(__file__).parents[2]
PROMPT = "Teach the kettle to whistle"


def scratch_home(home):
    """The variables that keep every system's user folders inside `home`."""
    return {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "APPDATA": str(home / "AppData" / "Roaming"),
        "LOCALAPPDATA": str(home / "AppData" / "Local"),
        "XDG_CONFIG_HOME": "",
        "XDG_DATA_HOME": "",
    }


def desktop_config(home):
    folders = {"darwin": "Library/Application Support", "win32": "AppData/Roaming"}
    return home / folders.get(sys.platform, ".config") / "Claude" / "claude_desktop_config.json"


def run(*command, **options):
    done = subprocess.run(
        [str(word) for word in command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        **options,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def ask(command, args, env, *calls, cwd=None):
    """Start a server as a client does. Returns its tools' names and each call's text."""

    async def talk():
        server = StdioServerParameters(command=command, args=args, env=env, cwd=cwd)
        async with Client(server) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            return tools, [(await client.call_tool(*call)).content[0].text for call in calls]

    return anyio.run(talk)


def unpack(bundle, folder):
    with zipfile.ZipFile(bundle) as archive:
        archive.extractall(folder)
    return json.loads((folder / "manifest.json").read_bytes())


def command_of(manifest, folder, **chosen):
    """The manifest's command, filled in as a host does. An empty setting stays a placeholder."""
    settings = {name: about["default"] for name, about in manifest["user_config"].items()} | chosen
    values = {"__dirname": str(folder)} | {
        f"user_config.{name}": json.dumps(value) if isinstance(value, bool) else str(value)
        for name, value in settings.items()
    }
    config = manifest["server"]["mcp_config"]
    args = [re.sub(r"\$\{(.+?)\}", lambda m: values[m[1]] or m[0], arg) for arg in config["args"]]
    return require(config["command"]), args


class Person:
    def __init__(self, home, uv_cache):
        self.home = home
        self.machine = Machine(home)
        self.session = self.machine.session().turn(PROMPT)
        self.env = {
            **{k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")},
            **scratch_home(home),
            **self.machine.places.environment(),
            "UV_CACHE_DIR": str(uv_cache),
            # So each Python that runs the suite also tries every installed form.
            "UV_PYTHON": os.path.realpath(sys._base_executable),
        }

    def run(self, *command):
        return run(*command, env=self.env, cwd=self.home)

    def uvx(self, source, *arguments):
        return self.run(require("uvx"), "--quiet", "--from", source, "readback", *arguments)
