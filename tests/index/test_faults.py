"""Crowds, kills, corruption, and disks that will not be written."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import anyio
import pytest
from mcp import Client, StdioServerParameters

from readback.gate.gate import Gate
from readback.index import database
from readback.transcripts.store import Store
from tests.support.machine import READBACK

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs resource limits and modes")


def fill(machine, sessions=30, turns=5):
    for number in range(sessions):
        session = machine.session(f"/work/p{number % 3}")
        for turn in range(turns):
            session.turn(f"Work on gadget{number} step {turn}")
    return session


def test_ten_servers_and_the_command_line_all_answer_cold_and_warm(machine):
    live, answers = fill(machine), []
    env = os.environ | machine.places.environment()
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "readback", "serve"], env=env
    )

    async def ask():
        async with Client(server) as client:
            for _ in range(4):
                live.turn("And more")
                result = await client.call_tool("search_history", {"query": "gadget7"})
                answers.append((result.is_error, "gadget7 step" in result.content[0].text))

    async def command():
        done = await anyio.run_process([*READBACK, "search", "gadget7"], env=env, check=False)
        answers.append((bool(done.returncode), b"gadget7 step" in done.stdout))

    async def crowd():
        async with anyio.create_task_group() as group:
            for task in [ask] * 10 + [command] * 3:
                group.start_soon(task)

    anyio.run(crowd)
    assert answers == [(False, True)] * 43


def test_after_the_writer_is_killed_at_any_moment_another_takes_over(machine):
    fill(machine, sessions=150, turns=20)
    expected = machine.items("sessions", "--limit", "1000"), machine.items("search", "gadget7")
    eager = (
        "import readback.index.update as u, readback.surfaces.cli as c;"
        "u._COMMIT_SECONDS = 0; print(flush=True); c.main(['index'])"
    )
    chance = random.Random(7)
    for _ in range(5):
        machine.drop_index()
        env = os.environ | machine.places.environment()
        with subprocess.Popen(
            [sys.executable, "-c", eager], env=env, stdout=subprocess.PIPE
        ) as writer:
            writer.stdout.readline()
            time.sleep(chance.uniform(0.02, 0.4))
            writer.kill()
        assert (
            machine.items("sessions", "--limit", "1000"),
            machine.items("search", "gadget7"),
        ) == expected


def scribble(path):
    data = path.read_bytes()
    path.write_bytes(data[:4096] + random.Random(1).randbytes(len(data) - 4096))


@pytest.mark.parametrize(
    "harm",
    [
        pytest.param(lambda path: path.unlink(), id="deleted"),
        pytest.param(lambda path: path.write_bytes(b""), id="emptied"),
        pytest.param(lambda path: os.truncate(path, 10_000), id="cut"),
        pytest.param(
            lambda path: [p.write_bytes(b"junk" * 999) for p in path.parent.iterdir()], id="junk"
        ),
        pytest.param(scribble, id="scribbled"),
    ],
)
def test_a_harmed_index_is_rebuilt(machine, harm):
    fill(machine)
    expected = machine.items("search", "gadget7")
    harm(next(machine.places.indexes.glob("*.db")))
    assert machine.items("search", "gadget7") == expected


@posix_only
def test_a_running_server_survives_its_home_being_deleted(machine):
    fill(machine)
    expected = machine.tool("search_history", query="gadget7")
    machine.settle()
    shutil.rmtree(machine.home)
    assert machine.tool("search_history", query="gadget7") == expected


@posix_only
def test_a_full_disk_gets_a_clear_error_and_costs_nothing(machine):
    import resource

    fill(machine, sessions=100)
    ran = subprocess.run(
        [*READBACK, "sessions"],
        env=os.environ | machine.places.environment(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, 120_000)),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, "Free some space" in ran.stderr, "Traceback" in ran.stderr) == (
        1,
        True,
        False,
    )
    assert machine.json("sessions")["total"] == 100


def test_a_home_that_cannot_be_written_gets_a_clear_error(machine, monkeypatch):
    fill(machine)
    machine.text("index")
    # Root may write anywhere, so the database is opened read-only in place of a chmod.
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3,
        "connect",
        lambda name, **options: connect(str(name).replace("mode=rw", "mode=ro"), **options),
    )
    fill(machine, sessions=1)
    ran = machine.run("sessions")
    assert (ran.status, "set READBACK_HOME" in ran.err) == (1, True)


def test_a_home_that_cannot_be_made_gets_a_clear_error(machine):
    machine.home.write_text("a file")
    ran = machine.run("sessions")
    assert (ran.status, "set READBACK_HOME" in ran.err) == (1, True)


@pytest.mark.parametrize("fault", [PermissionError, FileNotFoundError])
def test_an_unreadable_or_vanishing_file_costs_only_itself(machine, monkeypatch, fault):
    lost, real_open = fill(machine, sessions=3), Store.open

    def failing_open(store, path):
        if lost.id in path:
            raise fault
        return real_open(store, path)

    monkeypatch.setattr(Store, "open", failing_open)
    assert len(machine.items("sessions")) == 2
    assert machine.items("status")[0]["damage"] == {"unreadable files": 1}


def test_two_versions_share_a_home_without_rebuilding_each_other(machine, monkeypatch):
    live = fill(machine)
    with closing(Gate(machine.places, "cli")) as older:
        older_path = older.open().path
        monkeypatch.setattr(database, "FORMAT", database.FORMAT + 1)
        live.turn("Now the walrus")
        assert len(machine.items("search", "walrus")) == 1
        assert older.open().path == older_path
        assert len(list(machine.places.indexes.glob("*.db"))) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_DATA")
def test_a_50_mb_line_is_skipped_under_a_memory_cap(machine):
    import resource

    machine.session().turn("before").turn("x" * 50_000_000).turn("the walrus after")
    ran = subprocess.run(
        [*READBACK, "search", "walrus"],
        env=os.environ | machine.places.environment(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (150 << 20, 150 << 20)),
        capture_output=True,
        text=True,
    )
    assert "the walrus after" in ran.stdout, ran.stderr
    assert machine.items("status")[0]["damage"] == {"oversized lines": 1}
