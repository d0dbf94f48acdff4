"""Where was it said or done, and when did we decide."""

from readback import catalog
from readback.errors import NotFoundError, UsageError
from readback.history.coverage import coverage
from readback.history.lookup import resolve
from readback.history.search.results import Found, search
from readback.history.standing import Standing
from readback.history.view import History
from readback.model.answer import Answer, Item
from readback.model.events import TYPED, Choice, Decision
from readback.model.session import Placed
from readback.model.turns import clip_quote, role_of
from readback.periods import day, stamp, when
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
    superseded: bool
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
    shown = results.found[page]
    decided = [Placed(f.session, f.event) for f in shown if isinstance(f.event, Decision)]
    standing = Standing(history, decided)
    hits = [_hit(history, found, standing) for found in shown]
    return Answer(headline, hits, results.total, results.notes, page.start, paging="open")


def _course(line: list[Placed[Decision]]) -> str:
    return "\n".join(
        f"{'latest' if one is line[-1] else 'superseded'} ({day(stamp(one.event.time))}, "
        f"{one.session.ref(one.event)}): {clip_quote(one.event.text, 260)}"
        for one in line
    )


def _hit(history: History, found: Found, standing: Standing) -> Hit:
    session, event, text = found.session, found.event, found.quote()
    speaker = role_of(event)
    line = standing.line_of(Placed(session, event)) if isinstance(event, Decision) else []
    if isinstance(event, Decision):
        text = f"\n{_course(line)}" if line[1:] else event.text
        speaker += " decided" if event.how == "stated" else f" decided ({event.how})"
    elif isinstance(event, Choice):
        speaker += f', asked "{clip(event.question, 120)}"'
    is_told = isinstance(event, Decision) and (
        event.author != "user" or event.how != "stated" or line[1:]
    )
    if not is_told and (reply := history.events.reply_to(event)):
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
        superseded=bool(line) and line[-1].event.number != event.number,
        _place=session.label,
        _speaker=speaker,
    )
