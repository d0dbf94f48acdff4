"""What both formats of an export are made from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from readback.model.exported import SessionReport, TaskReport
from readback.privacy.redaction import kinds_in
from readback.text import count, joined


class ProjectWork(NamedTuple):
    name: str
    sessions: list[SessionReport]

    @property
    def milliseconds(self) -> int:
        return sum(session.milliseconds for session in self.sessions)

    @property
    def tasks(self) -> list[TaskReport]:
        return [task for session in self.sessions for task in session.tasks]


class Export(NamedTuple):
    title: str
    sessions: Sequence[SessionReport]
    notes: list[str]
    is_period: bool
    with_diffs: bool
    with_output: bool

    @property
    def is_stand_up(self) -> bool:
        """In Markdown. A period that is asked for with its bodies is told in full."""
        return self.is_period and not (self.with_diffs or self.with_output)

    def projects(self) -> list[ProjectWork]:
        """The one that took most time first."""
        by_name = defaultdict(list)
        for session in self.sessions:
            by_name[session.project].append(session)
        return sorted(map(ProjectWork._make, by_name.items()), key=lambda p: -p.milliseconds)

    def bodies_left_out(self) -> str:
        absent = joined(
            " and ", not self.with_diffs and "diffs", not self.with_output and "command output"
        )
        return f"Left out: {absent}." if absent else ""

    def redactions_in(self, text: str) -> str:
        """Titles and outlines repeat what was said, so the count is of the turns, if any."""
        if not (kinds := kinds_in(text)):
            return "Nothing was redacted."
        moments = (m for one in self.sessions for task in one.tasks for m in task.moments)
        said = kinds_in(
            "\n".join(joined("\n", m.text, m.error, m.body and m.body.text) for m in moments)
        )
        times = Counter({kind: said[kind] or kinds[kind] for kind in kinds})
        listed = ", ".join(f"{kind} ({number})" for kind, number in times.most_common())
        return f"Redacted in {count(times.total(), 'place')}: {listed}."
