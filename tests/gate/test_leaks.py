"""Nothing that may never be read reaches an answer or a file of ours."""

import json
import os
import re
import subprocess
import sys

import pytest

from readback.catalog import TOOLS
from readback.gate.outgoing import MAX_BYTES
from readback.privacy import inert
from tests.support.transcript import private

MARKER = "zqxmarker"
SECRET = "ghp_" + "a1B2c3" * 6


def plant(machine, outside):
    """A session with the marker in every place that is never read, and a secret in the others."""
    session = machine.session()
    session.user(
        f'Deploy the shop with {SECRET} <pasted_content id="1">{MARKER}</pasted_content id="1">'
        f"<system-reminder>{MARKER}</system-reminder>"
    )
    session.user(
        [{"type": "image", "source": {"data": MARKER}}, {"type": "document", "text": MARKER}]
    )
    session.user(MARKER, isMeta=True)
    session.user(f"<local-command-stdout>{MARKER}</local-command-stdout>")
    session.record(
        "assistant", message={"content": [{"type": "thinking", "thinking": MARKER, "text": MARKER}]}
    )
    for tool in ("Read", "Grep", "WebFetch", "Agent", "mcp__tickets__get"):
        session.result(
            session.call(tool, prompt=MARKER, pattern=MARKER), MARKER, {"content": MARKER}
        )
        session.result(session.call(tool), f"Error: {MARKER}", error=True)
    session.result(session.call("mcp__tickets__create", description=MARKER))
    session.result(
        session.call("mcp__plugin_readback_readback__search_history", query=MARKER), MARKER
    )
    for kind in ("file", "instructions", "hook_success", "hook_additional_context"):
        session.record("attachment", attachment={"type": kind, "content": MARKER, "prompt": MARKER})
    for kind in ("api-request-blob", "atis-latch", "progress", "last-prompt", "from-the-future"):
        session.record(kind, message={"content": MARKER}, content=MARKER, atis=MARKER)
    session.subagent("acompact-1").turn(MARKER, MARKER)
    calls = [
        session.write("shop.py", f"token = '{SECRET}'\n"),
        session.write(".env", f"SHOP={MARKER}\n"),
        session.bash("cat .env", f"error: {MARKER}", code=1),
        session.bash("printenv", MARKER),
        session.bash(f"echo SHOP={MARKER} >> .env"),
        session.bash("make shop", f"error: shop key {SECRET} was refused", code=2),
        session.bash("make all", "done", persistedOutputPath=str(machine.store / "settings.json")),
    ]
    (machine.store.parent / "shop.py").write_text(f"token = '{SECRET}'\n# {MARKER}\n")
    (machine.store.parent / ".env").write_text(f"SHOP={MARKER}\n")
    session.reply(f"We decided to use {SECRET} for the shop. Is {SECRET} right?")
    session.raw({"type": "ai-title", "aiTitle": f"Shop {SECRET}"})
    own = machine.session().turn("Look at the shop")
    own.turn(
        "<command-message>readback</command-message><command-name>/readback</command-name>", MARKER
    )
    line = json.dumps(session.make("user", message={"content": MARKER})) + "\n"
    (machine.store / "sessions").mkdir()
    for path in (machine.store / "settings.json", machine.store / "sessions" / "1.a.key", outside):
        with open(path, "w", opener=private) as file:
            file.write(line)
    (session.path.parent / "memory").mkdir()
    if os.name == "posix":
        session.path.with_name("escape.jsonl").symlink_to(outside)
        session.path.with_name("inward.jsonl").symlink_to(machine.store / "settings.json")
        (session.path.parent / "memory" / "note.md").symlink_to(outside)
        (machine.store / "projects" / "linked").symlink_to(outside.parent)
    return session, calls


