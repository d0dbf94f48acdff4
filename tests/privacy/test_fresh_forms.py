"""Secrets that no name gives away, and the ids and names that look like them."""

import random

import pytest

from readback.privacy.redaction import Redactor, folding
from readback.privacy.redaction.rule import hex_noise, noise
from tests.privacy.fresh_forms import BATCHES, SPACES, fresh_secrets, shapes
from tests.privacy.harmless_text import LOOKALIKES
from tests.privacy.planted_secrets import WRAPPINGS

redact = Redactor()


def served(batch, seeds, wrap=str):
    cases = [case for seed in seeds for case in fresh_secrets(batch, seed)]
    return [case for case in cases if case.leaks_in(redact(wrap(case.text)))], len(cases)


def test_the_reported_forms_hold_for_every_seed():
    assert served("reported", range(300))[0] == []


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
@pytest.mark.parametrize("batch", BATCHES)
def test_few_values_of_a_batch_are_served(batch, wrap):
    leaks, total = served(batch, [0], wrap)
    assert len(leaks) <= total * 0.03, [case.text for case in leaks]


@pytest.mark.parametrize("batch", BATCHES)
def test_no_form_serves_a_password_with_a_capital_a_digit_and_a_sign(batch):
    leaks, _ = served(batch, range(3))
    assert [case.text for case in leaks if case.group == "strong"] == []


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
def test_ids_hashes_and_names_stay(wrap):
    makers = {"-": str, **shapes(random.Random(0))}
    forms = [line.split(" ", 1) for line in LOOKALIKES.strip().split("\n")] * 3
    texts = [wrap(form.translate(SPACES).replace("§", makers[shape]())) for shape, form in forms]
    assert [redact(text) for text in texts if redact(text) != text] == []


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("psexec -u ada -p {} cmd", "purpleforest7"),
        ("psexec -u ada -p {} cmd", "ocean.forest.22"),
        ("psexec -u ada -p {} cmd", "68castlewillow"),
        ("so {} then", "giyue1-okmzjS-ywhmjo"),
        ("la licencia {} ya", "-".join(noise(15).upper()[at : at + 5] for at in (0, 5, 10))),
        ("for mailgun {} now", f"{hex_noise(32)}-{hex_noise(8)}-{hex_noise(8)}"),
    ],
)
def test_less_usual_shapes_go_whole(form, value):
    assert [secret.value for secret in redact.examine(form.format(value))[1]] == [value]


def test_the_marker_says_when_only_the_shape_spoke_against_a_value():
    assert redact(f"so {hex_noise(32)} then") == "so [redacted:possible-secret] then"
    assert redact(f"la llave {hex_noise(32)} ya") == "la llave [redacted:secret] ya"


@pytest.mark.parametrize("name", [hex_noise(32), "holidays2024", "Holidays2024"])
def test_a_name_that_is_the_whole_text_stays(name):
    assert redact(name) == name


UNITS = ["ghp_", "sk-", "AKIA", "eyJ", "xoxb-", "sk- ", "a", "token ", "pw=abc1 ", "pw: x9y8\n"]


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("edge", ["", " ghp_" + noise(36) + " ", "sk-ant-api03-" + noise(40)])
def test_folding_repeats_changes_no_result(unit, edge, monkeypatch):
    text = edge + unit * (2400 // len(unit)) + edge + " and " + "-" * 2400 + " password: hunter2"
    assert len(folding.folded(text)[1]) == 2
    folded = redact(text)
    monkeypatch.setattr(folding, "MIN_LENGTH", len(text) + 1)
    assert redact(text) == folded


def test_the_rules_read_only_the_ends_of_a_repeated_prefix():
    assert len(folding.folded("ghp_" * 50_000)[0]) < 100


def test_a_random_first_part_of_a_path_is_hidden_unless_it_is_the_last():
    key = noise(20)
    assert key not in Redactor()(f"pip install -i https://dl.example.com/{key}/simple/ shop")
    assert key in Redactor()(f"see https://short.example.com/{key}")
