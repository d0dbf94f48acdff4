"""The credentials that lie in transcripts, told apart by their keyed hashes."""

from itertools import groupby
from typing import NamedTuple

from readback.history import sql
from readback.history.sql import Sql
from readback.history.view import History
from readback.model.session import Scope
from readback.privacy.redaction import GUESSED
from readback.transcripts.layout import PROJECTS

_UNNAMED = "secret"


class Credential(NamedTuple):
    kind: str
    label: str
    sessions: list[str]
    """In the order in which it came up in them."""
    first: int
    last: int
    times: int
    """The records that hold it. A fork's copy of one is not counted again."""


def credentials(history: History, scope: Scope) -> list[Credential]:
    """The one that was seen last comes first."""
    rows = Sql(
        "SELECT identity, time, session, kind, label FROM sightings JOIN files ON files.id = file"
        " JOIN (SELECT id, started FROM shown WHERE ?) AS own ON own.id = session"
        " WHERE listed AND path LIKE ? AND ?"
        " ORDER BY identity, time, NOT started, started, session",
        *(sql.owners(scope), f"{PROJECTS}/%", sql.during(scope.period)),
    ).run(history.index.db)
    found = []
    for _, group in groupby(rows, key=lambda row: row[0]):
        _, times, sessions, kinds, labels = zip(*group, strict=True)
        kind = min(set(kinds) - {GUESSED, _UNNAMED}, default=_UNNAMED)
        label = next(filter(None, labels), "")
        places = list(dict.fromkeys(sessions))
        found.append(Credential(kind, label, places, times[0], times[-1], len(set(times))))
    return sorted(found, key=lambda one: (-one.last, one))
