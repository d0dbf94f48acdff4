"""The programs that the speed benchmark compares, each on the same scratch store."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tests.bench.timing import Server, run, run_watched
from tests.support import scripted_client


class Readback:
    def __init__(self, name, program, scratch):
        self.name, self._program = name, program
        self.home = scratch / f"home of {name}"
        self.env = {"HOME": str(scratch), "PATH": os.defpath, "READBACK_HOME": str(self.home)}

    def run(self, *arguments, stdin=b""):
        return run([self._program, *arguments], self.env, stdin)

    def first(self, *arguments):
        return json.loads(self.run(*arguments, "--json").out)["items"][0]

    def drop_index(self):
        shutil.rmtree(self.home, ignore_errors=True)

    def index(self):
        self.drop_index()
        return run_watched([self._program, "index"], self.env)

    def serve(self):
        return Server([self._program, "serve", "--allow-diffs", "true"], self.env)

    def search(self, server, query):
        return server.call("search_history", query=query)


class Agentsview:
    """It fetches prices even with telemetry off, so it is only ever run with loopback alone."""

    name = "agentsview"

    def __init__(self, program, scratch):
        if set(psutil.net_if_stats()) != {"lo"}:
            raise RuntimeError("agentsview must not have a network")
        self._program = program
        self._env = {"HOME": str(scratch), "PATH": os.defpath}
        self._env |= {"AGENTSVIEW_TELEMETRY_ENABLED": "0", "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1"}

    def index(self):
        return run_watched([self._program, "sync"], self._env | {"AGENTSVIEW_NO_DAEMON": "1"})

    def serve(self):
        return Server([self._program, "mcp"], self._env)

    def search(self, server, query):
        return server.call("search_sessions", query=query, include_active=True)

    def stop(self):
        subprocess.run([self._program, "daemon", "stop"], env=self._env, capture_output=True)


def install(checkout, folder):
    """Into a new environment, compiled and pinned as the plugin's launcher would build it."""
    uv = ["uv", "--quiet", "--directory", checkout]
    subprocess.run([*uv, "venv", "--no-project", "--python", sys.executable, folder], check=True)
    install = ["pip", "install", "--compile-bytecode", "--constraints", "constraints.txt", "."]
    subprocess.run([*uv, *install, "--python", folder], check=True)


def seconds_for_hi(plugin, env):
    """One `claude -p hi` against a scripted model, with the plugin in that folder or with none.

    Gives the time to its request, and to its end. None if the client went on without the server,
    as it does when that is slow to start.
    """
    folders = [Path(shutil.which("uvx")).parent, Path(sys.base_prefix) / "bin", os.defpath]
    env = env | {"PATH": os.pathsep.join(map(str, folders)), "UV_OFFLINE": "1"}
    command = [shutil.which("claude"), "-p", "hi", *(["--plugin-dir", plugin] if plugin else [])]
    with scripted_client.MockAPI([scripted_client.Turn([scripted_client.text("Hello.")])]) as api:
        env = scripted_client.client_env(env["HOME"], api.url) | env
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
        began = time.perf_counter()
        subprocess.run(command, env=env, cwd=env["HOME"], check=True, **quiet)
        seconds = time.perf_counter() - began
        if plugin and "mcp__plugin_readback" not in str(api.requests):
            return None
        return api.requests[-1]["received"] - began, seconds
