import re
import shlex
from pathlib import Path

import pytest

from readback.surfaces import cli
from tests import reference

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "schema" / "README.md"]


def test_the_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), (
        "python -m tests.reference"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_exist(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    named = re.findall(r"`readback ([a-z][\w-]+)", text)
    assert set(named) <= set(cli.descriptions())


def test_the_readmes_example_questions_run(captured):
    lines = re.findall(
        r"^readback ([^#\n]*)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE
    )
    questions = [line for line in lines if not line.startswith("answers")]
    assert len(questions) > 5
    for line in questions:
        captured.text(*shlex.split(line))
