"""What `examine` and `secrets_in_dump` report, and which values may be remembered."""

import base64
import json
import random

import pytest

from readback.privacy.redaction import Redactor, Secret, is_memorable, kinds_in
from readback.privacy.redaction.rule import hex_noise, noise
from tests.privacy.fresh_forms import shapes
from tests.privacy.harmless_text import HARMLESS
from tests.privacy.planted_secrets import planted_secrets

redact = Redactor()
make = shapes(random.Random(0))
WEAK, STRONG, UUID = make["weak"](), make["strong"](), make["uuid"]()
HEX = hex_noise(32)


@pytest.mark.parametrize(
    ("form", "kind", "label"),
    [
        ("export DB_PASSWORD={}", "secret", "DB_PASSWORD"),
        ('{{"apiKey": "{}"}}', "secret", "apiKey"),
        ("deploy --db-password {}", "secret", "--db-password"),
        ("mysql -u root -p{} shop", "password", "-p"),
        ("the password for staging is {}", "password", "password"),
        ("postgres://app:{}@db/shop", "password", ""),
    ],
)
def test_a_hidden_value_is_reported_with_its_kind_and_label(form, kind, label):
    assert redact.examine(form.format(WEAK)) == (
        form.format(f"[redacted:{kind}]"),
        [Secret(WEAK, kind, label)],
    )


def test_examining_gives_the_same_text_and_one_secret_for_each_marker():
    for text in [case.text for case in planted_secrets(seed=1)] + HARMLESS:
        redacted, secrets = redact.examine(text)
        assert redacted == redact(text)
        assert sorted(secret.kind for secret in secrets) == sorted(kinds_in(redacted).elements())
        assert not any(one.value in other.label for one in secrets for other in secrets)


@pytest.mark.parametrize(
    "text", ["{0}_token={0}", "TOKEN_{0}={1} SECRET={0}", "pw: {0}\n{0}_token: {1}"]
)
def test_a_label_never_holds_a_secret(text):
    secrets = redact.examine(text.format("swordfish", STRONG))[1]
    assert secrets
    assert not any(one.value in other.label for one in secrets for other in secrets)


def test_printing_a_secret_does_not_show_its_value():
    assert WEAK not in repr(redact.examine(f"password: {WEAK}"))


@pytest.mark.parametrize("shape", sorted(make.keys() - {"short", "leet"}))
def test_generated_and_chosen_values_are_memorable(shape):
    assert [value for _ in range(300) if not is_memorable(value := make[shape]())] == []


@pytest.mark.parametrize(
    "value", ["hunter2", "P@ssw0rd", "correct horse battery staple", "Blue Sky 42!", "пароль2024x"]
)
def test_odd_passwords_are_memorable(value):
    assert is_memorable(value)


@pytest.mark.parametrize(
    "value",
    [
        *"""
    postgres localhost changeme swordfish Administrator /run/x /var/lib/app2/secret db.internal
    db01.example.com:5432 10.0.0.12 123456 20240101 test1234 password123 supersecret1 abc123
    my-secret-key dev-secret-change-me test-token-123 access_token_value ${DB_PASSWORD} <your-key>
    xxxxxxxxxxxxxxxxxxxx python3.12 postgres16 sha256sum ada@example.com https://example.com/a1
    getPasswordFromVault 2026-12-03T10:00:00Z development
    """.split(),  # noqa: SIM905
        "must be at least eight characters",
        "",
    ],
)
def test_words_places_and_fixtures_are_not_memorable(value):
    assert not is_memorable(value)


def test_a_guess_and_personal_data_are_reported_but_not_memorable():
    secrets = Redactor(pii=True).examine(f"so {HEX} then, call +44 20 7946 0958, pw: {WEAK}")[1]
    assert [secret.is_memorable for secret in secrets] == [False, False, True]


def encoded(text):
    return base64.b64encode(text.encode()).decode()


SETTINGS = {
    "NODE_ENV": "production",
    "DB_HOST": "localhost",
    "DB_PORT": "5432",
    "AWS_REGION": "eu-west-1",
    "SITE": "https://shop2024.example.com/v1",
    "PATH": "/home/adalovelace1815/bin:/usr/bin",
    "LOGNAME": "adalovelace1815",
    "WHO": "adalovelace1815",
    "BUCKET": "acme-invoices-2024",
    "TERM": "xterm-256color",
    "LANG": "en_US.UTF-8",
    "SESSION_ID": make["uuid"](),
    "GIT_COMMIT": make["hex40"](),
    "TENANT": make["uuid"](),
}
VALUES = {"MAILER": HEX, "SHOP_LIVE": UUID, "BACKUP": WEAK, "LEGACY": STRONG, "MAPS": noise(24)}
EVERYTHING = {**SETTINGS, **VALUES}
FORMATS = {
    "env": "\n".join(f"{name}={value}" for name, value in EVERYTHING.items()),
    "shell": "\r\n".join(f'export {name}="{value}" # x' for name, value in EVERYTHING.items()),
    "ini": "[main]\n" + "\n".join(f"{name} = {value}" for name, value in EVERYTHING.items()),
    "yaml": "app:\n" + "\n".join(f"  {name}: '{value}'" for name, value in EVERYTHING.items()),
    "json": json.dumps(EVERYTHING),
    "table": "\n".join(f"{name:14}{value}" for name, value in EVERYTHING.items()),
}


@pytest.mark.parametrize("margin", ["", "    12→", "     3\t"])
@pytest.mark.parametrize("text", FORMATS.values(), ids=FORMATS)
def test_a_dump_gives_its_secrets_under_any_name_and_none_of_its_settings(text, margin):
    secrets = redact.secrets_in_dump("".join(margin + line for line in text.splitlines(True)))
    assert {secret.value for secret in secrets} == set(VALUES.values())
    assert {secret.label for secret in secrets} == set(VALUES)
    assert all(secret.is_memorable for secret in secrets)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (f"{UUID}\n", [UUID]),
        (f"     1→{hex_noise(40)}", [hex_noise(40)]),
        (f"machine example.com login ada password {WEAK}", [WEAK]),
        (f"*:*:*:ada:{WEAK}\n", [WEAK]),
        (f"DATABASE_URL=postgres://app:{WEAK}@db/shop", [WEAK]),
        (
            f"data:\n  host: {encoded('db.internal')}\n  db: {encoded(STRONG)}\nkind: Secret",
            [STRONG, encoded(STRONG)],
        ),
        (json.dumps({"auth": encoded(f"ada:{WEAK}")}), [WEAK, encoded(f"ada:{WEAK}")]),
        ("error: not logged in\n", []),
    ],
)
def test_other_kinds_of_credential_file(text, values):
    assert sorted(secret.value for secret in redact.secrets_in_dump(text)) == sorted(values)
