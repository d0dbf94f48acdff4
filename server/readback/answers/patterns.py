"""What recurs across sessions: errors, workflows, topics, files and corrections."""

from itertools import islice

from readback import catalog
from readback.history.coverage import coverage
from readback.history.instructions import MESSAGES
from readback.history.lookup import resolve
from readback.history.recurrences import NEWEST, Quote, Recurrences
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.session import place
from readback.text import clip, count, headed

_HEADINGS = {
    "correction": "What the user keeps telling Claude (a standing wish belongs in CLAUDE.md)",
    "error": "Errors that recur",
    "workflow": "Command sequences that recur",
    "topic": "Topics",
    "file": "Files that change most",
}


class Pattern(Item):
    kind: str
    text: str
    count: int
    sessions: int
    refs: list[str]
    fixed: bool | None
    quotes: list[Quote]
    project: str

    def sources(self) -> list[str]:
        return [ref.partition(":")[0] for ref in self.refs]

    def heading(self) -> str:
        return _HEADINGS[self.kind]

    def line(self) -> str:
        fixed = {None: "", True: ", has a verified fix", False: ", no verified fix"}[self.fixed]
        times = f"{self.count} times in " if self.count != self.sessions else ""
        counts = f"{times}{count(self.sessions, 'session')}{fixed}"
        if not self.quotes:
            return f"  {clip(self.text, 160)}  [{counts}]  {' '.join(self.refs)}"
        first, *others = self.quotes
        counts += f", all in {place(self.project)}" if self.project else ""
        lines = [f'  "{clip(first.text, 160)}"  [{counts}]  {first.ref}']
        lines += (f'      "{clip(quote.text, 100)}"  {quote.ref}' for quote in others)
        return "\n".join(lines)


def answer(history: History, query: catalog.PatternsQuery) -> Answer:
    scope, size = resolve(history, query), max((query.limit or 0) // len(_HEADINGS), 5)
    recurring = Recurrences(history, scope)
    by_kind = {
        "correction": recurring.corrections(),
        "error": recurring.errors(),
        "workflow": recurring.workflows(),
        "topic": recurring.topics(),
        "file": recurring.files(),
    }
    items = [
        Pattern(
            kind, one.text, one.times, one.sessions, one.refs, one.fixed, one.quotes, one.project
        )
        for kind, found in by_kind.items()
        for one in islice(found, 2 * size if kind == "correction" else size)
    ]
    notes = [] if items else ["Nothing recurs here yet.", coverage(history)]
    if recurring.sampled:
        notes.append(
            f"Counts cover the newest {MESSAGES:,} messages, and {NEWEST:,} commands and changes."
        )
    shown = items[query.offset :][: query.limit]
    activity = recurring.activity() if history.caller.owner else []
    headline = headed(scope.label, "what recurs")
    return Answer(headline, shown, len(items), notes, query.offset, activity=activity)
