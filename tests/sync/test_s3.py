"""Against a real S3 server. Everything listens on loopback, and the credentials are made up."""

import json
import os
import socket
import subprocess
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest
from s3fs import S3FileSystem

from readback.config import Sync
from readback.errors import ReadbackError
from readback.sync.target import Target
from tests.archive.histories import answers, busy_session, expire, ids
from tests.support.real import require
from tests.sync.pairs import Syncing, pair

ACCESS, SECRET = "made-up-access", "made-up-secret"
LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module", autouse=True)
def made_up_account(tmp_path_factory):
    nothing = str(tmp_path_factory.mktemp("aws") / "absent")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith(("AWS_", "FSSPEC_")) or name.upper().endswith("_PROXY"):
                patch.delenv(name)
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
            patch.setenv(name, nothing)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_ACCESS_KEY_ID", ACCESS)
        patch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
        yield


def free_ports(names):
    with ExitStack() as stack:
        held = {name: stack.enter_context(socket.create_server((LOOPBACK, 0))) for name in names}
        return {name: server.getsockname()[1] for name, server in held.items()}


@pytest.fixture(scope="module")
def storage(tmp_path_factory, made_up_account):
    weed, folder = require("weed"), tmp_path_factory.mktemp("weed")
    account = {"name": "test", "credentials": [{"accessKey": ACCESS, "secretKey": SECRET}]}
    account["actions"] = ["Admin", "Read", "List", "Write"]
    (folder / "s3.json").write_text(json.dumps({"identities": [account]}))
    parts = ("master", "volume", "filer", "s3")
    ports = free_ports(f"{part}.port{kind}" for part in parts for kind in ("", ".grpc"))
    command = [
        *(weed, "server", "-dir=.", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"),
        *(f"-{name}={LOOPBACK}" for name in ("ip", "ip.bind", "s3.ip.bind")),
        *(f"-{name}={port}" for name, port in ports.items()),
        *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"),
        *("-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=16"),
        *("-volume.max=30", "-volume.minFreeSpace=0"),
    ]
    env = {"HOME": str(folder), "TMPDIR": str(folder), "AWS_EC2_METADATA_DISABLED": "true"}
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log) as server,
    ):
        try:
            deadline = time.monotonic() + 90
            while not is_listening(ports["s3.port"]):
                assert server.poll() is None and time.monotonic() < deadline, log.name
                time.sleep(0.2)
            sockets = psutil.Process(server.pid).net_connections()
            assert {end.ip for s in sockets for end in (s.laddr, s.raddr) if end} == {LOOPBACK}
            endpoint = f"http://{LOOPBACK}:{ports['s3.port']}"
            client = S3FileSystem(endpoint_url=endpoint, use_listings_cache=False)
            client.mkdir("history")
            yield client
        finally:
            server.kill()
            for part in parts:  # It puts these here whatever it is told.
                name = f"seaweedfs-{part}-grpc-{ports[f'{part}.port.grpc']}.sock"
                Path("/tmp", name).unlink(missing_ok=True)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def test_two_machines_exchange_update_and_withdraw_through_s3(storage, tmp_path):
    def objects():
        return storage.cat(storage.find("history/team"))

    laptop, desktop = pair(tmp_path, "s3://history/team", "--endpoint", storage.endpoint_url)
    assert desktop.pull() == {}
    one, two = busy_session(laptop), busy_session(laptop, "/work/blog")
    assert laptop.push() == {one.id: "push", two.id: "push"}
    assert desktop.pull() == {one.id: "pull", two.id: "pull"}
    assert answers(desktop, one.id) == answers(laptop, one.id)

    before = objects()
    assert len(before) == 3
    assert all(data.startswith(b"age-encryption.org/v1\n") for data in before.values())
    assert laptop.push() == desktop.pull() == {}
    assert objects() == before

    own = busy_session(desktop)
    desktop.push()
    assert laptop.pull() == {own.id: "pull"}

    expire(one)
    laptop.text("forget", two.id)
    laptop.admit(Syncing(tmp_path / "third").join(tmp_path / "elsewhere", "third"))
    assert laptop.push() == {one.id: "re-encrypt", two.id: "withdraw"}
    assert desktop.pull() == {two.id: "remove"}
    assert ids(desktop) == {one.id, own.id}
    assert len(objects()) == 4


