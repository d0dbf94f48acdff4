"""Times readback on stores grown with a fresh seed, and prints one table. Linux only.

On the first store, an earlier checkout and agentsview take turns with it, and the real client is
timed if it is on PATH. It needs uv, `unshare` and `ip`.
"""

import argparse
import json
import math
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.bench.contenders import Agentsview, Readback, install, seconds_for_hi
from tests.bench.stores import SHAPES
from tests.plugin.harness import REPOSITORY, clean_copy, launch
from tests.support.transcript import Transcript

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
KEYWORDS = re.split(
    r",\s+",
    """checkpoint metadata, rebase conflict, lint errors, session state, git hooks, transcript,
    integration tests, shadow branch, pull request review, worktree, token usage, readme""",
)
ERROR = "internal/run.go:41:2: Error return value is not checked (errcheck)"
OURS, BASELINE = "readback", "baseline"
GOALS = {
    "Cold index": "a tenth of agentsview's, and at most the baseline's",
    "Largest process": "150",
    "Index, %": "6",
    "Search by": "half of agentsview's",
    "Slowest search": "100",
    "Server start": "half of agentsview's",
    "A server that has had no call": "25",
    "First call": "1,000",
    "Time added": "a third of the baseline's",
    "`readback ": "200",
    "`": "50",
}
"""On the 2 GB store, by how a row's name begins."""


class Table:
    def __init__(self):
        self._rows = defaultdict(dict)

    def add(self, row, column, value):
        self._rows[row][column] = f"{value:,.{2 if value < 10 else 0}f}"
        print(f"{column:18}{row:64}{self._rows[row][column]:>8}", file=sys.stderr)

    def __str__(self):
        columns = list(dict.fromkeys(name for row in self._rows.values() for name in row))
        lines = [["", "Goal at 2 GB", *columns], ["---"] * (len(columns) + 2)]
        for name, row in self._rows.items():
            goal = next((GOALS[start] for start in GOALS if name.startswith(start)), "")
            lines.append([name, goal, *(row.get(column, "") for column in columns)])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)


class Bench:
    def __init__(self, table, shape, folder, ours, others):
        self._table, self._shape, self._ours, self._all = table, shape, ours, [ours, *others]
        self._store = folder / ".claude"
        self._size = sum(path.stat().st_size for path in self._store.rglob("*.jsonl"))
        largest = max(self._store.glob("projects/*/*-*-*.jsonl"), key=os.path.getsize)
        self._live = Transcript(self._store, session=largest.stem, path=largest)
        self._note("Store, MB", self._size / 1e6)

    def _note(self, row, value, who=None):
        self._table.add(row, self._shape if who in (None, self._ours) else who.name, value)

    def cold(self):
        self._note("Today's briefing from an empty index, s", self._ours.run("today").seconds)
        for one in self._all:
            for path in self._store.rglob("*.jsonl"):
                path.read_bytes()  # So that none of them waits for the disk.
            seconds, megabytes = one.index()
            self._note("Cold index, s", seconds, one)
            self._note("Largest process while indexing, MB", megabytes, one)
        on_disk = sum(path.stat().st_size for path in self._ours.home.rglob("*.db*"))
        self._note("Index, % of the store", 100 * on_disk / self._size)

    def starts(self):
        """The first start of each is left out: it is the one that readback records."""
        times = defaultdict(list)
        for one in self._all * (8 if self._all[1:] else 2):
            with one.serve() as server:
                times[one].append(server.milliseconds_to_tools)
        for one in self._all:
            self._note("Server start to the list of tools, ms", median(times[one][1:]), one)
            with one.serve() as server:
                time.sleep(3)
                self._note("A server that has had no call, MB", server.megabytes(), one)
            self._grow()
            with one.serve() as server:
                self._note("First call after a start, ms", one.search(server, KEYWORDS[0]), one)

    def searches(self, questions):
        """agentsview wants every word, so most whole questions find nothing there, and fast."""
        # A file with a second name can change unwatched, so readback then does without inotify.
        second_name = self._store.parent / "second name"
        second_name.hardlink_to(min(self._store.rglob("*.jsonl"), key=os.path.getsize))
        with ExitStack() as stack:
            servers = {one: stack.enter_context(one.serve()) for one in self._all}
            self._grow()
            for one, server in servers.items():
                one.search(server, "warming up")
            time.sleep(15 if isinstance(self._all[-1], Agentsview) else 0)
            kinds = {"keywords": KEYWORDS, "a question": questions, "a hard query": HARD_QUERIES}
            times = {kind: self._in_turns(servers, queries) for kind, queries in kinds.items()}
        second_name.unlink()
        for one in self._all:
            for kind, each in times.items():
                self._note(f"Search by {kind} without inotify, median ms", median(each[one]), one)
            slowest = max(max(each[one]) for each in times.values())
            self._note("Slowest search without inotify, ms", slowest, one)

    def _grow(self):
        self._live.turn("Carry on with the importer").bash("make test", "ok")

    def _in_turns(self, servers, queries):
        """While the largest session grows."""
        times = defaultdict(list)
        for query in queries:
            self._grow()
            for one, server in servers.items():
                time.sleep(0.15)
                times[one].append(one.search(server, query))
        return times

    def tools(self):
        ours, live = self._ours, self._live.id
        change, project = ours.first("files")["id"], ours.first("projects")["project"]
        other = ours.first("sessions")["session"]
        calls = {
            "get_briefing": ({"when": "week"}, ["week"]),
            "list_sessions": ({}, ["sessions"]),
            "search_history": ({"query": KEYWORDS[0]}, ["search", KEYWORDS[0]]),
            "read_session": ({"session": live}, ["read", live, "--limit", "50"]),
            "get_session_summary": ({"session": other}, ["summary", other]),
            "list_file_changes": ({"path": "test"}, ["files", "test"]),
            "list_bash_history": ({"text": "git"}, ["commands", "git"]),
            "show_operation": ({"id": change}, ["show", change]),
            "recover_file": ({"path": "/work/shop/a.py"}, ["recover", "/work/shop/a.py"]),
            "find_solutions": ({"error": ERROR}, ["fix", ERROR]),
            "find_patterns": ({}, ["patterns"]),
            "list_projects": ({}, ["projects"]),
            "get_project_context": ({"project": project}, ["context", project]),
            "get_usage": ({"by": "day"}, ["usage", "--by", "day"]),
            "get_status": ({}, ["status"]),
        }
        self._live.write("a.py", "print()\n" * 500)
        with ours.serve() as server:
            ours.search(server, "warming up")
            firsts = []
            for tool, (arguments, _) in calls.items():
                times = [self._after_a_turn(server, tool, arguments) for _ in range(5)]
                self._note(f"`{tool}`, ms", median(times))
                firsts.append(times[0])
            self._note("The slowest first use of a tool, ms", max(firsts))
            self._note("A server after every tool, MB", server.megabytes())
        for words in (["today"], *(words for _, words in calls.values())):
            self._note(f"`readback {words[0]}`, ms", self._command(*words))
        event = json.dumps({"source": "startup", "session_id": "new", "cwd": project}).encode()
        self._note("Session-start hook, ms", self._command("hook", stdin=event))

    def _after_a_turn(self, server, tool, arguments):
        """The caller's own transcript has always grown since the last call."""
        self._live.turn("Carry on with the importer")
        return server.call(tool, **arguments)

    def _command(self, *words, stdin=b""):
        return median(self._ours.run(*words, stdin=stdin).seconds for _ in range(3)) * 1000

    def headless(self, scratch):
        plugins = [one for one in self._all if isinstance(one, Readback)]
        times = defaultdict(list)
        for one in [None, *plugins] * 10:
            env = (one or self._ours).env | {"UV_CACHE_DIR": str(scratch / "uv")}
            times[one].append(seconds_for_hi(one and scratch / f"plugin of {one.name}", env))
        rows = (1, "Time added to `claude -p hi`, s"), (0, "Of that, before its request, s")
        for one in plugins:
            pairs = [p for p in zip(times[one][1:], times[None][1:], strict=True) if p[0]]
            for at, row in rows:
                added = [seconds[at] - bare[at] for seconds, bare in pairs] or [math.nan]
                self._note(row, median(added), one)


