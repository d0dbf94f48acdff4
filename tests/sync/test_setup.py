import json
import os
import subprocess
import sys

import pyrage
import pytest

from tests.archive.histories import busy_session
from tests.sync.pairs import Syncing

SECRET = "hunter2/x@y?z"


@pytest.fixture
def fresh(tmp_path):
    made = Syncing(tmp_path / "fresh")
    yield made
    made.gate.close()


def setting(machine, name):
    return machine.items("config", "get", f"sync.{name}")[0]["value"]


def test_init_makes_a_private_key_and_says_how_to_add_a_machine(fresh, target):
    text = fresh.text("sync", "init", target)
    assert f"--recipient {fresh.key}" in text
    assert "AGE-SECRET-KEY" not in text
    assert setting(fresh, "machine")
    assert os.name != "posix" or (fresh.home / "sync" / "key.txt").stat().st_mode & 0o777 == 0o600


def test_init_again_keeps_the_key_the_name_and_the_recipients(laptop, desktop, target):
    key = laptop.key
    more = [str(pyrage.x25519.Identity.generate().to_public()) for _ in range(2)]
    laptop.text("sync", "init", target, "--recipient", f" '{more[0].upper()}', {more[1]},{key}\n")
    assert (laptop.key, setting(laptop, "machine")) == (key, "laptop")
    assert "Encrypted to: 4 keys" in laptop.text("sync", "status")


def test_a_key_file_saved_by_a_windows_editor_is_read(laptop):
    key, path = laptop.key, laptop.home / "sync" / "key.txt"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().splitlines()[-1] + b"\r\n")
    assert laptop.key == key


def test_a_damaged_key_file_is_never_replaced(laptop, target):
    (path := laptop.home / "sync" / "key.txt").write_text("half a key")
    assert "holds no age key" in laptop.run("sync", "init", target).err
    assert path.read_text() == "half a key"


@pytest.mark.parametrize("spelling", ["{}/", " '{}' ", "~/a b", "a b", "./x/../a b", "{url}"])
def test_a_folder_is_the_same_however_it_is_typed(fresh, tmp_path, monkeypatch, spelling):
    folder = tmp_path / "a b"
    monkeypatch.chdir(tmp_path)
    typed = spelling.format(folder, url=folder.as_uri())
    fresh.text("sync", "init", typed, HOME=str(tmp_path), USERPROFILE=str(tmp_path))
    assert fresh.items("sync", "status")[0]["target"] == str(folder)


def test_a_bucket_and_a_name_are_tidied(fresh):
    options = ["--endpoint", "storage.example/", "--machine", "Ann's Büro Mac"]
    fresh.text("sync", "init", "S3://bucket/team/", *options, AWS_EC2_METADATA_DISABLED="true")
    assert [setting(fresh, name) for name in ("target", "endpoint", "machine")] == [
        "s3://bucket/team",
        "https://storage.example",
        "Anns-Büro-Mac",
    ]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([" "], "A target is a folder or s3://"),
        ([f"sftp://ann:{SECRET}@storage.example/x"], "A target is a folder or s3://"),
        (["storage.example:/x"], "A target is a folder or s3://"),
        (["s3://"], "s3://bucket/prefix"),
        ([f"s3://key:{SECRET}@bucket"], "takes no credentials"),
        (["s3://bucket", "--endpoint", f"https://k:{SECRET}@x.example"], "takes no credentials"),
        (["s3://bucket", "--endpoint", "ftp://x.example"], "starts with https://"),
        (["{target}", "--endpoint", "https://x.example"], "not a folder"),
        (["{target}", "--machine", "local"], "cannot be a machine's name"),
        (["{target}", "--machine", "../"], "cannot be a machine's name"),
        (["{target}", "--recipient", f"AGE-SECRET-KEY-1{SECRET}"], "not an age public key"),
        (["{store}/shared"], "never writes in"),
        (["{home}/.."], "and with it the key"),
        ([], "TARGET"),
    ],
)
def test_wrong_input_is_explained_without_repeating_secrets_or_saving_anything(
    fresh, target, arguments, advice
):
    places = {"target": target, "store": fresh.store, "home": fresh.home}
    ran = fresh.run("sync", "init", *(word.format(**places) for word in arguments))
    assert (ran.status, advice in ran.err) == (2, True), ran.err
    assert "hunter2" not in ran.err
    assert not fresh.places.config.exists()
    assert not target.exists()


def test_before_init_each_command_says_how_to_start(fresh):
    for action, status in (([], 0), (["status"], 0), (["push"], 1), (["pull"], 1)):
        ran = fresh.run("sync", *action)
        assert (ran.status, "readback sync init" in ran.out + ran.err) == (status, True)
    assert "Sync: off" in fresh.tool("get_status").text


def test_get_status_tells_how_sync_last_went(laptop, target):
    busy_session(laptop)
    assert "as laptop; never pushed; never pulled" in laptop.tool("get_status").text
    laptop.push()
    laptop.pull()
    text = laptop.tool("get_status").text
    assert "1 session there; last pull " in text


@pytest.mark.parametrize(
    "url",
    [
        f"s3://key:{SECRET}@bucket/team",
        "s3://bucket/team?token=hunter2",
        "s3://bucket/team?token=a@hunter2",
        f"key:{SECRET}@bucket/team",
    ],
)
def test_credentials_written_into_the_target_by_hand_are_never_shown(laptop, url):
    laptop.configure(
        f"[sync]\ntarget = {json.dumps(url)}\nendpoint = 'https://k:hunter2@x.example'"
    )
    told = laptop.tool("get_status").text
    assert "never pushed" in told
    told += laptop.text("sync", "status") + laptop.text("sync", "status", "--json")
    assert "hunter2" not in told + laptop.run("sync", "push").err


def without(packages, machine, *arguments):
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({packages}));"
        "import readback.surfaces.server, readback.surfaces.hooks;"
        "from readback.surfaces.cli import main; sys.exit(main())"
    )
    return subprocess.run(
        [sys.executable, "-c", program, *arguments],
        env=os.environ | machine.places.environment(),
        capture_output=True,
        encoding="utf-8",
    )


def test_only_the_sync_command_needs_the_extras_and_it_says_how_to_get_them(laptop, desktop):
    extras = ["fsspec", "pyrage", "s3fs"]
    session = busy_session(laptop)
    laptop.push()
    desktop.pull()
    assert "1 from other machines" in without(extras, desktop, "status").stdout
    assert without(extras, laptop, "forget", session.id).returncode == 0
    assert "[sync]" in without(extras, laptop, "sync", "push").stderr
    assert "[s3]" in without(["s3fs"], laptop, "sync", "init", "s3://bucket").stderr
