"""The hooks' command lines, in each shell that the client gives them to."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from readback.places import Places
from readback.privacy import switch
from tests.plugin.harness import REPOSITORY
from tests.support.real import require

pytestmark = pytest.mark.skipif(os.name == "nt", reason="lays out a POSIX machine")


def command_for(action):
    manifests = (REPOSITORY / "hooks/hooks.json", REPOSITORY / ".claude-plugin/plugin.json")
    events = [json.loads(path.read_bytes())["hooks"] for path in manifests]
    groups = [group for each in events for listed in each.values() for group in listed]
    commands = {hook["command"] for group in groups for hook in group["hooks"]}
    (command,) = [command for command in commands if command.endswith(f" {action}; exit 0")]
    return command


class Shell:
    def __init__(self, name, root, machine, uv_cache):
        self.name, self.program, self.root = name, require(name), root
        home = machine.home.with_name("a user")
        (home / "data").mkdir(parents=True)
        folders = [Path(require("uvx")).parent, Path(sys.base_prefix) / "bin", os.defpath]
        self.env = machine.places.environment() | {
            "PATH": os.pathsep.join(map(str, folders)),
            "HOME": str(home),
            "USERPROFILE": str(home),
            "UV_CACHE_DIR": str(uv_cache),
            "UV_OFFLINE": "1",
            "CLAUDE_PLUGIN_DATA": str(home / "data"),
            "AI_AGENT": "claude-code_2-1-358_harness",
            "CLAUDE_CODE_SESSION_ID": "new",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
        }

    def without_uv(self):
        (folder := Path(self.env["HOME"], "bin")).mkdir()
        (folder / "sh").symlink_to(require("sh"))
        self.env["PATH"] = str(folder)

    def run(self, action, **event):
        command, flags = command_for(action), ["-c"]
        if self.name == "pwsh":
            # As the client does it. On Windows, PowerShell has no `exec`.
            command = command.replace("${CLAUDE_PLUGIN_ROOT}", str(self.root))
            command = f"Remove-Item Function:exec; {command}"
            flags = ["-NoProfile", "-NonInteractive", "-Command"]
        done = subprocess.run(
            [self.program, *flags, command],
            env=self.env | {"CLAUDE_PLUGIN_ROOT": str(self.root)},
            input=json.dumps(event),
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "{}")

    def told(self):
        return self.run("check").get("systemMessage", "")

    def typed(self, command, arguments=""):
        said = self.run("command", command_name=f"readback:{command}", command_args=arguments)
        return said["reason"]


@pytest.fixture(params=["sh", "pwsh"])
def shell(request, plugin, machine, uv_cache):
    return Shell(request.param, plugin, machine, uv_cache)


def test_an_event_and_a_command_get_through_without_uv(shell, machine):
    session = machine.session().turn("Add backoff to webhook retries")
    shell.without_uv()
    said = shell.run("hook", hook_event_name="SessionStart", session_id="new", cwd=session.cwd)
    assert "backoff" in said["hookSpecificOutput"]["additionalContext"]
    assert 'exclude = ["café"]' in shell.typed("config", "set exclude café")


def test_a_missing_uv_is_told_once_and_on_asking(shell, fresh):
    shell.root = fresh
    shell.without_uv()
    assert "readback needs uv" in shell.told()
    assert shell.told() == ""
    assert "readback needs uv" in shell.typed("doctor")
    assert shell.run("hook") == {}


def test_a_failed_build_is_told_once(shell, fresh, tmp_path):
    shell.root, shell.env["UV_CACHE_DIR"] = fresh, str(tmp_path / "empty")
    assert "uv is set to be offline" in shell.told()
    assert shell.told() == ""


def test_an_old_client_is_told_once(shell):
    assert shell.told() == ""
    shell.env["AI_AGENT"] = "claude-code_2-1-153_harness"
    assert "claude update" in shell.told()
    assert shell.told() == ""


def test_the_switch_is_set_and_cleared(shell, machine):
    shell.without_uv()
    for word in ("on", "off", "on"):
        assert shell.run(word)["reason"].startswith(f"readback is {word}")
        assert switch.is_off(machine.places) == (word == "off")


def test_a_switch_that_cannot_be_set_says_so(shell, machine):
    machine.home.write_text("A file is in the way.")
    assert "/readback:off did not succeed" in shell.run("off")["reason"]


def test_on_windows_the_switch_is_in_the_users_folder(shell):
    shell.env |= {"OS": "Windows_NT", "READBACK_HOME": ""}
    shell.run("off")
    assert Path(shell.env["USERPROFILE"], ".readback", "off").exists()


@pytest.mark.parametrize(
    ("home", "data"), [("", ""), ("", "{}/xdg"), ("", "not/absolute"), ("~/it's", "{}/xdg")]
)
def test_sh_finds_the_home_that_readback_does(plugin, machine, uv_cache, monkeypatch, home, data):
    shell = Shell("sh", plugin, machine, uv_cache)
    shell.env |= {"READBACK_HOME": home, "XDG_DATA_HOME": data.format(shell.env["HOME"])}
    for name in ("HOME", "READBACK_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, shell.env[name])
    shell.run("off")
    assert switch.is_off(Places.find())
    assert Places.find().home.stat().st_mode & 0o077 == 0


def test_the_scripts_pass_shellcheck():
    scripts = [REPOSITORY / "hooks/run.sh", *(REPOSITORY / ".ci").iterdir()]
    subprocess.run([require("shellcheck"), *scripts], check=True)
