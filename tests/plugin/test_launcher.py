"""server/launch.py and scripts/run.py, with the real uv and no client."""

import ast
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import psutil
import pytest

import readback
from tests.plugin.harness import REPOSITORY, launch, set_version, wait_for
from tests.support.real import require

VERSION = f"readback {readback.__version__}\n"


def interpreter(root, name="default"):
    return next((root / ".tools" / "python" / name).glob("[bS]*/python*"))


def start_event(session):
    return json.dumps({"hook_event_name": "SessionStart", "session_id": "new", "cwd": session.cwd})


@pytest.mark.parametrize(
    "path", ["server/launch.py", "server/prepare.py", "scripts/run.py", "scripts/slash_command.py"]
)
def test_the_scripts_suit_an_old_python(path):
    tree = ast.parse((REPOSITORY / path).read_bytes(), feature_version=(3, 6))
    imported = {a.name for n in ast.walk(tree) if isinstance(n, ast.Import) for a in n.names}
    imported |= {n.module for n in ast.walk(tree) if isinstance(n, ast.ImportFrom)}
    assert imported - sys.stdlib_module_names <= {"launch", "readback.__main__"}


def test_a_first_start_keeps_standard_input_and_an_edit_takes_effect(fresh, uv_cache, machine):
    session = machine.session()
    session.user("Fix the import")
    session.bash("pytest", "ModuleNotFoundError: No module named 'invoice_totals'", code=1)
    session.edit("billing.py")
    session.bash("pytest", "3 passed")
    offline = {"UV_CACHE_DIR": uv_cache, "UV_OFFLINE": "1", **machine.places.environment()}
    asked = launch(fresh, "fix", "-", stdin="No module named 'invoice_totals'", **offline)
    assert "billing.py" in asked.stdout, asked.stderr

    set_version(fresh, "99.0.0")
    assert launch(fresh, "--version", **offline).stdout == "readback 99.0.0\n"


def test_it_is_installed_once_and_then_needs_neither_the_cache_nor_the_network(fresh, tmp_path):
    cache = tmp_path / "cache"
    hook = launch(fresh, "hook", stdin="{}", UV_CACHE_DIR=cache)
    assert (hook.returncode, hook.stdout, hook.stderr) == (0, "", "")
    assert not (fresh / ".tools").exists()

    stranded = launch(fresh, "--version", UV_CACHE_DIR=cache, UV_OFFLINE="1")
    assert stranded.returncode == 1
    assert "needs the network once, and uv is set to be offline" in stranded.stderr

    # None of these settings is in the way, and the last would tie the packages to the cache.
    (tmp_path / "uv.toml").write_text('no-build = true\nno-cache = true\nlink-mode = "symlink"')
    first = launch(fresh, "--version", UV_CACHE_DIR=cache, UV_CONFIG_FILE=tmp_path / "uv.toml")
    assert first.stdout == VERSION, first.stderr
    shutil.rmtree(cache)
    assert "Waiting on you" in launch(fresh, "demo", UV_CACHE_DIR=cache, UV_OFFLINE="1").stdout


def test_a_copy_of_an_installed_folder_runs_its_own_code(plugin, uv_cache, tmp_path):
    copy = shutil.copytree(plugin, tmp_path / "copy", symlinks=True, ignore=lambda *_: ["s3"])
    set_version(copy, "99.0.0")
    assert launch(copy, "--version", UV_CACHE_DIR=uv_cache).stdout == "readback 99.0.0\n"
    assert launch(plugin, "--version", UV_CACHE_DIR=uv_cache).stdout == VERSION


def test_starts_that_come_together_share_one_build(fresh, uv_cache):
    with ThreadPoolExecutor() as pool:
        starts = [pool.submit(launch, fresh, "--version", UV_CACHE_DIR=uv_cache) for _ in range(3)]
    assert [start.result().stdout for start in starts] == [VERSION] * 3


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_a_build_outlives_the_start_that_began_it_and_all_below_that(fresh, uv_cache):
    folder = fresh / ".tools" / "python"
    command = [sys.executable, "-I", fresh / "server" / "launch.py", "--version"]
    env = os.environ | {"UV": require("uv"), "UV_CACHE_DIR": str(uv_cache)}
    with psutil.Popen(command, env=env, start_new_session=True) as start:
        wait_for((folder / "default" / "pyvenv.cfg").exists)
        for process in start.children(recursive=True):
            process.kill()
        os.killpg(start.pid, signal.SIGKILL)
    assert not (folder / "default.ready").exists()
    wait_for((folder / "default.ready").exists)


def test_pins_that_are_too_new_for_uv_are_told_with_the_way_to_allow_them(fresh, uv_cache):
    refused = launch(fresh, "--version", UV_CACHE_DIR=uv_cache, UV_EXCLUDE_NEWER="2025-01-01")
    assert "exclude-newer setting" in refused.stderr
    (day,) = re.findall(r"with UV_EXCLUDE_NEWER=(\S+) set", refused.stderr)
    assert launch(fresh, "--version", UV_CACHE_DIR=uv_cache, UV_EXCLUDE_NEWER=day).stdout == VERSION


