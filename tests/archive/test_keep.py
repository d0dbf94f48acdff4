import gzip
import json
import shutil
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from tests.archive.histories import answers, busy_session, expire, ids
from tests.archive.killing import killed_at
from tests.support.machine import Machine


@pytest.fixture
def keeping(machine):
    machine.configure("keep = true")
    return machine


def bundle(machine, session):
    return machine.places.archive / f"{session.id}.json.gz"


def archived_text(machine):
    return "".join(
        gzip.decompress(path.read_bytes()).decode()
        for path in machine.places.archive.glob("*.json.gz")
    )


def said(machine, session):
    return [item["text"] for item in machine.items("read", session.id)]


def test_by_default_a_deleted_transcript_is_forgotten(machine):
    session = busy_session(machine)
    assert ids(machine) == {session.id}
    expire(session)
    assert ids(machine) == set()
    assert not machine.places.archive.exists()


def test_a_session_outlives_its_transcript_and_the_index_with_the_same_answers(keeping):
    session = busy_session(keeping)
    before = answers(keeping, session.id)
    assert all(before.values())
    expire(session)
    assert answers(keeping, session.id) == before
    keeping.drop_index()
    assert answers(keeping, session.id) == before


def test_what_the_real_client_wrote_is_answered_the_same_from_the_archive(captured, tmp_path):
    shutil.copytree(captured.store, tmp_path / "claude")
    machine = Machine(tmp_path)
    machine.configure('diffs = "none"')  # A bundle has no bodies.
    machine.text("config", "set", "keep", "true")

    def everything():
        sessions = sorted(ids(machine))
        turns = {s: machine.items("read", s, "--limit", 1000) for s in sessions}
        lists = [machine.items(name, "--limit", 1000) for name in ("commands", "files")]
        return turns, [sorted(map(str, items)) for items in lists]

    before = everything()
    assert len(before[0]) > 30
    shutil.rmtree(machine.store)
    assert everything() == before


def test_an_archived_session_is_marked_and_has_no_bodies_or_resume_command(keeping):
    session = busy_session(keeping)
    (change,) = keeping.items("files")
    expire(session)
    (item,) = keeping.items("sessions")
    assert (item["archived"], item["resume"]) == (True, None)
    assert "is archived" in "".join(keeping.run("show", change["id"])[1:])
    assert "BODY_OF_THE_DIFF" not in archived_text(keeping)
    assert "OUTPUT_OF_THE_RUN" not in archived_text(keeping)


def test_turning_keep_on_archives_at_once_and_turning_it_off_deletes_nothing(machine):
    old = busy_session(machine)
    machine.text("config", "set", "keep", "true")
    machine.text("config", "set", "keep", "false")
    new = machine.session().turn("Rename the checkout button")
    assert ids(machine) == {old.id, new.id}
    expire(old, new)
    assert ids(machine) == {old.id}


def test_a_running_server_archives_a_session_as_it_grows(keeping):
    session = keeping.session().turn("Start on the invoices")
    keeping.tool("list_sessions")
    session.turn("Now the credit notes")
    keeping.tool("list_sessions")
    assert "credit notes" in archived_text(keeping)


def test_a_bundle_that_was_deleted_by_hand_is_written_again(keeping):
    session = busy_session(keeping)
    keeping.tool("list_sessions")
    bundle(keeping, session).unlink()
    keeping.tool("list_sessions")
    assert "tenacity" in archived_text(keeping)


def test_each_config_folder_has_its_own_archive(keeping, tmp_path):
    other = Machine(tmp_path / "other")
    other.places = other.places._replace(home=keeping.home)
    work, personal = busy_session(keeping), busy_session(other)
    assert (ids(keeping), ids(other)) == ({work.id}, {personal.id})
    expire(work, personal)
    assert (ids(keeping), ids(other)) == ({work.id}, {personal.id})


def test_what_a_transcript_loses_stays_in_the_archive_in_its_place(keeping):
    session = keeping.session().turn("First question", "First answer")
    session.subagent().turn("Count the parcels", "There are nine parcels")
    keeping.text("index")
    session.path.write_bytes(b"")
    shutil.rmtree(session.path.with_suffix(""))
    session.turn("Second question", "Second answer")
    keeping.text("index")
    expire(session)
    turns = said(keeping, session)
    assert "There are nine parcels" in turns
    assert [turn for turn in turns if "parcels" not in turn] == [
        "First question",
        "First answer",
        "Second question",
        "Second answer",
    ]


def test_a_prompt_that_only_the_history_file_has_is_kept_in_order(keeping):
    session = keeping.session().turn("First question", "First answer")
    typed = {"display": "A prompt that was lost", "timestamp": int(session.time.timestamp() * 1000)}
    typed |= {"sessionId": session.id, "project": session.cwd, "timestamp": typed["timestamp"] + 5}
    (keeping.store / "history.jsonl").write_text(json.dumps(typed) + "\n")
    session.turn("Second question", "Second answer")
    before = said(keeping, session)
    assert before[2] == "A prompt that was lost"
    (keeping.store / "history.jsonl").unlink()
    keeping.text("index")
    expire(session)
    assert said(keeping, session) == before


