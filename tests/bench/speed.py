"""Times readback, and agentsview beside it, on a store grown with a fresh seed. Linux only.

python -m tests.bench.speed REAL_STORE QUESTIONS.jsonl [--shape 2gb] [--peer agentsview]
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from tests.bench.stores import SHAPES
from tests.bench.timing import Server, run
from tests.support.transcript import Transcript

READBACK = [str(Path(sys.executable).with_name("readback"))]
HARD_QUERIES = [
    "the",
    "the and to of in is it that for with",
    "test file code run error function change add fix check update use",
    "role:assistant the test",
    "kind:command git",
    "after:30d file:test checkpoint",
    "tool:Bash",
    "conditonally bundeled redudant templaet",
]
KEYWORDS = """checkpoint metadata, rebase conflict, lint errors, session state, git hooks,
    transcript, integration tests, shadow branch, pull request review, worktree, token usage,
    readme"""
ERROR = "internal/run.go:41:2: Error return value is not checked (errcheck)"


class Bench:
    def __init__(self, scratch, queries):
        self.store, self.home, self.queries = scratch / ".claude", scratch / "readback", queries
        self.env = {"HOME": str(scratch), "PATH": os.defpath, "READBACK_HOME": str(self.home)}
        self.env |= {"AGENTSVIEW_TELEMETRY_ENABLED": "0", "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1"}
        self.size = sum(path.stat().st_size for path in self.store.rglob("*.jsonl"))
        transcripts = [
            path for path in self.store.glob("projects/*/*-*-*.jsonl") if path.stat().st_size
        ]
        largest = max(transcripts, key=lambda path: path.stat().st_size)
        self.live = Transcript(self.store, session=largest.stem, path=largest)
        print(f"Store: {self.size / 1e6:,.0f} MB in {len(transcripts):,} sessions")

    def readback(self, *arguments, stdin=b""):
        return run([*READBACK, *arguments], self.env, stdin)

    def first(self, *arguments):
        return json.loads(self.readback(*arguments, "--json").out)["items"][0]

    def cold(self):
        self.readback("--version")
        briefings = []
        for _ in range(3):
            briefings.append(self.readback("today").seconds)
            shutil.rmtree(self.home)
        report("Today's briefing from an empty index", median(briefings), "s")
        indexed = self.readback("index")
        report("Cold index", indexed.seconds, "s")
        report("Peak memory of a process while indexing", indexed.megabytes, "MB")
        on_disk = sum(path.stat().st_size for path in self.home.rglob("*.db*"))
        report("Index size", 100 * on_disk / self.size, f"% ({on_disk / 1e6:.0f} MB)")
        return indexed.seconds

    def searches(self, server, tool, queries, **arguments):
        """A second apart, while the largest session grows."""
        times = []
        for query in queries:
            self.live.turn("Carry on with the importer").bash("make test", "ok")
            time.sleep(1)
            times.append(server.call(tool, query=query, **arguments))
        return times

    def medians(self, name, server, tool, **arguments):
        """agentsview wants every word, so most whole questions find nothing there, and fast."""
        found = {}
        for kind, queries in (
            ("questions", self.queries),
            ("keywords", re.split(r",\s+", KEYWORDS)),
        ):
            times = self.searches(server, tool, queries, **arguments)
            found[kind] = median(times)
            report(f"{name}: {kind}, median", found[kind], f"ms (worst {max(times):.0f})")
        return found

    def warm(self):
        change, project = self.first("files"), self.first("projects")["project"]
        other = self.first("sessions", "--offset", "0")["session"]
        calls = {
            "get_briefing": ({"when": "week"}, ["briefing", "week"]),
            "list_sessions": ({}, ["sessions"]),
            "read_session": ({"session": self.live.id}, ["read", self.live.id, "--limit", "50"]),
            "get_session_summary": ({"session": other}, ["summary", other]),
            "list_file_changes": ({"path": "test"}, ["files", "test"]),
            "list_bash_history": ({"text": "git"}, ["commands", "git"]),
            "show_operation": ({"id": change["id"]}, ["show", change["id"]]),
            "recover_file": ({"path": "/work/shop/a.py"}, ["recover", "/work/shop/a.py"]),
            "find_solutions": ({"error": ERROR}, ["fix", ERROR]),
            "find_patterns": ({}, ["patterns"]),
            "list_projects": ({}, ["projects"]),
            "get_project_context": ({"project": project}, ["context", project]),
            "get_usage": ({"by": "day"}, ["usage", "--by", "day"]),
            "get_status": ({}, ["status"]),
        }
        self.live.write("a.py", "print()\n" * 500)
        server = Server([*READBACK, "serve", "--allow-diffs", "true"], self.env)
        server.call("search_history", query="warming up")
        idle = psutil.Process(server.process.pid)
        report("Server after its first call", idle.memory_info().rss / 2**20, "MB")
        medians = self.medians("Search through MCP", server, "search_history")
        hard = self.searches(server, "search_history", HARD_QUERIES)
        worst, query = max(zip(hard, HARD_QUERIES, strict=True))
        report("Search through MCP: hardest query", worst, f"ms ({query})")
        for tool, (arguments, words) in calls.items():
            through_mcp = median(server.call(tool, **arguments) for _ in range(7))
            report(tool, through_mcp, f"ms through MCP, {self.command(*words):.0f} ms as a command")
        report("Search as a command", self.command("search", self.queries[0]), "ms")
        event = json.dumps({"source": "startup", "session_id": "new", "cwd": project}).encode()
        report("Session-start hook, whole process", self.command("hook", stdin=event), "ms")
        report("`readback --version`", self.command("--version"), "ms")
        report(
            "Idle server, after every tool",
            idle.cpu_percent(3),
            f"% CPU, {idle.memory_info().rss / 2**20:.0f} MB",
        )
        server.close()
        return medians

    def command(self, *words, stdin=b""):
        return median(self.readback(*words, stdin=stdin).seconds for _ in range(7)) * 1000

    def peer(self, program):
        indexed = run([program, "sync"], self.env | {"AGENTSVIEW_NO_DAEMON": "1"})
        report("agentsview: cold index", indexed.seconds, f"s, {indexed.megabytes:.0f} MB")
        server = Server([program, "mcp"], self.env)
        try:
            server.call("search_sessions", query="warming up", include_active=True)
            time.sleep(15)
            medians = self.medians(
                "agentsview: search", server, "search_sessions", include_active=True
            )
        finally:
            server.close()
            subprocess.run([program, "daemon", "stop"], env=self.env, capture_output=True)
        return indexed.seconds, medians


def report(name, value, unit):
    print(f"{name:44}{value:8.1f} {unit}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--shape", choices=SHAPES, default="2gb")
    parser.add_argument("--seed", type=int, default=random.randrange(1000))
    parser.add_argument("--peer", help="the agentsview program")
    options = parser.parse_args()
    if options.peer and set(psutil.net_if_stats()) != {"lo"}:
        # agentsview fetches prices even with telemetry off, so it runs with only loopback.
        inside = 'ip link set lo up && exec "$@"'
        os.execvp("unshare", ["unshare", "-rn", "sh", "-c", inside, "sh", *sys.orig_argv])
    questions = [json.loads(line)["query"] for line in options.questions.read_text().splitlines()]
    print(f"Shape {options.shape}, seed {options.seed}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        SHAPES[options.shape](options.real, Path(scratch, ".claude"), options.seed)
        os.sync()
        bench = Bench(Path(scratch), random.Random(options.seed).sample(questions, 21))
        ours = bench.cold(), bench.warm()
        if options.peer:
            theirs = bench.peer(shutil.which(options.peer))
            report("Cold index, times as fast as agentsview", theirs[0] / ours[0], "")
            for kind, ours_took in ours[1].items():
                report(f"Search by {kind}, times as fast", theirs[1][kind] / ours_took, "")


if __name__ == "__main__":
    main()
