"""Scores `readback why` on every line of a clone of entireio/cli, and times it.

python -m tests.bench.authorship STORE CLONE [--only score|timing]

The truth for a line is the sessions that the `Entire-Checkpoint` trailers of its `git blame` commit
name. The clone needs the branch `entire/checkpoints/v1`, which maps checkpoints to sessions.
readback itself reads neither.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from readback.errors import ReadbackError
from tests.bench.asking import asking

CHECKPOINTS = "origin/entire/checkpoints/v1"
SESSION_OF_CHECKPOINT = re.compile(
    r":(\w\w)/(\w+)/.*?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
)
REACHES_WITHIN = 600
"""A transcript that ends up to so many seconds before a commit still holds the work for it."""


class Truth(NamedTuple):
    authored: int
    committed: int
    sessions: set[str]


def git(clone, *arguments):
    done = subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def truths(clone):
    sessions = {}
    rows = git(clone, "grep", '"session_id"', CHECKPOINTS, "--", "*metadata.json")
    for start, rest, session in SESSION_OF_CHECKPOINT.findall(rows):
        sessions.setdefault(start + rest, set()).add(session)
    found = {}
    for entry in git(clone, "log", "--format=%x00%H %at %ct %B").split("\0")[1:]:
        sha, authored, committed, message = entry.split(" ", 3)
        checkpoints = re.findall(r"Entire-Checkpoint: (\w+)", message)
        named = {session for name in checkpoints for session in sessions.get(name, ())}
        found[sha] = Truth(int(authored), int(committed), named)
    return found


def seconds(stamp):
    return datetime.fromisoformat(stamp).timestamp()


def answered_lines(ask, clone):
    """The commit of each line, by plain `git blame`, and the run that `why` puts it in."""
    for name in git(clone, "ls-files", "-z").split("\0")[:-1]:
        try:
            runs = ask("explain_code", target=str(clone / name))["items"]
        except ReadbackError:  # It is not text, or is withheld.
            continue
        blame = git(clone, "blame", "--porcelain", "HEAD", "--", name)
        commits = re.findall(r"(?m)^([0-9a-f]{40}) \d+ \d+", blame)
        for run in runs:
            yield from ((sha, run) for sha in commits[run["start"] - 1 : run["end"]])


def score(ask, clone):
    truth = truths(clone)
    ended = {item["session"]: seconds(item["ended"]) for item in ask.all("list_sessions")}
    named = {session for one in truth.values() for session in one.sessions}
    changes = ask.all("list_file_changes", session="all")
    first_edit = min(seconds(item["time"]) for item in changes if item["session"] in named)
    counts = {}
    for sha, run in answered_lines(ask, clone):
        authored, committed, sessions = truth[sha]
        stored = sessions & ended.keys()
        reaches = any(ended[session] > authored - REACHES_WITHIN for session in stored)
        groups = {
            "session in the store": stored,
            "  and its transcript reaches the commit": reaches,
            "  and called certain": stored and run["certain"],
            f"  and not certain: {(run['doubt'] or '')[:24]}": stored and run["doubt"],
            "older than every edit": committed < first_edit,
        }
        for group in filter(groups.get, groups):
            tally = counts.setdefault(group, Counter())
            tally.update(lines=1, given=bool(run["session"]), right=run["session"] in sessions)
    print(f"{'Lines':56}{'count':>8}{'attributed':>12}{'rightly':>9}")
    for group, tally in sorted(
        counts.items(), key=lambda row: (row[0][0] == "o", -row[1]["lines"])
    ):
        given, right = tally["given"] / tally["lines"], tally["right"] / (tally["given"] or 1)
        print(f"{group:56}{tally['lines']:8,}{given:12.1%}{right:9.1%}")


def milliseconds_beyond_git(ask, path):
    """The median of five whole passes through the gate, in this process's own CPU time."""
    times = []
    for _ in range(5):
        began = time.process_time()
        ask("explain_code", target=str(path))
        times.append(time.process_time() - began)
    return statistics.median(times) * 1000


def timing(ask, clone):
    """No date rules out an edit for an uncommitted line, so the files are also timed as such."""
    sizes = {path: path.read_bytes().count(b"\n") for path in clone.rglob("*.go")}
    files = [path for path, size in sizes.items() if 800 <= size <= 1_300]
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, clone.name)
        shutil.copytree(clone, copy, ignore=shutil.ignore_patterns(".git"))
        subprocess.run(["git", "init", "-q", copy], check=True)
        for label, root in (("committed", clone), ("uncommitted", copy)):
            times = [milliseconds_beyond_git(ask, root / f.relative_to(clone)) for f in files]
            median, worst = statistics.median(times), max(times)
            print(f"{len(files)} files, {label}: median {median:.0f} ms, worst {worst:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("store")
    parser.add_argument("clone", type=lambda path: Path(path).resolve())
    parser.add_argument("--only", choices=["score", "timing"])
    options = parser.parse_args()
    with asking(options.store) as ask:
        for part in (score, timing):
            if options.only in (None, part.__name__):
                part(ask, options.clone)


if __name__ == "__main__":
    main()