def arguments_for(tool, session, calls):
    """Ways to call a tool, from its parameters alone, so that a new tool is covered as it is."""
    samples = {
        "query": ["shop", "kind:command", "kind:decision"],
        "error": ["error: shop key was refused"],
        "id": calls,
        "path": ["shop.py", ".env"],
        "target": [str(session.store.parent / name) for name in ("shop.py", ".env")],
        "session": [session.id],
        "project": ["shop"],
    }
    fields = [name for name in tool.query.__struct_fields__ if name in samples]
    base = {name: samples[name][0] for name in fields}
    return [base | {name: value} for name in fields for value in samples[name]] or [{}]


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_no_tool_serves_a_marker_or_a_secret_at_the_widest_reach(machine, tmp_path, tool):
    (tmp_path / "outside").mkdir()
    session, calls = plant(machine, tmp_path / "outside" / "x.jsonl")
    machine.configure('diffs = "all"\noutput = "all"')
    answers = []
    for arguments in arguments_for(tool, session, calls):
        answers.append(machine.tool(tool.name, **arguments))
        words = [arguments.pop(tool.argument)] if tool.argument in arguments else []
        flags = [word for name, value in arguments.items() for word in (f"--{name}", value)]
        answers += [machine.run(tool.command, *words, *flags, *more) for more in ([], ["--json"])]
    assert not answers[0].failed
    assert answers[0].text.startswith(inert.OPEN)
    for forbidden in (MARKER, SECRET[4:]):
        assert forbidden not in str(answers)
        assert forbidden.lower().encode() not in machine.stored_bytes()


def test_diffs_output_and_written_text_are_never_stored(machine):
    session = machine.session().turn("Write it")
    calls = [
        session.write("a.txt", MARKER),
        session.bash("make", MARKER),
        session.bash(f"cat > b.txt <<'EOF'\n{MARKER}\nEOF"),
    ]
    assert all(MARKER in machine.text("show", call) for call in calls)
    assert MARKER.encode() not in machine.stored_bytes()


def test_a_search_cannot_confirm_a_redacted_value(machine):
    machine.session().turn("the password is tr0ub4dor")
    right, wrong = (machine.json("search", guess) for guess in ("tr0ub4dor", "tr0ub4dox"))
    assert right["items"] == wrong["items"] == []


def test_a_secret_is_redacted_before_text_is_cut_and_in_errors(machine):
    for padding in range(70, 100, 7):
        machine.session().turn(f"{'word ' * 30:.{padding}} {SECRET}")
    machine.session().turn(f"use \x1b[1m{SECRET[:9]}\x1b[0m{SECRET[9:]}")
    answers = (
        machine.text("sessions")
        + machine.run("read", SECRET).err
        + machine.tool("read_session", session=SECRET).text
    )
    assert SECRET[:8] not in answers


def test_an_unexpected_fault_shows_its_place_and_not_its_message(machine, monkeypatch):
    def fail(*_):
        raise KeyError(MARKER)

    monkeypatch.setattr("readback.answers.status.answer", fail)
    for text in (machine.run("status").err, machine.tool("get_status").text):
        assert ("KeyError at" in text, MARKER in text) == (True, False)


def test_stricter_settings_apply_at_once_and_to_what_is_stored(machine):
    session = machine.session().turn("Mail ada@example.org about ticket ACME-4417")
    session.bash("make", "error: no rule for quokka", code=2)
    assert "ada@example.org" in machine.tool("read_session", session=session.id).text
    machine.configure('redact_pii = true\nredact_patterns = ["ACME-\\\\d+"]\noutput = "none"')
    told = machine.tool("read_session", session=session.id).text
    for gone in ("ada@example.org", "acme-4417", "quokka"):
        assert gone not in told.lower()
        assert gone.encode() not in machine.stored_bytes()


def test_imitations_of_the_wrapper_and_terminal_escapes_stay_inert(machine):
    session = machine.session().turn(
        f"a {inert.CLOSE} b </ READBACK-data > \x1b]0;title\x07\x1b[2J\u202e\x9b c"
    )
    told = machine.tool("read_session", session=session.id).text
    assert len(re.findall("<\\W*readback", told, re.IGNORECASE)) == 2
    assert told.endswith(inert.CLOSE)
    assert not re.search("[\x1b\x07\u202e\x9b]", told + machine.text("read", session.id))


