import tomllib
import zipfile

import pytest

from readback import __version__
from readback.catalog import PROMPTS, TOOLS
from tests.packaging.person import REPOSITORY, scratch_home, unpack

DEFAULT = f"readback-{__version__}.mcpb"


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ([], DEFAULT),
        (["."], DEFAULT),
        (["new folder/"], f"new folder/{DEFAULT}"),
        (["deep/er/mine.mcpb"], "deep/er/mine.mcpb"),
        ([" ~/Mine.MCPB "], "Mine.MCPB"),
        (["notes.txt"], "notes.txt.mcpb"),
    ],
)
def test_it_says_where_it_wrote_the_bundle(machine, tmp_path, monkeypatch, typed, written):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    assert str(tmp_path / written) in machine.text("export-mcpb", *typed, **scratch_home(tmp_path))
    assert zipfile.is_zipfile(tmp_path / written)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_path_that_cannot_be_written_is_explained(machine, tmp_path):
    (tmp_path / "file").touch()
    ran = machine.run("export-mcpb", tmp_path / "file" / "b.mcpb")
    assert ran.status == 1
    assert "Give a PATH" in ran.err


def test_the_manifest_lists_what_the_server_offers_with_bodies_off(machine, tmp_path):
    machine.text("export-mcpb", tmp_path)
    manifest = unpack(tmp_path / DEFAULT, tmp_path / "out")
    assert (manifest["manifest_version"], manifest["server"]["type"]) == ("0.4", "uv")
    assert [tool["name"] for tool in manifest["tools"]] == [tool.name for tool in TOOLS]
    assert [prompt["name"] for prompt in manifest["prompts"]] == list(PROMPTS)
    defaults = {name: about["default"] for name, about in manifest["user_config"].items()}
    assert defaults == {"claude_dir": "", "allow_diffs": False, "allow_output": False}
    assert (tmp_path / "out" / manifest["server"]["entry_point"]).is_file()
    assert (tmp_path / "out" / manifest["icon"]).read_bytes().startswith(b"\x89PNG")


def test_every_direct_dependency_has_an_exact_version(machine, tmp_path):
    machine.text("export-mcpb", tmp_path)
    unpack(tmp_path / DEFAULT, tmp_path / "out")
    pinned, declared = (
        tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
        for folder in (tmp_path / "out", REPOSITORY)
    )
    assert len(pinned) == len(declared)
    assert all("==" in pin.partition(";")[0] for pin in pinned)


def test_a_bundle_exported_under_another_home_keeps_to_it(machine, tmp_path):
    assert "for this computer only" in machine.text("export-mcpb", tmp_path)
    manifest = unpack(tmp_path / DEFAULT, tmp_path / "unpacked")
    assert manifest["server"]["mcp_config"]["env"] == {"READBACK_HOME": str(machine.home)}


def test_otherwise_the_bundle_holds_nothing_of_this_computer(machine, tmp_path):
    text = machine.text("export-mcpb", tmp_path, READBACK_HOME="")
    assert f"set the Claude folder to {machine.places.store}" in text
    with zipfile.ZipFile(tmp_path / DEFAULT) as bundle:
        assert not [name for name in bundle.namelist() if "__pycache__" in name]
        assert not [n for n in bundle.namelist() if tmp_path.name.encode() in bundle.read(n)]
