"""The queries for events.

What a fork copied and what was rewound are left out, except where a query says otherwise.
"""

import heapq
import re
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar, cast

from readback.history import sql
from readback.history.session_queries import SessionQueries
from readback.history.sql import ANY, NOT_REWOUND, Sql, of_kind
from readback.index.database import FILE_BITS, span
from readback.index.rows import event_column, event_of
from readback.language.prompts import plan_title
from readback.model import events
from readback.model.events import Change, Command, Decision, Event, Reply, ToolUse
from readback.model.session import Placed, Scope, Session
from readback.paths import is_inside
from readback.periods import ALL_TIME, DAY, Period

E = TypeVar("E", bound=Event)
Kinds = type[E] | tuple[type[E], ...]
_NOT_A_TURN = of_kind(events.Call, events.Title, Decision, events.OwnCall, events.Todo)
_STORY = (
    *(
        events.Prompt,
        events.SlashCommand,
        events.Plan,
        events.Trigger,
        events.Brief,
        events.Feedback,
    ),
    *(events.Choice, Reply, events.Notice, events.Question, Command, Change, events.Call),
    *(events.Commit, events.PullRequest),
)
_TEMPORARY = re.compile(r"[\\/]te?mp[\\/]|^/var/folders/", re.IGNORECASE)
_LEAD_UP = 8
_TEN_MINUTES = 600_000
_FREE_TEXT = ("text", "description", "question", "options", "defines", "error", "path", "folder")


class Page(NamedTuple, Generic[E]):
    found: list[Placed[E]]
    total: int | None
    """None if there are more, which were not counted."""


