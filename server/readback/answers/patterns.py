"""What recurs across sessions: errors, workflows, topics, files and corrections."""

from itertools import islice

from readback import catalog
from readback.history.coverage import coverage
from readback.history.lookup import resolve
from readback.history.recurrences import NEWEST, Recurrences
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.text import clip, count

_HEADINGS = {
    "error": "Errors that recur",
    "workflow": "Command sequences that recur",
    "topic": "Topics",
    "file": "Files that change most",
    "correction": "Corrections that the user repeats (they belong in CLAUDE.md)",
}


class Pattern(Item):
    kind: str
    text: str
    count: int
    sessions: int
    refs: list[str]
    fixed: bool | None = None

    def sources(self) -> list[str]:
        return [ref.partition(":")[0] for ref in self.refs]

    def heading(self) -> str:
        return _HEADINGS[self.kind]

    def line(self) -> str:
        fixed = {None: "", True: ", has a verified fix", False: ", no verified fix"}[self.fixed]
        times = f"{self.count} times in " if self.count != self.sessions else ""
        counts = f"{times}{count(self.sessions, 'session')}{fixed}"
        return f"  {clip(self.text, 160)}  [{counts}]  {' '.join(self.refs)}"


def answer(history: History, query: catalog.PatternsQuery) -> Answer:
    scope, size = resolve(history, query), max((query.limit or 0) // len(_HEADINGS), 5)
    recurring = Recurrences(history, scope)
    by_kind = {
        "error": recurring.errors(),
        "workflow": recurring.workflows(),
        "topic": recurring.topics(),
        "file": recurring.files(),
        "correction": recurring.corrections(),
    }
    items = [
        Pattern(kind, one.text, one.times, one.sessions, one.refs, one.fixed)
        for kind, found in by_kind.items()
        for one in islice(found, size)
    ]
    notes = [] if items else ["Nothing recurs here yet.", coverage(history)]
    if recurring.sampled:
        notes.append(f"Counts cover the newest {NEWEST:,} commands, changes and corrections.")
    shown = items[query.offset :][: query.limit]
    activity = recurring.activity() if history.caller.owner else []
    headline = f"{scope.label}: what recurs"
    return Answer(headline, shown, len(items), notes, query.offset, activity=activity)
