"""Makes the stores that the speed benchmark runs on."""

import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.support.transcript import Transcript


def grown(real, target, seed, copies):
    options = ["--copies", str(copies), "--seed", str(seed)]
    command = [sys.executable, "-m", "tests.bench.grow_store", real, target, *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def captured(real, target, seed):
    with tarfile.open(Path(__file__).parents[1] / "data" / "captured.tar.xz") as archive:
        archive.extractall(target.parent, filter="data")
    (target.parent / "captured").rename(target)


def many_small(real, target, seed):
    """20,000 sessions of one turn, a command and an edit, in words drawn from the real store."""
    chance, replies = random.Random(seed), []
    for path in sorted(real.rglob("*.jsonl")):
        for line in path.read_bytes().splitlines():
            if b'"role":"assistant","content":[{"type":"text"' in line and b"}{" not in line:
                content = json.loads(line).get("message", {}).get("content", [{}])
                replies += [block["text"] for block in content if "text" in block]
    for number in range(20_000):
        began = datetime.now(UTC) - timedelta(days=chance.uniform(0, 90))
        session = Transcript(target, f"/work/project{number % 200}", at=began)
        session.user(chance.choice(replies)[:200])
        session.bash(
            f"pytest tests/test_{number}.py", f"KeyError: 'k{number % 500}'", code=number % 5 == 0
        )
        session.edit(f"module{number % 50}.py")
        session.reply(chance.choice(replies))
        os.utime(session.path, (began.timestamp(),) * 2)


def one_huge(real, target, seed):
    """One session of 200 MB: real sessions end to end, under one id."""
    grown(real, target.parent / "parts", seed, 1)
    session = Transcript(target).turn("A very long session")
    for path in sorted((target.parent / "parts").glob("projects/*/*.jsonl")):
        if session.path.stat().st_size < 200_000_000 and not path.name.startswith("agent-"):
            session.raw(path.read_bytes().replace(path.stem.encode(), session.id.encode()))
    shutil.rmtree(target.parent / "parts")


SHAPES = {
    "2gb": lambda real, target, seed: grown(real, target, seed, 5),
    "4gb": lambda real, target, seed: grown(real, target, seed, 10),
    "captured": captured,
    "many": many_small,
    "huge": one_huge,
}
