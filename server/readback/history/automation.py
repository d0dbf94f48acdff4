"""Finds the runs that a script or a timer made from one template, which a briefing only counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from readback.model.session import Session

_ALIKE = 3
_MANY = 20


def batches_among(sessions: Sequence[Session]) -> list[list[Session]]:
    """One request that no person followed up may still be a person's. Many alike are not."""
    by_template: dict[tuple[str, str], list[Session]] = defaultdict(list)
    for session in sessions:
        if session.driver in ("script", "timer"):
            template = " ".join(re.sub(r"\S*[\d/]\S*", "", session.title).split()[:5])
            by_template[session.project, template].append(session)
    batches = [runs for runs in by_template.values() if len(runs) >= _ALIKE]
    # A script may put its data first. It still makes far more sessions than anyone does by hand.
    others: dict[str, list[Session]] = defaultdict(list)
    for (project, _), runs in by_template.items():
        others[project] += runs if len(runs) < _ALIKE else []
    by_hand = Counter(session.project for session in sessions if session.driver == "person")
    return batches + [
        runs for project, runs in others.items() if len(runs) >= max(_MANY, 4 * by_hand[project])
    ]
