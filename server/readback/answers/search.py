"""Where was it said, done, printed or written, and when did we decide."""

from collections.abc import Iterator

from readback import catalog
from readback.errors import NotFoundError, UsageError
from readback.history.coverage import coverage
from readback.history.lookup import resolve
from readback.history.search.found import Found, Results
from readback.history.search.hit_context import decision_at, task_around
from readback.history.search.results import BODIES, Search
from readback.history.standing import Standing
from readback.history.view import History
from readback.language.markdown import unmarked
from readback.model.answer import Answer, Item
from readback.model.events import TYPED, Change, Choice, Command, Decision
from readback.model.session import Placed
from readback.model.turns import clip_quote, role_of
from readback.paths import relative
from readback.periods import day, stamp, when
from readback.text import clip, headed, indent, joined

_PAGE, _ROOM = 10, 3_800
_PLAINLY_WORSE = 0.5
"""Of the best hit's score."""


class Hit(Item):
    session: str
    ref: str
    time: str
    text: str
    matches: list[str]
    request: str
    result: str
    more: int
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
    _is_request: bool
    _is_block: bool
    _is_brief: bool

    def line(self) -> str:
        is_brief = self._is_brief
        where = joined(
            ", ",
            self._place,
            when(self.time),
            not (is_brief and self.request) and clip(self.title, 70),
            self.rewound and "rewound",
            self.more and f"{self.more}+ more here",
        )
        request = "" if self._is_request else clip(self.request, 50 if is_brief else 110)
        result = clip(self.result, (120 if is_brief else 260) - len(request))
        quoted = indent(f"\n{self.text}", 6) if self._is_block else f" {self.text}"
        task = joined(" ", request and f"task: {request}", result and f"→ {result}")
        return joined("\n    ", f"{self.ref}  {where}", f"{self._speaker}:{quoted}", task)


def answer(history: History, query: catalog.SearchQuery) -> Answer:
    if not query.query.strip():
        raise UsageError("Give something to search for: a question, keywords or a filter.")
    scope, page = resolve(history, query), query.page(history.caller.budgeted, _PAGE)
    try:
        search = Search(history, scope, [query.query, *query.also], by_time=query.order == "time")
    except NotFoundError as error:
        return Answer("Nothing found", [], 0, [str(error)])
    if search.lists_all and not history.caller.budgeted:
        page = query.page(budgeted=False)
    results = search.results(page.stop)
    if history.caller.owner and results.is_plain and not results.is_strong:
        results = search.with_bodies(results, page.stop)
    notes, label = list(_notes(history, query, results)), results.scope.label
    if not results.found:
        return Answer(headed(label, "nothing found"), [], 0, [*notes, coverage(history)])
    shown = results.found[page]
    if history.caller.budgeted and not (query.limit or query.offset or search.lists_all):
        shown = _worthwhile(shown)
    decided = _decisions(history, shown)
    standing = Standing(history, list(decided.values()))
    lines = {number: standing.line_of(decision) for number, decision in decided.items()}
    hits = [_hit(history, found, lines.get(found.event.number, [])) for found in shown]
    order = "best" if results.is_ranked else "newest"
    which = (
        f"every match, {order} first"
        if search.lists_all
        else f"{order} matches, one for each session"
    )
    room = 6_000 if results.bodies or any(line[1:] for line in lines.values()) else _ROOM
    return Answer(headed(label, which), hits, results.total, notes, page.start, room, "open")


def _decisions(history: History, hits: list[Found]) -> dict[int, Placed[Decision]]:
    """By the number of the hit. The first plain hits may be where one was made."""
    decided = {}
    for place, (session, event, *_) in enumerate(hits):
        made = decision_at(history, event) if place < 3 and isinstance(event, TYPED) else event
        if isinstance(made, Decision):
            decided[event.number] = Placed(session, made)
    return decided


def _worthwhile(hits: list[Found]) -> list[Found]:
    least = _PLAINLY_WORSE * hits[0].score
    last = max(n for n, hit in enumerate(hits) if hit.score >= least or (hit.is_strong and n < 6))
    return hits[: last + 1]


def _notes(history: History, query: catalog.SearchQuery, results: Results) -> Iterator[str]:
    caller, is_weak = history.caller, results.has_words and not results.is_strong
    if is_weak and results.found:
        yield "Only weak matches: none of these holds most of what was asked."
    yield from results.notes
    if (
        results.has_words
        and not query.also
        and (is_weak or (caller.budgeted and not results.bodies))
    ):
        yield (
            f"If it may have been put in other words, {caller.option('also')} would help: "
            "it takes synonyms, likely identifiers or a translation."
        )
    unsearched = results.is_plain and is_weak and not results.bodies
    if unsearched:
        yield "Command output and written code were not searched: add kind:output or kind:code."
    if unsearched or results.bodies:
        from readback.history.search.limits import BODY_NAMES, limit_of_reach

        limits = {k: limit_of_reach(history, k, results.scope) for k in results.bodies or BODIES}
        searched = [BODY_NAMES[kind] for kind in results.bodies if not limits[kind]]
        if searched and results.is_plain:
            yield f"Nothing good was said of it, so the search went on to {' and '.join(searched)}."
        yield from filter(None, limits.values())


def _course(line: list[Placed[Decision]]) -> str:
    return "\n".join(
        f"{'latest' if one is line[-1] else 'superseded'} ({day(stamp(one.event.time))}, "
        f"{one.session.ref(one.event)}): {clip_quote(one.event.text, 260)}"
        for one in line
    )


def _speaker(found: Found) -> str:
    event = found.event
    match event:
        case Command() if found.body:
            lead = "output of" if found.body == "output" else "written by"
            return f"{lead} `{clip(event.text, 80)}`"
        case Change() if found.body:
            return f"written to {relative(event.path, found.session.project)}"
        case Decision():
            return f"{event.author} decided" + ("" if event.how == "stated" else f" ({event.how})")
        case Choice():
            return f'user, asked "{clip(event.question, 120)}"'
    return role_of(event)


def _hit(history: History, found: Found, line: list[Placed[Decision]]) -> Hit:
    session, event, is_brief = found.session, found.event, history.caller.budgeted
    text = found.quote(125 if is_brief else 280)
    if line[1:] or isinstance(event, Decision):
        text = _course(line) if line[1:] else event.text
    task = task_around(history, session, event)
    result = task.result if task else ""
    if not result and isinstance(event, TYPED) and (reply := history.events.reply_to(event)):
        result = unmarked(reply.text[:600])
    return Hit(
        session=session.forked_from or session.id if session.origin == "note" else session.id,
        ref=session.ref(event),
        time=stamp(event.time or session.started),
        text=text,
        matches=found.matches_in(text),
        request=clip(task.request, 300) if task else "",
        result=clip(result, 300),
        more=found.more,
        role=role_of(event),
        kind=found.body or event.kind,
        project=session.project,
        title=session.title,
        rewound=event.rewound,
        archived=session.origin == "archive",
        machine=session.machine or None,
        superseded=bool(line) and line[-1].event.time > event.time,
        _place=session.label,
        _speaker=_speaker(found),
        _is_request=bool(task and task.opener.time == event.time and role_of(event) == "user"),
        _is_block=bool(found.body or line[1:]),
        _is_brief=is_brief,
    )