def prepare(options, scratch):
    """All that needs a network."""
    for name, checkout in ((OURS, REPOSITORY), (BASELINE, options.baseline)):
        if checkout:
            plugin = scratch / f"plugin of {name}"
            clean_copy(plugin) if name == OURS else shutil.copytree(checkout, plugin)
            install(plugin, scratch / name)
            launch(plugin, "--version", UV_CACHE_DIR=scratch / "uv").check_returncode()


def measure(options, scratch):
    table, seed = Table(), options.seed
    questions = [json.loads(line)["query"] for line in options.questions.read_text().splitlines()]
    for shape in options.shapes:
        folder, is_first = scratch / shape, shape == options.shapes[0]
        folder.mkdir()
        SHAPES[shape](options.real, folder / ".claude", seed)
        os.sync()
        names = [OURS, BASELINE] if is_first and options.baseline else [OURS]
        ours, *others = (Readback(n, scratch / n / "bin" / "readback", folder) for n in names)
        with ExitStack() as stack:
            if is_first and options.peer:
                others.append(peer := Agentsview(shutil.which(options.peer), folder))
                stack.callback(peer.stop)
            bench = Bench(table, shape, folder, ours, others)
            bench.cold()
            bench.searches(random.Random(seed).sample(questions, 15))
            bench.starts()
        bench.tools()
        if is_first and shutil.which("claude"):
            bench.headless(scratch)
    print(f"Seed {seed}, {os.cpu_count()} cores\n\n{table}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, help="a folder that holds projects/")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=["2gb", "many", "huge"])
    parser.add_argument("--seed", type=int, default=random.randrange(1000))
    parser.add_argument("--baseline", type=Path, help="a checkout of an earlier version")
    parser.add_argument("--peer", help="the agentsview program")
    parser.add_argument("--prepared", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.prepared:
        return measure(options, options.prepared)
    with tempfile.TemporaryDirectory() as scratch:
        prepare(options, Path(scratch))
        only_loopback = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
        again = [sys.executable, *sys.orig_argv[1:], "--prepared", scratch]
        return subprocess.call([*only_loopback, *again])


if __name__ == "__main__":
    sys.exit(main())
