"""Shows how the text functions scale on repetitive input: python -m tests.bench.long_input

Transcripts hold lines of megabytes, on which a quadratic pattern would run for hours.
"""

import time

from readback.language import (
    asking,
    code,
    decisions,
    error_lines,
    error_words,
    gists,
    prompts,
    verdicts,
    weighing,
)
from readback.privacy.withheld import prints_secrets
from readback.shell import checks, effects, removals, written

CALLS = {
    "decisions": lambda text: [
        weighing.weigh(text, text[-2500:], after_a_stop=False),
        decisions.own_choice_in(f"I chose {text}"),
    ],
    "closing_question": lambda text: asking.closing_question(f"{text}?"),
    "gist": gists.gist,
    "prompts": lambda text: (prompts.is_correction(text), prompts.is_substantial(text)),
    "defined_names": code.defined_names,
    "without_written_text": lambda text: written.without_written_text(f"python -c {text} > a"),
    "removals": lambda text: removals.removals(f"rm a; {text}", "/w"),
    "runs_readback": lambda text: effects.runs_readback(f"{text} readback"),
    "covers": lambda text: checks.covers(checks.check_of(text), checks.check_of(f"{text} a")),
    "changes_state": effects.changes_state,
    "prints_secrets": prints_secrets,
    "error_lines": error_lines.error_lines,
    "error_words": error_words.error_words,
    "failure_lines": error_lines.failure_lines,
    "verdict_of": lambda text: verdicts.verdict_of("make | cat", f"error: a\n{text}"),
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


def main():
    print("Slowest input for each function: 300,000 characters, and the ratio to a tenth of that")
    for name, call in CALLS.items():
        long, unit = max((seconds(call, unit * (300_000 // len(unit))), unit) for unit in UNITS)
        short = seconds(call, unit * (30_000 // len(unit)))
        print(f"{name:22}{long * 1000:6.0f} ms  {long / short:5.1f}x  {unit!r}")


if __name__ == "__main__":
    main()
