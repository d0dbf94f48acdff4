"""What a session did in a period."""

from msgspec import Struct

from readback.answers.answer import clip, count, joined
from readback.answers.context import Context
from readback.index.rows import ACTIVITY, Session
from readback.language.gists import gist
from readback.periods import Period
from readback.transcripts.events import Event
from readback.transcripts.goals import goal_of


class Work(Struct):
    first: int = 0
    last: int = 0
    branch: str = ""
    goal: str = ""
    outcome: str = ""
    files: dict[str, tuple[int, int]] = {}
    """Lines added and removed, by path."""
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


def work_of(context: Context, session: Session, period: Period = Period()) -> Work:  # noqa: B008
    work = Work(max(session.started, period.start), min(session.ended, period.end), session.branch)
    inside, bounds = "NOT rewound AND time >= ? AND time < ?", period[:2]

    def find(where: str) -> list[Event]:
        return list(context.events_of(session, f"{inside} AND {where}", bounds))

    if session.started < period.start or session.ended >= period.end:
        acts = f"{ACTIVITY} ORDER BY time"
        for first, last in zip(find(f"{acts} LIMIT 1"), find(f"{acts} DESC LIMIT 1"), strict=True):
            work.first, work.last, work.branch = first.time, last.time, last.branch
    main = f"files.id = {session.file} AND kind"
    asked = find(f"{main} IN ('prompt', 'slash', 'plan', 'brief') ORDER BY number LIMIT 20")
    work.goal = clip(next(filter(None, map(goal_of, asked)), ""), 300)
    replies = find(f"{main} = 'reply' ORDER BY agent != '', number DESC LIMIT 3")
    work.outcome = next(filter(None, (gist(reply.text) for reply in replies)), "")
    for event in find("(kind IN ('commit', 'pr') OR kind = 'change' AND outcome = 'ok')"):
        if event.kind == "change":
            added, removed = work.files.get(event.path, (0, 0))
            work.files[event.path] = added + event.added, removed + event.removed
        elif event.kind == "commit":
            work.commits.append(f"{event.detail} {event.text}".strip())
        elif event.text not in work.pull_requests:
            work.pull_requests.append(event.text)
    return work
