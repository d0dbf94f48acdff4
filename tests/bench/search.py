"""Scores search on labelled questions: python -m tests.bench.search STORE QUESTIONS.jsonl"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from tests.bench.asking import asking


def score(ask, questions):
    kinds = defaultdict(Counter)
    for question in questions:
        answer = ask("search_history", query=question["query"], limit=5)
        right = [item["session"] in question["sessions"] for item in answer["items"]]
        doubted = not right or any("weak" in note for note in answer["notes"])
        tally = Counter(questions=1, first=any(right[:1]), top_five=any(right), weak=doubted)
        for kind in (question["kind"], "all with an answer")[: 2 if question["sessions"] else 1]:
            kinds[kind].update(tally)
    return kinds


def main(store, questions):
    lines = Path(questions).read_text(encoding="utf-8").splitlines()
    with asking(store) as ask:
        kinds = score(ask, [json.loads(line) for line in lines])
    print(f"{'kind':20}{'questions':>10}{'first':>7}{'top five':>10}{'weak or none':>14}")
    for kind, n in sorted(kinds.items(), key=lambda pair: pair[0].startswith("all")):
        print(f"{kind:20}{n['questions']:10}{n['first']:7}{n['top_five']:10}{n['weak']:14}")


if __name__ == "__main__":
    main(*sys.argv[1:])
