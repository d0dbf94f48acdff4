"""Where was it said or done, and when did we decide."""

from readback import catalog
from readback.errors import NotFoundError, UsageError
from readback.history.coverage import coverage
from readback.history.lookup import resolve
from readback.history.search.results import Found, search
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.events import TYPED, Choice, Decision
from readback.model.turns import role_of
from readback.periods import stamp, when
from readback.text import clip, indent


class Hit(Item):
    session: str
    ref: str
    time: str
    text: str
    role: str
    kind: str
    project: str
    title: str
    rewound: bool
    archived: bool
    machine: str | None
    _place: str
    _speaker: str

    def line(self) -> str:
        rewound = " [rewound]" if self.rewound else ""
        return (
            f"{self.ref}  {self._place}, {when(self.time)}, {clip(self.title, 70)}{rewound}\n"
            f"    {self._speaker}: {indent(self.text)}"
        )


def answer(history: History, query: catalog.SearchQuery) -> Answer:
    if not query.query.strip():
        raise UsageError("Give something to search for: a question, keywords or a filter.")
    budgeted = history.caller.budgeted
    scope, page = resolve(history, query), query.page(budgeted, 6 if budgeted else 10)
    try:
        results = search(history, scope, [query.query, *query.also], page.stop)
    except NotFoundError as error:
        return Answer("Nothing found", [], 0, [str(error)])
    label = results.scope.label
    if not results.found:
        return Answer(f"{label}: nothing found", [], 0, [*results.notes, coverage(history)])
    headline = f"{label}: {'best' if results.is_ranked else 'newest'} matches, one for each session"
    hits = [_hit(history, found) for found in results.found[page]]
    return Answer(headline, hits, results.total, results.notes, page.start, paging="open")


def _hit(history: History, found: Found) -> Hit:
    session, event, text = found.session, found.event, found.quote()
    speaker = role_of(event)
    if isinstance(event, Decision):
        speaker += " decided" if event.how == "stated" else f" decided ({event.how})"
    elif isinstance(event, Choice):
        speaker += f', asked "{clip(event.question, 120)}"'
    is_its_own_reply = isinstance(event, Decision) and event.author != "user"
    if not is_its_own_reply and (reply := history.events.reply_to(event)):
        lead = "→" if isinstance(event, TYPED) else "→ the turn ended:"
        text += f"\n{lead} {clip(reply.text, 260)}"
    return Hit(
        session=session.forked_from or session.id if session.origin == "note" else session.id,
        ref=session.ref(event),
        time=stamp(event.time),
        text=text,
        role=role_of(event),
        kind=event.kind,
        project=session.project,
        title=session.title,
        rewound=event.rewound,
        archived=session.origin == "archive",
        machine=session.machine or None,
        _place=session.label,
        _speaker=speaker,
    )
