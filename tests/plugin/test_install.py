"""The real client validates, installs, starts and updates the plugin."""

import functools
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import readback
from tests.plugin.harness import REPOSITORY, calls, clean_copy, says, set_version
from tests.support.real import require


class GitHandler(BaseHTTPRequestHandler):
    """Git's smart protocol, which the client's shallow clone needs."""

    def __init__(self, repository, *arguments):
        self.repository = repository
        super().__init__(*arguments)

    def do_GET(self):
        banner = b"001e# service=git-upload-pack\n0000"
        self.reply("advertisement", banner + self.upload_pack("--advertise-refs"))

    def do_POST(self):
        wanted = self.rfile.read(int(self.headers["content-length"]))
        self.reply("result", self.upload_pack(wanted=wanted))

    def upload_pack(self, *flags, wanted=b""):
        command = ["git", "upload-pack", "--stateless-rpc", *flags, self.repository]
        return subprocess.check_output(command, input=wanted)

    def reply(self, kind, body):
        self.send_response(200)
        self.send_header("content-type", f"application/x-git-upload-pack-{kind}")
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def published(tmp_path):
    """A repository, and its URL on loopback."""
    root = clean_copy(tmp_path / "published")
    subprocess.run([require("git"), "init", "-q", "-b", "main", root], check=True)
    commit(root)
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(GitHandler, root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield root, f"http://127.0.0.1:{server.server_port}/readback.git"
        server.shutdown()


def commit(root):
    git = ["git", "-C", root, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "add", "."], check=True)
    subprocess.run([*git, "commit", "-q", "--no-gpg-sign", "-m", "Release"], check=True)


def test_the_plugin_has_the_version_of_the_package():
    manifest = json.loads((REPOSITORY / ".claude-plugin" / "plugin.json").read_text())
    assert manifest["version"] == readback.__version__


@pytest.mark.parametrize("manifest", ["", ".claude-plugin/plugin.json"])
def test_strict_validation_passes(claude, plugin, manifest):
    assert "Validation passed" in claude.manage("validate", "--strict", plugin / manifest)


def test_installed_from_the_marketplace_it_briefs_the_model_with_no_prompt(claude, plugin):
    claude.machine.session("/work/payments").turn(
        "Add backoff to webhook retries", "Should the retry cap be configurable?"
    )
    claude.install(plugin)
    # Neither start has a network. Each would deny a call that needed approval.
    for _ in range(2):
        result = claude.ask("/readback today", calls("get_briefing", when="today"), says())
        assert "<request>today</request>" in result.model_text(0)
        (briefing,) = result.tool_results()
        assert not briefing["is_error"]
        assert "1 waiting on you" in briefing["text"]
        assert "Should the retry cap be configurable?" in briefing["text"]


def test_installed_from_a_git_url_it_runs_new_code_after_an_update(claude, published):
    root, url = published
    claude.install(url)
    first = claude.ask("/readback status", calls("get_status"), says())
    assert f"readback {readback.__version__}" in first.tool_results()[0]["text"]
    claude.machine.session(claude.project).turn("Add backoff to webhook retries")
    assert "backoff to webhook" in claude.ask("Hello", says()).model_text(), "the hook is warm"

    set_version(root, "99.0.0")
    commit(root)
    claude.manage("marketplace", "update", "readback")
    claude.manage("update", "readback@readback")
    second = claude.ask("/readback status", calls("get_status"), says())
    assert "readback 99.0.0" in second.tool_results()[0]["text"]
    assert claude.hook_errors() == []
