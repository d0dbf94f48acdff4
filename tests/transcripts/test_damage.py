"""A damaged line costs only itself."""

import io
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readback.model.session import MISHANDLED
from readback.transcripts import lines, runs
from tests.support.machine import Machine


def said(machine, session):
    return [turn["text"] for turn in machine.items("read", session.id) if turn["role"] == "user"]


def prompt(session, text):
    return json.dumps(session.make("user", message={"content": text})).encode()


@pytest.mark.parametrize(
    "mangle",
    [
        pytest.param(lambda line: line[:70] + line, id="a cut record before it"),
        pytest.param(lambda line: b'{"type":"mode"}' + line, id="joined to another"),
        pytest.param(lambda line: b"\0" * 500 + line, id="after NULs"),
        pytest.param(lambda line: b"[1,2]\n" + line, id="after an array"),
        pytest.param(
            lambda line: b'{"type":"user","message":null}\n' + line, id="after a null message"
        ),
        pytest.param(lambda line: b'{"type":"user","message":7}\n' + line, id="after a wrong type"),
        pytest.param(lambda line: b'{"a":' * 100_000 + b"\n" + line, id="after endless nesting"),
    ],
)
def test_whole_records_are_kept_and_damage_is_counted(machine, mangle):
    session = machine.session().turn("first")
    session.raw(mangle(prompt(session, "second")) + b"\n")
    session.turn("third")
    assert said(machine, session) == ["first", "second", "third"]
    assert machine.items("status")[0]["damage"] == {"damaged lines": 1}


@pytest.mark.parametrize("bad", [rb"\ud83d", b"\xff"])
def test_a_broken_character_becomes_a_replacement_character(machine, bad):
    session = machine.session()
    session.raw(prompt(session, "walrus X operator").replace(b"X", bad) + b"\n")
    assert "walrus \ufffd operator" in machine.tool("search_history", query="walrus").text


def test_a_broken_character_in_a_tool_call_loses_nothing(machine):
    session = machine.session().turn("run it")
    session.bash("make \ud83d", "error: bad \ud83d byte", code=2)
    (command,) = machine.items("commands")
    assert (command["command"], command["exit_code"]) == ("make \ufffd", 2)


def test_a_byte_order_mark_crlf_and_blank_lines_are_not_damage(machine):
    session = machine.session().turn("first").turn("second")
    session.path.write_bytes(
        b"\xef\xbb\xbf" + session.path.read_bytes().replace(b"\n", b"\r\n \r\n")
    )
    assert said(machine, session) == ["first", "second"]
    assert machine.items("status")[0]["damage"] == {}


def test_a_half_written_last_line_is_read_once_when_whole(machine):
    session = machine.session().turn("first")
    line = prompt(session, "second")
    session.raw(line[:-1])
    assert said(machine, session) == ["first"]
    session.raw(line[-1:])
    assert said(machine, session) == ["first", "second"]
    session.raw(b"\n")
    session.turn("third")
    assert said(machine, session) == ["first", "second", "third"]
    assert machine.items("status")[0]["damage"] == {}


