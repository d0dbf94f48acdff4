"""A value that was recognised once is masked everywhere, whenever and wherever that was."""

import json
import os
import random
from datetime import UTC, datetime, timedelta

import pytest

from readback.index import database, update
from readback.index.refresh import Index
from readback.privacy import remembered
from readback.surfaces import hooks
from tests.archive.histories import expire
from tests.support.machine import Machine
from tests.support.transcript import private
from tests.support.values import bare, is_stored, labelled, unremarkable

VALUE = unremarkable(1)
MASKED = bare("[redacted:secret]")


def said(machine, session):
    return [item["text"] for item in machine.items("read", session.id)]


def typed_history(machine, session, text):
    line = {"display": text, "sessionId": session.id, "timestamp": session.time.timestamp() * 1000}
    line["timestamp"] = int(line["timestamp"])
    with open(machine.store / "history.jsonl", "a", opener=private) as file:
        file.write(json.dumps(line) + "\n")


def ask(session, question, answer, options=()):
    choices = [{"label": label} for label in options]
    call = session.call("AskUserQuestion", questions=[{"question": question, "options": choices}])
    session.result(call, "answered", {"answers": {question: answer}})


def read_file(session, name, content):
    session.result(session.call("Read", file_path=f"{session.cwd}/{name}"), content)


def typed_command(session, command, output):
    session.user(f"<bash-input>{command}</bash-input>")
    session.user(f"<bash-stdout>{output}</bash-stdout><bash-stderr></bash-stderr>")


