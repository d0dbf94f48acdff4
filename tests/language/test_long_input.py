"""Transcripts hold lines of megabytes, on which a quadratic pattern would run for hours."""

import time

import pytest

from readback.language import code, decisions, errors, prose, shell

CALLS = {
    "decisions": lambda text: [decisions.decisions(text, by_user=by) for by in (True, False)],
    "closing_question": lambda text: prose.closing_question(f"{text}?"),
    "gist": prose.gist,
    "prompts": lambda text: (prose.is_correction(text), prose.is_substantial(text)),
    "defined_names": code.defined_names,
    "without_written_text": lambda text: shell.without_written_text(f"python -c {text} > a"),
    "removals": lambda text: shell.removals(f"rm a; {text}", "/w"),
    "runs_readback": lambda text: shell.runs_readback(f"{text} readback"),
    "covers": lambda text: shell.covers(shell.check_of(text), shell.check_of(f"{text} a")),
    "changes_state": shell.changes_state,
    "error_lines": errors.error_lines,
    "error_words": errors.error_words,
    "hides_failure": lambda text: errors.hides_failure("make | cat", f"error: a\n{text}"),
}
UNITS = [
    *"a /\n\"'`(*.:[1{\\",
    *("$(", "${", "a.", "a ", "cd a && ", "sudo ", "cat <<a ", "echo $a>b;", "if ", "a=1 "),
    *("use a instead ", "public ", "a(\n", "- a?\n", "```\n", "\x1b]", "open(", "make a && "),
]


def seconds(call, text):
    start = time.process_time()
    call(text)
    return time.process_time() - start


@pytest.mark.parametrize("name", CALLS)
def test_time_grows_no_faster_than_the_input(name):
    for unit in UNITS:
        short, long = (seconds(CALLS[name], unit * (size // len(unit))) for size in (3_000, 30_000))
        assert long < 30 * short + 0.1, repr(unit)