def test_a_line_past_the_limit_is_a_counted_skip(machine, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE", 5_000)
    session = machine.session().turn("first").turn("x" * 20_000).turn("third")
    assert said(machine, session) == ["first", "third"]
    assert machine.items("status")[0]["damage"] == {"oversized lines": 1}


def test_unknown_records_are_counted_and_change_no_answer(machine):
    session = machine.session().turn("first")
    session.record("hologram", message={"content": "quokka"})
    session.record("system", subtype="telepathy", content="quokka")
    session.record("attachment", attachment={"type": "scent", "prompt": "quokka"})
    session.raw({"type": "hologram", "message": ["quokka"]})
    session.raw({"type": "pr-link"})
    session.turn("second")
    assert said(machine, session) == ["first", "second"]
    unknown = machine.items("status")[0]["unknown"]
    assert unknown == {"hologram": 2, "system/telepathy": 1, "attachment/scent": 1}
    assert b"quokka" not in machine.stored_bytes()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs FIFOs")
def test_a_special_file_is_counted_and_blocks_nothing(machine):
    session = machine.session().turn("first")
    os.mkfifo(session.path.with_name("pipe.jsonl"), 0o600)
    session.path.with_name("folder.jsonl").mkdir()
    assert machine.items("status")[0]["damage"] == {"unreadable files": 1}
    assert len(machine.items("sessions")) == 1


def test_a_fault_in_handling_one_record_costs_only_that_record(machine, monkeypatch):
    monkeypatch.setattr(runs, "check_of", lambda command: 1 / 0)
    session = machine.session().turn("first")
    session.bash("make")
    session.turn("second")
    assert said(machine, session) == ["first", "second"]
    (status,) = machine.items("status")
    assert status["damage"] | status["unknown"] == {MISHANDLED: 1}


def test_a_nul_in_a_worktrees_origin_is_dropped(machine):
    session = machine.session()
    session.raw({"type": "worktree-state", "worktreeSession": {"originalCwd": "/work/sh\0op"}})
    session.turn("first")
    assert machine.items("sessions")[0]["project"] == "/work/shop"


def test_an_excluded_folder_hides_a_session_however_many_came_before_it(machine):
    machine.configure('exclude = ["/work/secret"]')
    session = machine.session()
    for number in range(300):
        session.user("go on", cwd=f"/work/shop/{number}")
    assert len(machine.items("sessions")) == 1
    session.user("go on", cwd="/work/secret")
    assert machine.items("sessions") == []


@given(st.lists(st.integers(0, 70_000), max_size=12), st.integers(0, 40_000))
def test_lines_of_any_length_come_out_whole_while_the_caller_moves_in_the_file(lengths, last):
    data = b"".join(b"x" * length + b"\n" for length in lengths) + b"y" * last
    file, found = io.BytesIO(data), []
    for start, end, line in lines.lines(file, 0):
        assert line == data[start:end]
        found.append(line)
        file.seek(0)
    assert found == data.splitlines(keepends=True)


@given(st.binary(max_size=60), st.binary(max_size=60))
def test_a_record_survives_any_bytes_around_it(before, after):
    record = b'{"type":"user","uuid":"u1","sessionId":"s"}'
    found, _ = lines.records(before + record + after)
    assert "u1" in [record.uuid for record in found]


ODD = st.sampled_from(
    [None, True, -1, 2**70, 1e308, "", "\0", "\ud800", "x" * 300, [], [None], {}, {"type": 1}]
)


def places_in(value, path=()):
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, child in inner:
        yield (*path, key)
        yield from places_in(child, (*path, key))


@settings(max_examples=60)
@given(st.data())
def test_any_value_in_any_field_leaves_the_other_records_readable(tmp_path_factory, data):
    machine = Machine(tmp_path_factory.mktemp("fuzz"))
    session = machine.session().turn("first")
    session.bash(
        "git commit -m x && rm a", "[main abc1234] x", gitOperation={"commit": {"sha": "abc1234"}}
    )
    session.bash("pytest", "E   AssertionError: no", code=1)
    session.edit("a.py")
    session.result(
        session.call("AskUserQuestion", questions=[{"question": "Q?"}]),
        "",
        {"answers": {"Q?": "A"}},
    )
    session.result(session.call("TodoWrite", todos=[{"content": "a", "status": "pending"}]))
    records = [json.loads(line) for line in session.path.read_bytes().splitlines()]
    for *path, key in data.draw(
        st.lists(
            st.sampled_from([p for p in places_in(records) if len(p) > 1]), max_size=12, unique=True
        ).map(lambda paths: sorted(paths, key=len, reverse=True))
    ):
        holder = records
        for step in path:
            holder = holder[step]
        holder[key] = data.draw(ODD)
    session.path.write_text("".join(json.dumps(record) + "\n" for record in records))
    session.turn("the last prompt")
    assert "the last prompt" in said(machine, session)
    for command in ("today", "files", "commands", "patterns", "summary", "status"):
        machine.text(command)
    assert MISHANDLED not in machine.text("status", "--json")
