"""The index follows the disk."""

import io
import json
import os
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readback.config import Settings
from readback.gate import requests
from readback.index import refresh, update
from readback.index.database import Database
from readback.transcripts import reader
from readback.transcripts.store import Store
from tests.support.machine import Machine
from tests.support.transcript import private

WORDS = ["kiwi", "mango", "papaya", "quince"]


class World:
    """Changes a store in the ways that the client, and people, do."""

    def __init__(self, machine):
        self.machine, self.sessions, self.steps = machine, [], 0
        self.new(0)

    def pick(self, n):
        return self.sessions[n % len(self.sessions)]

    def new(self, n):
        at = datetime(2026, 1, 1, 0, self.steps, tzinfo=UTC)
        self.sessions.append(
            self.machine.session(f"/work/p{n % 2}", at=at).turn(f"Start on {WORDS[n % 4]}")
        )

    def talk(self, n):
        self.pick(n).turn(
            f"Use {WORDS[n % 4]} instead of pears", f"{WORDS[n % 3]} " * 300 * n + "Shall I go on?"
        )

    def work(self, n):
        self.pick(n).bash("pytest", f"ValueError: bad {WORDS[n % 4]}", code=n % 2)
        self.pick(n).edit(f"{WORDS[n % 4]}.py")

    def slow_call(self, n):
        call = self.pick(n).call("Bash", command="make")
        self.machine.tool("get_status")
        if n % 4:
            self.pick(n).result(call, "Exit code 2\nerror: no kiwi", error=True)

    def rewind(self, n):
        session = self.pick(n)
        anchor = session.last
        session.turn("Try quince").edit("undone.py")
        self.machine.tool("get_status")
        session.last = anchor
        session.turn("Try mango")

    def delegate(self, n):
        self.pick(n).subagent(f"a{n % 2}").turn("Find the papaya").edit("sub.py")

    def fork(self, n):
        with suppress(OSError, ValueError):
            self.sessions.append(self.pick(n).fork(marked=bool(n % 2)))

    def half_line(self, n):
        self.pick(n).raw(b'{"type": "user", "sessionId": "cut')

    def truncate(self, n):
        if self.pick(n).path.exists():
            os.truncate(self.pick(n).path, self.pick(n).path.stat().st_size * n // 8)

    def rewrite(self, n):
        if (path := self.pick(n).path).exists():
            path.write_bytes(
                path.read_bytes().replace(b"Start", b"Begin" if n % 2 else b"Commence")
            )

    def move(self, n):
        session = self.pick(n)
        target = self.machine.store / "projects" / f"moved-{self.steps}" / session.path.name
        target.parent.mkdir()
        session.path = session.path.rename(target) if session.path.exists() else target

    def delete(self, n):
        self.pick(n).path.unlink(missing_ok=True)

    def hide(self, n):
        marker = self.pick(n).path.with_suffix(".nobridge")
        marker.unlink() if marker.exists() else marker.touch()

    def type_only(self, n):
        line = {"display": "Try mango", "sessionId": self.pick(n).id}
        with open(self.machine.store / "history.jsonl", "a", opener=private) as file:
            print(json.dumps(line | {"timestamp": 1767225600000 + self.steps}), file=file)

    def note(self, n):
        (self.pick(n).path.parent / "memory").mkdir(exist_ok=True)
        (self.pick(n).path.parent / "memory" / "a.md").write_text(f"Buy {WORDS[n % 4]}")


ACTIONS = [name for name in vars(World) if not name.startswith("_") and name != "pick"]


def everything(machine):
    sessions = machine.items("sessions")
    (status,) = machine.items("status")
    return {
        "sessions": sessions,
        "turns": [machine.items("read", session["session"]) for session in sessions],
        "files": sorted(machine.items("files", "--all"), key=str),
        "commands": sorted(machine.items("commands"), key=str),
        "hits": [machine.items("search", word) for word in [*WORDS, "start begin"]],
        "counts": [status[name] for name in ("files", "files_left_out", "unknown")],
    }


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(ACTIONS), st.integers(0, 7), st.booleans()),
        min_size=4,
        max_size=20,
    )
)
def test_any_sequence_of_changes_leaves_the_index_equal_to_a_fresh_one(tmp_path_factory, steps):
    machine = Machine(tmp_path_factory.mktemp("world"))
    world = World(machine)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(refresh.Index, "_start_helper", lambda _: None)
        for action, number, then_ask in steps:
            world.steps += 1
            getattr(world, action)(number)
            assert not then_ask or not machine.tool("get_status").failed
        followed = everything(machine)
        machine.drop_index()
        assert followed == everything(machine)


