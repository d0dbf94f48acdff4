"""Sessions that the real client wrote, against what the script that drove it says happened."""

import json
import re
import tarfile
from pathlib import Path

import pytest

from readback import periods
from readback.transcripts import live

with tarfile.open(Path(__file__).parent / "data" / "captured.tar.xz") as archive:
    TRUTH = json.load(archive.extractfile("captured/truth.json"))["sessions"]
    # One folder is left out: its 207 characters are more than Windows can unpack.
    SESSIONS = [s for s in TRUTH if f"captured/{s['transcript']}" in archive.getnames()]
CAPTURED_AT = 1_798_891_800_000
STATES = {
    "completed": "done",
    "api_error": "error",
    "interrupted": "interrupted",
    "permission_rejected": "interrupted",
    "closed_at_permission_prompt": "cut_off",
    "killed_at_permission_prompt": "cut_off",
    "running_tool": "running",
    "ended_on_question": "asked",
    "waiting_permission": "waiting_permission",
    "waiting_question": "waiting_question",
    "waiting_plan_approval": "waiting_plan",
}
OUTCOMES = {
    "ok": "ok|no matches|outlived its timeout|ok in background",
    "failed": "failed|killed by timeout|failed in background",
    "refused": "rejected|denied",
    "interrupted": "interrupted",
    "pending": "never answered|running|awaiting permission",
}
each_session = pytest.mark.parametrize("truth", SESSIONS, ids=lambda truth: truth["name"])


@pytest.fixture(autouse=True)
def as_at_capture(monkeypatch):
    alive = {s["pid"] for s in TRUTH if s.get("process_alive_at_capture")}
    monkeypatch.setattr(live, "is_alive", lambda process: process.pid in alive)
    monkeypatch.setattr(live.Process, "is_out_of_sight", False)
    monkeypatch.setattr(periods, "now", lambda: CAPTURED_AT)


def test_every_transcript_is_one_session_and_nothing_is_unknown(captured):
    assert {item["session"] for item in captured.items("sessions")} == {
        s["session_id"] for s in SESSIONS
    }
    (status,) = captured.items("status")
    assert (status["sessions"], status["unknown"], status["damage"]) == (40, {}, {})


@each_session
def test_project_title_and_state(captured, truth):
    (item,) = captured.items("sessions", "--session", truth["session_id"])
    assert item["project"] == truth["cwd"].partition("/.claude/worktrees/")[0]
    assert item["title"] == (
        truth.get("custom_title") or truth["title"] or truth["typed_prompts"][0]
    )
    assert item["state"] == STATES[truth["end_state"]]
    assert item["question"] == truth.get("question", item["question"])


@each_session
def test_typed_prompts_and_which_were_abandoned(captured, truth):
    turns = captured.items("read", truth["session_id"])
    prompts = [turn for turn in turns if turn["kind"] == "prompt"]

    def spelt_alike(text):
        text = re.sub(r"\[paste\]|checkout p99 above 2s PASTE-INLINE-MARKER", "<paste>", text)
        return " ".join(re.sub(r"\[Image #\d\]", "<image>", text).split())

    assert [spelt_alike(turn["text"]) for turn in prompts] == truth["typed_prompts"]
    assert [turn["text"] for turn in prompts if turn["rewound"]] == truth.get(
        "abandoned_prompts", []
    )
    other_words = [turn["text"] for turn in turns if turn["role"] == "user" and turn not in prompts]
    assert other_words == [*truth.get("rejection_feedback", []), *truth.get("answers", {}).values()]


@each_session
def test_file_changes(captured, truth):
    changes = captured.items("files", "--session", truth["session_id"], "--all")
    assert sorted(
        (c["path"], c["change"], c["tool"], c["subagent"], c["rewound"])
        for c in changes
        if c["outcome"] == "ok"
    ) == sorted(
        (c["path"], c["op"], c["tool"], c["by"] == "subagent", c.get("undone_by_rewind", False))
        for c in truth["files_changed"]
    )
    assert {c["id"] for c in changes if c["outcome"] != "ok"} == {
        c["tool_use_id"] for c in truth["failed_file_edits"]
    }


@each_session
def test_commands(captured, truth):
    found = captured.items("commands", "--session", truth["session_id"])[::-1]
    assert [(c["command"], c["by"]) for c in found] == [
        (c["command"], c["by"]) for c in truth["commands"]
    ]
    for item, expected in zip(found, truth["commands"], strict=True):
        assert re.fullmatch(OUTCOMES[item["outcome"]], expected["outcome"])
        assert item["id"] == expected.get("tool_use_id", item["id"])
        unrecorded = expected["by"] == "user" or expected["outcome"] == "no matches"
        as_reported = 143 if "note" in expected else expected["exit_code"]
        assert item["exit_code"] == (None if unrecorded else as_reported)


@each_session
def test_open_tasks_and_pull_requests(captured, truth):
    (summary,) = captured.items("summary", truth["session_id"])
    assert summary["todos"] == truth.get("open_tasks", [])
    assert summary["prs"] == ([truth["pr_url"]] if "pr_url" in truth else [])


def test_thinking_marked_pastes_and_hook_output_are_not_stored(captured):
    captured.text("index")
    stored = captured.stored_bytes()
    assert b"paste-inline-marker" in stored
    for marker in (b"thinking-marker", b"paste-big-marker", b"paste-small-marker", b"hook-marker"):
        assert marker not in stored


def test_spilled_output_is_read_whole(captured):
    (command,) = captured.items("commands", "row %g settled")
    assert captured.items("show", command["id"])[0]["output"].count("settled") == 3000
