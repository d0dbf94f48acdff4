import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readback.privacy.redaction import Redactor, cues, engine, kinds_in
from readback.privacy.redaction.rule import hex_noise, noise
from readback.privacy.redaction.survey import suspects
from tests.privacy.harmless_text import HARMLESS
from tests.privacy.planted_secrets import WRAPPINGS, planted_secrets

redact = Redactor()
PLANTED = list(planted_secrets(seed=0))
each_wrapping = pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)

fragments = st.one_of(
    st.sampled_from([case.text for case in PLANTED[::5]] + HARMLESS),
    st.sampled_from(
        ["\n", "\r\n", " ", '"', "\\n", "=", "password", "[redacted:secret]", "\ud83d"]
    ),
    st.text(max_size=4),
)
texts = st.lists(fragments, max_size=6).map("".join)
seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@each_wrapping
def test_no_planted_secret_is_served(wrap):
    assert [case.text for case in PLANTED if case.leaks_in(redact(wrap(case.text)))] == []


def test_the_recall_check_sees_every_secret_when_nothing_is_redacted():
    assert len({case.kind for case in PLANTED}) >= 100
    assert all(case.leaks_in(case.text) for case in PLANTED)


@each_wrapping
def test_code_paths_ids_and_prose_stay(wrap):
    assert [redact(wrap(text)) for text in HARMLESS] == [wrap(text) for text in HARMLESS]


@pytest.mark.parametrize(
    "form", ["password: {}", "the password is {}.", "DB_PASSWORD={}", 'pw = "{}"', "mysql -p{} db"]
)
@pytest.mark.parametrize(
    "password",
    ["$uperS3cret!", "P@$$w0rd", "123456", "admin", "a(b)9Xk", "Pa55;word", "pässwörd1", "<3cats"],
)
def test_only_the_value_goes_however_odd_it_is(form, password):
    assert redact(form.format(password)) in (
        form.format("[redacted:secret]"),
        form.format("[redacted:password]"),
    )


@pytest.mark.parametrize("form", ["password: {}", "the passphrase is {}, thanks"])
@pytest.mark.parametrize(
    "phrase", ["open sesame", "Correct Horse Battery Staple", "Blue Sky 42!", "my dog has fleas"]
)
def test_a_password_of_several_words_goes_whole(form, phrase):
    assert re.sub(r"\[redacted:\w+\]", "{}", redact(form.format(phrase))) == form


def test_json_is_still_json():
    text = json.dumps({"body": json.dumps({"password": 'a"b9x', "user": "bob"})})
    assert json.loads(json.loads(redact(text))["body"]) == {
        "password": "[redacted:secret]",
        "user": "bob",
    }


@seeded
@given(texts)
def test_redacting_twice_changes_nothing(text):
    once = redact(text)
    assert once != "[redacted:timeout]"
    assert redact(once) == once


@seeded
@given(texts)
def test_lines_and_markers_survive(text):
    redacted = Redactor(pii=True, patterns=[r"red\w+", r"(?s)=(.{3})"])(text)
    assert redacted.count("\n") == text.count("\n")
    assert kinds_in(redacted) >= kinds_in(text)


def test_a_snippet_cut_inside_a_marker_is_left_alone():
    text = redact("export DB_PASSWORD=hunter2 and the password is hunter2 now")
    snippets = [text[:cut] for cut in range(len(text))] + [text[cut:] for cut in range(20, 40)]
    assert [s for s in snippets if "[" in s[-24:] and redact(s) != s] == []


def test_personal_data_other_than_cards_goes_only_on_request():
    text = "ada@example.com, +44 20 7946 0958, 203.0.113.7"
    assert redact(text) == text
    assert Redactor(pii=True)(text) == "[redacted:email], [redacted:phone], [redacted:ip-address]"


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (r"ACME-\d+", "see ACME-12.", "see [redacted:custom]."),
        (r"customer (\w+)", "customer ada left", "customer [redacted:custom] left"),
        (r"id=(\d+)|Initech", "id=7 at Initech", "id=[redacted:custom] at [redacted:custom]"),
        (r"\bInitech", r"a\nInitech", r"a\n[redacted:custom]"),
        (r"CORP\\nancy", r"CORP\nancy", "[redacted:custom]"),
        (r"custom|secret", "[redacted:secret] custom", "[redacted:secret] [redacted:custom]"),
        (r".+", "a [redacted:aws] b", "[redacted:custom] [redacted:aws] [redacted:custom]"),
        (r"x*", "abc", "abc"),
    ],
)
def test_a_user_pattern_hides_its_first_group_or_its_match(pattern, text, expected):
    assert Redactor(patterns=[pattern])(text) == expected


def test_a_bad_user_pattern_is_named():
    with pytest.raises(ValueError, match=r"'ACME-\(' is not valid"):
        Redactor(patterns=["fine", "ACME-("])


def test_a_match_that_times_out_withholds_the_whole_text(monkeypatch):
    monkeypatch.setattr(engine, "BASE_SECONDS", 0.05)
    assert Redactor(patterns=[r"(a|aa)+$"])("hello " + "a" * 80 + "!") == "[redacted:timeout]"


def test_time_spent_waiting_for_the_processor_is_not_counted(monkeypatch):
    compile_rule = engine._compile
    redact("password: hunter2")
    monkeypatch.setattr(engine, "BASE_SECONDS", 0.05)
    monkeypatch.setattr(
        engine, "_compile", lambda pattern: time.sleep(0.1) or compile_rule(pattern)
    )
    assert redact("password: hunter2") == "password: [redacted:secret]"


def test_five_megabytes_are_redacted_to_the_last_line():
    page = "\n".join(HARMLESS[:30]) + "\n" + "an ordinary line of output\n" * 300
    text = page * (5_000_000 // len(page))
    assert redact(text + "password: hunter2") == text + "password: [redacted:secret]"


def test_a_secret_of_a_megabyte_goes_whole():
    assert redact(f"key {noise(1_000_000)} end") in (
        "key [redacted:secret] end",
        "key [redacted:entropy] end",
    )


def test_blocks_and_remembered_words_change_no_result(monkeypatch):
    text = "\n\n".join(case.text for case in PLANTED[::7])
    expected = redact(text)
    monkeypatch.setattr(cues, "_BLOCK", 5)
    monkeypatch.setattr(cues, "_MAX_REMEMBERED_WORDS", 3)
    assert redact(text) == expected


def test_threads_that_share_a_redactor_agree_with_one_alone(monkeypatch):
    inputs = [case.text for case in PLANTED]
    expected = list(map(redact, inputs))
    monkeypatch.setattr(cues, "_MAX_REMEMBERED_WORDS", 20)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(redact, inputs)) == expected


def test_ordinary_text_does_not_import_regex():
    script = (
        "import sys; from readback.privacy.redaction import Redactor;"
        "Redactor()('The key point: tests pass, and the token is refreshed in src/auth.py.');"
        "print('regex' in sys.modules, 'dataclasses' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "False False\n"


def test_markers_are_counted_by_kind():
    text = "[redacted:aws] [redacted:private-key] [redacted:aws] [redacted: no]"
    assert kinds_in(text) == {"aws": 2, "private-key": 1}


def test_the_survey_names_what_redaction_left_and_not_what_it_hid():
    text = f"checksum {hex_noise(32)}, id={noise(18)}, password=hunter2, pg://a:b1@db"
    assert list(suspects(text)) == ["url-credentials", "named-value", "long-hex", "random-string"]
    assert list(suspects(redact(text))) == ["long-hex", "random-string"]