DUMP = f"NODE_ENV=production\nSHOP_LIVE={VALUE}\n"
SOURCES = {
    "prompt": lambda s: s.user(labelled(VALUE)),
    "reply": lambda s: s.reply(labelled(VALUE)),
    "command": lambda s: s.bash(f"export SHOP_API_KEY={VALUE}"),
    "error line": lambda s: s.bash("make", f"Error: bad api_key={VALUE}", code=1),
    "subagent": lambda s: s.subagent().turn("Look", labelled(VALUE)),
    "answer": lambda s: s.turn("Go", "Can you share the Postmark token?").user(f"here: {VALUE}"),
    "file read": lambda s: read_file(s, ".env", f"     1\t{DUMP}"),
    "file written": lambda s: s.write(".env", DUMP),
    "file edited": lambda s: s.edit(".env", "production", "test", before=DUMP),
    "heredoc": lambda s: s.bash(f"cat > .env <<EOF\n{DUMP}EOF"),
    "echo": lambda s: s.bash(f"echo 'SHOP_LIVE={VALUE}' >> .env"),
    "dump": lambda s: s.bash("printenv", DUMP),
    "failed dump": lambda s: s.bash("cat .env missing", DUMP, code=1),
    "typed dump": lambda s: typed_command(s, "cat .env", DUMP),
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_value_is_learnt_from(machine, source):
    earlier = machine.session("/work/other").turn(bare(VALUE), "It is in production.")
    assert said(machine, earlier)[0] == bare(VALUE)
    SOURCES[source](machine.session().turn("Set up the shop"))
    assert said(machine, earlier) == [MASKED, "It is in production."]
    assert not is_stored(machine, VALUE)


def test_an_ordinary_file_or_output_teaches_nothing(machine):
    session = machine.session().turn(bare(VALUE))
    read_file(session, "orders.txt", DUMP)
    session.write("orders.txt", DUMP)
    session.bash("cat orders.txt", DUMP)
    assert said(machine, session)[0] == bare(VALUE)


def test_a_path_beside_a_dump_is_not_learnt(machine):
    path = "5c/581f0c1465/full.jsonl"
    session = machine.session().turn(bare(path))
    session.bash("find . -type f; cat .env", f"{path}\n{DUMP}")
    assert said(machine, session)[0] == bare(path)


def test_a_typed_prompt_teaches_after_its_transcript_has_expired(machine):
    gone = machine.session().turn(labelled(VALUE))
    typed_history(machine, gone, labelled(VALUE))
    expire(gone)
    assert said(machine, machine.session().turn(bare(VALUE)))[0] == MASKED


def note(session):
    (session.path.parent / "memory").mkdir()
    with open(session.path.parent / "memory" / "orders.md", "w", opener=private) as file:
        file.write(bare(VALUE))


PLACES = {
    "title": lambda m, s: s.raw({"type": "custom-title", "customTitle": bare(VALUE)}),
    "command": lambda m, s: s.bash(f"git log -S {VALUE}"),
    "error line": lambda m, s: s.bash("make", f"Error: no order {VALUE}", code=1),
    "cut error line": lambda m, s: s.bash("make", f"Error: {'no ' * 84}order {VALUE}", code=1),
    "description": lambda m, s: s.call("Agent", description=bare(VALUE)),
    "todo": lambda m, s: s.call("TodoWrite", todos=[{"content": bare(VALUE)}]),
    "subagent": lambda m, s: s.subagent().turn("Look", bare(VALUE)),
    "queue": lambda m, s: s.record("queue-operation", operation="enqueue", content=bare(VALUE)),
    "typed history": lambda m, s: typed_history(m, s, bare(VALUE)),
    "memory note": lambda m, s: note(s),
}


@pytest.mark.parametrize("place", PLACES)
def test_a_value_that_was_stored_leaves_the_index_from(machine, place):
    PLACES[place](machine, machine.session().turn("Check the orders"))
    machine.text("index")
    assert is_stored(machine, VALUE[:23])
    machine.session().turn(labelled(VALUE))
    machine.text("index")
    assert not is_stored(machine, VALUE[:23])


def test_a_phrase_that_a_rule_hid_in_part_is_hidden_whole(machine):
    phrase = "tiger7 glacierlanternotter"
    session = machine.session().turn(f"It printed pwd={phrase} twice")
    assert "glacierlanternotter" in said(machine, session)[0]
    machine.session().turn(f'password = "{phrase}"')
    assert "glacierlanternotter" not in said(machine, session)[0]


def test_search_does_not_find_it(machine):
    machine.session().turn(bare(VALUE))
    assert machine.items("search", VALUE)
    machine.session().turn(labelled(VALUE))
    assert machine.items("search", VALUE) == []


def test_bodies_and_hooks_do_not_serve_it(machine):
    session = machine.session().turn(bare(VALUE))
    calls = session.write("orders.txt", bare(VALUE)), session.bash("make", bare(VALUE))
    machine.text("index")
    machine.session().turn(labelled(VALUE))
    for asked in (*(("show", call) for call in calls), ("recover", "orders.txt")):
        assert MASKED in machine.text(*asked)
    context = hooks.on_session_start(machine.gate, {"session_id": "new", "cwd": "/work/shop"})
    assert "The order" in context
    assert VALUE not in context


@pytest.mark.parametrize("value", ["postgres", "/etc/shop/db.conf", "db.example.com", "test1234"])
def test_a_word_a_path_or_a_host_stays_elsewhere(machine, value):
    machine.session().turn(labelled(value))
    assert said(machine, machine.session().turn(bare(value)))[0] == bare(value)


def test_it_outlasts_its_transcript_and_the_index(machine):
    source, later = machine.session().turn(labelled(VALUE)), machine.session().turn(bare(VALUE))
    machine.text("index")
    expire(source)
    machine.drop_index()
    assert said(machine, later)[0] == MASKED


@pytest.mark.parametrize("way", ["hidden", "forgotten"])
def test_hiding_or_forgetting_its_source_does_not_bring_it_back(machine, way):
    source = machine.session("/work/payroll").turn(labelled(VALUE))
    if way == "hidden":
        machine.configure('exclude = ["payroll"]')
    else:
        machine.text("forget", source.id)
    assert said(machine, machine.session().turn(bare(VALUE)))[0] == MASKED


def test_only_keyed_hashes_are_kept_in_a_private_file(machine, tmp_path):
    lists = []
    for one in (machine, Machine(tmp_path / "other")):
        one.session().turn(labelled(VALUE))
        one.text("index")
        path = one.home / "remembered.jsonl"
        assert os.name != "posix" or path.stat().st_mode & 0o077 == 0
        lists.append({print_.identity for print_ in remembered.recall(one.places).fingerprints()})
    assert len(lists[0] ^ lists[1]) == 2


def test_a_deleted_list_is_learnt_again_and_a_damaged_one_refuses(machine):
    machine.session().turn(labelled(VALUE))
    machine.text("index")
    path = machine.home / "remembered.jsonl"
    path.write_bytes(path.read_bytes()[:-9])
    assert "remembered.jsonl is damaged" in machine.run("sessions").err
    path.unlink()
    assert said(machine, machine.session().turn(bare(VALUE)))[0] == MASKED


@pytest.mark.parametrize("rounds", [1, 2], ids=["before the sweep", "before it is read again"])
def test_no_answer_holds_it_while_another_process_is_masking_it(machine, monkeypatch, rounds):
    earlier = machine.session().turn(bare(VALUE))
    earlier.subagent().turn("Look", "Nothing there.")
    machine.text("index")
    machine.session().turn(labelled(VALUE))
    monkeypatch.setattr("readback.index.refresh._ROUNDS", rounds)
    machine.text("sessions")
    monkeypatch.setattr(Index, "_refresh", lambda *_: None)
    told = machine.tool("search_history", query="order went through")
    assert earlier.id[:8] not in told.text
    assert "Partial answer" in told.text


def test_an_archived_session_is_left_out_too_until_it_is_read_again(machine, monkeypatch):
    machine.configure("keep = true")
    earlier = machine.session().turn(bare(VALUE))
    machine.text("index")
    expire(earlier)
    machine.text("index")
    machine.session().turn(labelled(VALUE))
    monkeypatch.setattr("readback.index.refresh._ROUNDS", 2)
    monkeypatch.setattr(Index, "_start_helper", lambda _: None)
    assert machine.items("search", "order went through") == []


def test_a_history_with_no_secret_is_never_swept(machine, monkeypatch):
    machine.session().turn(bare(VALUE))
    monkeypatch.setattr("readback.index.sweep._is_in_events", None)
    machine.text("index")
    machine.session().turn("Go on")
    machine.text("index")


class TestTheTurnBefore:
    REQUEST = "I need the password of the test account. Can you share it?"

    @pytest.mark.parametrize("in_one_pass", [True, False])
    def test_the_answer_to_a_request_is_a_credential(self, machine, in_one_pass):
        session = machine.session().turn("Log in", self.REQUEST)
        if not in_one_pass:
            machine.text("index")
        session.turn("glacier77", "I am in.").turn("lantern88")
        assert said(machine, session)[2::2] == ["[redacted:secret]", "lantern88"]

    def test_a_subagents_request_is_not_put_to_the_person(self, machine):
        session = machine.session().turn("Log in", "Which branch?")
        session.reply(self.REQUEST, isSidechain=True, agentId="a1")
        session.turn("lantern88")
        assert "lantern88" in said(machine, session)

    def test_the_answer_to_a_question_tool_is_one_unless_it_was_offered(self, machine):
        session = machine.session().turn("Log in")
        ask(session, "Can you paste the Postmark token for the sandbox server?", "saffron")
        ask(session, "Which API key should I use for it?", "glacier", ["glacier", "live"])
        shown = machine.text("read", session.id)
        assert "saffron" not in shown
        assert "[redacted" not in shown.partition("Which API key")[2]

    @pytest.mark.parametrize("way", ["mid-turn", "refusal"])
    def test_so_is_one_that_is_typed_while_the_work_goes_on(self, machine, way):
        session = machine.session().turn("Log in", self.REQUEST)
        call = session.call("Bash", command="make")
        if way == "refusal":
            session.refuse(call, "glacier77")
        else:
            session.record(
                "attachment", attachment={"type": "queued_command", "prompt": "glacier77"}
            )
        assert "[redacted:secret]" in machine.text("read", session.id)
        assert not is_stored(machine, "glacier77")

    def test_the_list_of_typed_prompts_does_not_bring_it_back(self, machine):
        session = machine.session().turn("Log in", self.REQUEST)
        session.user("saffron")
        typed_history(machine, session, "saffron")
        assert said(machine, session)[2:] == ["[redacted:secret]"]
        assert not is_stored(machine, "saffron")


def random_history(machine, chance):
    """Each session's lines, in which every value is labelled once or twice and often bare."""
    values = [unremarkable(chance.random(), shape) for shape in ("uuid", "hex40", "hex24") * 2]
    start = datetime.now(UTC) - timedelta(days=1)
    sessions = [machine.session(at=start + timedelta(hours=n)) for n in range(5)]
    teach = [
        lambda s, v: s.turn(labelled(v)),
        lambda s, v: s.bash("cat .env", f"SHOP_LIVE={v}"),
        lambda s, v: s.turn("Go", "Can you share the Postmark token?").user(f"here: {v}"),
    ]
    repeat = [
        lambda s, v: s.turn(bare(v), f"We decided to use order {v} for it."),
        lambda s, v: s.bash(f"./seed.sh {v}", f"Error: {'no ' * 84}order {v}", code=1),
        lambda s, v: s.turn(f"Maybe use this: {v}"),
    ]
    steps = [(chance.choice(ways), v) for v in values for ways in (teach, *[repeat] * 3)]
    for step, value in chance.sample(steps, len(steps)):
        step(chance.choice(sessions), value)
    return values, {s.path: s.path.read_bytes().splitlines(True) for s in sessions if s.last}


def contents(machine):
    machine.text("index")
    db = database.connect(machine.gate.index().path)
    events = db.execute("SELECT key, kind, text, error, checks FROM events ORDER BY key").fetchall()
    db.close()
    return events, machine.items("sessions"), machine.items("secrets")


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_indexing_does_not_matter(machine, monkeypatch, seed):
    chance = random.Random(seed)
    values, lines = random_history(machine, chance)
    cold = contents(machine)
    assert not any(is_stored(machine, value) for value in values)

    def start_again():
        machine.drop_index()
        (machine.home / "remembered.jsonl").unlink()

    machine.drop_index()
    assert contents(machine) == cold, "rebuilt"

    start_again()
    for path in lines:
        path.write_bytes(b"")
    while waiting := [path for path in lines if lines[path]]:
        path, some = chance.choice(waiting), chance.randint(1, 6)
        with path.open("ab") as file:
            file.writelines(lines[path][:some])
        del lines[path][:some]
        machine.text("index")
    assert contents(machine) == cold, "appended"

    if not seed:
        start_again()
        monkeypatch.setattr(update, "_PARALLEL_FROM", 0)
        assert contents(machine) == cold, "in parallel"
