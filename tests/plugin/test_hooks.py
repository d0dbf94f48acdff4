"""What the hooks tell the model through the real client, and when they are silent."""

import gzip
import time

import pytest

from tests.plugin.harness import clean_copy, says, wait_for
from tests.support.scripted_client import Turn, tool_use

ERROR = "ModuleNotFoundError: No module named 'invoice_totals'"
INSTRUCTION = "Never touch the ledger tables while you rework the export"
AT_START = "This project's history:"
ON_FAILURE = "This error has a verified fix here"
AFTER_COMPACTION = f'The user said: "{INSTRUCTION}"'
EVERY_HOOK = {AT_START, ON_FAILURE, AFTER_COMPACTION}


@pytest.fixture
def history(claude):
    session = claude.machine.session(claude.project)
    session.user("Fix the invoice import so that the tests pass")
    session.bash("pytest", ERROR, code=1)
    session.edit("billing.py")
    session.bash("pytest", "3 passed")
    session.reply("Renamed the import, and the tests pass.")
    claude.machine.text("index")


def fails(error):
    return Turn([tool_use("Bash", command=f'echo "{error}" >&2; exit 1')])


def heard(claude, *flags):
    """Which hooks spoke in a session that starts, meets the error and is compacted."""
    with claude.running("--allowedTools", "Bash", *flags) as say:
        sent = say(INSTRUCTION, fails(ERROR), says()).model_text()
        say("/compact", says("<summary>Some work was done.</summary>"))
        sent += say("Go on", says()).model_text()
    assert "Some work was done." in sent
    assert claude.hook_errors() == []
    spoken = {line for line in EVERY_HOOK if line in sent}
    assert ("<readback-data>" in sent) == bool(spoken)
    return spoken


def test_each_hook_reaches_the_model_and_none_is_read_back_into_the_index(claude, history):
    assert heard(claude) == EVERY_HOOK
    recorded = b"".join(path.read_bytes() for path in claude.machine.store.rglob("*.jsonl"))
    claude.machine.text("index")
    stored = claude.machine.stored_bytes()
    assert INSTRUCTION.lower().encode() in stored
    for line in (AT_START, ON_FAILURE, "before it was compacted"):
        assert line.encode() in recorded
        assert line.lower().encode() not in stored


def test_they_need_no_running_server(claude, history):
    assert heard(claude, "--strict-mcp-config") == EVERY_HOOK


def test_context_comes_again_after_clear_and_an_unknown_error_gets_none(claude, history):
    with claude.running("--allowedTools", "Bash") as say:
        say("/clear")
        sent = say("Build it", fails("KeyError: 'shipping_zone'"), says()).model_text()
    assert sent.count(AT_START) == 1
    assert ON_FAILURE not in sent


@pytest.mark.parametrize("pipe", ["tail -5", "head"])
def test_a_failure_that_a_pipe_hid_is_told_with_a_later_request(claude, history, pipe):
    (claude.project / "check.sh").write_text(f'echo "{ERROR}"; exit 1')
    piped = Turn([tool_use("Bash", command=f"sh check.sh 2>&1 | {pipe}")])
    with claude.running("--allowedTools", "Bash") as say:
        sent = say("Check it", piped, says()).model_text()
        for _ in range(40):
            if ON_FAILURE not in sent:
                time.sleep(0.5)
                sent = say("Go on", says()).model_text()
    assert sent.count(ON_FAILURE) == 1
    assert not claude.hook_errors()


def test_they_are_silent_while_readback_is_off(claude, history):
    claude.machine.text("off")
    assert heard(claude) == set()


def test_they_are_silent_in_a_hidden_project(claude, history):
    (claude.project / ".nobridge").touch()
    assert heard(claude) == set()


def test_each_has_a_setting_that_silences_it(claude, history):
    claude.machine.configure("[hooks]\nsession_start = false\ncompaction = false\nfixes = false\n")
    assert heard(claude) == set()


def test_with_no_history_only_the_sessions_own_words_come_back(claude):
    assert heard(claude) == {AFTER_COMPACTION}


def test_they_show_no_error_when_readback_cannot_be_installed(claude, history, tmp_path):
    claude.plugin = ["--plugin-dir", clean_copy(tmp_path / "new")]
    claude.env["UV_CACHE_DIR"] = str(tmp_path / "empty")
    assert heard(claude) == set()


def test_once_it_is_installed_they_need_no_uv(claude, history):
    claude.without_uv()
    assert heard(claude) == EVERY_HOOK


def test_a_session_is_archived_when_it_ends_with_no_call_and_no_server(claude):
    with claude.running("--strict-mcp-config") as say:
        say("Start on the invoices", says())
        claude.machine.configure("keep = true")  # Only now, since the start hook archives too.
        say(INSTRUCTION, says("The ledger tables stay as they are."))

    def is_archived():
        bundles = claude.machine.places.archive.glob("*.json.gz")
        return any(b"tables stay as" in gzip.decompress(path.read_bytes()) for path in bundles)

    wait_for(is_archived)
    assert claude.hook_errors() == []


def test_the_person_and_not_the_model_hears_that_archiving_has_stopped(claude):
    claude.machine.configure("keep = true\nexcludes = []")
    sent = claude.ask("Hello", says()).model_text()
    recorded = b"".join(path.read_bytes() for path in claude.machine.store.rglob("*.jsonl"))
    assert b"Sessions are not being archived" in recorded
    assert "not being archived" not in sent
