"""A real server process, which answers the opening messages from a recording when it can."""

import json
import os
import subprocess
import sys
import time

import pytest

MODERN = {
    "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    }
}


def greeting(version="2025-06-18"):
    client = {"name": "test", "version": "1"}
    return "initialize", {"protocolVersion": version, "capabilities": {}, "clientInfo": client}


HANDSHAKE = [greeting(), ("notifications/initialized", {})]
OPENINGS = {
    "handshake": [*HANDSHAKE, ("tools/list", {}), ("resources/list", {}), *[("ping", {})] * 3],
    "modern": [("server/discover", MODERN), ("prompts/list", MODERN), ("tools/list", MODERN)],
}


class Served:
    def __init__(self, machine, *arguments):
        self._imports = machine.store.parent / "imports.txt"
        with self._imports.open("w") as imports:
            self.process = subprocess.Popen(
                [sys.executable, "-X", "importtime", "-m", "readback", "serve", *arguments],
                env=os.environ | machine.places.environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=imports,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        assert self.process.communicate(timeout=60)[0] == b""
        assert self.process.returncode == 0

    def send(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def reply(self):
        return json.loads(self.process.stdout.readline())

    def say(self, messages, id_=1):
        replies = []
        for method, params in messages:
            is_request = not method.startswith("notifications/")
            message = {"jsonrpc": "2.0", "method": method, "params": params}
            self.send(json.dumps(message | ({"id": id_} if is_request else {})).encode())
            replies += [self.reply()] if is_request else []
        return replies

    def imported(self):
        """A package's own line comes last, and Windows may still hold that in a buffer."""
        names = {line.split("|")[-1].strip() for line in self._imports.read_text().splitlines()}
        return names | {name.partition(".")[0] for name in names}


def replies_to(machine, messages, *arguments, id_=1):
    """With whether the SDK was loaded."""
    with Served(machine, *arguments) as server:
        return server.say(messages, id_), "mcp" in server.imported()


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.05)
    return holds()


@pytest.mark.parametrize("era", OPENINGS)
def test_the_second_start_gives_the_sdks_replies_without_loading_it(machine, era):
    first, loaded = replies_to(machine, OPENINGS[era])
    assert loaded
    with Served(machine) as server:
        assert server.say(OPENINGS[era], "other") == [one | {"id": "other"} for one in first]
        assert not server.imported() & {"mcp", "msgspec", "readback.gate"}


@pytest.mark.parametrize("era", OPENINGS)
def test_the_sdk_takes_over_at_the_first_call(machine, era):
    machine.session().turn("Plan the release")
    call = ("tools/call", {"name": "list_sessions"} | (MODERN if era == "modern" else {}))
    messages = [*OPENINGS[era], call, OPENINGS[era][2], call]
    by_the_sdk, _ = replies_to(machine, messages)
    assert "Plan the release" in by_the_sdk[-1]["result"]["content"][0]["text"]
    assert replies_to(machine, messages) == (by_the_sdk, True)
    assert not any(b"list_sessions\\" in path.read_bytes() for path in recordings(machine))


def recordings(machine):
    paths = list(machine.places.indexes.glob("opening-*"))
    assert paths
    return paths


@pytest.mark.parametrize(
    "other",
    [[greeting("2025-03-26")], [("tools/list", {})], [*HANDSHAKE, ("tools/list", MODERN)]],
    ids=["another version", "no greeting", "the other era"],
)
def test_other_messages_or_another_order_go_to_the_sdk(machine, other):
    for opening in OPENINGS.values():
        replies_to(machine, opening)
    replies, loaded = replies_to(machine, other)
    assert loaded
    machine.drop_index()
    assert replies_to(machine, other)[0] == replies


def test_a_line_that_is_no_message_gets_the_sdks_error(machine):
    replies_to(machine, OPENINGS["handshake"])
    with Served(machine) as server:
        server.say(HANDSHAKE)
        server.send(b'{"jsonrpc": "2.0", "id": 7, "method": ["\xff"]}')
        assert server.reply()["error"]["code"] == -32600
        assert server.say([("tools/list", {})])[0]["result"]["tools"]


def with_older_code(text):
    document = json.loads(text)
    catalog = next(path for path in document["sources"] if path.endswith("catalog.py"))
    document["sources"][catalog] = "0 0 0"
    return json.dumps(document)


@pytest.mark.parametrize("spoil", [with_older_code, lambda text: text[:-9], lambda _: "[]"])
def test_a_recording_that_is_stale_or_damaged_is_made_again(machine, spoil):
    first, _ = replies_to(machine, OPENINGS["modern"])
    (path,) = recordings(machine)
    path.write_text(spoil(path.read_text()))
    assert replies_to(machine, OPENINGS["modern"]) == (first, True)
    assert replies_to(machine, OPENINGS["modern"]) == (first, False)


def test_while_it_is_off_a_server_writes_nothing(machine):
    machine.text("off")
    assert replies_to(machine, OPENINGS["modern"])[0][-1]["result"]["tools"]
    assert [path.name for path in machine.home.iterdir()] == ["off"]


def test_wrong_arguments_are_refused_at_once(machine):
    replies_to(machine, OPENINGS["modern"])
    assert machine.spawn("serve", "--bundel").status == 2


def test_a_server_that_is_never_called_indexes_ahead(machine, tmp_path):
    elsewhere = type(machine)(tmp_path / "elsewhere")
    elsewhere.session().turn("Start")
    arguments = "--claude-dir", str(elsewhere.store)
    replies_to(machine, OPENINGS["modern"], *arguments)
    elsewhere.session().turn("Plan the xylophone")
    with Served(machine, *arguments) as server:
        server.say(OPENINGS["modern"])
        assert eventually(lambda: b"xylophone" in machine.stored_bytes())
        assert "mcp" not in server.imported()


@pytest.mark.parametrize("earlier_starts", [0, 1])
def test_the_end_of_its_input_sets_off_archiving(machine, earlier_starts):
    for _ in range(earlier_starts):
        replies_to(machine, OPENINGS["modern"])
    with Served(machine) as server:
        server.say(OPENINGS["modern"])
        session = machine.session().turn("Plan the invoices")
        machine.configure("keep = true")
    assert eventually((machine.places.archive / f"{session.id}.json.gz").exists)
