"""Projects with their counts and dates."""

from readback import catalog
from readback.history.coverage import coverage
from readback.history.lookup import resolve
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.session import place
from readback.periods import day, stamp
from readback.text import count, headed


class ProjectItem(Item):
    project: str
    name: str
    sessions: int
    first: str
    last: str

    def line(self) -> str:
        days = " to ".join(dict.fromkeys((day(self.first), day(self.last))))
        return f"{self.name}  {count(self.sessions, 'session')}, {days}  {self.project}"


def answer(history: History, query: catalog.ProjectsQuery) -> Answer:
    scope, page = resolve(history, query), query.page(history.caller.budgeted, 100)
    rows = history.sessions.projects(scope)
    items = [
        ProjectItem(project, place(project), sessions, stamp(first), stamp(last))
        for project, sessions, first, last in rows[page]
    ]
    headline = headed(scope.label, count(len(rows), "project"))
    return Answer(headline, items, len(rows), [] if rows else [coverage(history)], page.start)
