import json
import os
import shutil
from pathlib import Path

import pytest

from readback.catalog import TOOLS
from tests.packaging.person import PROMPT, REPOSITORY, ask, desktop_config, run, scratch_home
from tests.support import scripted_client
from tests.support.machine import READBACK
from tests.support.real import require
from tests.support.scripted_client import MockAPI, Turn, client_env, text, tool_use


def entry_of(person):
    return json.loads(desktop_config(person.home).read_bytes())["mcpServers"]["readback"]


def test_the_desktop_entry_starts_with_a_bare_path_after_the_cache_is_gone(person, wheel, tmp_path):
    person.env |= {"UV_CACHE_DIR": str(tmp_path / "cache"), "UV_LINK_MODE": "symlink"}
    assert "would register" in person.uvx(wheel, "install", "desktop", "--dry-run")
    assert not person.machine.home.exists()
    person.uvx(wheel, "install", "desktop")
    assert "already registered" in person.uvx(wheel, "install", "desktop")
    shutil.rmtree(tmp_path / "cache")

    entry = entry_of(person)
    # The client's working folder is not ours, and may hold anything.
    (tmp_path / "json.py").write_text("raise SystemExit(9)")
    env = {**scratch_home(person.home), "PATH": "/usr/bin:/bin", **entry["env"]}
    _, (briefing,) = ask(entry["command"], entry["args"], env, ("get_briefing", {}), cwd=tmp_path)
    assert PROMPT in briefing

    person.run(*READBACK, "uninstall", "--purge")
    assert not person.machine.home.exists()


def test_a_uv_tool_is_registered_as_it_is(person, wheel):
    tools = person.home / "tools"
    person.env |= {"UV_TOOL_DIR": str(tools), "UV_TOOL_BIN_DIR": str(person.home / "bin")}
    person.run(require("uv"), "tool", "install", wheel)
    person.run(person.home / "bin" / "readback", "install", "desktop")
    assert Path(entry_of(person)["command"]).is_relative_to(tools)
    assert not person.machine.home.exists()


@pytest.fixture
def with_client(person):
    """Runs a command beside the real client, with a clean environment."""
    if os.name == "nt":
        pytest.skip("the scripted client runs on POSIX systems only")
    path = os.pathsep.join([str(Path(require("claude")).parent), os.environ["PATH"]])
    with MockAPI() as api:
        env = client_env(person.home, api.url) | person.machine.places.environment()
        yield lambda *command: run(*command, env=env | {"PATH": path}, cwd=person.home)


def test_the_real_client_has_the_tools_after_install_and_not_after_uninstall(person, with_client):
    def converse(*turns):
        return scripted_client.run(
            require("claude"),
            ["-p", "What happened?", "--allowedTools", "mcp__readback"],
            [*turns, Turn([text("Done.")])],
            home=person.home,
            env=person.machine.places.environment() | {"ENABLE_TOOL_SEARCH": "false"},
        )

    with_client("claude", "mcp", "add", "--scope", "user", "other", "--", "true")
    assert '"mcp__readback"' in with_client(*READBACK, "install", "code")
    assert "already registered" in with_client(*READBACK, "install", "code")
    assert "the entry starts" in with_client(*READBACK, "doctor")
    installed = converse(Turn([tool_use("mcp__readback__get_briefing")]))
    assert {f"mcp__readback__{tool.name}" for tool in TOOLS} <= set(installed.tool_names())
    assert PROMPT in installed.tool_results()[0]["text"]

    with_client(*READBACK, "uninstall", "code")
    assert not [name for name in converse().tool_names() if "readback" in name]
    assert "other" in with_client("claude", "mcp", "list")


def test_the_real_plugin_is_noticed_instead_of_doubled(person, with_client):
    plugin = person.home / "plugin"
    shutil.copytree(REPOSITORY / ".claude-plugin", plugin / ".claude-plugin")
    with_client("claude", "plugin", "marketplace", "add", plugin)
    with_client("claude", "plugin", "install", "readback@readback")
    assert '"mcp__plugin_readback_readback"' in with_client(*READBACK, "install", "code")
    assert "not registered" in with_client(*READBACK, "uninstall", "code")
