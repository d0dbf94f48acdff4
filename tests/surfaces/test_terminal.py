"""How answers look on a real terminal."""

import os
import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from readback.surfaces.fitting import cut_to, lines_of
from readback.text import clip
from tests.support.machine import READBACK
from tests.support.screen import Terminal, needs_a_terminal


@pytest.fixture
def shown(machine):
    """Runs a command to its end, and returns the terminal."""

    def run(*arguments, rows=200, **variables):
        env = os.environ | machine.places.environment()
        command = ["env", *(f"{k}={v}" for k, v in variables.items()), *READBACK, *arguments]
        with Terminal(command, env, columns=60, rows=rows) as terminal:
            terminal.ends()
        return terminal

    return run


@needs_a_terminal
def test_a_terminal_gets_progress_colour_a_heat_map_and_bars(machine, shown):
    session = machine.session().turn("Plan [bold]the[/bold] release")
    call = session.edit("a.py", "old", "new")
    assert b"Indexing" in shown("index").raw
    assert "+new" in shown("show", call).words_where(fg="green")
    assert not shown("show", call, NO_COLOR="1").words_where(fg="green")
    assert "[bold]the[/bold]" in shown("sessions").text
    assert "██" in shown("patterns").text
    session.wait(seconds=9).reply("It is planned.")
    assert "██" in shown("usage").text
    assert "█" not in machine.text("usage")
    assert "\x1b" not in machine.text("show", call) + machine.text("patterns")


@needs_a_terminal
@pytest.mark.parametrize(
    "command", ["today", "summary", "status", "read last", "read nothing", "rc"]
)
def test_lines_break_only_between_words(machine, shown, command):
    prompt = "Reconsider the internationalisation of well-established 점프 conventions. " * 2
    machine.session().turn(
        prompt, "Everything is reconsidered, notwithstanding earlier objections."
    )
    ran = machine.run(*command.split())
    words = [word for word in (ran.out + ran.err).split() if word.isascii() and len(word) < 50]
    assert set(words) <= set(shown(*command.split()).text.split())


@needs_a_terminal
def test_a_command_to_copy_gets_no_line_break(machine, shown, tmp_path):
    machine.session(tmp_path).turn("Cap the retries", "Should the cap be configurable?")
    assert machine.items("waiting")[0]["resume"].encode() in shown("waiting").raw


@needs_a_terminal
def test_matches_are_highlighted_and_markdown_marks_are_gone(machine, shown):
    machine.session().turn("Tidy up", "## Result\n\nThe **importers** now skip `blank` rows.")
    terminal = shown("search", "importer")
    assert set(terminal.words_where(fg="brown")) == {"importers"}
    assert not set("*#") & set(terminal.text)


@needs_a_terminal
def test_a_reply_is_styled_but_code_and_commands_stay_as_they_are(machine, shown):
    session = machine.session()
    session.turn("Tidy **up**", "## Result\nIt **skips `a**b`** rows.\n```\n# a **b** `c`\n```")
    session.bash("ls `pwd` **x**")
    terminal = shown("read", "last")
    assert {"Result", "skips", "a**b"} <= set(terminal.words_where(bold=True))
    for text in (": Result", "It skips a**b rows.", "# a **b** `c`", "**up**", "`pwd` **x**"):
        assert text in terminal.text


@needs_a_terminal
def test_only_a_long_answer_goes_to_the_pager(machine, shown, tmp_path):
    for number in range(12):
        machine.session().turn(f"Plan {number}")
    paged = tmp_path / "paged"
    pager = shlex.join([sys.executable, "-c", "print(open(0).read())"]) + f" > {paged}"
    assert "Plan 11" in shown("sessions", PAGER=pager).text
    assert "Plan 0" in shown("sessions", "--no-pager", rows=10, PAGER=pager).text
    assert not paged.exists()
    assert shown("sessions", rows=10, PAGER=pager).text == ""
    assert paged.read_text().count("Plan ") == 12
    assert shown("help", rows=10, PAGER=pager).text == ""
    assert "readback today" in paged.read_text()
    for none in ("", "no-such-pager"):
        assert "Plan 0" in shown("sessions", rows=10, PAGER=none).text


def test_advice_keeps_its_command_on_one_line():
    advice = "Others can read your transcripts. Fix it with: chmod 700 '/home/a b/.claude'"
    assert advice[lines_of(advice, 60)[-1]] == "chmod 700 '/home/a b/.claude'"


@given(st.text("ab 점漢`", max_size=60), st.integers(2, 30))
def test_fitting_loses_nothing_and_splits_no_word(text, width):
    lines = [text[part] for part in lines_of(text, width)]
    assert " ".join(lines).replace("漢", " 漢 ").split() == text.replace("漢", " 漢 ").split()
    assert cell_len(cut_to(text, width)) == width


@pytest.mark.parametrize(
    ("text", "clipped"),
    [
        ("It now uses map[string]json.RawMessage for hooks", "It now uses…"),
        ("internal/strategy/manual_commit_hooks.go", "internal/strategy/manual_commit…"),
        ("漢" * 40, "漢" * 34 + "…"),
        ("It ends on a word at the very edge of it", "It ends on a word at the very edge…"),
    ],
)
def test_a_long_line_is_cut_between_words(text, clipped):
    assert clip(text, 35) == clipped
