"""Prints a random sample of extracted decisions, to be labelled.

python -m tests.bench.decisions STORE SEED
"""

import random
import sys

from tests.bench.asking import asking


def main(store, seed):
    with asking(store) as ask:
        sessions = [item["session"] for item in ask.all("list_sessions")]
        summaries = [ask("get_session_summary", session=name)["items"][0] for name in sessions]
    decisions = [decision["text"] for summary in summaries for decision in summary["decisions"]]
    print(f"50 of {len(decisions)} decisions")
    for number, text in enumerate(random.Random(int(seed)).sample(decisions, 50), 1):
        print(number, " ".join(text.split()))


if __name__ == "__main__":
    main(*sys.argv[1:])
