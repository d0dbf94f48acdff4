"""Times whole processes, and calls to a running MCP server."""

import json
import subprocess
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Run(NamedTuple):
    seconds: float
    out: bytes


def run(command, env, stdin=b""):
    began = time.perf_counter()
    done = subprocess.run(command, env=env, input=stdin, capture_output=True, check=True)
    return Run(time.perf_counter() - began, done.stdout)


def run_watched(command, env):
    """The seconds that it took, and the most megabytes that any of its processes held."""
    began, most = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=env, **quiet) as process:
        itself = psutil.Process(process.pid)
        while process.poll() is None:
            # The peak that `wait4` reports is never less than this process's own.
            with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                most = max(most, *(one.memory_info().rss for one in (itself, *itself.children())))
                process.wait(0.2)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - began, most / 2**20


class Server:
    """A bare client, so that both servers are timed without a client library's own cost."""

    def __init__(self, command, env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        began = time.perf_counter()
        self.process = subprocess.Popen(command, env=env, **pipes)
        client = {"name": "bench", "version": "1"}
        self._request(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        self._send({"method": "notifications/initialized"})
        self._request("tools/list")
        self.milliseconds_to_tools = (time.perf_counter() - began) * 1000

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=30)

    def megabytes(self):
        """With any process that it has started."""
        itself = psutil.Process(self.process.pid)
        return sum(one.memory_info().rss for one in (itself, *itself.children())) / 2**20

    def call(self, tool, **arguments):
        """In milliseconds."""
        began = time.perf_counter()
        result = self._request("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            raise RuntimeError(f"{tool}: {result['content'][0]['text']}")
        return (time.perf_counter() - began) * 1000

    def _request(self, method, **params):
        self._send({"id": 1, "method": method, "params": params})
        while "id" not in (reply := json.loads(self.process.stdout.readline())):
            pass
        return reply["result"]

    def _send(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()
