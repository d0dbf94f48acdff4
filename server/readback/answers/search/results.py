"""From a query to its hits: one for each session or memory note, best first."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from readback.answers import catalog
from readback.answers.answer import Answer, Item, clip, indent, label_of, reference, stamp, when
from readback.answers.context import Context
from readback.answers.scope import newest, resolve
from readback.answers.search import filters, syntax
from readback.answers.search.filters import Filters
from readback.answers.search.ranking import Candidate, Ranker
from readback.answers.search.snippets import snippet
from readback.answers.search.terms import Term, Vocabulary
from readback.answers.search.wording import Understood, understand
from readback.answers.turns import reply_to, role_of, text_of
from readback.errors import NotFoundError, UsageError
from readback.index.rows import Session
from readback.transcripts.events import TYPED, Event

_ONLY_EXCLUSIONS = "A leading minus leaves a word out. To search for it, put it in double quotes."
_STRONG = 0.55
"""The share of a query's weight that the best hit must hold."""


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


class Found(NamedTuple):
    session: Session
    event: Event
    terms: list[Term]
    words: set[str]


def answer(context: Context, query: catalog.Search) -> Answer:
    if not query.query.strip():
        raise UsageError("Give something to search for: a question, keywords or a filter.")
    phrasings = [syntax.parse(text) for text in (query.query, *query.also)]
    first, page = phrasings[0], context.page(query, 6 if context.budgeted else 10)
    has_words = any(parsed.words or parsed.phrases for parsed in phrasings)
    scope = resolve(context, query)
    given = {
        name: values for parsed in reversed(phrasings) for name, values in parsed.filters.items()
    }
    try:
        narrowing = filters.build(context, scope, given, has_words)
    except NotFoundError as error:
        return Answer("Nothing found", [], 0, [str(error)])
    if has_words:
        vocabulary = Vocabulary(context.db)
        understood = [understand(context, vocabulary, p, first.excluded) for p in phrasings]
        found, total = _ranked(context, narrowing, understood, page.stop)
        notes = [note for each in understood for note in each.notes]
        if found and not any(
            each.share(hit.words) >= _STRONG for each in understood for hit in found[:3]
        ):
            notes.insert(0, "Only weak matches: none of these holds most of what was asked.")
    else:
        latest = _newest(context, narrowing, first.excluded) if given else iter(())
        found = list(islice(latest, page.stop + 1))
        total, notes = len(found), [_ONLY_EXCLUSIONS] if first.excluded and not given else []
    if not found:
        return Answer(
            f"{narrowing.scope.label}: nothing found", [], 0, [*notes, context.coverage()]
        )
    order = "best" if has_words else "newest"
    headline = f"{narrowing.scope.label}: {order} matches, one for each session"
    return Answer(
        headline,
        [_hit(context, hit) for hit in found[page]],
        total,
        notes,
        page.start,
        paging="open",
    )


def _ranked(
    context: Context, narrowing: Filters, understood: list[Understood], wanted: int
) -> tuple[list[Found], int]:
    scores: dict[str, float] = {}
    best: dict[str, tuple[Candidate, Ranker]] = {}
    for wording in (each.wording for each in understood if each.wording.everything):
        ranker = Ranker(context, narrowing, wording)
        for candidate in ranker.rank(wanted + 2):
            name = candidate.session
            scores[name] = scores.get(name, 0) + candidate.score
            if name not in best or candidate.score > best[name][0].score:
                best[name] = candidate, ranker
    found, total = [], len(scores)
    for name in sorted(scores, key=lambda name: -scores[name]):
        candidate, ranker = best[name]
        seen = next(filter(None, map(ranker.sighting, candidate.passages[:10])), None)
        if seen and (session := context.owner(seen.event.number)):
            found.append(Found(session, seen.event, ranker.terms, seen.words))
        else:
            total -= 1
        if len(found) == wanted:
            break
    return found, total


def _newest(context: Context, narrowing: Filters, excluded: list[str]) -> Iterator[Found]:
    scope = narrowing.scope
    where = f"{narrowing.where} AND kind NOT IN ('own', 'title', 'notice')"
    if narrowing.where == "1":
        where += " AND kind IN ('prompt', 'reply', 'plan', 'memory')"
    owners, values = scope.owners()
    period = "ended >= ? AND started < ? ORDER BY ended DESC, id"
    sessions = context.each_session(f"{owners} AND {period}", [*values, *scope.period[:2]])
    pending: list[Found] = []
    # A session's match is no newer than its end, so earlier finds can be let out as ends pass them.
    for session in sessions:
        while pending and pending[0].event.time >= session.ended:
            yield pending.pop(0)
        for _, event in newest(context, scope._replace(session=session), where, narrowing.values):
            unwanted = any(word.lower() in text_of(event, "").lower() for word in excluded)
            if not unwanted and narrowing.admits(context, event):
                pending = sorted(
                    [*pending, Found(session, event, [], set())], key=lambda f: -f.event.time
                )
                break
    yield from pending


def _hit(context: Context, found: Found) -> Hit:
    session, event, terms, _ = found
    text = snippet(terms, text_of(event, session.project))
    speaker = role_of(event)
    if event.kind == "decision":
        speaker += " decided" if event.tool == "stated" else f" decided ({event.tool})"
    elif event.kind == "answer":
        speaker += f', asked "{clip(event.detail, 120)}"'
    if (event.kind != "decision" or event.detail == "user") and (reply := reply_to(context, event)):
        lead = "→" if event.kind in TYPED else "→ the turn ended:"
        text += f"\n{lead} {clip(reply.text, 260)}"
    return Hit(
        session=session.forked_from or session.id if session.origin == "note" else session.id,
        ref=reference(session, event),
        time=stamp(event.time),
        text=text,
        role=role_of(event),
        kind=event.kind,
        project=session.project,
        title=session.title,
        rewound=bool(event.rewound),
        archived=session.origin == "archive",
        machine=session.machine or None,
        _place=label_of(session),
        _speaker=speaker,
    )
