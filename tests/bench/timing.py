"""Times whole processes, and calls to a running MCP server."""

import json
import os
import subprocess
import time
from typing import NamedTuple

import psutil


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    out: bytes


def run(command, env, stdin=b""):
    began = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=env, **pipes) as process:
        process.stdin.write(stdin)
        process.stdin.close()
        out = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    if status:
        raise RuntimeError(f"{command} failed")
    return Run(time.perf_counter() - began, usage.ru_maxrss / 1024, out)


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
