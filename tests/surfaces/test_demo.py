"""The demo has something to show for every command, and for every example in the help."""

import os
import shlex
import shutil
import tempfile
from datetime import datetime

import pytest

from readback import periods
from readback.surfaces.helping import EXAMPLES
from readback.surfaces.questions import QUESTIONS
from tests.support.machine import READBACK
from tests.support.screen import ENTER, Terminal, needs_a_terminal

TRIED = [
    f"{command} {example}".partition(" > ")[0]
    for command, examples in EXAMPLES.items()
    for example in examples
    if command in (*QUESTIONS, "resume")
]


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    # A transcript's path holds this one twice, and Windows stops at 260 characters.
    folder = tmp_path_factory.mktemp("d")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.chdir(folder)
    # Just after midnight, nothing has happened "today".
    monkeypatch.setattr(periods, "now", lambda: round(datetime(2026, 12, 4, 15).timestamp() * 1000))
    return folder


def test_it_briefs_on_its_own_history_and_leaves_nothing(machine, scratch):
    machine.session().turn("Plan the walrus release")
    text = machine.text("demo")
    assert "2 waiting on you" in text
    assert "permission prompt for 12 min: sh scripts/migrate.sh --apply" in text
    assert "walrus" not in text
    assert not machine.home.exists()
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("example", TRIED)
def test_the_examples_of_the_help_find_something(machine, example):
    assert machine.items("demo", *shlex.split(example))


def test_it_holds_each_kind_of_thing(machine):
    def items(*arguments):
        return machine.items("demo", *arguments)

    assert {hit["superseded"] for hit in items("search", "kind:decision queue")} == {True, False}
    assert [fix["verified"] for fix in items("fix", "connection refused")] == [True, True]
    assert "412 ms" in items("search", "kind:output p99")[0]["text"]
    assert "hexdigest" in items("search", "kind:code hmac")[0]["text"]
    assert {one["kind"] for one in items("patterns")} >= {"correction", "error", "workflow", "file"}
    assert {one["kind"] for one in items("secrets")} == {"github", "stripe"}
    assert all(row["active_seconds"] and row["output"] for row in items("usage"))
    assert "def delay(attempt):" in items("recover", "src/worker.py")[0]["content"]


def test_a_reference_from_one_run_works_in_the_next_also_without_git(machine, monkeypatch):
    ref = machine.items("demo", "files", "conftest.py")[0]["ref"]
    monkeypatch.setattr(shutil, "which", lambda _: None)
    assert "localhost:5433" in machine.text("demo", "show", ref)


def test_an_export_stays_in_the_current_folder(machine, scratch):
    machine.text("demo", "export", "week", "-o", "week.html")
    assert [path.name for path in scratch.iterdir()] == ["week.html"]


def test_it_sets_up_nothing(machine):
    assert machine.run("demo", "install", "desktop", "--dry-run").status == 2


@needs_a_terminal
def test_its_picker_starts_nothing():
    command = [*READBACK, "demo", "resume", "address"]
    with Terminal(command, os.environ | {"PATH": "/nowhere"}) as terminal:
        terminal.shows("Tasks")
        terminal.type(ENTER)
        assert terminal.ends() == 0
    assert "cd ~/storefront && claude --resume" in terminal.text
