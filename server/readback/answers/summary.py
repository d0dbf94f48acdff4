"""One session: its goal, how it came out, and what is left open."""

from datetime import datetime

from readback.answers import catalog
from readback.answers.answer import Answer, clip, duration, heading_of, when
from readback.answers.context import Context
from readback.answers.facts import Fact, fact_of, failure, quote
from readback.answers.fixes import still_failing
from readback.answers.lookup import REFERENCE, find_event, find_projects, find_session
from readback.answers.sessions import SessionItem, fields_of
from readback.answers.turns import fork_notes
from readback.answers.work import work_of
from readback.paths import relative

_SHOWN = 8


class SummaryItem(SessionItem):
    goal: str
    outcome: str
    minutes: int
    decisions: list[Fact]
    todos: list[str]
    files: list[str]
    failing: list[Fact]
    commits: list[str]
    prs: list[str]
    _files: list[str]
    _tally: str

    def line(self) -> str:
        state = self.wait() if self.waiting else self.labels().strip(" []") or self.state
        lasted = datetime.fromisoformat(self.ended) - datetime.fromisoformat(self.started)
        lines = {
            "Goal": self.goal,
            "Outcome": self.outcome,
            "State": state,
            "Asked": "" if self.waiting else self.question,
            "Time": f"from {when(self.started)}, for {duration(lasted.total_seconds() * 1000)}",
            "Branch": self.branch,
            "Work": self._tally,
            "Resume": self.resume,
        }
        lists = {
            "Decisions": [decision.line() for decision in reversed(self.decisions)],
            "Open todos": _bullets(self.todos),
            "Failed, with no passing rerun": [command.line() for command in reversed(self.failing)],
            "Files": _bullets(self._files),
            "Commits": _bullets(self.commits),
            "Pull requests": _bullets(self.prs),
        }
        text = [f"{name}: {value}" for name, value in lines.items() if value]
        for name, entries in lists.items():
            if entries:
                text += [f"{name}:", *entries[:_SHOWN]]
            if len(entries) > _SHOWN:
                text.append(f"  … and {len(entries) - _SHOWN} more")
        return "\n".join(text)


def answer(context: Context, query: catalog.Summary) -> Answer:
    named = query.session.strip() or "last"
    if REFERENCE.fullmatch(named.lower()):
        session = find_event(context, named)[0]
    else:
        session = find_session(context, named, find_projects(context, query.project))
    work = work_of(context, session)
    decided = context.events_of(session, "kind = 'decision' AND NOT rewound ORDER BY time, number")
    by_size = sorted(work.files.items(), key=lambda file: -sum(file[1]))
    item = SummaryItem(
        **fields_of(context, session),
        goal=work.goal,
        outcome=work.outcome,
        minutes=(session.ended - session.started) // 60_000,
        decisions=[fact_of("decision", quote(event), session, event) for event in decided],
        todos=session.todos.splitlines(),
        files=list(work.files),
        failing=[
            fact_of("failing", failure(e), session, e) for e in still_failing(context, session)
        ],
        commits=work.commits,
        prs=work.pull_requests,
        _files=[f"{relative(path, session.project)} (+{a} -{r})" for path, (a, r) in by_size],
        _tally=work.tally(),
    )
    return Answer(heading_of(session), [item], 1, fork_notes(context, session), room=12_000)


def _bullets(texts: list[str]) -> list[str]:
    return [f"  - {clip(text, 160)}" for text in texts]
