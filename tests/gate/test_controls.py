"""The off switch, hiding, forgetting, preflight and the audit log."""

import json
import os
import shutil
import stat
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from readback import periods
from readback.catalog import TOOLS
from readback.privacy import audit, preflight
from tests.support.machine import Machine


def test_off_stops_a_running_server_and_indexing_until_on(machine):
    machine.session().turn("Plan the kiwi release")
    assert not machine.tool("list_sessions").failed
    machine.text("off")
    machine.session().turn("Plan the quokka release")
    for tool in TOOLS:
        told = machine.tool(tool.name)
        assert (told.failed, "readback is off" in told.text) == (True, True), tool.name
    assert machine.run("index").status == machine.run("today").status == 1
    assert b"quokka" not in machine.stored_bytes()
    machine.text("on")
    assert "quokka" in machine.tool("list_sessions").text


@pytest.fixture
def secret(machine, tmp_path):
    """A session to hide, with a subagent, a fork and a note, beside one that stays."""
    (tmp_path / "client" / "app").mkdir(parents=True)
    session = machine.session(tmp_path / "client" / "app").turn("Count the quokkas")
    session.subagent().turn("Count quokkas too").edit("quokka.py")
    session.fork(cwd="/work/elsewhere").turn("Count quokkas again")
    (session.path.parent / "memory").mkdir()
    (session.path.parent / "memory" / "a.md").write_text(
        f"---\noriginSessionId: {session.id}\n---\nquokka facts"
    )
    machine.session(tmp_path / "client-two").turn("Count the kiwis")
    assert machine.tool("search_history", query="quokka").text.count("today") == 3
    return session


WAYS_TO_HIDE = {
    "marker in the working folder": lambda m, s: Path(s.cwd, ".nobridge").touch(),
    "marker in a folder above": lambda m, s: Path(s.cwd).with_name(".nobridge").touch(),
    "marker under projects": lambda m, s: s.path.with_name(".nobridge").touch(),
    "marker beside the transcript": lambda m, s: s.path.with_suffix(".nobridge").touch(),
    "exclude by name": lambda m, s: m.text("config", "set", "exclude", "APP"),
    "exclude by glob": lambda m, s: m.text("config", "set", "exclude", f"{Path(s.cwd).parent}/**"),
    "forget a session": lambda m, s: m.text("forget", s.id[:8]),
    "forget a project": lambda m, s: m.text("forget", "--project", "app"),
}


@pytest.mark.parametrize("way", WAYS_TO_HIDE)
def test_hiding_takes_effect_on_the_next_call_and_then_leaves_the_bytes(machine, secret, way):
    WAYS_TO_HIDE[way](machine, secret)
    secret.turn("More quokkas")
    told = machine.tool("search_history", query="count facts").text
    assert ("kiwis" in told, "quokka" in told) == (True, False)
    machine.text("index")
    assert b"quokka" not in machine.stored_bytes()
    machine.drop_index()
    assert len(machine.items("sessions")) == 1
    machine.text("index")
    assert b"quokka" not in machine.stored_bytes()


def test_deleted_text_leaves_the_bytes_with_no_further_step(machine):
    session = machine.session().turn("Count the quokkas")
    session.subagent().turn("Count quokkas too")
    machine.text("index")
    session.path.unlink()
    assert machine.items("search", "quokkas") == []
    for _ in range(600):
        if b"quokka" not in machine.stored_bytes():
            return
        time.sleep(0.1)
    pytest.fail("the text is still in the index")


def test_hiding_follows_a_transcript_that_moves(machine, secret):
    secret.path.with_name(".nobridge").touch()
    (moved := machine.store / "projects" / "a-worktree").mkdir()
    secret.path.rename(moved / secret.path.name)
    assert machine.items("search", "quokkas") == []


def test_hiding_follows_a_fork_that_the_client_did_not_mark(machine):
    parent = machine.session().turn("Count the quokkas")
    parent.fork(marked=False).turn("Count again")
    parent.path.with_suffix(".nobridge").touch()
    assert machine.items("sessions") == []


