"""Walks the table of rules: each proves itself on its own samples and survives its worst case."""

import re

import pytest

from readback.privacy.redaction import Redactor, engine
from readback.privacy.redaction.engine import RULES, RULES_WITH_PII

each_rule = pytest.mark.parametrize(
    "rule", RULES_WITH_PII, ids=[f"{rank}-{rule.kind}" for rank, rule in enumerate(RULES_WITH_PII)]
)


def unmarked(sample):
    return sample.replace("«", "").replace("»", "")


def hidden(rule):
    return re.sub("«.*?»", f"[redacted:{rule.kind}]", rule.hides)


def only(rule, monkeypatch):
    monkeypatch.setattr(engine, "RULES", (rule,))
    return Redactor()


@each_rule
def test_a_rule_hides_its_sample_with_no_help_from_the_others(rule, monkeypatch):
    assert "«" in rule.hides
    assert only(rule, monkeypatch)(unmarked(rule.hides)) == hidden(rule)


@each_rule
def test_no_other_rule_hides_more_of_the_sample_or_renames_it(rule):
    assert Redactor(pii=rule not in RULES)(unmarked(rule.hides)) == hidden(rule)


@each_rule
def test_the_near_miss_stays(rule):
    assert Redactor(pii=rule not in RULES)(rule.keeps) == rule.keeps


def repetitive(rule, size):
    """Texts that start a match again and again, or start one and never let it end."""
    lead, secret, tail = re.split("[«»]", rule.hides, maxsplit=2)
    opening = lead + secret[:6]
    for unit in (
        lead or opening,
        opening,
        opening + "\n",
        lead + secret + unmarked(tail),
        rule.keeps,
    ):
        yield unit * (size // len(unit))
    for filler in ("a", "A1", "a ", " ", "\n", "-", '"', "\\", "a=", "a:", "a.", "(", "|"):
        yield opening + filler * (size // len(filler))
        yield filler * (size // len(filler)) + secret[-6:] + unmarked(tail)


@each_rule
def test_repetitive_text_does_not_exhaust_a_rule(rule, monkeypatch):
    redact = only(rule, monkeypatch)
    for text in repetitive(rule, 12_000):
        assert redact(text) != "[redacted:timeout]", text[:80]
