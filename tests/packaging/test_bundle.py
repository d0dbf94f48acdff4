import pytest

from tests.packaging.person import PROMPT, Person, ask, command_of, run, unpack
from tests.support.real import require


@pytest.fixture(scope="module")
def bundle(tmp_path_factory, package_cache, wheel):
    """Exported by an installed copy."""
    exporter = Person(tmp_path_factory.mktemp("exporter"), package_cache)
    exporter.env["READBACK_HOME"] = ""
    exporter.uvx(wheel, "export-mcpb", "readback.mcpb")
    return exporter.home / "readback.mcpb"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory, bundle):
    folder = tmp_path_factory.mktemp("desktop") / "Claude Extensions" / "read back é"
    return unpack(bundle, folder), folder


def test_a_checkout_exports_the_same_bytes_as_an_installed_copy(machine, tmp_path, bundle):
    machine.text("export-mcpb", tmp_path / "here.mcpb", READBACK_HOME="")
    assert (tmp_path / "here.mcpb").read_bytes() == bundle.read_bytes()


def test_anthropics_tool_accepts_it_with_or_without_a_home(machine, bundle, tmp_path):
    machine.text("export-mcpb", tmp_path / "homed.mcpb")
    for path in (bundle, tmp_path / "homed.mcpb"):
        run(require("mcpb"), "unpack", path, tmp_path / path.stem)
        assert "passes" in run(require("mcpb"), "validate", tmp_path / path.stem / "manifest.json")


def test_started_as_its_manifest_says_it_briefs_and_refuses_bodies(person, unpacked):
    edit = person.session.write("kettle.py", "pitch = 'shrill'\n")
    command = person.session.bash("python kettle.py", "boiling over")
    calls = [("get_briefing", {}), *(("show_operation", {"id": id_}) for id_ in (edit, command))]
    # Desktop does not hand this variable over.
    env = {name: value for name, value in person.env.items() if name != "CLAUDE_CONFIG_DIR"}
    person.machine.store.rename(person.home / ".claude")

    tools, (briefing, diff, output) = ask(*command_of(*unpacked), env, *calls)
    assert tools == [tool["name"] for tool in unpacked[0]["tools"]]
    assert PROMPT in briefing
    assert "shrill" not in diff
    assert "boiling over" not in output
    assert "claude --resume" in diff
    assert "claude --resume" in output

    # From here on there is no need for a package index.
    env["UV_OFFLINE"] = "1"
    (person.home / ".claude").rename(person.home / "work account")
    chosen = {"claude_dir": person.home / "work account", "allow_diffs": True}
    _, (_, diff, output) = ask(*command_of(*unpacked, **chosen), env, *calls)
    assert "shrill" in diff
    assert "boiling over" not in output


def test_its_environment_has_the_pins_and_can_start_the_indexer(person, unpacked):
    folder = unpacked[1]
    uv_run = [require("uv"), "run", "--directory", folder, "python"]
    assert "1 session" in person.run(*uv_run, "-P", "-m", "readback", "index")
    listing = "import importlib.metadata as m\nfor d in m.distributions(): print(d.name, d.version)"
    installed = person.run(*uv_run, "-c", listing).lower().replace("_", "-").splitlines()
    pins = (folder / "server/readback/data/constraints.txt").read_text().split()
    loose = [line.split()[0] for line in installed if line.replace(" ", "==") not in pins]
    assert loose == ["readback-mcp"]