def test_a_marker_is_remembered_while_its_folder_is_absent_and_lifted_when_removed(machine, secret):
    Path(secret.cwd, ".nobridge").touch()
    machine.text("index")
    shutil.rmtree(secret.cwd)
    machine.drop_index()
    assert machine.items("search", "quokkas") == []
    Path(secret.cwd).mkdir()
    assert len(machine.items("search", "quokkas")) == 3


def test_forget_all_works_while_off_and_spares_later_sessions(machine, secret):
    machine.text("off")
    machine.text("forget", "--all")
    assert b"quokka" not in machine.stored_bytes()
    machine.text("on")
    later = machine.session().turn("Start afresh")
    assert [item["session"] for item in machine.items("sessions")] == [later.id]


@pytest.mark.parametrize(
    "words", [[], ["Count"], ["--project", "clie"], ["abcd1234"], ["x", "--all"]]
)
def test_forget_does_nothing_unless_it_is_clear_what_is_meant(machine, secret, words):
    assert machine.run("forget", *words).status
    assert len(machine.items("sessions")) == 3


def test_a_damaged_hidden_list_refuses_instead_of_showing_everything(machine, secret):
    machine.text("forget", secret.id)
    (machine.home / "hidden.json").write_text("{")
    assert "hidden.json is damaged" in machine.tool("list_sessions").text


@pytest.fixture
def in_the_open():
    """A machine whose store is under folders that everyone can enter."""
    if os.name != "posix":
        pytest.skip("needs modes")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        machine = Machine(Path(folder))
        session = machine.session().turn("Plan the release")
        for path in (Path(folder), machine.store, machine.store / "projects", session.path.parent):
            path.chmod(0o755)
        yield machine, session
        machine.settle()  # A scrub may still be writing in the folder.
        machine.gate.close()


def test_a_stock_install_passes_preflight(in_the_open):
    machine, session = in_the_open
    (session.path.parent / "memory").mkdir(mode=0o755)
    (session.path.parent / "memory" / "a.md").touch(mode=0o644)
    workflow = session.path.with_suffix("") / "subagents" / "workflows" / "wf_1"
    workflow.mkdir(parents=True)
    (workflow / "journal.jsonl").write_text('{"type": "started"}\n')
    for path in (workflow / "journal.jsonl", workflow, *workflow.parents[:3]):
        path.chmod(0o755 if path.is_dir() else 0o644)
    assert len(machine.items("sessions")) == 1
    assert "chmod" not in machine.tool("list_sessions").text + machine.run("doctor").out


def test_typed_prompts_that_others_can_read_are_left_unread_with_the_chmod(in_the_open):
    machine, session = in_the_open
    typed = {"display": "Count the quokkas", "sessionId": session.id, "timestamp": periods.now()}
    (path := machine.store / "history.jsonl").write_text(json.dumps(typed) + "\n")
    mend = f"chmod 600 {path.resolve()}"

    def is_read():
        told = machine.tool("read_session", session=session.id)
        assert "Plan the release" in told.text
        assert (mend in told.text) != ("quokkas" in told.text)
        return "quokkas" in told.text

    for mode, expected in ((0o644, False), (0o600, True), (0o644, False)):
        path.chmod(mode)
        assert is_read() == expected
    doctor = machine.run("doctor")
    assert (doctor.status, mend in doctor.out) == (0, True)
    machine.store.chmod(0o700)
    assert is_read()
    machine.store.chmod(0o755)
    machine.configure("allow_shared_store = true")
    assert is_read()


@pytest.mark.parametrize("name", ["transcript", "subagent"])
def test_a_file_that_others_can_read_is_refused_with_the_chmod_that_mends_it(in_the_open, name):
    machine, session = in_the_open
    path = session.path if name == "transcript" else session.path.with_name("agent-a1.jsonl")
    path.touch()
    path.chmod(0o644)
    told = machine.tool("list_sessions")
    assert told.failed
    assert f"chmod 700 {machine.places.store}" in told.text
    machine.store.chmod(0o700)
    assert not machine.tool("list_sessions").failed
    machine.store.chmod(0o755)
    machine.configure("allow_shared_store = true")
    assert not machine.tool("list_sessions").failed


