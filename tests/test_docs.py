import re
import shlex
from pathlib import Path

import pytest

from readback.surfaces import cli
from tests import reference, samples
from tests.support.browser import chromium
from tests.support.real import require
from tests.support.screen import needs_a_terminal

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
    assert set(named) <= {"help", *cli.descriptions()}


def test_the_readmes_example_questions_run_on_the_demo(machine):
    lines = re.findall(r"^readback ([^#\n]*)", samples.README.read_text("utf-8"), re.MULTILINE)
    assert len(lines) > 5
    for line in lines:
        assert machine.text("demo", *shlex.split(line))


@needs_a_terminal
def test_the_readmes_samples_are_what_the_demo_prints():
    require("git")
    readme = samples.README.read_text(encoding="utf-8")
    assert len(samples.SAMPLE.findall(readme)) >= 4
    assert readme == samples.with_samples(readme), "python -m tests.samples"


def test_the_readmes_pictures_can_be_made(tmp_path):
    with chromium() as browser:
        for make in (samples.picture_of_the_picker, samples.picture_of_the_page):
            make(browser, path := tmp_path / f"{make.__name__}.png")
            assert path.stat().st_size > 20_000
