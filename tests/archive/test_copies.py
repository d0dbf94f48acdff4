"""Copies of a session merge: in answers, in the archive, and in what they count."""

import json
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readback.archive.bundle import Bundle, StoredEvent, StoredSpending, StoredStretch
from readback.archive.folder import salvage
from readback.archive.merging import merged
from tests.archive.histories import answers, busy_session, expire, ids
from tests.archive.test_keep import bundle, said


@pytest.fixture
def archived(machine):
    machine.configure("keep = true")
    session = busy_session(machine)
    machine.text("index")
    return session


def stub(session):
    expire(session)
    session.raw({"type": "last-prompt", "lastPrompt": "Carry on", "sessionId": session.id})


@pytest.mark.parametrize("keep", ["true", "false"])
@pytest.mark.parametrize("seen_to_expire", [True, False])
def test_a_transcript_that_comes_back_adds_to_its_archive(machine, archived, keep, seen_to_expire):
    before, turns = answers(machine, archived.id), said(machine, archived)
    machine.configure(f"keep = {keep}")
    if seen_to_expire:
        expire(archived)
        machine.text("index")
        archived.raw({"type": "last-prompt", "sessionId": archived.id})
    else:
        stub(archived)
    assert answers(machine, archived.id) == before
    archived.time += timedelta(minutes=1)
    archived.turn("Carry on", "Carried on.")
    for _ in range(2):
        assert said(machine, archived) == [*turns, "Carry on", "Carried on."]
        (item,) = machine.items("sessions")
        assert (item["title"], item["archived"]) == ("Webhook backoff", False)
        machine.drop_index()


def test_what_is_appended_after_a_stub_keeps_the_beginning(machine, archived):
    stub(archived)
    archived.cwd = "/work/blog"
    for turn in ("Carry on", "And finish"):
        archived.turn(turn)
        machine.items("sessions")
    expire(archived)
    (item,) = machine.items("sessions")
    assert (item["title"], item["project"]) == ("Webhook backoff", "/work/shop")
    assert {"Add backoff to the webhook retries", "And finish"} <= set(said(machine, archived))


def test_a_stub_does_not_uncover_the_archive_of_a_hidden_project(machine, archived):
    machine.configure('keep = true\nexclude = ["shop"]')
    stub(archived)
    machine.drop_index()
    assert ids(machine) == set()


def test_only_the_turns_in_the_transcript_have_bodies(machine, archived):
    (old,) = machine.items("files")
    stub(archived)
    new = archived.edit("cap.py", "pass", "LATER_BODY")
    assert "LATER_BODY" in machine.text("show", new)
    assert "is archived" in "".join(machine.run("show", old["id"])[1:])


def test_the_list_of_typed_prompts_does_not_repeat_archived_ones(machine, archived):
    typed = {"display": "Run the tests and fix what fails", "sessionId": archived.id}
    typed["timestamp"] = int(archived.time.timestamp() * 1000)
    (machine.store / "history.jsonl").write_text(json.dumps(typed) + "\n")
    stub(archived)
    archived.turn("Carry on")
    assert said(machine, archived).count(typed["display"]) == 1
    expire(archived)
    assert said(machine, archived).count(typed["display"]) == 1


def test_time_and_tokens_count_once_when_a_transcript_loses_its_first_half(machine):
    machine.configure("keep = true")
    session = machine.session()
    for n in range(6):
        session.user(f"Question {n}")
        session.time += timedelta(seconds=10)
        message = {"id": f"msg_{n}", "model": "opus", "usage": {"output_tokens": 5}}
        session.record("assistant", message=message | {"content": [{"type": "text", "text": "Ok"}]})
        machine.items("sessions")

    def effort():
        sums = "SELECT (SELECT sum(end - start) FROM stretches), sum(output) FROM spendings"
        machine.text("index")
        return machine.gate.index().db.execute(sums).fetchone()

    assert effort() == (60_220, 30)
    session.path.write_bytes(b"".join(session.path.read_bytes().splitlines(keepends=True)[6:]))
    assert effort() == (60_220, 30)
    expire(session)
    assert effort() == (60_220, 30)
    assert len(salvage(bundle(machine, session).read_bytes()).found.spendings) == 6


def part(first, last):
    """Of one made-up session with a turn a second, the records from `first` to `last`."""
    turns = range(first, last + 1)
    return Bundle(
        version=2,
        session="s",
        ended=last * 1000,
        events=[
            StoredEvent(f"{n:015x}", "trigger" if n % 3 else "prompt", n * 1000) for n in turns
        ],
        stretches=[StoredStretch(first * 1000, last * 1000, "main", "opus")],
        spendings=[
            StoredSpending(f"{n:015x}", n * 1000, "main", "opus", 1, 2, 3, 4) for n in turns
        ],
    )


@given(st.lists(st.lists(st.integers(1, 20), min_size=2, max_size=2).map(sorted), min_size=1))
def test_parts_merge_in_any_order_into_their_union(spans):
    whole = part(*spans[0])
    for span in spans:
        whole = merged(whole, part(*span))
    turns = sorted({n for first, last in spans for n in range(first, last + 1)})
    seconds = {n for first, last in spans for n in range(first, last)}
    assert whole.events == [part(n, n).events[0] for n in turns]
    assert sum(spending.output for spending in whole.spendings) == 2 * len(turns)
    assert sum(s.end - s.start for s in whole.stretches) <= 1000 * (turns[-1] - turns[0])
    assert sum(s.end - s.start for s in whole.stretches) >= 1000 * len(seconds)
