"""Times the picker on a real terminal: its first paint, a key's echo, and a search's results.

python -m tests.bench.picking STORE
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import psutil

from tests.bench.timing import run
from tests.support.screen import Terminal

READBACK = str(Path(sys.executable).with_name("readback"))
WORDS = "shadow branch conflict"
RUNS = 9


def milliseconds(began):
    return (time.perf_counter() - began) * 1000


def measure(environment):
    times = defaultdict(list)
    for _ in range(RUNS):
        times["`readback sessions`"].append(run([READBACK, "sessions"], environment).seconds * 1000)
        began = time.perf_counter()
        with Terminal([READBACK, "resume"], environment, columns=120) as terminal:
            terminal.shows("Recent", "esc quit")
            times["first paint"].append(milliseconds(began))
            spent = psutil.Process(terminal.process.pid).cpu_times()
            times["CPU until then"].append((spent.user + spent.system) * 1000)
            for typed in range(1, len(WORDS) + 1):
                time.sleep(0.08)  # Long enough for a search to be under way at the next key.
                began = time.perf_counter()
                terminal.type(WORDS[typed - 1])
                terminal.shows(f"❯ {WORDS[:typed].strip()}")
                times["echo"].append(milliseconds(began))
            terminal.shows("Best matches", without="searching…")
            times["results"].append(milliseconds(began))
    for name, some in times.items():
        print(f"{name}: median {median(some):.0f} ms, worst {max(some):.0f} ms")


def main(store):
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"CLAUDE_CONFIG_DIR": store, "READBACK_HOME": home}
        run([READBACK, "index"], environment)
        measure(environment)


if __name__ == "__main__":
    main(*sys.argv[1:])
