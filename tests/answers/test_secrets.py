from datetime import UTC, datetime, timedelta

from readback.catalog import BY_NAME
from readback.privacy.redaction.rule import noise
from tests.support.values import bare, labelled, unremarkable

VALUE = unremarkable(4)


def test_a_credential_is_listed_once_with_where_and_how_often_but_never_its_value(machine):
    first = machine.session(at=datetime.now(UTC) - timedelta(days=9)).turn(bare(VALUE))
    first.bash("cat .env", f"NODE_ENV=production\nDB_PASSWORD={VALUE}")
    fork = first.fork()
    later = machine.session("/work/other").turn(bare(VALUE))
    (item,) = machine.items("secrets")
    assert (item["kind"], item["label"], item["times"]) == ("secret", "DB_PASSWORD", 3)
    assert (item["project"], item["first"] < item["last"]) == ("/work/shop", True)
    assert set(item["sessions"]) == {first.id, fork.id, later.id}
    assert item["session"] == first.id
    text = machine.text("secrets")
    assert "DB_PASSWORD (secret), 3 times in 3 sessions" in text
    assert VALUE not in text + str(item)
    assert machine.items("secrets", "--when", "2d")[0]["sessions"] == [later.id]
    assert machine.items("secrets", "--project", "other")[0]["times"] == 1


def test_a_weak_password_and_a_whole_key_are_listed_but_no_guess_or_personal_data(machine):
    machine.configure("redact_pii = true")
    lines = "\n".join(noise(70 + n)[n:][:64] for n in range(5))
    session = machine.session().turn("password: postgres", "Mail ada@example.com")
    session.turn(f"-----BEGIN {'PRIVATE'} KEY-----\n{lines}\n-----END PRIVATE KEY-----")
    session.turn(f"It printed {unremarkable(5).replace('-', '')}")
    assert machine.text("read", session.id).count("[redacted:possible-secret]") == 1
    listed = [(item["kind"], item["label"]) for item in machine.items("secrets")]
    assert listed == [("private-key", ""), ("secret", "password")]


def test_a_hidden_session_is_not_listed(machine):
    machine.session("/work/payroll").turn(labelled(VALUE))
    assert machine.items("secrets")
    machine.configure('exclude = ["payroll"]')
    assert machine.items("secrets") == []


def test_a_model_gets_it_neither_from_its_shell_nor_through_mcp(machine):
    session = machine.session().turn(labelled(VALUE))
    for options in ([], ["--json"]):
        ran = machine.run("secrets", *options, CLAUDE_CODE_SESSION_ID=session.id)
        assert (ran.status, ran.out) == (1, "")
        assert "/readback:secrets" in ran.err
    assert "secrets" not in BY_NAME
    assert machine.tool("secrets").failed
