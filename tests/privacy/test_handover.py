"""The answer to a request for a credential is a credential. The texts are model-written."""

import random

import pytest

from readback.privacy.redaction import Redactor, asks_for_credential
from tests.privacy.fresh_forms import FAMILIES, shapes

redact = Redactor()

REQUESTS = """
I need the Postmark server token to send a test mail. Can you share it?
Send me the credentials for the test account and I will log in.
What's the sudo password?
Which password should I use for the staging database?
The key was rejected with a 401. Could you paste the right one?
To continue I need:⏎1. The host name.⏎2. The API key.⏎⏎Then I will run the import.
Please provide your `STRIPE_SECRET_KEY`.
Do you have an API key for Mapbox?
Password for deploy@box:
Enter the 6-digit code from your authenticator app.
Once you send the passphrase, I can decrypt the backup.
I'm blocked on the login for the admin panel. Can you give me the login details?
Let me know the PIN and I'll unlock the SIM.
Wie lautet das Passwort für die Datenbank?
Peux-tu m'envoyer le mot de passe du serveur ?
Necesito la contraseña de la base de datos.
Preciso da senha do banco.
Пришлите, пожалуйста, токен бота.
请提供数据库密码。
APIキーを教えてください。
관리자 비밀번호를 알려주세요.
Vui lòng gửi mật khẩu cho tôi.
Podaj hasło do bazy.
ما هي كلمة المرور؟
"""
OTHER_REPLIES = """
All 42 tests pass. Shall I commit?
Should I add password validation to the form?
Do you want me to rotate the API key?
The token is now refreshed before it expires.
The key question is whether we need a cache. What do you think?
Which library should I use for password hashing?
What should the primary key be?
I need to read the token handling first.
How many tokens should the summary take?
I moved the secret to `.env`. Let me know if you want anything else.
**Key changes:**
Let me read the key source files first.
Can you share the error message?
Das Passwort wird jetzt gehasht.
密码已经加密保存。
"""


def lines(text):
    return [line.replace("⏎", "\n") for line in text.strip().split("\n")]


@pytest.mark.parametrize("reply", lines(REQUESTS))
def test_a_request_is_recognised_also_at_the_end_of_a_long_reply(reply):
    assert asks_for_credential(reply)
    assert asks_for_credential("The import is written. It runs nightly.\n" * 200 + reply)


@pytest.mark.parametrize("reply", ["", *lines(OTHER_REPLIES)])
def test_talk_about_credentials_is_no_request(reply):
    assert not asks_for_credential(reply)


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "here you go {}",
        "qa@example.com\n{}",
        "sure: `{}`, and then run the import",
        "ada / {}",
        "这个{}试试",
        "{}\n\nand please tidy the README afterwards",
    ],
)
def test_a_value_of_any_shape_in_the_answer_is_hidden(form):
    makers = shapes(random.Random(0))
    for shape in (*FAMILIES["P"], *FAMILIES["K"]) * 10:
        value = makers[shape]()
        redacted, secrets = redact.examine(form.format(value), asked=True)
        assert [secret.value.rstrip("?") for secret in secrets] == [value.rstrip("?")], shape
        assert redact(redacted, asked=True) == redacted


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("{}", "swordfish"),
        ("it's {}", "swordfish"),
        ("ok, use `{}`.", "swordfish"),
        ("qa@example.com\n{}", "swordfish"),
        ("qa@example.com {}", "swordfish"),
        ("admin:{}", "swordfish"),
        ("{}\n", "481516"),
        ("{}", "qhzw kmtr bvxa plod"),
        ("{}", "violet canyon ripple orbit lunar"),
        ("it gave me {} just now", "qhzw kmtr bvxa plod"),
        ('it should be "{}" without the quotes', "violet-canyon-ripple-orbit"),
    ],
)
def test_a_plain_word_that_stands_alone_is_hidden_only_when_asked_for(form, value):
    assert redact(form.format(value), asked=True) == form.format("[redacted:secret]")
    assert redact(form.format(value)) == form.format(value)


@pytest.mark.parametrize(
    "answer",
    [
        "ok, go ahead",
        "it is in .env",
        "done",
        "skip",
        "Continue.",
        "да",
        ".env.local",
        "/clear",
        "use STRIPE_SECRET_KEY",
        "it's in 1Password",
        "qa@example.com",
        "just mock that call",
        "just look into this some more",
        "never mind, fix the utf8 bug in src/parser2.py and upgrade to python3.12",
        "forget that and look at session b9631b00-77b9-45a6-9ced-9cbade88fc4f",
        "first revert commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "read https://example.com/docs/v2/auth first",
    ],
)
def test_an_answer_that_gives_no_credential_stays(answer):
    assert redact(answer, asked=True) == answer
