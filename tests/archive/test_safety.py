"""With `keep` on, a session is safe as soon as it is read, or the person is told that it is not."""

import json
import os

import pytest

from readback.archive import bundle as bundles
from readback.archive import folder
from readback.gate.gate import Gate
from readback.surfaces import hooks
from tests.archive.histories import answers, busy_session, expire, ids
from tests.archive.test_keep import archived_text, bundle, said


@pytest.fixture
def session(machine):
    machine.text("config", "set", "keep", "true")
    return busy_session(machine)


def start(machine):
    """What the person is shown at a start, once the work that it sets off is done."""
    output = hooks.on_session_start(Gate(machine.places, "hook"), {"cwd": "/work/new"})
    machine.settle()
    return json.loads(output or "{}").get("systemMessage", "")


def test_a_turn_that_was_served_outlives_both_transcript_and_index(machine, session):
    machine.tool("list_sessions")
    pending = session.call("Bash", command="make release")
    machine.tool("list_sessions")
    session.result(pending, "Exit code 2\nerror: no tag", "Error: Exit code 2", error=True)
    session.subagent("a2").turn("Check the tags")
    machine.tool("list_sessions")
    session.turn("Tag it first")
    before = answers(machine, session.id)
    expire(session)
    machine.drop_index()
    assert answers(machine, session.id) == before


def test_an_append_neither_reads_nor_rewrites_what_is_archived(machine, session, monkeypatch):
    for n in range(300):
        session.turn(f"Question {n}")
    machine.text("index")
    before = bundle(machine, session).read_bytes()
    monkeypatch.delattr(bundles, "volumes")
    session.turn("The latest turn")
    assert "latest turn" in machine.tool("search_history", query="latest").text
    after = bundle(machine, session).read_bytes()
    assert after.startswith(before)
    assert 0 < len(after) - len(before) < len(before) / 10


def test_a_rewind_reaches_the_archive(machine, session):
    anchor = session.last
    session.turn("A wrong turn")
    machine.text("index")
    session.last = anchor
    session.turn("A better turn")
    before = machine.items("read", session.id)
    assert any(item["rewound"] for item in before)
    expire(session)
    assert machine.items("read", session.id) == before


def test_an_append_that_was_cut_short_harms_nothing_before_or_after_it(machine, session):
    machine.text("index")
    with bundle(machine, session).open("ab") as file:
        file.write(bundle(machine, session).read_bytes()[:40])
    assert not folder.salvage(bundle(machine, session).read_bytes()).is_whole
    session.turn("The latest turn")
    turns = said(machine, session)
    expire(session)
    assert said(machine, session) == turns


def test_a_start_archives_what_a_killed_session_left(machine, session):
    assert start(machine) == ""
    assert "tenacity" in archived_text(machine)


def test_a_typo_in_the_config_is_told_and_stops_no_archiving(machine, session):
    machine.configure("keep = true\nexcludes = []")
    assert "There is no setting excludes" in start(machine)
    assert "tenacity" in archived_text(machine)
    assert machine.run("sessions").status == 1


def test_with_no_earlier_settings_a_typo_archives_nothing_and_says_so(machine):
    busy_session(machine)
    machine.configure('keep = true\nexcludes = ["shop"]')
    assert "Sessions are not being archived" in start(machine)
    assert archived_text(machine) == ""


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_a_loose_transcript_stops_answers_but_no_archiving(machine, session, monkeypatch):
    session.path.chmod(0o644)
    monkeypatch.setattr("readback.privacy.preflight._can_reach", lambda *_: True)
    assert "Other users" in machine.run("index").err
    assert "tenacity" in archived_text(machine)


def test_while_readback_is_off_a_start_neither_archives_nor_speaks(machine, session):
    machine.text("off")
    assert (start(machine), archived_text(machine)) == ("", "")


def test_a_failure_is_told_everywhere_spares_the_rest_and_ends_with_its_cause(machine, session):
    other = machine.session().turn("Tidy the readme")
    bundle(machine, session).mkdir(parents=True)
    assert ids(machine) == {session.id, other.id}
    assert bundle(machine, other).exists()
    assert "1 of 2 sessions not archived" in machine.text("status")
    for told in (start(machine), machine.run("doctor").out, machine.run("index").err):
        assert "cannot be written" in told
    bundle(machine, session).rmdir()
    machine.text("index")
    assert start(machine) == ""
    assert "Archive: up to date" in machine.text("status")


def test_the_index_holds_on_to_a_last_copy_that_cannot_be_archived(machine, session):
    bundle(machine, session).mkdir(parents=True)
    turns = said(machine, session)
    expire(session)
    assert "only the index has it" in machine.run("sessions").err
    bundle(machine, session).rmdir()
    machine.text("index")
    assert said(machine, session) == turns


def test_old_drafts_are_cleared_and_nothing_else(machine, session):
    machine.text("index")
    ours = [machine.places.archive / ".a.json.gz.12345678.tmp"]
    ours += [machine.home / ".hidden.json.12345678.tmp"]
    strangers, recent = machine.home / ".notes.12345678.tmp", ours[0].with_name(".b.12345678.tmp")
    recent.touch()
    for path in (*ours, strangers):
        path.touch()
        os.utime(path, (1e9, 1e9))
    machine.text("index")
    assert set(machine.home.rglob("*.tmp")) == {strangers, recent}


def test_a_bundle_that_was_damaged_is_mended_before_the_index_lets_go(machine, session):
    turns = said(machine, session)
    os.truncate(bundle(machine, session), 100)
    expire(session)
    assert said(machine, session) == turns


def test_what_an_older_readback_set_aside_is_taken_back(machine, session):
    turns = said(machine, session)
    expire(session)
    path = bundle(machine, session)
    path.rename(f"{path}.unreadable-1")
    machine.text("index")
    assert said(machine, session) == turns
    assert list(machine.places.archive.iterdir()) == [path]