def test_a_group_exposes_a_file_only_if_someone_else_is_in_it(in_the_open, monkeypatch):
    machine, session = in_the_open
    session.path.chmod(0o640)
    for others, status in (({frozenset()}, 0), ({frozenset({session.path.stat().st_gid})}, 1)):
        monkeypatch.setattr(preflight, "_other_users", lambda others=others: others)
        assert machine.run("sessions").status == status


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
def test_the_home_is_closed_to_other_users(machine):
    machine.home.mkdir(mode=0o755)
    machine.text("today")
    assert stat.S_IMODE(machine.home.stat().st_mode) == 0o700


def test_the_audit_log_says_what_was_read_but_not_what_it_said(machine):
    session = machine.session().turn("Feed the quokkas with ghp_" + "a1B2c3" * 6)
    told = machine.tool("search_history", query="quokkas walrus")
    machine.run("read", "walrus")
    refused, read = machine.items("audit")
    assert (read["surface"], read["tool"], read["sessions"]) == (
        "mcp",
        "search_history",
        [session.id],
    )
    assert (read["bytes"], list(read["rules"])) == (len(told.text.encode()), ["github"])
    assert (refused["surface"], refused["outcome"]) == ("cli", "refused")
    log = (machine.home / "audit.jsonl").read_text()
    assert "quokka" not in log
    assert "walrus" not in log


def test_many_writers_lose_no_line_and_rotation_bounds_the_log(machine, monkeypatch):
    monkeypatch.setattr(audit, "MAX_BYTES", 10_000)
    machine.places.make(machine.home)

    def write(numbers):
        with ThreadPoolExecutor(8) as pool:
            list(
                pool.map(
                    lambda n: audit.append(
                        machine.places, audit.AuditLine("t", "cli", "x", "ok", bytes=n)
                    ),
                    numbers,
                )
            )

    write(range(300))
    assert sorted(entry.bytes for entry in audit.newest_first(machine.places)) == list(range(300))
    write(range(600))
    logs = list(machine.home.glob("audit*.jsonl"))
    assert len(logs) == audit.FILES
    assert all(
        log.stat().st_size < 11_000 and json.loads(log.read_text().splitlines()[0]) for log in logs
    )


def test_version_1_of_the_stored_files_still_opens(machine):
    session = machine.session().turn("Count the quokkas")
    machine.places.make(machine.home)
    (machine.home / "hidden.json").write_text(
        json.dumps({"version": 1, "markers": [], "forgotten": [session.id]})
    )
    line = (
        '{"time":"2027-01-02T12:00:00+00:00","surface":"mcp","tool":"get_status","outcome":"ok",'
        '"sessions":[],"bytes":9,"rules":{},"version":1}\n'
    )
    (machine.home / "audit.jsonl").write_text(line)
    assert machine.items("audit") == [json.loads(line)]
    assert machine.items("sessions") == []


@pytest.mark.parametrize("word", ["all", "shop", "Install"])
def test_one_word_never_forgets_a_session_by_its_title(machine, word):
    machine.session().turn("Install all of the shop")
    assert "nothing was forgotten" in machine.run("forget", word).err
    assert "Forgot 1 session (" in machine.text("forget", "of the SHOP")


@pytest.mark.parametrize("marked", [True, False])
def test_a_fork_stays_hidden_after_its_hidden_parent_expires(machine, marked):
    parent = machine.session("/work/client").turn("Count the quokkas")
    parent.fork(marked=marked, cwd="/work/other").turn("Count again")
    machine.configure('exclude = ["client"]')
    assert machine.items("sessions") == []
    parent.path.unlink()
    machine.drop_index()
    assert machine.items("sessions") == []
    machine.configure("")
    assert len(machine.items("sessions")) == 1


def test_forgetting_an_unmarked_fork_hides_its_parent_but_keeps_its_bundle(machine):
    machine.configure("keep = true")
    parent = machine.session().turn("Count the kiwis")
    machine.text("forget", parent.fork(marked=False).turn("Count the quokkas").id)
    assert machine.items("sessions") == []
    assert [path.name for path in machine.places.archive.iterdir()] == [f"{parent.id}.json.gz"]


def test_forget_mends_a_corrupt_index(machine, secret):
    machine.gate.close()
    index = next(machine.places.indexes.glob("*.db"))
    index.write_bytes(index.read_bytes()[:16_384].ljust(index.stat().st_size, b"x"))
    machine.text("forget", secret.id)
    assert len(machine.items("sessions")) == 1
