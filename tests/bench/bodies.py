"""Checks diffs with `patch`, and recoveries against later edits' originals.

python -m tests.bench.bodies STORE
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

from readback.errors import ReadbackError
from tests.bench.asking import asking


def originals(store):
    """By tool use id: the whole file before the edit, and when the edit was asked for."""
    found, asked = {}, {}
    for path in Path(store).rglob("*.jsonl"):
        for line in path.read_bytes().splitlines():
            if b'"file_path"' in line or b'"originalFile' in line:
                try:
                    record = json.loads(line)
                    block = record["message"]["content"][-1]
                except (ValueError, KeyError):
                    continue
                asked[block.get("id")] = record["timestamp"]
                result = record.get("toolUseResult")
                if isinstance(result, dict):
                    found[block.get("tool_use_id")] = result.get("originalFile") or result.get(
                        "originalFileContents"
                    )
    return {call: text for call, text in found.items() if text}, asked


def check_diff(ask, change, original, scratch):
    diff = ask("show_operation", id=change["id"])["items"][0]["diff"]
    if diff is None or "[redacted:" in diff:
        return "withheld or redacted"
    scratch.write_bytes(original.encode())
    command = ["patch", "--binary", "--dry-run", "-F0", scratch]
    done = subprocess.run(command, input=diff.encode(), capture_output=True)
    return "applies" if not done.returncode else "no change" if "@@" not in diff else "FAILS"


def check_recovery(ask, path, at, original):
    try:
        (item,) = ask("recover_file", path=path, at=at)["items"]
    except ReadbackError:
        return "not recovered"
    called = "exact" if item["exact"] else "not exact"
    return f"{called}, {'matches' if item['content'] == original else 'differs'}"


def main(store):
    before, asked = originals(store)
    results = defaultdict(Counter)
    with asking(store) as ask, tempfile.TemporaryDirectory() as scratch:
        by_path = defaultdict(list)
        for change in reversed(ask.all("list_file_changes")):
            by_path[change["path"]].append(change)
            if change["id"] in before:
                verdict = check_diff(ask, change, before[change["id"]], Path(scratch, "file"))
                results["Diffs of edits with an original"][verdict] += 1
        for path, changes in by_path.items():
            for earlier, later in pairwise(changes):
                if later["id"] in before and later["id"] in asked:
                    moment = datetime.fromisoformat(asked[later["id"]]) - timedelta(milliseconds=1)
                    whose = "the same" if earlier["session"] == later["session"] else "another"
                    ways = {
                        f"at the change before, in {whose} session": earlier["id"],
                        "just before": moment.isoformat(timespec="milliseconds"),
                    }
                    for way, at in ways.items():
                        results[f"Recovered {way}"][
                            check_recovery(ask, path, at, before[later["id"]])
                        ] += 1
    for name, counts in results.items():
        print(f"{name}: {dict(counts.most_common())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
