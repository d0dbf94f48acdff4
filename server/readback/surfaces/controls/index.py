"""`readback index`."""

import argparse

from readback.answers.answer import count
from readback.gate.gate import Gate
from readback.gate.outgoing import document
from readback.index.rows import IS_WORK
from readback.places import Places
from readback.surfaces.terminal import progress_bar


def configure(_: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(_: str, options: argparse.Namespace) -> int:
    places = Places.find()
    sessions = index_all(places)
    text = f"Indexed {count(sessions, 'session')} from {places.store}."
    print(document([{"sessions": sessions}], 1) if options.json else text)
    return 0


def index_all(places: Places) -> int:
    gate = Gate(places, "cli")

    def work() -> int:
        index = gate.open()
        with progress_bar(least=0) as progress:
            index.complete(gate.checked_scan(index), progress)
        sql = f"SELECT count(*) FROM sessions WHERE {IS_WORK}"
        return int(gate.open().db.execute(sql).fetchone()[0])

    try:
        return gate.repairing(work)
    finally:
        gate.close()
