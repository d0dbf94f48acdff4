import json
import os
import shutil
import sys

import pytest

SERVE = ["-E", "-P", "-m", "readback", "serve"]


class FakeClaude:
    """Answers in the real client's words. tests/packaging runs the real one."""

    def __init__(self, fp, program):
        self._fp, self._program = fp, program

    def answers(self, *words, **reply):
        self._fp.register([self._program, *words, self._fp.any()], **reply)

    def has(self, command="", args="", env=None, plugins=()):
        self.answers("plugin", "list", stdout=json.dumps(list(plugins)))
        if not command:
            self.answers("mcp", "get", returncode=1, stderr='No MCP server named "readback".')
            return
        lines = ["readback:", f"  Command: {command}", f"  Args: {args}", "  Environment:"]
        lines += [f"    {k}={v}" for k, v in (env or {}).items()]
        self.answers("mcp", "get", stdout="\n".join(lines))

    def changes(self):
        return [call[2:] for call in map(list, self._fp.calls) if call[2] in ("add", "remove")]


@pytest.fixture
def claude(machine, fp, tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    (folder / ("claude.exe" if os.name == "nt" else "claude")).touch(0o700)
    (machine.store / ".claude.json").touch()
    monkeypatch.setenv("PATH", str(folder))
    return FakeClaude(fp, shutil.which("claude"))


def test_it_adds_at_user_scope_and_prints_the_rule(machine, claude):
    claude.has(plugins=[{"id": "readback@readback"}, {"id": "other@readback", "enabled": True}])
    claude.answers("mcp", "add")
    assert '"mcp__readback"' in machine.text("install", "code")
    env = [w for pair in machine.places.environment().items() for w in ("--env", "=".join(pair))]
    assert claude.changes() == [
        ["add", "--scope", "user", "readback", *env, "--", sys.executable, *SERVE]
    ]


def test_an_entry_that_is_right_is_left(machine, claude):
    claude.has(sys.executable, " ".join(SERVE), machine.places.environment())
    assert "already registered" in machine.text("install", "code")
    assert not claude.changes()


def test_a_stale_entry_is_replaced_and_keeps_its_options(machine, claude):
    claude.has("/old/readback", "serve --claude-dir /a b --allow-diffs true", {"K": "[REDACTED]"})
    claude.answers("mcp", "remove")
    claude.answers("mcp", "add")
    machine.text("install", "code")
    removed, added = claude.changes()
    assert removed == ["remove", "--scope", "user", "readback"]
    assert added[-5:] == ["serve", "--claude-dir", "/a b", "--allow-diffs", "true"]
    assert "K=[REDACTED]" not in added


def test_the_earlier_entry_is_put_back_when_the_new_one_is_refused(machine, claude):
    claude.has("/old/readback", "serve")
    claude.answers("mcp", "remove")
    claude.answers("mcp", "add", returncode=1, stderr="Not allowed by policy")
    claude.answers("mcp", "add")
    ran = machine.run("install", "code")
    assert (ran.status, "Not allowed by policy" in ran.err) == (1, True)
    assert claude.changes()[-1][-2:] == ["/old/readback", "serve"]


def test_the_plugin_is_not_doubled_and_has_its_own_rule(machine, claude):
    claude.has("/old/readback", "serve", plugins=[{"id": "readback@work", "enabled": True}])
    text = machine.text("install", "code")
    assert '"mcp__plugin_readback_readback"' in text
    assert "`readback uninstall code`" in text
    assert not claude.changes()


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_dry_run_only_asks(machine, claude, command):
    claude.has("/old/readback", "serve")
    assert "would" in machine.text(command, "code", "--dry-run")
    assert not claude.changes()


def test_a_config_that_the_client_cannot_parse_stops_it(machine, claude):
    claude.answers("mcp", "get", returncode=1, stderr="Configuration error: JSON Parse error")
    ran = machine.run("install", "code")
    assert (ran.status, "JSON Parse error" in ran.err) == (1, True)
    assert not claude.changes()


def test_uninstall_removes_the_entry_and_points_at_the_plugin(machine, claude):
    claude.has("/old/readback", "serve", plugins=[{"id": "readback@readback", "enabled": True}])
    claude.answers("mcp", "remove")
    assert "claude plugin uninstall" in machine.text("uninstall", "code")
    assert claude.changes() == [["remove", "--scope", "user", "readback"]]


def test_another_server_of_the_same_name_is_left(machine, claude):
    claude.has("/usr/bin/speak", "--stdio")
    assert "another program" in machine.text("uninstall", "code")
    assert not claude.changes()