def busy_history(machine):
    world = World(machine)
    for number, action in enumerate(
        ["talk", "work", "new", "rewind", "slow_call", "talk", "delegate", "fork", "work"] * 3
    ):
        world.steps += 1
        getattr(world, action)(number % 8)


def test_small_passes_on_several_cores_give_the_same_index(machine, monkeypatch):
    busy_history(machine)
    whole = everything(machine)
    for module, name in ((reader, "PASS_BYTES"), (update, "_PARALLEL_FROM")):
        machine.drop_index()
        monkeypatch.setattr(module, name, 1)
        assert everything(machine) == whole


def test_an_append_reads_about_the_new_bytes_however_long_the_session(machine, monkeypatch):
    session = machine.session()
    for _ in range(400):
        session.turn("Look at this", "ok").result("other", "x" * 20_000)
    machine.text("index")
    read, real_open = [], Store.open

    class Counting(io.FileIO):
        def readinto(self, buffer):
            read.append(super().readinto(buffer))
            return read[-1]

    def counting_open(store, path):
        real_open(store, path).close()
        return io.BufferedReader(Counting(store.root / path), 4096)

    monkeypatch.setattr(Store, "open", counting_open)
    session.turn("Now the walrus")
    assert len(machine.items("search", "walrus")) == 1
    assert 0 < sum(read) < session.path.stat().st_size / 10


def test_while_another_process_writes_an_answer_is_partial_but_never_stale(machine, monkeypatch):
    monkeypatch.setattr(requests, "MODEL_PATIENCE", 0.1)
    doomed, kept = (
        machine.session().turn(f"Plan the {word} release") for word in ("kiwi", "mango")
    )
    assert "kiwi" in machine.tool("list_sessions").text
    with Database(machine.places, Settings()).writing(wait=5) as held:
        assert held
        doomed.path.unlink()
        kept.turn("More")
        for tool, arguments in [
            ("list_sessions", {}),
            ("search_history", {"query": "release kiwj"}),
        ]:
            told = machine.tool(tool, **arguments).text
            assert ("Partial answer" in told, "mango" in told, "kiwi" in told) == (
                True,
                True,
                False,
            )
    assert "Partial answer" not in machine.tool("list_sessions").text


def test_a_first_briefing_reads_only_what_its_period_needs(machine, monkeypatch):
    monkeypatch.setattr(refresh, "SMALL", 0)
    old = machine.session(at=datetime(2026, 1, 1, tzinfo=UTC)).turn("Plan the kiwi release")
    os.utime(old.path, (old.time.timestamp(),) * 2)
    machine.session().turn("Plan the mango release")
    assert len(machine.items("today")) == 1
    assert b"kiwi" not in machine.stored_bytes()
    assert len(machine.items("sessions")) == 2


def test_a_server_hands_a_large_first_index_to_another_process(machine, monkeypatch):
    monkeypatch.setattr(refresh, "SMALL", 0)
    monkeypatch.setattr(requests, "MODEL_PATIENCE", 60)
    monkeypatch.setattr(update.Updater, "run", None)
    machine.session().turn("Plan the mango release")
    assert "mango" in machine.tool("list_sessions").text


def test_each_config_folder_has_its_own_index(machine, tmp_path):
    other = Machine(tmp_path / "other")
    other.places = other.places._replace(home=machine.home)
    mine, theirs = (m.session().turn("Plan the release").id for m in (machine, other))
    assert [
        [item["session"] for item in m.items("sessions")] for m in (machine, other, machine)
    ] == [[mine], [theirs], [mine]]
