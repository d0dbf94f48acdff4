"""The slash commands, the skill and the permission rule, with the real client."""

import json
import re
import subprocess
import sys

import pytest

from readback.catalog import BY_NAME
from tests.plugin.harness import REPOSITORY, RULE, calls, launch, says
from tests.support.scripted_client import Turn, tool_use

USER_ONLY = ("off", "on", "config", "forget", "doctor", "export", "export-mcpb", "secrets", "sync")


def typed(machine, plugin, command, arguments):
    """What the hook shows for a user-only command, without a client."""
    done = subprocess.run(
        [sys.executable, "-I", plugin / "scripts" / "slash_command.py"],
        input=json.dumps({"command_name": f"readback:{command}", "command_args": arguments}),
        env=machine.places.environment() | {"SYSTEMROOT": "C:\\Windows"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return json.loads(done.stdout)["reason"]


@pytest.mark.parametrize("path", ["commands/readback.md", "skills/history/SKILL.md"])
def test_the_prompts_name_only_tools_that_exist(path):
    prompt = (REPOSITORY / path).read_text(encoding="utf-8")
    named = set(re.findall(r"`([a-z]+(?:_[a-z]+)+)`", prompt))
    assert len(named) > 9
    assert named <= set(BY_NAME)


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        ('"it\'s $HOME"', ["it's $HOME"]),
        ("it's o'clock", ["it's", "o'clock"]),
        (r'C:\work\client* "D:\my work\"', [r"C:\work\client*", "D:\\my work\\"]),
        ("“my café” 'a b'  c ", ["my café", "a b", "c"]),
        ('[ "a b", "c" ]', ["a b", "c"]),
        ("$(id) `id` ; | >x", ["$(id)", "`id`", ";", "|", ">x"]),
        ('""', []),
    ],
)
def test_arguments_arrive_as_they_were_typed(machine, plugin, value, stored):
    assert "is done" in typed(machine, plugin, "config", f"set exclude {value}")
    assert machine.items("config", "get", "exclude")[0]["value"] == stored


def test_a_wrong_argument_is_explained_in_terms_of_the_slash_command(machine, plugin):
    shown = typed(machine, plugin, "forget", "--everything")
    assert "did not succeed" in shown
    assert "`/readback:forget --help`" in shown


def test_secrets_are_listed_for_the_person(machine, plugin):
    machine.session().turn("The login is user: app, password: postgres")
    assert "1 credential in the transcripts" in typed(machine, plugin, "secrets", "")


def test_a_free_question_reaches_the_model_as_text(claude):
    result = claude.ask("/readback what's in $HOME? !`touch ran`", says())
    assert "<request>what's in $HOME?" in result.model_text()
    assert not (claude.project / "ran").exists()


def test_continue_hands_the_last_sessions_open_request_to_the_present_one(claude):
    earlier = claude.machine.session(claude.project).work("Round the totals", "totals.py")
    earlier.user("Now print the labels in bold")
    claude.settings(permissions={"allow": [RULE]})
    result = claude.ask("/readback continue", calls("get_session_summary", on="`continue`"), says())
    (summary,) = result.tool_results()
    assert 'Last request: "Now print the labels in bold" (not answered' in summary["text"]


def test_the_user_only_commands_work_without_the_model(claude):
    kept = claude.machine.session().turn("Add backoff to webhook retries")
    claude.machine.session().turn("Draft the customer's apology letter")
    with claude.running() as say:

        def shown(line):
            result = say(line)
            assert result.model_requests() == []
            return result.stdout

        assert "is done" in shown('/readback:config set exclude "it\'s $HOME"')
        assert claude.machine.items("config", "get", "exclude")[0]["value"] == ["it's $HOME"]
        assert "Forgot 1 session" in shown("/readback:forget customer's apology")
        assert [item["session"] for item in claude.machine.items("sessions")] == [kept.id]
        assert "apology" not in say("Rename the ledger table", says()).model_text()
        assert len(claude.machine.items("sessions")) == 2
        assert "Forgot 1 session" in shown("/readback:forget current")
        assert [item["session"] for item in claude.machine.items("sessions")] == [kept.id]


def test_doctor_and_export_mcpb_work_from_the_plugin(claude):
    assert "SQLite" in claude.ask("/readback:doctor").stdout
    assert "is done" in claude.ask('/readback:export-mcpb "my bundle.mcpb"').stdout
    assert (claude.project / "my bundle.mcpb").is_file()


def test_sync_takes_its_arguments(claude, plugin, uv_cache):
    assert launch(plugin, "sync", "--help", UV_CACHE_DIR=uv_cache).returncode == 0
    claude.machine.session().turn("Add backoff to webhook retries")
    target = claude.home / "it's $HOME"
    target.mkdir()
    ready = claude.ask(f'/readback:sync init "{target}" --machine="laptop"')
    assert "/readback:config set sync.projects" in ready.stdout
    claude.ask("/readback:config set sync.projects shop")
    pushed = claude.ask("/readback:sync push")
    assert "is done" in pushed.stdout
    assert list(target.rglob("*.age"))
    assert ready.model_requests() == pushed.model_requests() == []


@pytest.mark.parametrize("hooks_disabled", [False, True])
def test_off_and_on_reach_a_running_server(claude, hooks_disabled):
    claude.settings(disableAllHooks=hooks_disabled)
    with claude.running("--allowedTools", RULE) as say:

        def status():
            return say("Status?", calls("get_status"), says()).tool_results()[-1]

        assert not status()["is_error"]
        say("/readback:off")
        refusal = status()
        assert refusal["is_error"]
        assert "/readback:on" in refusal["text"]
        say("/readback:on")
        assert not status()["is_error"]


def test_a_withheld_diff_names_the_slash_command_that_allows_it(claude):
    edit = claude.machine.session("/work/other").edit("billing.py")
    result = claude.ask("/readback show me", calls("show_operation", id=edit), says())
    assert "/readback:config set diffs all" in result.tool_results()[0]["text"]


def test_the_model_is_neither_offered_the_user_only_commands_nor_able_to_run_them(claude):
    claude.machine.text("off")
    attempts = [tool_use("Skill", skill=f"readback:{name}") for name in USER_ONLY]
    result = claude.ask("Hello", Turn(attempts), says())
    offered = re.findall(r"^- (readback\S*):", result.model_text(0), re.MULTILINE)
    assert offered == ["readback:history"]
    refusals = [answer["text"] for answer in result.tool_results()]
    assert len(refusals) == len(USER_ONLY)
    assert all("disable-model-invocation" in refusal for refusal in refusals)
    assert "readback is off" in claude.machine.run("status").err


def test_the_skill_loads_without_approval_and_leads_to_a_tool_call(claude):
    claude.machine.session().turn("Add an idempotency key to the payment webhook")
    claude.settings(permissions={"allow": [RULE]})
    result = claude.ask(
        "When did we stop double charging?",
        Turn([tool_use("Skill", skill="readback:history")], when="- readback:history: Looks up"),
        calls("search_history", on="# Looking up history", query="charging", also=["idempotency"]),
        says(),
    )
    skill, search = result.tool_results()
    assert not skill["is_error"]
    assert "idempotency key to the payment webhook" in search["text"]


@pytest.mark.parametrize(("rule", "allowed"), [(RULE, True), ("mcp__readback", False)])
def test_only_the_documented_permission_rule_allows_the_tools(claude, rule, allowed):
    claude.settings(permissions={"allow": [rule]})
    (answer,) = claude.ask("Status?", calls("get_status"), says()).tool_results()
    assert answer["is_error"] is not allowed
    assert ("permission" in answer["text"]) is not allowed
