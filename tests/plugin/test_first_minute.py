"""What the real client tells a person whose machine is not ready, and that off works regardless."""

import pytest

import readback
from readback.places import lock
from readback.privacy import switch
from tests.plugin.harness import calls, says, wait_for
from tests.support.real import require


def no_uv(claude):
    claude.without_uv()


def old_uv(claude):
    claude.without_uv()
    for program in (claude.home / "bin" / name for name in ("uv", "uvx")):
        program.write_text('#!/bin/sh\n[ "$1" = --version ] || exit 2\necho uv-tool-uvx 0.4.30')
        program.chmod(0o755)


def broken_uv(claude):
    (claude.home / "uv.toml").write_text('offline = "sometimes"')
    claude.env["UV_CONFIG_FILE"] = str(claude.home / "uv.toml")


def stale_settings(claude):
    claude.env |= {"UV_PYTHON": "/gone/bin/python", "UV_ENV_FILE": "/gone/.env"}


def no_network(claude):
    claude.env["UV_CACHE_DIR"] = str(claude.home / "empty")


def status(claude):
    return claude.ask("/readback status", calls("get_status"), says()).tool_results()[0]["text"]


@pytest.mark.parametrize(
    ("spoil", "cause", "mend"),
    [
        (no_uv, "uv, which is not on PATH", "install.sh | sh"),
        (old_uv, "uv 0.6 or newer, and this is 0.4.30", "uv self update"),
        (broken_uv, "uv.toml", "until `uv cache dir` works"),
        (no_network, "uv is set to be offline", 'launch.py" doctor'),
    ],
)
def test_the_person_is_told_once_and_again_on_asking(claude, fresh, spoil, cause, mend):
    claude.plugin = ["--plugin-dir", fresh]
    spoil(claude)
    sent = [claude.ask("Hello", says()).model_text() for _ in range(2)]
    (notice,) = claude.notices()
    asked = claude.ask("/readback:doctor")
    assert (cause in notice, mend in notice) == (True, True), notice
    assert (cause in asked.stdout, mend in asked.stdout) == (True, True), asked.stdout
    assert cause not in "".join(sent)
    assert claude.hook_errors() == []


@pytest.mark.parametrize(("spoil", "said"), [(no_uv, "install.sh | sh"), (broken_uv, "uv.toml")])
def test_once_it_is_installed_doctor_runs_without_uv_and_says_what_is_wrong(claude, spoil, said):
    spoil(claude)
    shown = claude.ask("/readback:doctor").stdout
    assert ("SQLite" in shown, said in shown) == (True, True), shown


def test_trouble_that_comes_back_is_told_again(claude):
    sound = dict(claude.env)
    for is_broken in (True, False, True):
        claude.env = dict(sound)
        if is_broken:
            broken_uv(claude)
        claude.ask("Hello", says())
    assert len(claude.notices()) == 2


def test_a_first_start_that_works_says_nothing_whatever_uv_was_set_to(claude, fresh):
    claude.plugin = ["--plugin-dir", fresh]
    stale_settings(claude)
    claude.ask("Hello", says())
    assert f"readback {readback.__version__}" in status(claude)
    assert claude.notices() == claude.hook_errors() == []


def test_nothing_is_told_while_readback_is_off(claude):
    claude.machine.text("off")
    claude.without_uv()
    claude.ask("Hello", says())
    assert claude.notices() == []


def test_the_first_build_outlives_the_clients_limit_and_the_client(claude, fresh):
    claude.plugin = ["--plugin-dir", fresh]
    claude.env["MCP_TIMEOUT"] = "5000"
    claude.settings(disableAllHooks=True)  # So that it is the server that begins the build.
    (folder := fresh / ".tools" / "python").mkdir(parents=True)
    # The build takes for as long as its lock is held here.
    with lock(folder / "default.lock", wait=0), claude.running() as say:
        say("Hello", says())
        wait_for((claude.machine.store / "mcp-needs-auth-cache.json").exists)
    wait_for((folder / "default.ready").exists)


@pytest.mark.parametrize("hooks_disabled", [False, True])
@pytest.mark.parametrize("spoil", [no_uv, broken_uv, stale_settings, no_network])
def test_off_and_on_work_whatever_state_uv_is_in(claude, fresh, spoil, hooks_disabled):
    claude.plugin = ["--plugin-dir", fresh]
    claude.settings(disableAllHooks=hooks_disabled)
    claude.machine.text("off")
    spoil(claude)
    for word in ("on", "off"):
        result = claude.ask(f"/readback:{word}", flags=["--strict-mcp-config"])
        assert f"readback is {word}" in (result.model_text() if hooks_disabled else result.stdout)
        assert switch.is_off(claude.machine.places) == (word == "off")


@pytest.mark.parametrize("version", ["2.1.113", "2.1.128"])
def test_an_old_client_is_told_once_and_can_turn_it_off(claude, version):
    """The first loads none of hooks.json, and the second knows no `args`."""
    claude.binary = require(f"claude-{version}")
    for _ in range(2):
        claude.ask("Hello", says())
    assert claude.notices() == ["readback needs Claude Code 2.1.154 or newer. Run `claude update`."]
    claude.ask("/readback:off")
    assert switch.is_off(claude.machine.places)
