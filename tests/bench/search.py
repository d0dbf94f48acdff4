"""Scores search on labelled questions: python -m tests.bench.search STORE QUESTIONS.jsonl"""

import json
import re
import sqlite3
import sys
from collections import Counter, defaultdict
from pathlib import Path

from readback.history.event_queries import EventQueries
from readback.history.search.query_box import parse
from readback.history.search.terms import phrase
from readback.history.session_queries import SessionQueries
from readback.index.passages import error_of, searched_text
from tests.bench.asking import asking

COLUMNS = ("questions", "first", "top five", "quoted", "weak", "plain first", "plain top five")


class Baseline:
    """Plain FTS5: a session's best single message, plus the session as one document."""

    def __init__(self, index):
        sessions = SessionQueries(index.db)
        said = defaultdict(list)
        for event in EventQueries(index.db, sessions).between(0, 2**62):
            if not event.copied and (session := sessions.owner(event.number)):
                said[session.id].append(f"{searched_text(event)} {error_of(event)}")
        self.db = sqlite3.connect(":memory:")
        for table, rows in {
            "messages": [(name, text) for name, texts in said.items() for text in texts],
            "sessions": [(name, " ".join(texts)) for name, texts in said.items()],
        }.items():
            columns = "name UNINDEXED, text, tokenize = 'porter unicode61'"
            self.db.execute(f"CREATE VIRTUAL TABLE {table} USING fts5 ({columns})")
            self.db.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)

    def __call__(self, query):
        parsed, scores = parse(query), Counter()
        words = " OR ".join(map(phrase, [*parsed.words, *parsed.phrases]))
        for table in ("messages", "sessions"):
            ranking = f"SELECT name, -rank FROM {table} WHERE text MATCH ? ORDER BY rank DESC"
            best = dict(self.db.execute(ranking, (words,)))
            scores.update({name: score / max(best.values()) for name, score in best.items()})
        return [name for name, _ in scores.most_common(5)]


def judge(ask, baseline, question, also):
    query, right = question["query"], question["sessions"]
    query = f"kind:{question['kind']} {query}" if "needle" in question else query
    answer = ask("search_history", query=query, also=also, limit=5)
    hits, plain = answer["items"], [] if also or "needle" in question else baseline(query)
    return [
        1,
        any(hit["session"] in right for hit in hits[:1]),
        any(hit["session"] in right for hit in hits),
        "needle" in question and any(re.search(question["needle"], hit["text"]) for hit in hits),
        not hits or any("weak" in note for note in answer["notes"]),
        any(name in right for name in plain[:1]),
        any(name in right for name in plain),
    ]


def main(store, questions):
    kinds = defaultdict(list)
    with asking(store) as ask:
        baseline = Baseline(ask.gate.open())
        for question in map(json.loads, Path(questions).read_text("utf-8").splitlines()):
            kinds[question["kind"]].append(judge(ask, baseline, question, []))
            if also := question.get("also"):
                kinds[f"{question['kind']}, with also"].append(judge(ask, baseline, question, also))
    print(f"{'kind':24}", *COLUMNS, sep="  ")
    for kind, rows in sorted(kinds.items()):
        sums = map(sum, zip(*rows, strict=True))
        cells = (f"{n:{len(name)}}" for name, n in zip(COLUMNS, sums, strict=True))
        print(f"{kind:24}", *cells, sep="  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