class EventQueries:
    def __init__(self, db: sqlite3.Connection, sessions: SessionQueries) -> None:
        self._db = db
        self._sessions = sessions

    # For the rest of this package: `kind` holds the types that the condition lets through.

    def select(self, kind: Kinds[E], source: Sql) -> Iterator[E]:
        column = event_column(*kind) if isinstance(kind, tuple) else event_column(kind)
        return cast(Iterator[E], map(event_of, Sql(f"SELECT {column} ?", source).run(self._db)))

    def between(self, first: int, last: int, rest: Sql = ANY) -> Iterator[Event]:
        inside = Sql("number BETWEEN ? AND ? AND ?", first, last, rest)
        return self.select(Event, Sql("FROM events NOT INDEXED WHERE ?", inside))

    def after(self, event: Event, kinds: tuple[type[E], ...], rest: Sql = ANY) -> Iterator[E]:
        """In the same file."""
        later = Sql("number > ? AND number <= ?", event.number, span(event.number >> FILE_BITS)[1])
        return self.select(
            kinds, Sql("FROM events NOT INDEXED WHERE ? AND ?", later & of_kind(*kinds), rest)
        )

    def inside(
        self, kind: Kinds[E], session: Session, rest: Sql, *, copies: bool = False
    ) -> Iterator[E]:
        source = sql.events_in(session.id)
        return self.select(kind, Sql("FROM ? WHERE copied <= ? AND ?", source, copies, rest))

    def newest(
        self, kind: Kinds[E], scope: Scope, where: Sql, page: slice = slice(0, 2**62)
    ) -> Iterator[Placed[E]]:
        # Files are numbered as they were read, so a tie between sessions goes by their ids.
        order = Sql(
            "ORDER BY time DESC,"
            f" (SELECT session FROM files AS own WHERE own.id = number >> {FILE_BITS}),"
            " number DESC LIMIT ? OFFSET ?",
            *(page.stop - page.start, page.start),
        )
        for event in self.select(kind, Sql("? ?", sql.events_where(scope, where), order)):
            if session := self._sessions.owner(event.number):
                yield Placed(session, event)

    # Of one session, its subagents included.

    def of(
        self, session: Session, *kinds: type[E], period: Period = ALL_TIME, copies: bool = False
    ) -> list[E]:
        """In order. `copies` adds what the session was forked with."""
        where = of_kind(*kinds) & NOT_REWOUND & sql.during(period)
        return list(
            self.inside(kinds, session, Sql("? ORDER BY time, number", where), copies=copies)
        )

    def story(self, session: Session, period: Period) -> list[Event]:
        """What tasks are made of, in order, from a few requests before the period to its end."""
        start = period.start and self.time_of_earlier_prompt(session, period.start, _LEAD_UP)
        where = of_kind(*_STORY) & NOT_REWOUND & sql.during(Period(start, period.end))
        story = self.inside(
            _STORY, session, Sql("? AND from_history IS NOT 1 ORDER BY files.id, number", where)
        )
        kept = [e for e in story if type(e) is not Change or not _is_scratch(e, session)]
        if not kept or kept[0].number >> FILE_BITS == kept[-1].number >> FILE_BITS:
            return kept
        # Each file keeps its own order, since times step back; the files are merged by time.
        files = [list(some) for _, some in groupby(kept, key=lambda e: e.number >> FILE_BITS)]
        return list(heapq.merge(*files, key=attrgetter("time")))

    def time_of_earlier_prompt(self, session: Session, moment: int, skipped: int) -> int:
        earlier = Sql("time < ? ORDER BY time DESC LIMIT 1 OFFSET ?", moment, skipped)
        found = self.inside(events.Prompt, session, Sql("? AND ?", of_kind(events.Prompt), earlier))
        return next((prompt.time for prompt in found), 0)

    def heir_of(self, session: Session) -> Session | None:
        """The session that took over the plan on which this one ended."""
        last = Sql("? ORDER BY time DESC, number DESC LIMIT 1", sql.ACTIVITY | of_kind(events.Plan))
        plan = next(self.inside(Event, session, last), None)
        if not isinstance(plan, events.Plan) or not plan.call:
            return None
        handed = of_kind(events.Plan) & Sql("call = ''")
        later = Scope(Period(plan.time, session.ended + DAY))
        for heir, taken in reversed(list(self.newest(events.Plan, later, handed))):
            is_same = plan.text and plan_title(taken.text) == plan_title(plan.text)
            is_next = not plan.text and abs(taken.time - session.ended) < 10_000
            is_here = heir.first_project in (session.first_project, session.home_project)
            if taken.handed_from == session.id or (is_here and (is_same or is_next)):
                return heir if heir.id != session.id else None
        return None

    def changes_by(self, session: Session, command: ToolUse) -> list[Change]:
        """Also if they were rewound."""
        return list(self.inside(Change, session, of_kind(Change) & Sql("call = ?", command.call)))

    def has_subagent_of(self, session: Session, call: events.Call) -> bool:
        """Whether any subagent's transcript begins in the day after a call that delegates."""
        began = of_kind(events.Brief) & sql.during(Period(call.time - 5_000, call.time + DAY))
        return any(self.inside(events.Brief, session, Sql("? LIMIT 1", began), copies=True))

    def unanswered_call(self, session: Session, moment: int) -> ToolUse | None:
        """The one that a dialog, opened at that moment, is most likely about."""
        # A background job has a result already, and a subagent's call waits inside its parent's.
        likeliest = Sql(
            "outcome = 'pending' AND result_offset < 0 AND by_user IS NOT 1 ORDER BY time < ?,"
            " delegates IS 1, kind = 'call', abs(time - ?) > ?, time, number LIMIT 1",
            session.turn_began, moment, _TEN_MINUTES,
        )  # fmt: skip
        return next(self.inside(ToolUse, session, likeliest), None)

    def turns(
        self, session: Session, period: Period, target: Event | None, *, typed: bool
    ) -> list[int]:
        """The numbers of its turns, rewound ones too, and of the target whatever that is."""
        is_turn = Sql(
            "NOT copied AND NOT ? AND (kind != 'trigger' OR text != '')", _NOT_A_TURN
        ) & sql.during(period)
        is_turn &= (of_kind(*events.TYPED) | Sql("kind = 'plan' AND call = ''")) if typed else ANY
        rows = Sql(
            "SELECT time, number FROM ? WHERE ? ORDER BY files.path, number",
            sql.events_in(session.id),
            Sql("+number = ?", target.number if target else 0) | is_turn,
        ).run(self._db)
        # Each file keeps its own order, since times step back; the files are merged by time.
        files = [list(group) for _, group in groupby(rows, key=lambda row: row[1] >> FILE_BITS)]
        return [number for _, number in heapq.merge(*files, key=lambda row: row[0])]

    # Around one event.

    def numbered(self, number: int) -> Event:
        return next(self.between(number, number))

    def with_key(self, low: int, high: int) -> Iterator[Placed[Event]]:
        """The original first, then its copies."""
        keyed = Sql("FROM events WHERE key BETWEEN ? AND ? ORDER BY copied, number", low, high)
        for event in self.select(Event, keyed):
            if session := self._sessions.owner(event.number):
                yield Placed(session, event)

    def is_held_by(self, session: str, event: Event) -> bool:
        """A fork holds a copy of what its parent did."""
        holder = Sql(
            f"SELECT 1 FROM events JOIN files ON id = number >> {FILE_BITS}"
            " WHERE key = ? AND session = ? AND session != ''",
            event.key,
            session,
        )
        return bool(holder.run(self._db).fetchone())

    def file_of(self, event: Event) -> str:
        finding = Sql("SELECT path FROM files WHERE id = ?", event.number >> FILE_BITS)
        return str(finding.run(self._db).fetchone()[0])

    def source_of(self, decision: Decision) -> Event:
        """The turn that a decision is quoted from."""
        said = Sql("kind != 'decision' AND time <= ? ORDER BY number DESC LIMIT 1", decision.time)
        first = span(decision.number >> FILE_BITS)[0]
        return next(self.between(first, decision.number, said), decision)

    def request_of(self, session: Session, event: Event) -> Event | None:
        """The prompt that an event was in answer to. For a subagent, its parent's."""
        asks = Sql("(kind = 'prompt' OR starts_work OR kind = 'plan' AND call = '')")
        if not event.agent:
            first, nearest = span(event.number >> FILE_BITS)[0], Sql("? ORDER BY number DESC", asks)
            return next(self.between(first, event.number, Sql("? LIMIT 1", nearest)), None)
        earlier = Sql("? AND agent = '' AND time <= ?", asks, event.time)
        latest = Sql("? ORDER BY time DESC, number DESC LIMIT 1", earlier)
        return next(self.inside(Event, session, latest, copies=True), None)

    def reply_to(self, event: Event) -> Reply | None:
        """The last reply of the turn that an event is in, if one follows it."""
        reply = None
        said = (events.Prompt, Reply, events.SlashCommand)
        for later in self.after(event, said, Sql("agent = ? LIMIT 200", event.agent)):
            if isinstance(later, Reply):
                reply = later
            elif reply or later.rewound != event.rewound:
                break
        return reply

    # Across sessions, newest first.

    def commands(
        self, scope: Scope, page: slice, *, text: str, failed: bool, counted: bool
    ) -> Page[Command]:
        """Rewound ones too: they did run."""
        where = of_kind(Command) & (Sql("outcome = 'failed'") if failed else ANY)
        if text:
            where &= (
                sql.like("text", text) | sql.like("description", text) | sql.like("error", text)
            )
        return self._page(Command, scope, where, page, counted)

    def changes(self, scope: Scope, page: slice, *, path: str, applied: bool) -> Page[Change]:
        """Rewound ones too: the transcript does not say whether they were undone."""
        where = (sql.APPLIED_CHANGE if applied else of_kind(Change)) & sql.path_like(path)
        return self._page(Change, scope, where, page, counted=True)

    def decisions(self, scope: Scope, most: int) -> Iterator[Placed[Decision]]:
        return self.newest(Decision, scope, of_kind(Decision) & NOT_REWOUND, slice(0, most))

    def failures(self, scope: Scope, most: int) -> Iterator[Placed[Command]]:
        """Those with an error line."""
        return self.newest(Command, scope, sql.FAILURE & NOT_REWOUND, slice(0, most))

    def checks(self, scope: Scope, most: int) -> Iterator[Placed[Command]]:
        """The commands that do more than look, and that ran to their end. Rewound ones too."""
        return self.newest(Command, scope, sql.FINISHED_CHECK, slice(0, most))

    def stored_texts(self) -> Iterator[str]:
        """Every text of a session that is shown, but for decisions, which quote the others."""
        shown = sql.in_scope("number", Scope())
        for event in self.select(Event, Sql("FROM events WHERE ? AND kind != 'decision'", shown)):
            values = (getattr(event, name) for name in _FREE_TEXT if hasattr(event, name))
            yield from filter(None, values)

    def _page(
        self, kind: Kinds[E], scope: Scope, where: Sql, page: slice, counted: bool
    ) -> Page[E]:
        found = list(self.newest(kind, scope, where, slice(page.start, page.stop + 1)))
        shown = found[: page.stop - page.start]
        if shown == found and not page.start:
            return Page(found, len(found))
        if shown != found and not counted:
            return Page(shown, None)
        counting = Sql("SELECT count(*) ?", sql.events_where(scope, where))
        return Page(shown, counting.run(self._db).fetchone()[0])


def _is_scratch(event: Change, session: Session) -> bool:
    """Output that a command put aside, which is no part of the work."""
    if not (event.inferred and event.effect == "update"):
        return False
    is_outside = not any(is_inside(event.path, root) for root in (session.project, session.folder))
    return event.path.endswith((".log", ".out")) or (
        is_outside and bool(_TEMPORARY.search(event.path))
    )
