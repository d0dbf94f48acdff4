"""Seeded values that only a label gives away, so that nothing but memory can hide them bare."""

import gzip
import random

from readback.privacy.redaction import Redactor, is_memorable
from tests.privacy.fresh_forms import shapes


def unremarkable(seed, shape="uuid"):
    value = shapes(random.Random(seed))[shape]()
    assert is_memorable(value)
    assert Redactor()(bare(value)) == bare(value)
    return value


def labelled(value):
    return f"Use DB_PASSWORD={value} for staging"


def bare(value):
    return f"The order {value} went through"


def is_stored(machine, value):
    """In any file of readback's, also compressed, or as a word of the search table."""
    machine.settle()
    bundles = (gzip.decompress(path.read_bytes()) for path in machine.home.rglob("*.json.gz"))
    stored = machine.stored_bytes() + b"".join(bundles).lower()
    return max(value.lower().split("-"), key=len).encode() in stored
