"""One session: its goal, how it came out, and what is left open."""

from datetime import datetime

from readback import catalog
from readback.answers.sessions import SessionItem, session_item
from readback.history.coverage import fork_notes
from readback.history.fixes import still_failing
from readback.history.lookup import REFERENCE, find_event, find_projects, find_session
from readback.history.view import History
from readback.history.work import work_of
from readback.model.answer import Answer, Fact, Item
from readback.model.events import Decision
from readback.model.turns import describe_failure, quote
from readback.paths import relative
from readback.periods import duration, when
from readback.text import clip

_SHOWN = 8


class SummaryItem(Item):
    about: SessionItem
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

    def to_copy(self) -> str:
        return self.about.to_copy()

    def line(self) -> str:
        about = self.about
        state = about.wait() if about.waiting else about.labels().strip(" []") or about.state
        lasted = datetime.fromisoformat(about.ended) - datetime.fromisoformat(about.started)
        lines = {
            "Goal": self.goal,
            "Outcome": self.outcome,
            "State": state,
            "Asked": "" if about.waiting else about.question,
            "Time": f"from {when(about.started)}, for {duration(lasted.total_seconds() * 1000)}",
            "Branch": about.branch,
            "Work": self._tally,
            "Resume": about.resume,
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


def answer(history: History, query: catalog.SummaryQuery) -> Answer:
    named = query.session.strip() or "last"
    if REFERENCE.fullmatch(named.lower()):
        session = find_event(history, named).session
    else:
        session = find_session(history, named, find_projects(history, query.project))
    work = work_of(history, session)
    decided = history.events.of(session, Decision)
    by_size = sorted(work.files.items(), key=lambda file: -sum(file[1]))
    item = SummaryItem(
        about=session_item(history, session),
        goal=work.goal,
        outcome=work.outcome,
        minutes=(session.ended - session.started) // 60_000,
        decisions=[Fact.of("decision", quote(event), session, event) for event in decided],
        todos=session.todos.splitlines(),
        files=list(work.files),
        failing=[
            Fact.of("failing", describe_failure(e), session, e)
            for e in still_failing(history, session)
        ],
        commits=work.commits,
        prs=work.pull_requests,
        _files=[f"{relative(path, session.project)} (+{a} -{r})" for path, (a, r) in by_size],
        _tally=work.tally(),
    )
    return Answer(session.heading, [item], 1, fork_notes(history, session), room=12_000)


def _bullets(texts: list[str]) -> list[str]:
    return [f"  - {clip(text, 160)}" for text in texts]
