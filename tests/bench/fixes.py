"""Asks for each failure that later passed, by its altered error line, and for unrelated errors.

python -m tests.bench.fixes STORE
"""

import random
import re
import sys
from collections import defaultdict

from tests.bench.asking import asking

UNRELATED = [
    "django.db.utils.IntegrityError: UNIQUE constraint failed: auth_user.username",
    "error[E0502]: cannot borrow `items` as mutable because it is also borrowed as immutable",
    "java.lang.OutOfMemoryError: Java heap space",
    "ModuleNotFoundError: No module named 'xgboost'",
    "ImportError: cannot import name 'soft_unicode' from 'markupsafe'",
    "TypeError: Cannot read properties of undefined (reading 'geometry')",
    "src/map.ts(4,2): error TS2307: Cannot find module 'leaflet' or its corresponding types.",
    "internal/vault/seal.go:12:2: undefined: shamirCombine",
    'internal/vault/seal.go:9:2: "crypto/elliptic" imported and not used',
    "--- FAIL: TestLedgerReconciliation (0.02s)",
    "bash: kubectl: command not found",
    "fatal: refusing to merge unrelated histories",
    "CUDA error: device-side assert triggered",
    "ERROR 1045 (28000): Access denied for user 'shop'@'localhost'",
    "Error: Error acquiring the state lock",
    "NoMethodError: undefined method `each_slice' for nil",
    "AssertionError: expected invoice total 120 to equal 118",
    "panic: assignment to entry in nil map",
    "ERROR task failed",
    "exit status 1",
]


def altered(line, chance):
    line = re.sub(r"(?<![\w.-])(?:/|[\w.-]+/)[\w./-]*/(?=[\w-]+\.\w)", "/srv/other/place/", line)
    return re.sub(
        r"(?<=[:(,])\d+(?=[:),])|(?<=line )\d+", lambda _: str(chance.randrange(1, 900)), line
    )


def later_passed(commands):
    """Each failure whose very command passed later in its session. No product logic is used."""
    by_session = defaultdict(list)
    for command in reversed(commands):
        by_session[command["session"]].append(command)
    for run in by_session.values():
        for number, failed in enumerate(run):
            reruns = (c for c in run[number:] if c["command"] == failed["command"])
            if failed["error"] and any(c["outcome"] == "ok" for c in reruns):
                yield failed


def essence(line):
    return re.sub(r"\S*/|\d+", "", line)


def main(store):
    chance = random.Random(1)
    with asking(store) as ask:
        cases = list(later_passed(ask.all("list_bash_history")))
        own = alike = 0
        for failed in cases:
            line = failed["error"].partition("\n")[0]
            for first in ask("find_solutions", error=altered(line, chance), limit=1)["items"]:
                is_own = first["session"] == failed["session"] and first["passed"]
                same = essence(line) in map(essence, first["error"].split("\n"))
                own += bool(is_own)
                alike += bool(not is_own and same and first["verified"])
        answers = [ask("find_solutions", error=error)["items"] for error in UNRELATED]
    print(f"{len(cases)} failures later passed. First answer:")
    print(f"  that session's fix: {own} ({own / len(cases):.0%})")
    print(f"  or the same line's elsewhere: {own + alike} ({(own + alike) / len(cases):.0%})")
    verified = sum(any(item["verified"] for item in items) for items in answers)
    print(f"{len(UNRELATED)} unrelated errors: {verified} got a verified answer")


if __name__ == "__main__":
    main(*sys.argv[1:])
