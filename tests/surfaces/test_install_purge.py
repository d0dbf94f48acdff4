import os

import pytest

from tests.packaging.person import desktop_config, scratch_home

STRANGERS = [
    "uv.lock",
    "audit-2026.jsonl",
    "notes.txt",
    "index/page.html",
    "archive/2025/taxes.pdf",
    "archive/01234567",
    "pulled/pork.md",
    "sync/phone/photo.jpg",
]


@pytest.fixture(autouse=True)
def no_clients(tmp_path, monkeypatch):
    for name, value in (scratch_home(tmp_path) | {"PATH": ""}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def used(machine, tmp_path):
    """A home that holds every kind of file that readback writes."""
    machine.session().turn("Keep this")
    forgotten = machine.session().turn("Forget this")
    machine.text("config", "set", "keep", "true")
    machine.text("forget", forgotten.id)
    (tmp_path / "target").mkdir()
    machine.text("sync", "init", tmp_path / "target")
    machine.text("sync", "push")
    machine.text("today")
    machine.text("off")
    return machine


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def plant(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("[theirs]\n")


EVERYTHING = ["--purge", "--also", "archive", "key", "forgotten"]


def test_purge_keeps_what_exists_nowhere_else(used):
    for transcript in used.store.rglob("*.jsonl"):
        if b"Keep this" in transcript.read_bytes():
            transcript.unlink()
    key = (used.home / "sync" / "key.txt").read_bytes()
    assert "add `--also archive`" in used.text("uninstall", "--purge")
    left = {path.name for path in used.home.iterdir()}
    assert left == {"archive", "sync", "hidden.json", "stores.json"}
    assert (used.home / "sync" / "key.txt").read_bytes() == key
    assert [item["title"] for item in used.items("sessions")] == ["Keep this"]


@pytest.mark.parametrize(
    ("name", "path"), [("archive", "archive"), ("key", "sync"), ("forgotten", "hidden.json")]
)
def test_each_of_those_goes_only_when_it_is_named(used, name, path):
    assert used.run("uninstall", "--also", name).status == 2
    used.text("uninstall", "--purge", "--also", name)
    left = {path.name for path in used.home.iterdir()} - {"stores.json"}
    assert left == {"archive", "sync", "hidden.json"} - {path}


def test_with_everything_named_the_whole_home_goes(used):
    transcripts = files(used.store)
    assert "the kept and pulled sessions; the sync key" in used.text("uninstall", *EVERYTHING)
    assert not used.home.exists()
    assert files(used.store) == transcripts
    assert "there is none" in used.text("uninstall", "--purge")


@pytest.mark.parametrize("options", [[], ["--purge", "--dry-run"]])
def test_nothing_else_deletes_data(used, options):
    before = files(used.home)
    used.text("uninstall", "all", *options)
    assert files(used.home) == before


def test_in_a_shared_folder_only_our_files_go(used):
    plant(used.home, STRANGERS)
    assert "Left in that folder" in used.text("uninstall", *EVERYTHING)
    assert files(used.home) == set(STRANGERS)


def test_a_folder_that_was_never_ours_loses_nothing(machine):
    theirs = {*STRANGERS, "config.toml", "off", "sync/key.txt"}
    plant(machine.home, theirs)
    machine.text("uninstall", *EVERYTHING)
    assert files(machine.home) == theirs


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_is_removed_and_not_followed(used, tmp_path):
    plant(tmp_path / "elsewhere", ["precious"])
    (used.home / "archive" / "abcdef01").symlink_to(tmp_path / "elsewhere")
    used.text("uninstall", *EVERYTHING)
    assert not used.home.exists()
    assert files(tmp_path / "elsewhere") == {"precious"}


def test_data_stays_when_an_entry_could_not_be_removed(used, tmp_path):
    plant(desktop_config(tmp_path).parent, [desktop_config(tmp_path).name])
    before = files(used.home)
    ran = used.run("uninstall", "--purge")
    assert (ran.status, "no data was deleted" in ran.err) == (1, True)
    assert files(used.home) == before
