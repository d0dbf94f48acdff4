"""Clean copies of the plugin, and the real client running one in a scratch home."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import scripted_client
from tests.support.machine import Machine
from tests.support.real import require
from tests.support.scripted_client import MockAPI, Result, Turn, client_env, text, tool_use

REPOSITORY = Path(__file__).parents[2]
RULE = "mcp__plugin_readback_readback"
_NOT_SHIPPED = shutil.ignore_patterns(
    ".git", ".venv", ".tools", ".*_cache", ".hypothesis", "__pycache__", "dist", "tests", "uv.lock"
)


def clean_copy(folder):
    return Path(shutil.copytree(REPOSITORY, folder, ignore=_NOT_SHIPPED))


def set_version(root, version):
    manifest = root / ".claude-plugin" / "plugin.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": version}))
    (root / "server" / "readback" / "__init__.py").write_text(f'__version__ = "{version}"\n')


def launch(root, *arguments, stdin="", cwd=None, **variables):
    """The launcher, started as the plugin starts it."""
    return subprocess.run(
        [require("uvx"), "-q", "python", "-I", root / "server" / "launch.py", *arguments],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        cwd=cwd,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("the work in the background was not done")


def calls(name, /, on="", **arguments):
    """A model turn that calls one of readback's tools, once it has been sent the text `on`."""
    return Turn([tool_use(f"{RULE}__{name}", **arguments)], when=on)


def says(words="Done.", when=""):
    return Turn([text(words)], when=when)


class Claude:
    """`machine` is the store that the client writes to, and `project` is where it runs."""

    def __init__(self, folder, plugin, uv_cache):
        self.binary = require("claude")
        self.home, self.project = folder / "home", folder / "shop"
        self.home.mkdir()
        self.project.mkdir()
        self.machine = Machine(self.home)
        self.machine.store.chmod(0o700)
        self.plugin = ["--plugin-dir", plugin]
        folders = [Path(require("uvx")).parent, Path(sys.base_prefix) / "bin", os.defpath]
        self.env = self.machine.places.environment() | {
            "PATH": os.pathsep.join(map(str, folders)),
            "UV_CACHE_DIR": str(uv_cache),
            "UV_OFFLINE": "1",
        }

    def manage(self, *arguments):
        """`claude plugin ...`, which can reach a git server on loopback."""
        with MockAPI() as api:
            done = subprocess.run(
                [self.binary, "plugin", *arguments],
                env=client_env(self.home, api.url) | self.env,
                cwd=self.project,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
            )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def install(self, source):
        self.manage("marketplace", "add", source)
        self.manage("install", "readback@readback")
        self.plugin = []

    def without_uv(self):
        (folder := self.home / "bin").mkdir()
        for program in ("sh", "bash"):
            (folder / program).symlink_to(require(program))
        self.env["PATH"] = str(folder)

    def settings(self, **settings):
        (self.machine.store / "settings.json").write_text(json.dumps(settings))

    def ask(self, prompt, *turns, flags=()):
        """One headless run with no network. Whatever would prompt for permission is denied."""
        result = scripted_client.run(
            self.binary,
            ["-p", prompt, *self.plugin, *flags],
            turns,
            home=self.home,
            cwd=self.project,
            env=self.env,
        )
        assert (result.returncode, result.unused_turns) == (0, 0), result.stdout + result.stderr
        return result

    @contextmanager
    def running(self, *flags):
        """A client that stays up, and so keeps one server. Yields `say(prompt, *turns)`."""
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        with (
            MockAPI() as api,
            subprocess.Popen(
                [self.binary, "-p", *streams, *self.plugin, *flags],
                env=client_env(self.home, api.url) | self.env,
                cwd=self.project,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="utf-8",
            ) as client,
        ):

            def say(prompt, *turns):
                api.turns[:], api.requests[:] = turns, []
                message = {"type": "user", "message": {"role": "user", "content": prompt}}
                print(json.dumps(message), file=client.stdin, flush=True)
                last = next(e for e in map(json.loads, client.stdout) if e["type"] == "result")
                assert not api.turns, last
                return Result(0, last.get("result", ""), "", list(api.requests), 0)

            watchdog = threading.Timer(120, client.kill)
            watchdog.start()
            try:
                yield say
            finally:
                client.stdin.close()
                client.wait()
                watchdog.cancel()

    def hook_errors(self):
        """What the client recorded, and showed, of hooks that failed."""
        kinds = ("_error", "hook_cancelled")
        return [a for a in self._attachments() if a.get("type", "").endswith(kinds)]

    def notices(self):
        """What hooks have told the person, in all sessions."""
        return [a["content"] for a in self._attachments() if a.get("type") == "hook_system_message"]

    def _attachments(self):
        paths = sorted(self.machine.store.glob("projects/**/*.jsonl"), key=os.path.getmtime)
        lines = (line for path in paths for line in path.read_bytes().splitlines())
        return [json.loads(line).get("attachment", {}) for line in lines]
