"""Projects with their counts and dates."""

from readback.answers import catalog
from readback.answers.answer import Answer, Item, count, day, place, stamp
from readback.answers.context import Context
from readback.answers.scope import resolve


class ProjectItem(Item):
    project: str
    name: str
    sessions: int
    first: str
    last: str

    def line(self) -> str:
        days = " to ".join(dict.fromkeys((day(self.first), day(self.last))))
        return f"{self.name}  {count(self.sessions, 'session')}, {days}  {self.project}"


def answer(context: Context, query: catalog.Scoped) -> Answer:
    scope, page = resolve(context, query), context.page(query, 100)
    where, values = scope.active()
    rows = context.db.execute(
        f"SELECT project, count(*), min(started), max(ended) FROM shown WHERE {where}"
        " GROUP BY project ORDER BY 4 DESC, 1",
        values,
    ).fetchall()
    items = [
        ProjectItem(project, place(project), sessions, stamp(first), stamp(last))
        for project, sessions, first, last in rows[page]
    ]
    headline = f"{scope.label}: {count(len(rows), 'project')}"
    return Answer(headline, items, len(rows), [] if rows else [context.coverage()], page.start)