@pytest.mark.parametrize("marked", [True, False])
def test_what_a_fork_copied_still_counts_once(keeping, marked):
    parent = busy_session(keeping)
    parent.call("mcp__plugin_readback_readback__search_history", query="retries")
    fork = parent.fork(marked=marked).turn("Try it with a queue instead")
    fork.bash("make queue")
    before = keeping.items("commands")
    expire(parent, fork)
    assert keeping.items("commands") == before


def test_hiding_masks_the_archive_and_deletes_nothing(keeping, tmp_path):
    (project := tmp_path / "shop").mkdir()
    session = busy_session(keeping, project)
    keeping.text("index")
    expire(session)
    (project / ".nobridge").touch()
    assert ids(keeping) == set()
    (project / ".nobridge").unlink()
    assert ids(keeping) == {session.id}


def test_a_hidden_session_is_not_archived(machine):
    busy_session(machine)
    machine.text("index")
    machine.configure('keep = true\nexclude = ["shop"]')
    machine.text("index")
    assert archived_text(machine) == ""


@pytest.mark.parametrize("off", [False, True])
def test_forget_deletes_the_bundle_its_drafts_and_its_forks(keeping, off):
    session, other = busy_session(keeping), keeping.session().turn("Tidy the readme")
    session.time += timedelta(seconds=10)
    forks = [session.fork(marked=marked).turn("Carry on with it") for marked in (True, False)]
    keeping.text("index")
    expire(session, other, *forks)
    for name in (f".{session.id}.json.gz.x1.tmp", f"{session.id}.json.gz.unreadable-1"):
        (keeping.places.archive / name).touch()
    keeping.text("off" if off else "on")
    keeping.text("forget", session.id)
    keeping.text("on")
    assert list(keeping.places.archive.iterdir()) == [bundle(keeping, other)]
    assert ids(keeping) == {other.id}
    assert b"tenacity" not in keeping.stored_bytes()


def test_a_forgotten_session_is_not_archived_again(keeping):
    session = busy_session(keeping)
    keeping.text("forget", session.id)
    session.turn("More about the webhook")
    keeping.text("index")
    assert archived_text(keeping) == ""


def test_secrets_never_reach_the_archive_and_newer_rules_apply_when_it_is_read(keeping):
    token = "ghp_" + "a1B2" * 9
    session = keeping.session(gitBranch="heron-fix").turn(f"Deploy heron with {token}")
    session.bash("deploy heron", "Error: heron is not reachable", code=1)
    session.reply("Shall I restart heron?")
    keeping.text("index")
    assert token not in archived_text(keeping)
    expire(session)
    keeping.configure('redact_patterns = ["heron"]')
    keeping.text("index")
    assert "Deploy [redacted:custom]" in said(keeping, session)[0]
    keeping.settle()
    assert b"heron" not in b"".join(p.read_bytes() for p in keeping.home.glob("index/*/*"))
    keeping.configure('output = "none"')
    assert not keeping.items("commands")[0]["error"]


def test_a_damaged_bundle_is_counted_and_the_rest_are_answered(keeping):
    cut, whole = busy_session(keeping), busy_session(keeping)
    keeping.text("index")
    expire(cut, whole)
    keeping.drop_index()
    bundle(keeping, cut).write_bytes(bundle(keeping, cut).read_bytes()[:-20])
    assert ids(keeping) == {whole.id}
    assert keeping.items("status")[0]["damage"] == {"unreadable bundles": 1}


def test_a_newer_bundle_is_set_aside_and_not_overwritten(keeping):
    session = busy_session(keeping)
    keeping.places.make(keeping.places.archive)
    bundle(keeping, session).write_bytes(newer := gzip.compress(b'{"version": 99}'))
    keeping.text("index")
    assert newer in [path.read_bytes() for path in keeping.places.archive.iterdir()]
    assert "tenacity" in archived_text(keeping)


@pytest.mark.parametrize(("limit", "value"), [("MAX_EVENTS", 3), ("MAX_BYTES", 1200)])
def test_no_session_is_too_large(keeping, monkeypatch, limit, value):
    monkeypatch.setattr(f"readback.archive.bundle.{limit}", value)
    session = busy_session(keeping)
    before = answers(keeping, session.id)
    assert len(archived_text(keeping).splitlines()) > 3
    expire(session)
    assert answers(keeping, session.id) == before


def test_a_kill_at_any_write_leaves_every_bundle_whole(tmp_path):
    for step in count():
        machine = Machine(tmp_path / str(step))
        machine.configure("keep = true")
        start = datetime.now(UTC) - timedelta(days=1)
        sessions = [machine.session(at=start).turn(f"Question {n}") for n in range(2)]
        machine.text("index")
        for session in sessions:
            session.turn("A later question")
        was_killed = killed_at(step, machine, "index")
        assert all(f"Question {n}" in archived_text(machine) for n in range(2))
        expire(*sessions)
        assert all("A later question" in said(machine, session) for session in sessions)
        if not was_killed:
            break
    assert step == 2