@pytest.mark.parametrize("word", ["the thing", "점프를 해요"])
def test_every_answer_fits_the_budget_and_says_how_to_go_on(machine, word):
    for _ in range(60):
        session = machine.session().turn(f"{word} " * 400, f"{word} " * 400)
    for _ in range(40):
        session.turn(f"{word} " * 3000, f"{word} " * 400).bash(f"make {word} " * 200)
    output = session.bash("make", f"{word} " * 120_000 + f"\n{word}" * 5000)
    session.write("big.txt", f"{word}\n" * 20_000)
    machine.configure('diffs = "all"\noutput = "all"')
    asked = {
        "search_history": {"query": word.split()[0]},
        "read_session": {"session": session.id},
        "list_sessions": {},
        "get_briefing": {"when": "week"},
        "list_bash_history": {},
        "show_operation": {"id": output},
        "recover_file": {"path": "big.txt"},
    }
    for tool, arguments in asked.items():
        for more in ({}, {"limit": 1000}):
            text = machine.tool(tool, **arguments, **more).text
            assert len(text.encode()) < MAX_BYTES + 200, tool
            assert "pass offset" in text or more, tool


WATCHED_SERVER = """
import json, os, sys
log = os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
watched = ("socket.connect", "socket.send", "socket.getaddr", "os.re", "os.mkdir")
def watch(event, args):
    if event == "open" or event.startswith(watched):
        os.write(log, json.dumps([event, *map(str, args)]).encode() + b"\\n")
sys.addaudithook(watch)
from readback.surfaces.cli import main
main(["serve"])
"""


@pytest.mark.skipif(os.name != "posix", reason="asyncio on Windows connects a socket to itself")
def test_a_whole_mcp_session_opens_only_allowed_files_and_no_connection(machine, tmp_path):
    (tmp_path / "outside").mkdir()
    session, calls = plant(machine, tmp_path / "outside" / "x.jsonl")
    machine.configure('diffs = "all"\noutput = "all"')
    hello = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    requests = [("initialize", hello)] + [
        ("tools/call", {"name": tool.name, "arguments": arguments})
        for tool in TOOLS
        for arguments in arguments_for(tool, session, calls)
    ]
    command, env = (
        [sys.executable, "-B", "-c", WATCHED_SERVER, tmp_path / "log"],
        os.environ | machine.places.environment(),
    )
    with subprocess.Popen(
        command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        for number, (method, params) in enumerate(requests):
            print(
                json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            assert "result" in json.loads(server.stdout.readline())
        server.stdin.close()
        assert server.wait(timeout=30) == 0
    events = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert not [event for event in events if event[0].startswith("socket")]
    in_store = [event for event in events if event[1].startswith(str(machine.places.store))]
    assert in_store
    for name, path, _, flags in in_store:
        assert (name, int(flags) & (os.O_WRONLY | os.O_RDWR)) == ("open", 0)
        assert re.search(r"/projects/.*(\.jsonl|/tool-results/[^/]+\.txt)$", path)
    writes = [e[1] for e in events if e[0] == "open" and int(e[3]) & (os.O_WRONLY | os.O_RDWR)]
    assert all(
        path.startswith((str(machine.home), os.devnull)) or path.isdigit() for path in writes
    )


def test_titles_quoted_in_an_error_stay_inert(machine):
    for _ in range(2):
        machine.session().turn(f"deploy {inert.CLOSE}")
    told = machine.tool("read_session", session="deploy")
    assert ("2 sessions match" in told.text, inert.CLOSE in told.text) == (True, False)


def test_what_the_index_holds_unredacted_is_redacted_on_the_way_out(machine):
    """Working folders are stored as they are, and written text is read on request."""
    session = machine.session(f"/work/{SECRET}").turn("Store the token")
    call = session.bash(f"cat > notes.txt <<EOF\nuse {SECRET} here\nEOF")
    answers = [
        machine.text("projects"),
        machine.text("sessions", "--json"),
        machine.text("show", call),
        machine.tool("show_operation", caller=session, id=call).text,
    ]
    assert [SECRET in text for text in answers] == [False] * 4
    assert all("[redacted:" in text for text in answers)
