"""What a session did in a period."""

from typing import NamedTuple

from msgspec import Struct

from readback.history.sql import ACTIVITY, APPLIED_CHANGE, NOT_REWOUND, Sql, during, of_kind
from readback.history.view import History
from readback.language.gists import gist
from readback.model.events import (
    Brief,
    Change,
    Commit,
    Event,
    Plan,
    Prompt,
    PullRequest,
    Reply,
    SlashCommand,
)
from readback.model.session import Session
from readback.model.turns import goal_of
from readback.periods import ALL_TIME, Period
from readback.text import clip, count, joined


class Lines(NamedTuple):
    added: int = 0
    removed: int = 0


class Work(Struct):
    first: int = 0
    last: int = 0
    branch: str = ""
    goal: str = ""
    outcome: str = ""
    files: dict[str, Lines] = {}
    commits: list[str] = []
    pull_requests: list[str] = []

    @property
    def added(self) -> int:
        return sum(added for added, _ in self.files.values())

    @property
    def removed(self) -> int:
        return sum(removed for _, removed in self.files.values())

    def tally(self) -> str:
        return joined(
            ", ",
            self.files and f"{count(len(self.files), 'file')} (+{self.added} -{self.removed})",
            self.commits and count(len(self.commits), "commit"),
            *(f"PR #{clip(url.rpartition('/')[2], 12)}" for url in self.pull_requests[:5]),
        )


def work_of(history: History, session: Session, period: Period = ALL_TIME) -> Work:
    work = Work(max(session.started, period.start), min(session.ended, period.end), session.branch)

    def find(where: Sql, order: str = "") -> list[Event]:
        rest = Sql(f"? {order}", NOT_REWOUND & during(period) & where)
        return list(history.events.inside(Event, session, rest))

    if session.started < period.start or session.ended >= period.end:
        ends = (find(ACTIVITY, f"ORDER BY time {way} LIMIT 1") for way in ("ASC", "DESC"))
        for first, last in zip(*ends, strict=True):
            work.first, work.last, work.branch = first.time, last.time, last.branch
    main = Sql("files.id = ?", session.file)
    asked = find(main & of_kind(Prompt, SlashCommand, Plan, Brief), "ORDER BY number LIMIT 20")
    work.goal = clip(next(filter(None, map(goal_of, asked)), ""), 300)
    replies = find(main & of_kind(Reply), "ORDER BY agent != '', number DESC LIMIT 3")
    work.outcome = next(filter(None, (gist(reply.text) for reply in replies)), "")
    for event in find(of_kind(Commit, PullRequest) | APPLIED_CHANGE):
        if isinstance(event, Change):
            before = work.files.get(event.path, Lines())
            work.files[event.path] = Lines(
                before.added + event.added, before.removed + event.removed
            )
        elif isinstance(event, Commit):
            work.commits.append(f"{event.sha} {event.text}".strip())
        elif event.text not in work.pull_requests:
            work.pull_requests.append(event.text)
    return work
