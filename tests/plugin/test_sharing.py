"""`readback resume` and /readback:export, with the real client."""

import json
from pathlib import Path

from tests.plugin.harness import says
from tests.support.machine import READBACK
from tests.support.screen import ENTER, Terminal
from tests.support.scripted_client import API_KEY, MockAPI, Result, client_env


def skip_first_run_dialogs(claude):
    state = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [API_KEY[-20:]]},
        "projects": {str(claude.project): {"hasTrustDialogAccepted": True}},
    }
    (claude.machine.store / ".claude.json").write_text(json.dumps(state))


def test_the_picker_hands_over_to_the_client_which_carries_on_in_the_sessions_folder(claude):
    claude.plugin = []
    claude.ask("Name the importer", says("It is called walrus."))
    claude.ask("Plan the release", says("It ships on Friday."))
    skip_first_run_dialogs(claude)
    with MockAPI([says("Still the same one.")]) as api:
        env = client_env(claude.home, api.url) | claude.env
        env["PATH"] = f"{Path(claude.binary).parent}:{env['PATH']}"
        with Terminal([*READBACK, "resume"], env, cwd=claude.home, rows=40) as terminal:
            terminal.shows("Recent")
            terminal.type(f"walrus{ENTER}")
            terminal.shows("Claude Code", "It is called walrus.", without="esc quit")
            terminal.type("Which name was it?")
            terminal.shows("Which name was it?")
            terminal.type(ENTER)
            terminal.shows("Still the same one.")
        sent = Result(0, "", "", api.requests, 0).model_text()
    assert "It is called walrus." in sent
    assert f"working directory: {claude.project}" in sent
    assert "Friday" not in sent


def test_the_slash_command_exports_the_current_session_and_tells_the_model_nothing(claude):
    with claude.running() as say:
        say("Name the importer", says("It is called **walrus**."))
        result = say("/readback:export current --format html")
    (page,) = claude.project.glob("readback-*.html")
    assert f"Wrote {page}" in result.stdout
    assert not result.model_requests()
    assert "<strong>walrus</strong>" in page.read_text(encoding="utf-8")
