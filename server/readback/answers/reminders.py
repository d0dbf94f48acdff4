"""What the hooks tell a session unasked. Each draws on this machine's current project only."""

from readback import catalog
from readback.answers.context import decisions, left_off, left_open, recent_work, waits
from readback.history.loose_ends import still_failing
from readback.history.view import History
from readback.language.prompts import is_substantial
from readback.model.answer import NOTHING, Answer, Fact, Item
from readback.model.events import Change, Choice, Command, Event, Feedback, Prompt
from readback.model.session import Scope
from readback.model.turns import describe_failure, text_of
from readback.paths import relative
from readback.periods import DAY, Period, day, stamp
from readback.text import clip, count, joined
from readback.transcripts.tools import split_exit_code

_STILL_RELEVANT = 30 * DAY


class Reminder(Item):
    session: str | None
    text: str

    def line(self) -> str:
        return self.text


def for_new_session(history: History) -> Answer:
    scope = Scope(Period(history.now - _STILL_RELEVANT), (history.caller.project,), local=True)
    recent = [
        a
        for a in recent_work(history, scope, 2)
        if a.session.work or is_substantial(a.session.title)
    ]
    work = list(map(left_off, recent))
    facts = [*waits(history, scope, 1), *work[:1], *left_open(recent[:1], 2)]
    facts += [*decisions(history, scope, 1, 190), *work[1:]]
    return _lines("This project's history:", [_brief(fact) for fact in facts], 800)


def after_compaction(history: History) -> Answer:
    session = history.sessions.by_id(history.caller.session)
    if not session or session.origin != "transcript":
        return NOTHING
    changes = [c for c in history.events.of(session, Change, copies=True) if c.outcome == "ok"]
    files = list(dict.fromkeys(relative(change.path, session.project) for change in changes))
    sections = {
        "Open todos": session.todos.splitlines(),
        "Commands still failing": [
            describe_failure(event)
            for event in still_failing(history.events.of(session, Command, copies=True))[::-1]
        ],
        f"Files changed ({len(files)})": files[::-1],
    }
    facts = [
        Reminder(session.id, clip(f"{name}: {'; '.join(texts)}", 500))
        for name, texts in sections.items()
        if texts
    ]
    everything: list[Event] = history.events.of(session, Prompt, Feedback, Choice, copies=True)
    typed = [e for e in everything if not _is_plain(e) or is_substantial(e.text)]
    room, chosen = 3_600 - sum(len(fact.text) for fact in facts), {}

    # The opening request and the corrections first, then the latest. Each whole or not at all.
    def priority(event: Event) -> tuple[bool, bool, int]:
        return event is not typed[0], _is_plain(event), -event.time

    for event in sorted(typed, key=priority):
        asked = f' to "{clip(event.question, 80)}"' if isinstance(event, Choice) else ""
        text = f'The user said{asked}: "{event.text}"'
        if len(text) > 1_200:
            text = f"{text[:400]}… (the rest: {catalog.READ.name} {session.ref(event)})"
        if len(text) < room and text not in chosen:
            chosen[text], room = event.time, room - len(text) - 1
    said = [Reminder(session.id, text) for text in sorted(chosen, key=chosen.__getitem__)]
    return _lines("From this session, before it was compacted:", [*said, *facts], 4_000)


def after_failure(history: History, query: catalog.FailureQuery) -> Answer:
    from readback.history.error_match import sure_trails_for

    scope = Scope(projects=(history.caller.project,), local=True)
    _, output = split_exit_code(query.error)
    for _, trail in sure_trails_for(history, scope, output):
        if trail.status == "verified" and not trail.failed.rewound:
            session, failed = trail.session, trail.failed
            step = clip(text_of(trail.steps[0], session.project), 100)
            others = len(trail.steps) - 1
            steps = joined(" and ", step, others and count(others, "other step"))
            text = (
                f"This error has a verified fix here from {day(stamp(failed.time))} "
                f"({session.ref(failed)}): {steps}. {catalog.FIX.name} shows the evidence."
            )
            return _lines("", [Reminder(session.id, text)], 600)
    return NOTHING


def _is_plain(typed: Event) -> bool:
    return isinstance(typed, Prompt) and not typed.is_correction


def _brief(fact: Fact) -> Reminder:
    return Reminder(
        fact.session, f"{fact.kind.capitalize()} ({fact.source()}): {clip(fact.text, 190)}"
    )


def _lines(headline: str, lines: list[Reminder], room: int) -> Answer:
    return Answer(headline, lines, len(lines), room=room) if lines else NOTHING
