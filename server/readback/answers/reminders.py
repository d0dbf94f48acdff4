"""What the hooks tell a session unasked. Each draws on this machine's current project only."""

from readback.answers import catalog
from readback.answers.answer import Answer, Item, clip, count, day, joined, reference, stamp
from readback.answers.context import Context
from readback.answers.facts import Fact, failure
from readback.answers.project_context import decisions, left_off, recent_sessions, todos, waits
from readback.answers.scope import Scope
from readback.answers.turns import text_of
from readback.language.prompts import is_substantial
from readback.paths import relative
from readback.periods import DAY, Period
from readback.transcripts.events import Event

NOTHING = Answer("", [], 0)
_STILL_RELEVANT = 30 * DAY


class Line(Item):
    session: str | None
    text: str

    def line(self) -> str:
        return self.text


def for_new_session(context: Context) -> Answer:
    scope = Scope(Period(context.now - _STILL_RELEVANT), (context.caller.project,), local=True)
    recent = [s for s in recent_sessions(context, scope, 10) if is_substantial(s.title)][:2]
    work = left_off(context, recent)
    facts = [*waits(context, scope, 1), *work[:1], *todos(recent[:1], 2)]
    facts += [*decisions(context, scope, 1), *work[1:]]
    return _lines("This project's history:", [_brief(fact) for fact in facts])


def after_compaction(context: Context) -> Answer:
    from readback.answers.fixes import still_failing

    found = context.sessions("id = ? AND origin = 'transcript'", (context.caller.session,))
    if not found:
        return NOTHING
    session = found[0]
    changes = context.events_of(
        session, "kind = 'change' AND outcome = 'ok' AND NOT rewound ORDER BY time", copies=True
    )
    files = list(dict.fromkeys(relative(change.path, session.project) for change in changes))
    sections = {
        "Open todos": session.todos.splitlines(),
        "Commands still failing": [
            failure(event) for event in still_failing(context, session, copies=True)[::-1]
        ],
        f"Files changed ({len(files)})": files[::-1],
    }
    facts = [
        Line(session.id, clip(f"{name}: {'; '.join(texts)}", 500))
        for name, texts in sections.items()
        if texts
    ]
    where = "kind IN ('prompt', 'feedback', 'answer') AND NOT rewound ORDER BY time, number"
    typed = [
        e
        for e in context.events_of(session, where, copies=True)
        if e.kind != "prompt" or e.detail or is_substantial(e.text)
    ]
    room, chosen = 3_600 - sum(len(fact.text) for fact in facts), {}

    # The opening request and the corrections first, then the latest. Each whole or not at all.
    def priority(event: Event) -> tuple[bool, bool, int]:
        is_plain = event.kind == "prompt" and event.detail != "correction"
        return event is not typed[0], is_plain, -event.time

    for event in sorted(typed, key=priority):
        asked = f' to "{clip(event.detail, 80)}"' if event.kind == "answer" else ""
        text = f'The user said{asked}: "{event.text}"'
        if len(text) > 1_200:
            text = f"{text[:400]}… (the rest: read_session {reference(session, event)})"
        if len(text) < room and text not in chosen:
            chosen[text], room = event.time, room - len(text) - 1
    said = [Line(session.id, text) for text in sorted(chosen, key=chosen.__getitem__)]
    return _lines("From this session, before it was compacted:", [*said, *facts])


def for_failure(context: Context, error: str) -> Answer:
    from readback.answers.solutions import trails_for

    scope = Scope(projects=(context.caller.project,), local=True)
    for match, trail in trails_for(context, scope, error[-catalog.MAX_TRACEBACK :]):
        if match.sure and trail.status == "verified" and not trail.failed.rewound:
            session, failed = trail.session, trail.failed
            step = clip(text_of(trail.steps[-1], session.project), 100)
            others = len(trail.steps) - 1
            steps = joined(" and ", step, others and count(others, "other step"))
            text = (
                f"This error has a verified fix here from {day(stamp(failed.time))} "
                f"({reference(session, failed)}): {steps}. find_solutions shows the evidence."
            )
            return _lines("", [Line(session.id, text)])
    return NOTHING


def _brief(fact: Fact) -> Line:
    source = f"{fact.ref}, {day(fact.time)}" if fact.time else fact.ref
    return Line(fact.session, f"{fact.kind.capitalize()} ({source}): {clip(fact.text, 190)}")


def _lines(headline: str, lines: list[Line]) -> Answer:
    return Answer(headline, lines, len(lines)) if lines else NOTHING
