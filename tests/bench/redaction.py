"""Measures redaction: `python -m tests.bench.redaction STORE [--show]`.

Recall is measured on generated secrets; speed and false alarms on the transcripts in STORE.
`--show` prints each altered line, as redacted, for reading.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections import Counter, defaultdict
from pathlib import Path

from readback.privacy.redaction import KnownValues, Redactor
from readback.privacy.redaction.survey import suspects
from readback.privacy.withheld import prints_secrets
from tests.privacy.fresh_forms import BATCHES, fresh_secrets
from tests.privacy.planted_secrets import WRAPPINGS, planted_secrets

INDEXED = ("prompts", "replies", "commands", "descriptions")
INPUT_FIELDS = {
    "command": "commands",
    "description": "descriptions",
    "file_path": "paths",
    "path": "paths",
    "content": "bodies",
    "old_string": "bodies",
    "new_string": "bodies",
}
# The rules' own tests use lower seeds.
SEEDS = range(100, 120)
PREFIXES = ("ghp_", "sk-", "AKIA", "sk-ant-", "sk_live_", "xoxb-", "eyJ", "AIza", "github_pat_")
PROSE = "The retry loop now backs off, and the worker logs each failed delivery before it goes on. "
FIRST_PAGE = """
import re, time, typing
start = time.process_time()
from readback.privacy.redaction import Redactor
Redactor()("The key change: tokens refresh in src/auth.py, and all 42 tests pass (PR #88).\\n" * 50)
print(time.process_time() - start)
"""


def texts_of(record):
    yield "paths", record.get("cwd")
    content = (record.get("message") or {}).get("content") or []
    role = "prompts" if record.get("type") == "user" else "replies"
    for block in [{"text": content}] if isinstance(content, str) else content:
        yield role, block.get("text")
        yield "output", block.get("content")
        for field, group in INPUT_FIELDS.items():
            yield group, block.get("input", {}).get(field)


def read_store(store):
    groups = defaultdict(list)
    for path in sorted(store.glob("projects/**/*.jsonl")):
        for line in path.read_bytes().splitlines():
            try:
                found = list(texts_of(json.loads(line)))
            except (ValueError, AttributeError):
                continue
            for group, text in found:
                if isinstance(text, str):
                    groups[group].append(text)
    return groups


def first_page_seconds():
    """Time a new process that has its bytecode cached, as an installed package does."""
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-E", "-X", f"pycache_prefix={cache}", "-c", FIRST_PAGE]
        runs = [float(subprocess.check_output(command)) for _ in range(10)]
    return statistics.median(runs[1:])


def report_speed(redact, groups):
    texts = [text for group in INDEXED for text in groups[group]]
    print(f"Indexed text: {len(texts):,} strings, {sum(map(len, texts)) / 1e6:.1f} MB")
    for label in ("first pass", "second pass"):
        start = time.process_time()
        for text in texts:
            redact(text)
        print(f"  {label}: {time.process_time() - start:.2f} s of CPU")
    print(f"Import and first page: {first_page_seconds() * 1000:.1f} ms (median of 9)")
    start = time.process_time()
    flagged = sum(map(prints_secrets, groups["commands"]))
    seconds = time.process_time() - start
    print(f"prints_secrets: {flagged} of {len(groups['commands']):,} commands, {seconds:.2f} s")


def report_known(groups):
    """Print what 5,000 known values cost: in a redactor, and when a text is searched for them."""
    texts = [text for group in INDEXED for text in groups[group]]
    hasher, chance = KnownValues(b"benchmark"), random.Random(0)
    fingerprints = [hasher.fingerprint(chance.randbytes(16).hex()) for _ in range(5_000)]
    known = KnownValues(b"benchmark", fingerprints)
    for label, call in (("occurs_in", known.occurs_in), ("redaction", Redactor(known=known))):
        start = time.process_time()
        for text in texts:
            call(text)
        print(f"With 5,000 known values, {label}: {time.process_time() - start:.2f} s")


def report_repeats(redact):
    """Print what a repeated prefix costs, as a multiple of prose of the same length."""

    def seconds(text):
        return min(timeit.repeat(lambda: redact(text), number=3, repeat=3))

    for count in (1_000, 50_000):
        texts = {prefix: prefix * count for prefix in PREFIXES}
        ratios = [
            f"{prefix} {seconds(text) / seconds((PROSE * count)[: len(text)]):.1f}"
            for prefix, text in texts.items()
        ]
        print(f"Prefix repeated {count:,} times, against prose: {', '.join(ratios)}")


def report_alterations(redact, groups, show):
    for group, texts in sorted(groups.items()):
        results = {text: redact(text) for text in texts}
        altered = {text: result for text, result in results.items() if result != text}
        left = Counter(kind for result in results.values() for kind in suspects(result))
        print(
            f"{group}: {len(altered)} of {len(results):,} distinct altered; suspects {dict(left)}"
        )
        if show:
            changed = {line for result in altered.values() for line in result.splitlines()}
            for line in sorted(changed):
                if (at := line.find("[redacted:")) >= 0:
                    print(f"    {line[max(0, at - 70) : at + 50]!r}")


def report_recall(redact):
    cases = [case for seed in SEEDS for case in planted_secrets(seed)]
    total, served = Counter(), Counter()
    for case in cases:
        for wrap in WRAPPINGS.values():
            total[case.group] += 1
            served[case.group] += case.leaks_in(redact(wrap(case.text)))
    print(f"Recall, on {len({case.kind for case in cases})} kinds:")
    for group, count in total.items():
        print(f"  {group}: {served[group]} of {count:,} served")


def report_batches(redact):
    for batch in BATCHES:
        cases = [case for seed in SEEDS[:5] for case in fresh_secrets(batch, seed)]
        served = sum(case.leaks_in(redact(case.text)) for case in cases)
        forms = len({case.kind for case in cases})
        print(f"Batch '{batch}', {forms} forms: {served / len(cases):.1%} of {len(cases):,} served")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    redact, groups = Redactor(), read_store(arguments.store)
    report_speed(redact, groups)
    report_known(groups)
    report_repeats(redact)
    report_alterations(redact, groups, arguments.show)
    report_recall(redact)
    report_batches(redact)


if __name__ == "__main__":
    main()
