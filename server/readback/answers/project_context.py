"""What a new session in a project should know."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from readback.answers import catalog
from readback.answers.answer import Answer, clip, count, joined, place
from readback.answers.context import Context
from readback.answers.facts import Fact, fact_of, failure, quote
from readback.answers.lookup import find_projects
from readback.answers.scope import Scope, newest
from readback.answers.state import standing, waiting_sessions
from readback.answers.turns import text_of
from readback.answers.work import work_of
from readback.index.rows import Session
from readback.transcripts.events import Event

_SIZES = {"brief": 1, "normal": 3, "detailed": 6}


def answer(context: Context, query: catalog.ProjectContext) -> Answer:
    scope = Scope(projects=find_projects(context, query.project or "current"))
    size = _SIZES[query.detail]
    recent = recent_sessions(context, scope, size)
    facts = [*waits(context, scope, size + 2), *left_off(context, recent), *todos(recent, 3 * size)]
    facts += decisions(context, scope, 2 * size)
    if query.detail != "brief":
        facts += islice(_proven_fixes(context, scope), size)
    facts += [*_passing_commands(context, scope, size + 2), *_notes(context, scope, 2 * size)]
    where, values = scope.active()
    (total,) = context.db.execute(f"SELECT count(*) FROM shown WHERE {where}", values).fetchone()
    names = ", ".join(f"{place(project)} ({project})" for project in scope.projects[:3])
    headline = (
        f"{names or 'All projects'}{', …' if scope.projects[3:] else ''}: {count(total, 'session')}"
    )
    notes = [] if facts else ["Nothing is recorded for it yet. list_projects shows the others."]
    return Answer(headline, facts, len(facts), notes, room=16_000, paging="none")


def recent_sessions(context: Context, scope: Scope, size: int) -> list[Session]:
    where, values = scope.active()
    order = "AND id != ? ORDER BY ended DESC, id LIMIT ?"
    return context.sessions(f"{where} {order}", [*values, context.caller.session, size])


def waits(context: Context, scope: Scope, size: int) -> list[Fact]:
    others = [
        s for s in waiting_sessions(context, *scope.owners()) if s.id != context.caller.session
    ]
    states = [(session, standing(context, session)) for session in others[:size]]
    return [
        fact_of(
            "waiting on the user", f"{state.state.replace('_', ' ')}: {state.question}", session
        )
        for session, state in states
    ]


def left_off(context: Context, sessions: list[Session]) -> list[Fact]:
    facts = []
    for session in sessions:
        work, state = work_of(context, session), standing(context, session).state
        labels = joined(
            ", ", session.branch, state != "done" and state.replace("_", " "), session.machine
        )
        about = f" [{labels}]" if labels else ""
        text = f"{clip(session.title, 80)}{about}: {work.outcome} {work.tally()}".strip(": ")
        facts.append(fact_of("where work left off", text, session))
    return facts


def todos(sessions: list[Session], size: int) -> list[Fact]:
    return [fact_of("open todos", todo, s) for s in sessions for todo in s.todos.splitlines()][
        :size
    ]


def decisions(context: Context, scope: Scope, size: int) -> list[Fact]:
    found = newest(context, scope, "kind = 'decision' AND NOT rewound", page=slice(0, size))
    return [fact_of("recent decisions", quote(event), session, event) for session, event in found]


def _proven_fixes(context: Context, scope: Scope) -> Iterator[Fact]:
    from readback.answers.fixes import follow, signature

    seen: set[object] = {()}
    where = "kind = 'command' AND outcome = 'failed' AND error != '' AND NOT rewound"
    for session, event in newest(context, scope, where, page=slice(0, 25)):
        if signature(event.error) in seen:
            continue
        trail = follow(context, session, event)
        if trail.passed and trail.status == "verified" and trail.passed.number not in seen:
            seen |= {signature(event.error), trail.passed.number}
            steps = dict.fromkeys(clip(text_of(step, session.project), 80) for step in trail.steps)
            text = f"{clip(failure(event), 200)}; fixed by: {'; '.join(list(steps)[:3])}"
            yield fact_of("proven fixes", text, session, event)


def _passing_commands(context: Context, scope: Scope, size: int) -> list[Fact]:
    """Builds and tests whose latest run passed, the most used first."""
    from readback.shell.checks import is_build_or_test

    latest: dict[str, tuple[Session, Event]] = {}
    passes: Counter[str] = Counter()
    where = "kind = 'command' AND checks != '' AND outcome IN ('ok', 'failed')"
    for session, event in newest(context, scope, where, page=slice(0, 500)):
        latest.setdefault(event.checks, (session, event))
        passes[event.checks] += event.outcome == "ok"
    sound = (
        c for c, _ in passes.most_common() if latest[c][1].outcome == "ok" and is_build_or_test(c)
    )
    return [
        fact_of(
            "commands that pass",
            f"{check}  [passed {count(passes[check], 'time')} lately]",
            *latest[check],
        )
        for check in islice(sound, size)
    ]


def _notes(context: Context, scope: Scope, size: int) -> list[Fact]:
    owners, values = scope.owners()
    notes = context.sessions(f"{owners} AND origin = 'note' ORDER BY ended DESC, id", values)
    found = [(note, event) for note in notes for event in context.events_of(note, "text != ''")]
    # MEMORY.md is mostly a list of the other notes.
    found.sort(key=lambda pair: pair[1].path == "MEMORY.md")
    return [fact_of("memory notes", f"{e.path}: {e.text}", note, e) for note, e in found[:size]]
