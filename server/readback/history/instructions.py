"""Finds what the person keeps telling Claude, and judges each message by what it followed."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache

from readback.history import sql
from readback.history.sql import Sql, of_kind
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.language import asks
from readback.language.clauses import terms_in_commands, terms_in_name
from readback.language.repeats import Occasion, Saying, Utterance, Work, repeats_in
from readback.matching import lazy
from readback.model import events
from readback.model.session import Scope
from readback.paths import name_of

MESSAGES = 3_000
"""Only the newest are read, so that the answer takes the same time on any store."""
_TYPED_ANEW, _TEMPLATE = 60, 200
_VARIABLE = lazy(r"(?<!\S) [^\s\d/_-]*+ [\d/_-] \S*+")


def newest_messages(history: History, scope: Scope) -> list[Utterance]:
    """What the person typed, newest first."""
    by_person = Sql("SELECT id FROM shown WHERE driver = 'person'")
    typed = of_kind(events.Prompt, events.Feedback) & sql.in_sessions("number", by_person)
    newest = Sql(
        "SELECT number, time, text, kind = 'feedback' OR is_correction AS objects ?"
        " ORDER BY time DESC LIMIT ?",
        sql.events_where(scope, typed & sql.NOT_REWOUND),
        MESSAGES,
    )
    followed = Sql(
        "SELECT outcome IN ('refused', 'interrupted') IS 1 OR (kind = 'notice' AND text = ?)"
        f" FROM events WHERE number BETWEEN said.number >> {FILE_BITS} << {FILE_BITS}"
        " AND said.number - 1 AND (call IS NOT NULL OR ?) ORDER BY number DESC LIMIT 1",
        events.INTERRUPTION,
        of_kind(events.Reply, events.Notice, events.Prompt),
    )
    rows = Sql(
        "SELECT number, session, time, text, objects, (?), work FROM (?) AS said"
        f" CROSS JOIN files ON files.id = number >> {FILE_BITS}"
        " CROSS JOIN sessions ON sessions.id = session ORDER BY time DESC",
        followed,
        newest,
    )
    return [
        Utterance(number, session, time, text, _occasion(text, objects, stopped, work))
        for number, session, time, text, objects, stopped, work in rows.run(history.index.db)
    ]


def instructions_in(
    messages: list[Utterance], changed: Iterable[str], commands: Iterable[str]
) -> Iterator[list[Saying]]:
    """Words that name several of the `changed` files are more likely a subject than a wish."""
    names = Counter(term for name in set(map(name_of, changed)) for term in terms_in_name(name))
    subjects = {term for term, files in names.items() if files > 2}
    return repeats_in(_without_copies(messages), Work(subjects, terms_in_commands(commands)))


def _occasion(text: str, objects: bool, stopped: bool | None, work: int) -> Occasion:
    """`stopped` is None if nothing came before it."""
    if objects or stopped or (stopped is not None and asks.refuses(text)):
        return Occasion.OBJECTION
    if not work:
        return Occasion.CHAT
    return Occasion.OPENING if stopped is None else Occasion.AFTER_A_RESULT


def _without_copies(messages: list[Utterance]) -> list[Utterance]:
    """A long text that comes twice alike was filled in by a tool or sent again, not said again."""
    first: dict[Hashable, Utterance] = {}
    for message in reversed(messages):
        size = len(message.text)
        if size <= _TYPED_ANEW or (size <= _TEMPLATE and message.occasion is Occasion.OBJECTION):
            first[message.number] = message
        else:
            day = message.day if size <= _TEMPLATE else None
            first.setdefault((_constant_part(message.text[:_TEMPLATE]), day), message)
    return list(reversed(first.values()))


@lru_cache(maxsize=MESSAGES)
def _constant_part(opening: str) -> str:
    return _VARIABLE().sub("", opening)[:_TYPED_ANEW]
