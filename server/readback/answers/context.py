"""What a new session in a project should know."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from readback import catalog
from readback.history.accounts import Account, lately, task_line
from readback.history.lookup import find_projects
from readback.history.standing import Standing
from readback.history.states import state_of, waiting_sessions
from readback.history.view import History
from readback.language.prompts import is_substantial
from readback.model.answer import Answer, Fact
from readback.model.events import Command, Note
from readback.model.session import Scope, Session, place
from readback.model.turns import clip_quote, describe_failure, quote, text_of
from readback.text import clip, count, joined
from readback.transcripts.layout import NOTE_LIST

_SIZES = {"brief": 1, "normal": 3, "detailed": 6}


def answer(history: History, query: catalog.ContextQuery) -> Answer:
    scope = Scope(projects=find_projects(history, query.project or "current"))
    size = _SIZES[query.detail]
    recent = recent_work(history, scope, size)
    facts = [*waits(history, scope, size + 2), *map(left_off, recent), *left_open(recent, 3 * size)]
    facts += decisions(history, scope, 2 * size)
    if query.detail != "brief":
        facts += islice(_proven_fixes(history, scope), size)
    facts += [*_passing_commands(history, scope, size + 2), *_notes(history, scope, 2 * size)]
    total = history.sessions.count(scope)
    names = ", ".join(f"{place(project)} ({project})" for project in scope.projects[:3])
    headline = (
        f"{names or 'All projects'}{', …' if scope.projects[3:] else ''}: {count(total, 'session')}"
    )
    listing = history.caller.tool(catalog.PROJECTS)
    notes = [] if facts else [f"Nothing is recorded for it yet. {listing} shows the others."]
    return Answer(headline, facts, len(facts), notes, room=16_000, paging="none")


def waits(history: History, scope: Scope, size: int) -> list[Fact]:
    others = [s for s in waiting_sessions(history, scope) if s.id != history.caller.session]
    states = [(session, state_of(history, session)) for session in others[:size]]
    return [
        Fact.of(
            "waiting on the user", f"{state.state.replace('_', ' ')}: {state.question}", session
        )
        for session, state in states
    ]


def recent_work(history: History, scope: Scope, size: int) -> list[Account]:
    """The latest sessions, with look-ups and chats only where there is too little real work."""
    latest = history.sessions.active(scope, slice(0, 10 * size + 20), but=history.caller.session)
    latest.sort(
        key=lambda s: (
            not s.work and not s.todos,
            s.driver not in ("person", "agent"),
            not is_substantial(s.title),
        )
    )
    chosen = sorted(latest[:size], key=lambda session: (not session.work, -session.ended))
    return [Account(history, session, lately(history, session)) for session in chosen]


def left_off(account: Account) -> Fact:
    session, state = account.session, account.state.state
    labels = joined(
        ", ", session.branch, state != "done" and state.replace("_", " "), session.machine
    )
    about = f" [{labels}]" if labels else ""
    latest = [task for task in account.tasks if task.output.tally()][-1:] or account.weightiest[:1]
    told = "".join(task_line(task, session.title, 200) for task in latest)
    return Fact.of(
        "where work left off",
        joined(": ", clip(session.title, 80) + about, told != session.title and told),
        session,
    )


def left_open(accounts: list[Account], size: int) -> list[Fact]:
    ends = [(account.session, end) for account in accounts for end in account.loose_ends][:size]
    return [
        Fact.of("open todos", end.text.removeprefix("To do: "), session)
        if end.kind == "todo"
        else Fact.of("left open", end.text, session)
        for session, end in sorted(ends, key=lambda pair: pair[1].kind == "todo")
    ]


def decisions(history: History, scope: Scope, size: int, length: int = 300) -> list[Fact]:
    """The latest that the person made and that still stand."""
    found = list(history.events.decisions(scope, 4 * size + 20))
    standing = Standing(history, found, among=0)
    own = (one for one in found if one.event.author == "user" and not standing.successor(one))
    return [
        Fact.of("recent decisions", clip_quote(quote(event), length), session, event)
        for session, event in islice(own, size)
    ]


def _proven_fixes(history: History, scope: Scope) -> Iterator[Fact]:
    from readback.history.fixes import follow, signature

    seen: set[object] = {()}
    for session, event in history.events.failures(scope, 25):
        if signature(event.error) in seen:
            continue
        trail = follow(history, session, event)
        if trail.passed and trail.status == "verified" and trail.passed.number not in seen:
            seen |= {signature(event.error), trail.passed.number}
            steps = dict.fromkeys(clip(text_of(step, session.project), 80) for step in trail.steps)
            text = f"{clip(describe_failure(event), 200)}; fixed by: {'; '.join(list(steps)[:3])}"
            yield Fact.of("proven fixes", text, session, event)


def _passing_commands(history: History, scope: Scope, size: int) -> list[Fact]:
    """Builds and tests whose latest run passed, the most used first."""
    from readback.shell.checks import is_build_or_test

    latest: dict[str, tuple[Session, Command]] = {}
    passes: Counter[str] = Counter()
    for session, event in history.events.checks(scope, 500):
        latest.setdefault(event.checks, (session, event))
        passes[event.checks] += event.outcome == "ok"
    sound = (
        c for c, _ in passes.most_common() if latest[c][1].outcome == "ok" and is_build_or_test(c)
    )
    return [
        Fact.of(
            "commands that pass",
            f"{check}  [passed {count(passes[check], 'time')} lately]",
            *latest[check],
        )
        for check in islice(sound, size)
    ]


def _notes(history: History, scope: Scope, size: int) -> list[Fact]:
    found = [
        (s, n) for s in history.sessions.notes(scope) for n in history.events.of(s, Note) if n.text
    ]
    found.sort(key=lambda pair: pair[1].path == NOTE_LIST)
    return [Fact.of("memory notes", f"{e.path}: {e.text}", note, e) for note, e in found[:size]]
