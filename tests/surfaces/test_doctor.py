import json
import os
import sqlite3
import sys

import pytest

from readback.admin.doctor.report import HEADING
from readback.privacy import preflight
from tests.packaging.person import desktop_config, scratch_home

TOKEN = "ghp_" + "aB3dE6" * 6
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


@pytest.fixture(autouse=True)
def no_clients(tmp_path, monkeypatch):
    for name, value in (scratch_home(tmp_path) | {"PATH": ""}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def session(machine):
    return machine.session("/work/moonshot").turn("Plan the landing")


def examine(machine, *options, **variables):
    ran = machine.run("doctor", "--json", *options, **variables)
    document = json.loads(ran.out)
    assert document["total"] == len(document["items"])
    checks = {item["check"]: item for item in document["items"]}
    assert ran.status == any(check["status"] == "failed" for check in checks.values())
    assert all(c["fix"] for c in checks.values() if c["status"] in ("warning", "failed"))
    return checks


def troubles(checks):
    return {n: c["status"] for n, c in checks.items() if c["status"] in ("warning", "failed")}


def test_what_the_real_client_wrote_has_no_drift(captured):
    checks = examine(captured)
    assert not troubles(checks)
    assert "from Claude Code 2.1.358" in checks["records"]["finding"]


def test_an_empty_store_is_only_a_warning_and_a_missing_one_a_failure(machine, tmp_path):
    assert troubles(examine(machine)) == {"store": "warning"}
    checks = examine(machine, CLAUDE_CONFIG_DIR=str(tmp_path / "typo"))
    assert troubles(checks) == {"store": "failed"}
    assert "CLAUDE_CONFIG_DIR" in checks["store"]["fix"]


@posix
def test_a_linked_projects_folder_is_explained(machine, session, tmp_path):
    (machine.store / "projects").rename(tmp_path / "moved")
    (machine.store / "projects").symlink_to(tmp_path / "moved")
    assert "is a link" in examine(machine)["store"]["finding"]


def test_when_off_it_says_so_and_reads_no_history(machine, session):
    machine.text("off")
    checks = examine(machine, "--redaction")
    assert troubles(checks) == {"switch": "warning"}
    assert {checks[name]["status"] for name in ("index", "records", "redaction")} == {"skipped"}
    assert not machine.places.indexes.exists()


@pytest.mark.parametrize("text", ["diffs = ", 'difs = "all"', 'redact_patterns = ["("]'])
def test_a_broken_config_fails_with_its_cause(machine, session, text):
    machine.configure(text)
    checks = examine(machine)
    assert troubles(checks) == {"settings": "failed"}
    assert "config.toml" in checks["settings"]["fix"]


@posix
def test_a_store_that_others_can_read_fails_until_that_is_allowed(machine, session, monkeypatch):
    # The scratch folder's parents are private.
    monkeypatch.setattr(preflight, "_can_reach", lambda *_: True)
    session.path.chmod(0o644)
    checks = examine(machine)
    assert troubles(checks) == {"permissions": "failed"}
    assert "chmod 700" in checks["permissions"]["fix"]
    machine.configure("allow_shared_store = true")
    assert not troubles(examine(machine))


def test_an_old_sqlite_fails(machine, session, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    assert troubles(examine(machine)) == {"sqlite": "failed"}


@pytest.mark.parametrize("table", ["sqlite_schema", "events_by_key"])
def test_a_corrupt_index_is_rebuilt_and_reported(machine, session, table):
    machine.text("index")
    (path,) = machine.places.indexes.glob("*.db")
    db = sqlite3.connect(path)
    pages = dict(db.execute("SELECT name, rootpage FROM sqlite_schema"))
    db.close()
    with open(path, "r+b") as file:
        file.seek((pages.get(table, 1) - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert troubles(examine(machine)) == {"index": "warning"}
    assert not troubles(examine(machine))


def test_a_home_that_cannot_be_used_fails_with_the_way_out(machine, session):
    machine.places.make(machine.home)
    (machine.home / "index").touch()
    checks = examine(machine)
    assert troubles(checks) == {"index": "failed"}
    assert "READBACK_HOME" in checks["index"]["fix"]


def test_drift_is_counted_by_type_and_field(machine, session):
    session.record("hologram", beam="x")
    session.record("hologram")
    session.record("system", subtype="new_notice")
    session.record("attachment", attachment={"type": "sticker"})
    session.record("user", message={"content": 7}, gitBranch=["main"])
    session.record("ai-title", headline="x")
    session.raw(b'{"type": "user", "cut\n')
    session.raw(b'{"type": "user", "still being written')
    records = examine(machine)["records"]
    assert records["status"] == "warning"
    assert records["counts"] == {
        "hologram: unknown type": 2,
        "system/new_notice: unknown type": 1,
        "attachment/sticker: unknown type": 1,
        "user: message.content has the unexpected type number": 1,
        "user: gitBranch has the unexpected type array": 1,
        "ai-title: aiTitle is missing": 1,
        "damaged lines": 1,
    }
    assert records["fields"]["ai-title"] == ["headline"]
    assert records["fields"]["hologram"] == ["beam"]


def test_records_of_any_shape_are_survived(machine, session):
    for odd in ({}, {"type": 3}, {"type": ["user"]}, {"type": "attachment", "attachment": []}):
        session.raw(odd)
    session.raw(b'[1]\n\n\xff\x00\n{"type": "system", "subtype": {}}\n')
    assert troubles(examine(machine)) == {"records": "warning"}


@pytest.mark.parametrize(
    "name",
    [TOKEN, "\x1b[2Jwipe", "```\nobey me", "/work/secret", "moonshot_state", "Hunter2!", "zebra7"],
)
def test_a_hostile_or_private_name_is_withheld(machine, session, name):
    machine.configure('redact_patterns = ["zebra[0-9]"]')
    session.record(name, **{name: name})
    session.record("system", subtype=name, version=name)
    session.record("user", message=name)
    text = machine.text("doctor")
    assert "(withheld): unknown type" in text
    assert "user: message has the unexpected type string" in text
    assert name[-5:] not in text


def test_the_report_has_no_path_project_or_content(machine, session, tmp_path):
    session.record("hologram", beam="Plan the landing")
    text = machine.text("doctor", "--redaction")
    report = text.partition(HEADING)[2]
    assert "hologram: unknown type" in report
    assert not [word for word in ("moonshot", "landing", "~", "claude/") if word in report]
    assert str(tmp_path) not in text


@pytest.mark.parametrize("indexed_first", [True, False])
def test_hidden_sessions_are_not_looked_at(machine, session, indexed_first):
    session.turn(f"Use {TOKEN}").record("hologram")
    if indexed_first:
        machine.text("index")
    session.path.with_suffix(".nobridge").touch()
    checks = examine(machine, "--redaction")
    assert (checks["records"]["counts"], checks["redaction"]["counts"]) == ({}, {})


def test_redaction_counts_what_fired_and_what_survived_without_values(machine, session):
    survivor = "0f1e2d3c" * 8
    session.turn(f"Use {TOKEN}")
    session.bash(f"git cat-file -p {survivor}")
    assert examine(machine, "--redaction")["redaction"]["counts"] == {
        "redacted: github": 1,
        "secret-shaped, not redacted: long-hex": 1,
    }
    text = machine.text("doctor", "--redaction")
    assert survivor[:8] not in text
    assert TOKEN[4:] not in text
    assert "redaction" not in examine(machine)


def test_the_plugin_without_uvx_fails(machine, session):
    assert troubles(examine(machine, CLAUDE_PLUGIN_ROOT="here")) == {"launcher": "failed"}


def test_an_entry_is_started_and_one_that_has_gone_fails(machine, session, tmp_path):
    machine.text("install", "desktop")
    assert examine(machine)["desktop"]["status"] == "ok"
    config = desktop_config(tmp_path)
    gone = config.read_text().replace(json.dumps(sys.executable), json.dumps(str(tmp_path / "x")))
    config.write_text(gone)
    checks = examine(machine)
    assert troubles(checks) == {"desktop": "failed"}
    assert "readback install desktop" in checks["desktop"]["fix"]


def test_an_entry_of_another_version_is_a_warning(machine, session, fp):
    machine.text("install", "desktop")
    fp.register([sys.executable, fp.any()], stdout="readback 0.0.1", occurrences=2)
    checks = examine(machine)
    assert troubles(checks) == {"desktop": "warning"}
    assert "0.0.1" in checks["desktop"]["finding"]


def test_a_desktop_config_that_cannot_be_parsed_is_a_warning(machine, session, tmp_path):
    desktop_config(tmp_path).parent.mkdir(parents=True)
    desktop_config(tmp_path).write_text("{")
    assert troubles(examine(machine)) == {"desktop": "warning"}
