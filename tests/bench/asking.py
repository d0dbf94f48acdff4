"""Asks a store questions in this process, for the benchmarks that measure accuracy."""

import contextlib
import json
import tempfile
from pathlib import Path

from readback.catalog import BY_NAME
from readback.gate.gate import Gate
from readback.model.audience import Audience
from readback.places import Places


class Asker:
    def __init__(self, gate):
        self.gate = gate

    def __call__(self, tool, **arguments):
        return json.loads(self.gate.ask(BY_NAME[tool], arguments, Audience(wants_json=True)).text)

    def all(self, tool, **arguments):
        items = []
        while page := self(tool, limit=1000, offset=len(items), **arguments)["items"]:
            items += page
        return items


@contextlib.contextmanager
def asking(store):
    with tempfile.TemporaryDirectory() as home:
        gate = Gate(Places(Path(store).resolve(), Path(home)), "mcp", ("diffs", "output"))
        index = gate.open()
        index.complete(index.scan())
        try:
            yield Asker(gate)
        finally:
            gate.close()
