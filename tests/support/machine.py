"""A scratch store and home, and the public doors into readback."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
from typing import NamedTuple

import anyio
import psutil
from mcp import Client

from readback.gate.gate import Gate
from readback.places import Places
from readback.surfaces import cli, server
from tests.support.transcript import Transcript

READBACK = [sys.executable, "-m", "readback"]


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class Told(NamedTuple):
    text: str
    failed: bool


class Machine:
    def __init__(self, folder):
        self.store, self.home = folder / "claude", folder / "readback"
        (self.store / "projects").mkdir(parents=True, exist_ok=True)
        self.places = Places(self.store.resolve(), self.home)
        self.gate = Gate(self.places, "plugin")

    def session(self, *arguments, **options):
        return Transcript(self.store, *arguments, **options)

    @contextlib.contextmanager
    def environment(self, **variables):
        before = dict(os.environ)
        os.environ.update(self.places.environment(), **variables)
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)

    def run(self, *arguments, **variables):
        """The command line, in this process."""
        out, err = io.StringIO(), io.StringIO()
        with (
            self.environment(**variables),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            status = cli.main([str(argument) for argument in arguments])
        return Ran(status, out.getvalue(), err.getvalue())

    def text(self, *arguments, **variables):
        ran = self.run(*arguments, **variables)
        assert ran.status == 0, ran.err
        return ran.out

    def json(self, *arguments, **variables):
        return json.loads(self.text(*arguments, "--json", **variables))

    def items(self, *arguments, **variables):
        return self.json(*arguments, **variables)["items"]

    def spawn(self, *arguments, stdin="", **variables):
        """The command line, as a process of its own."""
        env = os.environ | self.places.environment() | variables
        done = subprocess.run(
            [*READBACK, *arguments], env=env, input=stdin, capture_output=True, encoding="utf-8"
        )
        return Ran(done.returncode, done.stdout, done.stderr)

    def tool(self, name, /, caller=None, meta=None, **arguments):
        """An MCP call to a server that keeps running. `caller` is the transcript that makes it."""
        if caller:
            meta = {"claudecode/toolUseId": caller.call(f"mcp__plugin_readback_readback__{name}")}

        async def call():
            async with Client(server.build(self.gate)) as client:
                return await client.call_tool(name, arguments, meta=meta)

        result = anyio.run(call)
        return Told(result.content[0].text, result.is_error)

    def configure(self, text):
        self.places.make(self.home)
        self.places.config.write_text(text, encoding="utf-8")

    def settle(self):
        """Wait for each `readback index` that this process has started in the background."""
        for child in psutil.Process().children():
            with contextlib.suppress(psutil.NoSuchProcess):
                if child.cmdline()[1:] == ["-P", "-m", "readback", "index", "--background"]:
                    child.wait(120)

    def drop_index(self):
        self.settle()
        self.gate.close()
        shutil.rmtree(self.places.indexes)

    def stored_bytes(self):
        """All that readback has written, in lower case, since the search table folds case."""
        stored = b""
        for path in filter(os.path.isfile, self.home.rglob("*")):
            with contextlib.suppress(FileNotFoundError):  # The index's log goes with its last user.
                stored += path.read_bytes()
        return stored.lower()
