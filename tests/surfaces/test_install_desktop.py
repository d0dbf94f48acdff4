import json
import os
import platform
import sys

import pytest

from tests.packaging.person import desktop_config, scratch_home

OTHERS = {
    "theme": "dunkel ☾ \ud83d",
    "mcpServers": {"notes": {"command": "notes", "env": {"TOKEN": "hunter2"}}, "far": {"url": "x"}},
}
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


@pytest.fixture
def config(tmp_path, monkeypatch):
    for name, value in (scratch_home(tmp_path) | {"PATH": ""}).items():
        monkeypatch.setenv(name, value)
    path = desktop_config(tmp_path)
    path.parent.mkdir(parents=True)
    return path


def entry(config):
    return json.loads(config.read_bytes())["mcpServers"]["readback"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_install_then_uninstall_keeps_everything_else_and_backs_up_each_time(machine, config):
    config.write_text(original := json.dumps(OTHERS))
    assert ".bak" in machine.text("install", "desktop")
    assert entry(config) == {
        "command": sys.executable,
        "args": ["-E", "-P", "-m", "readback", "serve"],
        "env": machine.places.environment(),
    }
    installed = config.read_bytes()
    machine.text("uninstall", "desktop")
    assert json.loads(config.read_bytes()) == OTHERS
    backups = sorted(config.parent.glob("*.bak"))
    assert [path.read_bytes() for path in backups] == [original.encode(), installed]


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_second_run_changes_nothing(machine, config, command):
    machine.text("install", "desktop")
    machine.text(command, "desktop")
    before = contents(config.parent)
    machine.text(command, "Desktop")
    assert contents(config.parent) == before


def test_a_dry_run_changes_nothing(machine, config, tmp_path):
    assert "would register" in machine.text("install", "all", "--dry-run")
    assert not contents(tmp_path)
    machine.text("install", "desktop")
    before = contents(tmp_path)
    assert "would remove" in machine.text("uninstall", "--dry-run")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_read(machine, config, encoding):
    config.write_text(json.dumps(OTHERS, indent=4), encoding, newline="\r\n")
    machine.text("install", "desktop")
    document = json.loads(config.read_text("utf-8"))
    del document["mcpServers"]["readback"]
    assert document == OTHERS


@pytest.mark.parametrize("text", ["", " \n", "{}", '{"mcpServers": null}'])
def test_a_file_with_no_servers_yet_is_filled_in(machine, config, text):
    config.write_text(text)
    machine.text("install", "desktop")
    assert entry(config)["command"] == sys.executable


@pytest.mark.parametrize("command", ["install", "uninstall"])
@pytest.mark.parametrize(
    "raw",
    [
        b'{"mcpServers": {"a": {"env": {"TOKEN": "hunter2"}},}}',
        b"// mine\n{}",
        b"[]",
        b'{"mcpServers": []}',
        b'{"mcpServers": {"readback": 3}}',
        b'{"mcpServers": {"a": {}}, "mcpServers": {"b": {}}}',
        b'{"name": "\xe9"}',
    ],
)
def test_a_file_that_cannot_be_parsed_is_refused_and_left(machine, config, command, raw):
    config.write_bytes(raw)
    ran = machine.run(command, "desktop")
    assert ran.status == 1
    assert f"{config.name} was left as it is" in ran.err
    assert "hunter2" not in ran.err
    assert contents(config.parent) == {config: raw}


def test_another_server_of_the_same_name_is_neither_replaced_nor_removed(machine, config):
    config.write_text(json.dumps({"mcpServers": {"readback": {"command": "speak"}}}))
    assert "another server named readback" in machine.run("install", "desktop").err
    assert "another program" in machine.text("uninstall", "desktop")
    assert entry(config) == {"command": "speak"}


def test_an_earlier_entry_is_renewed_with_the_users_own_additions(machine, config):
    args = ["--from", "/old", "readback", "serve", "--allow-diffs", "true"]
    earlier = {"command": "uvx", "args": args, "env": {"TOKEN": "hunter2"}, "note": "mine"}
    config.write_text(json.dumps({"mcpServers": {"readback": earlier}}))
    assert "hunter2" not in machine.text("install", "desktop")
    assert entry(config) == {
        "command": sys.executable,
        "args": ["-E", "-P", "-m", "readback", "serve", "--allow-diffs", "true"],
        "env": {"TOKEN": "hunter2", **machine.places.environment()},
        "note": "mine",
    }


def test_only_places_that_were_chosen_are_carried_and_as_absolute_paths(
    machine, config, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    machine.text("install", "desktop", CLAUDE_CONFIG_DIR="", READBACK_HOME="")
    assert "env" not in entry(config)
    machine.text("install", "desktop", CLAUDE_CONFIG_DIR="", READBACK_HOME="my data")
    assert entry(config)["env"] == {"READBACK_HOME": str(tmp_path / "my data")}


@posix
def test_a_linked_config_stays_a_link_with_its_mode(machine, config, tmp_path):
    (real := tmp_path / "dotfiles.json").write_text("{}")
    real.chmod(0o640)
    config.symlink_to(real)
    machine.text("install", "desktop")
    assert config.is_symlink()
    assert (entry(real)["command"], real.stat().st_mode & 0o777) == (sys.executable, 0o640)


def test_an_installed_bundle_is_not_doubled(machine, config):
    (folder := config.parent / "Claude Extensions" / "any").mkdir(parents=True)
    (folder / "manifest.json").write_text('{"name": "readback"}')
    assert "bundle is installed" in machine.text("install", "desktop")
    assert not config.exists()


PACKAGED = "AppData/Local/Packages/Claude_abc123/LocalCache/Roaming/Claude"


@pytest.mark.parametrize(
    ("system", "existing", "expected"),
    [
        ("Darwin", [], "Library/Application Support/Claude"),
        ("Linux", [], ".config/Claude"),
        ("Windows", [], "AppData/Roaming/Claude"),
        ("Windows", [PACKAGED, "AppData/Roaming/Claude"], PACKAGED),
    ],
)
def test_each_system_has_its_own_folder(
    machine, config, tmp_path, monkeypatch, system, existing, expected
):
    monkeypatch.setattr(platform, "system", lambda: system)
    for folder in existing:
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / config.name).write_text("{}")
    machine.text("install", "desktop")
    assert entry(tmp_path / expected / config.name)["command"] == sys.executable


def test_all_does_without_claude_but_code_does_not(machine, config):
    assert "Claude Code: skipped" in machine.text("install", "all")
    assert entry(config)["command"] == sys.executable
    ran = machine.run("install", "code")
    assert ran.status == 1
    assert "`claude` is not on PATH" in ran.err
