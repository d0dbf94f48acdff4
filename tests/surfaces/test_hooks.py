import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from readback.privacy import inert

ERROR = "ModuleNotFoundError: No module named 'yaml'"


@pytest.fixture
def earlier(machine, tmp_path):
    (tmp_path / "shop").mkdir()
    session = machine.session(tmp_path / "shop").turn(
        "Rewrite the importer, and never touch the v1 API"
    )
    session.bash("pytest", ERROR, code=1)
    session.bash("pip install pyyaml")
    session.bash("pytest")
    session.edit("importer.py")
    session.bash("make lint", "error: unused import os", code=2)
    session.result(
        session.call("TodoWrite", todos=[{"content": "Add drift alerts", "status": "pending"}])
    )
    session.reply("The importer is rewritten.")
    return session


def context(output):
    return json.loads(output)["hookSpecificOutput"]["additionalContext"] if output else ""


def start(machine, cwd, source="startup", session="new"):
    event = {"hook_event_name": "SessionStart", "source": source, "session_id": session, "cwd": cwd}
    ran = machine.spawn("hook", stdin=json.dumps(event))
    assert (ran.status, ran.err) == (0, "")
    return context(ran.out)


def fail(machine, cwd, error=ERROR):
    event = {"hook_event_name": "PostToolUseFailure", "session_id": "new", "cwd": cwd}
    ran = machine.spawn("hook", stdin=json.dumps(event | {"error": f"Exit code 1\n{error}"}))
    assert (ran.status, ran.err) == (0, "")
    return context(ran.out)


def all_three(machine, session):
    return [
        start(machine, session.cwd),
        start(machine, session.cwd, "compact", session.id),
        fail(machine, session.cwd),
    ]


def test_each_hook_says_its_piece_as_data_within_its_size(machine, earlier):
    for number in range(40):
        earlier.turn(f"Also rename gadget number {number} " * 8, "It is renamed. " * 40)
    new, compacted, failed = all_three(machine, earlier)
    assert all(
        text.startswith(inert.OPEN) and text.endswith(inert.CLOSE)
        for text in (new, compacted, failed)
    )
    assert (len(new) <= 800, len(compacted) <= 4_000) == (True, True)
    assert "Rewrite the importer" in new
    for kept in (
        '"Rewrite the importer, and never touch the v1 API"',
        "Add drift alerts",
        "importer.py",
        "unused import os",
        "number 39",
    ):
        assert kept in compacted
    assert "pip install pyyaml" in failed


@pytest.mark.parametrize("silence", ["off", "marker", "forget", "broken config", "settings"])
def test_hooks_respect_every_control(machine, earlier, silence):
    machine.text("index")
    {
        "off": lambda: machine.text("off"),
        "marker": Path(earlier.cwd, ".nobridge").touch,
        "forget": lambda: machine.text("forget", earlier.id),
        "broken config": lambda: machine.configure("nonsense"),
        "settings": lambda: machine.configure(
            "[hooks]\nsession_start=false\ncompaction=false\nfixes=false"
        ),
    }[silence]()
    assert all_three(machine, earlier) == ["", "", ""]


def test_hooks_draw_only_on_the_current_project(machine, earlier):
    machine.text("index")
    assert [start(machine, f"{earlier.cwd}-two"), fail(machine, f"{earlier.cwd}-two")] == ["", ""]


@pytest.mark.parametrize(
    "error",
    [
        "ModuleNotFoundError: No module named 'toml'",
        "error: unused import os",
        "ModuleNotFoundError",
        "",
    ],
)
def test_anything_less_than_a_sure_verified_match_is_silence(machine, earlier, error):
    assert fail(machine, earlier.cwd, error) == ""


@pytest.mark.parametrize(
    ("command", "told"), [("pytest 2>&1 | tail", True), ("cat old.log | tail", False)]
)
def test_a_piped_command_is_judged_by_its_output(machine, earlier, command, told):
    machine.text("index")
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": "new",
        "cwd": earlier.cwd,
        "tool_input": {"command": command},
        "tool_response": {"stdout": ERROR, "stderr": ""},
    }
    said = context(machine.spawn("hook", stdin=json.dumps(event)).out)
    assert ("pip install pyyaml" in said) == told


@pytest.mark.parametrize("stdin", ["", "not json", "[]", '{"cwd": 7, "source": {}}'])
def test_bad_input_shows_no_error(machine, stdin):
    assert machine.spawn("hook", stdin=stdin) == (0, "", "")


def test_the_session_start_hook_imports_nothing_heavy(machine, earlier):
    machine.configure("keep = false")
    machine.text("index")
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "readback", "hook"],
        input=json.dumps({"source": "startup", "cwd": earlier.cwd}),
        env=os.environ | machine.places.environment(),
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "Rewrite the importer" in ran.stdout
    assert "readback.gate.gate" in imported
    assert not imported & {"mcp", "jsonschema", "rich", "rapidfuzz", "psutil", "multiprocessing"}


def test_the_compaction_hooks_room_is_in_characters(machine, earlier):
    for number in range(30):
        earlier.turn(f"점프 높이를 {number}만큼 고쳐줘 " * 12)
    text = start(machine, earlier.cwd, "compact", earlier.id)
    assert 3_000 < len(text) <= 4_000
    assert ("importer.py" in text, "29만큼" in text) == (True, True)


def test_after_a_compaction_a_fork_gets_back_what_it_was_forked_with(machine, earlier):
    text = start(machine, earlier.cwd, "compact", earlier.fork().turn("Carry on with it").id)
    assert all(kept in text for kept in ("never touch the v1 API", "importer.py", "unused import"))