def test_an_index_that_cannot_be_reached_is_named_without_its_password(fresh, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        index = f"http://ada:marmalade@127.0.0.1:{closed.getsockname()[1]}/simple"
        variables = {"UV_CACHE_DIR": tmp_path / "empty", "UV_HTTP_RETRIES": 0}
        said = launch(fresh, "--version", UV_DEFAULT_INDEX=index, **variables).stderr
    assert "uv cannot reach it" in said
    assert "127.0.0.1" in said
    assert "marmalade" not in said


def test_the_pins_are_two_weeks_old():
    header = (REPOSITORY / "constraints.txt").read_text()
    (day,) = re.findall(r"--exclude-newer (\S+)", header)
    assert date.today() - date.fromisoformat(day) >= timedelta(weeks=2)


def test_a_warm_start_does_not_need_uv(plugin, monkeypatch):
    monkeypatch.setenv("UV", "missing-uv")
    command = [sys.executable, "-I", plugin / "server" / "launch.py", "--version"]
    assert subprocess.check_output(command, text=True) == VERSION


def test_a_command_that_fails_runs_once_and_keeps_its_status(plugin, uv_cache, machine):
    variables = {"UV_CACHE_DIR": uv_cache, **machine.places.environment()}
    done = launch(plugin, "briefing", "the day after never", **variables)
    assert done.returncode == 2
    assert done.stderr.count("readback: ") == 1
    assert len(machine.items("audit")) == 1


def test_the_projects_own_modules_are_not_imported(plugin, uv_cache, machine, tmp_path):
    for name in ("json", "zlib", "readback", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("open('imported', 'w')")
    session = machine.session().turn("Add backoff to webhook retries")
    variables = {"UV_CACHE_DIR": uv_cache, "PYTHONPATH": ".", **machine.places.environment()}
    assert "backoff" in launch(plugin, "sessions", cwd=tmp_path, **variables).stdout
    hook = launch(plugin, "hook", stdin=start_event(session), cwd=tmp_path, **variables)
    assert "backoff" in hook.stdout
    assert not (tmp_path / "imported").exists()


@pytest.mark.parametrize("event", ["", "not JSON", "[]", '{"cwd": 3}'])
def test_a_hook_is_silent_about_a_bad_event(plugin, uv_cache, event):
    done = launch(plugin, "hook", stdin=event, UV_CACHE_DIR=uv_cache)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_environment_is_pinned_and_compiled_and_only_sync_has_the_extra(plugin, uv_cache):
    def installed(extra):
        command = [require("uv"), "pip", "freeze", "-q", "--python", interpreter(plugin, extra)]
        return set(subprocess.check_output(command, text=True).splitlines())

    assert launch(plugin, "sync", "--help", UV_CACHE_DIR=uv_cache).returncode == 0
    pins = {line.split()[0] for line in (plugin / "constraints.txt").open() if line.strip()}
    assert installed("default") < installed("s3") <= pins
    added = {line.partition("==")[0] for line in installed("s3") - installed("default")}
    assert {"fsspec", "pyrage", "s3fs"} <= added
    assert list(interpreter(plugin).parents[1].rglob("mcp/__pycache__/*.pyc"))
    assert list(plugin.glob("server/readback/answers/__pycache__/read.*.pyc"))


def test_a_newcomer_with_only_pip_runs_the_demo_and_the_tests(fresh, uv_cache, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "bare"], check=True)
    python = shutil.which("python", path=next((tmp_path / "bare").glob("[bS]*")))
    (fresh / "tests").mkdir()
    (fresh / "tests" / "test_one.py").write_text(
        "import hypothesis, readback, shutil\n"
        "def test_chosen(): assert '.tools' in shutil.which('uvx')\n"
        "def test_other(): assert False\n"
    )
    folders = [f for f in os.get_exec_path() if not shutil.which("uv", path=f)]
    path = os.pathsep.join([os.path.dirname(python), *folders])

    def run(*arguments):
        env = os.environ | {"PATH": path, "UV_CACHE_DIR": str(uv_cache)}
        command = [python, fresh / "scripts" / "run.py", *arguments]
        return subprocess.run(command, env=env, capture_output=True, encoding="utf-8")

    demo = run("demo")
    assert "Waiting on you" in demo.stdout, demo.stderr
    assert "Installing uv" in demo.stderr
    chosen = run("test", "-k", "chosen")
    assert "1 passed, 1 deselected" in chosen.stdout, chosen.stdout + chosen.stderr
    assert "Installing uv" not in chosen.stderr
    assert run("test").returncode == 1
    assert run("--version").stdout == VERSION