@pytest.mark.parametrize(
    ("bucket", "secret", "advice"),
    [("absent", SECRET, "bucket"), ("history", "a-wrong-secret", "credentials")],
)
def test_a_wrong_bucket_or_secret_is_explained(storage, tmp_path, bucket, secret, advice):
    machine = Syncing(tmp_path).join(f"s3://{bucket}", "laptop", "--endpoint", storage.endpoint_url)
    busy_session(machine)
    for action in ("push", "pull"):
        ran = machine.run("sync", action, AWS_SECRET_ACCESS_KEY=secret)
        assert (ran.status, advice in ran.err, secret in ran.err) == (1, True, False), ran.err
    assert storage.ls("") == ["history"]


@pytest.fixture
def stand_in():
    """Plays both the storage and the metadata service, and refuses whatever it is asked."""
    asked = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_PUT = do_GET  # noqa: N815

    with HTTPServer((LOOPBACK, 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{LOOPBACK}:{server.server_port}", asked
        server.shutdown()


def test_without_credentials_the_metadata_service_is_asked_only_on_request(
    stand_in, tmp_path, monkeypatch
):
    url, asked = stand_in
    monkeypatch.setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", url)
    for name in ("AWS_EC2_METADATA_DISABLED", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.delenv(name)
    machine = Syncing(tmp_path).join("s3://history", "laptop", "--endpoint", url)
    assert "credentials" in machine.spawn("sync", "pull").err
    assert asked == []
    machine.spawn("sync", "pull", AWS_EC2_METADATA_DISABLED="false")
    assert any(path.startswith("/latest/") for path in asked)


def test_credentials_that_end_at_a_prefix_are_enough(tmp_path):
    stored, refused = [], []

    class OnlyThePrefix(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"  # An upload waits for "100 Continue".

        def do_GET(self):
            url = urlsplit(self.path)
            (prefix,) = parse_qs(url.query).get("prefix", [url.path.removeprefix("/history/")])
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            (stored if prefix.startswith("team/") else refused).append((self.command, prefix))
            body = b"" if self.command != "GET" else b"<ListBucketResult></ListBucketResult>"
            self.send_response(200 if prefix.startswith("team/") else 403)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_PUT = do_HEAD = do_GET  # noqa: N815

    with ThreadingHTTPServer((LOOPBACK, 0), OnlyThePrefix) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://{LOOPBACK}:{server.server_port}"
        machine = Syncing(tmp_path).join("s3://history/team", "laptop", "--endpoint", url)
        session = busy_session(machine)
        assert (machine.push(), machine.pull()) == ({session.id: "push"}, {})
        server.shutdown()
    assert ([method for method, _ in stored].count("PUT"), refused) == (2, [])


def test_no_checksum_trails_an_upload_over_https(monkeypatch):
    """The request is stopped before it is sent, so no server is needed."""
    monkeypatch.setattr(os, "environ", dict(os.environ))
    headers = {}

    def stop(request, **_):
        headers.update({name.lower(): value for name, value in request.headers.items()})
        raise ValueError("stopped")

    target = Target(Sync("s3://history", f"https://{LOOPBACK}:1"))
    target._files.s3.meta.events.register("before-send.s3.PutObject", stop)
    with pytest.raises(ReadbackError, match="stopped"):
        target.write("0" * 32, "manifest.age", b"sealed")
    assert "content-length" in headers
    assert not headers.keys() & {"x-amz-trailer", "content-encoding", "x-amz-checksum-crc32"}
