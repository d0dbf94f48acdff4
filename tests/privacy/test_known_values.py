"""A value that was recognised once is found anywhere, from its fingerprint alone."""

import json
import random
from urllib.parse import quote

import msgspec
import pytest

from readback.privacy.redaction import Fingerprint, KnownValues, Redactor, cues, known
from tests.privacy.fresh_forms import shapes
from tests.privacy.harmless_text import HARMLESS

KEY = b"a key for tests"
make = shapes(random.Random(0))
VALUES = [make[shape]() for shape in sorted(make)] + ['a"b\\new9 Xk/7', "пароль2024x", "-dash9lead"]
PLACES = [
    "{}",
    "git log -S {} --oneline",
    "sed -i 's/{}/x/' a.yml",
    "/srv/{}/out",
    "ada:{}@box",
    "tool -p{} go",
    'one\\n{}\\n"',
    "a%20{}",
    "\x1b[32m{}\x1b[0m",
    "これは{}です “so”",
    "-" * 3000 + " {} " + "word " * 4000,
]


def knowing(*values, kind="secret"):
    hasher = KnownValues(KEY)
    return KnownValues(KEY, [hasher.fingerprint(value, kind) for value in values])


@pytest.mark.parametrize("place", PLACES, ids=range(len(PLACES)))
def test_a_known_value_is_found_wherever_it_stands(place):
    values = knowing(*VALUES)
    redact = Redactor(known=values)
    for value in VALUES:
        text = place.format(value)
        start = place.index("{}")
        assert (start, start + len(value), "secret") in list(values.find(text)), value
        assert values.occurs_in(text)
        assert value not in redact(text)


def test_the_marker_names_the_kind_and_each_occurrence_is_reported():
    value = make["uuid"]()
    redact = Redactor(known=knowing(value, kind="heroku"))
    text, secrets = redact.examine(f"session {value}, session {value}")
    assert text == "session [redacted:heroku], session [redacted:heroku]"
    assert [(secret.value, secret.kind) for secret in secrets] == [(value, "heroku")] * 2


def test_every_spelling_is_found_from_any_other_and_has_one_identity():
    value = 'Maple@co"balt/417!'
    spellings = [value, quote(value, safe=""), json.dumps(value)[1:-1]]
    for learnt in spellings:
        values = knowing(learnt)
        for written in [*spellings, value.rstrip("!"), value.replace("!", "\\!")]:
            assert Redactor(known=values)(f"/srv/{written}/x") == "/srv/[redacted:secret]/x"
            assert values.fingerprint(written).identity == values.identity_of(written)
            assert values.identity_of(written) == values.identity_of(value)


@pytest.mark.parametrize("hidden", ["app:{}@db", "{}입니다", "{}&q=Oslo", "base64:{}"])
def test_a_secret_is_found_although_more_was_hidden_with_it(hidden):
    for value in (make["strong"](), make["hex40"]()):
        assert knowing(hidden.format(value)).occurs_in(f"/srv/{value}/x")


def test_what_only_resembles_a_known_value_stays():
    values = knowing("maplecobalt4417", "violet-canyon-42", "Welcome!!")
    text = "/maplecobalt44170/xmaplecobalt4417/pmaplecobalt4417/violet-canyon-43/canyon/Welcome/"
    assert not values.occurs_in(text)
    assert not any(map(knowing(*VALUES).occurs_in, HARMLESS))


def test_a_repeat_teaches_nothing_and_a_known_value_does_not_change_what_the_rules_learn():
    value = make["uuid"]()
    redact = Redactor(known=knowing(value))
    (repeat,) = redact.examine(f"session {value}")[1]
    assert not repeat.is_memorable
    labelled = f"API_KEY={value}"
    assert redact.examine(labelled) == Redactor().examine(labelled)


def test_the_order_of_adding_does_not_decide_the_kind():
    value = make["uuid"]()
    both = [KnownValues(KEY).fingerprint(value, kind) for kind in ("secret", "password")]
    assert list(KnownValues(KEY, both).find(value)) == list(
        KnownValues(KEY, both[::-1]).find(value)
    )


@pytest.mark.parametrize("codec", [msgspec.json, msgspec.msgpack])
def test_a_fingerprint_survives_storage_and_is_of_no_use_without_the_key(codec):
    value = make["weak"]()
    fingerprint = KnownValues(KEY).fingerprint(value)
    stored = codec.encode(fingerprint)
    loaded = codec.decode(stored, type=Fingerprint)
    assert {loaded} == {fingerprint}
    assert value[:6].encode() not in stored
    assert KnownValues(KEY, [loaded]).occurs_in(value)
    assert not KnownValues(b"another key", [loaded]).occurs_in(value)


def test_blocks_and_remembered_words_change_no_result(monkeypatch):
    text = " and ".join(VALUES + HARMLESS)
    expected = list(knowing(*VALUES).find(text))
    monkeypatch.setattr(cues, "_BLOCK", 5)
    monkeypatch.setattr(known, "_MAX_REMEMBERED_WORDS", 3)
    assert list(knowing(*VALUES).find(text)) == expected
