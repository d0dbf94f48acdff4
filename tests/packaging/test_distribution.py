import json
import runpy
import shutil
import sys
import tarfile
import tomllib

import pytest

import readback
from readback.admin.packaging import PYTHONS
from tests.packaging.person import PROMPT, REPOSITORY, run, unpack
from tests.support.real import require

SYSTEMS = (
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "aarch64-pc-windows-msvc",
    "x86_64-pc-windows-msvc",
    "aarch64-manylinux_2_28",
    "x86_64-manylinux_2_28",
)
OLDEST, TOO_NEW = (int(bound.rpartition(".")[2]) for bound in PYTHONS.split(","))


def test_the_wheel_gives_a_briefing_and_passes_doctor(person, wheel):
    assert PROMPT in person.uvx(wheel, "today")
    checks = json.loads(person.uvx(wheel, "doctor", "--json"))["items"]
    assert {"records", "launcher"} <= {c["check"] for c in checks if c["status"] == "ok"}


def test_a_git_url_gives_a_briefing(person, dist):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        sdist.extractall(person.home / "source", filter="data")
    clone = next((person.home / "source").iterdir())
    (clone / "PKG-INFO").unlink()
    git = [require("git"), "-C", clone, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], ["commit", "--message", "All"]):
        person.run(*git, *step)
    assert PROMPT in person.uvx(f"git+{clone.as_uri()}", "today")


def test_the_sdist_holds_only_what_the_wheel_is_built_from(dist):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        folders = {name.split("/")[1] for name in sdist.getnames() if name.count("/") > 1}
    assert folders == {"assets", "schema", "server"}


def test_one_version_is_in_the_package_the_plugin_and_the_bundle(machine, tmp_path, wheel):
    machine.text("export-mcpb", tmp_path / "b.mcpb")
    manifest = unpack(tmp_path / "b.mcpb", tmp_path / "b")
    project = tomllib.loads((tmp_path / "b" / "pyproject.toml").read_text("utf-8"))["project"]
    plugin = json.loads((REPOSITORY / ".claude-plugin" / "plugin.json").read_bytes())
    versions = {
        wheel.name.split("-")[1],
        plugin["version"],
        manifest["version"],
        project["version"],
    }
    assert versions == {readback.__version__}


def test_the_plugin_and_the_bundle_allow_the_same_pythons():
    assert runpy.run_path(str(REPOSITORY / "server" / "launch.py"))["PYTHONS"] == PYTHONS


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_default_dependency_is_pinned_and_has_a_wheel(system, package_cache, tmp_path):
    shutil.copy(REPOSITORY / "constraints.txt", tmp_path)
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    (tmp_path / "wanted.txt").write_text("\n".join(project["dependencies"]))
    pins = {line.split()[0] for line in (tmp_path / "constraints.txt").read_text().splitlines()}
    for minor in range(OLDEST, TOO_NEW):
        resolved = run(
            *(require("uv"), "pip", "compile", "wanted.txt", "--constraints", "constraints.txt"),
            *("--only-binary", ":all:", "--no-header", "--no-annotate"),
            *("--python-platform", system, "--python-version", f"3.{minor}"),
            *("--python", sys.executable, "--cache-dir", package_cache),
            cwd=tmp_path,
        )
        assert any(pin.startswith("mcp==") for pin in resolved.split())
        assert set(resolved.split()) <= pins


def test_the_workflow_passes_actionlint():
    workflows = list((REPOSITORY / ".github" / "workflows").glob("*.yml"))
    assert workflows
    assert run(require("actionlint"), *workflows) == ""
