"""The sessions that one may want to reopen, and for each, what stands in the way."""

from collections.abc import Callable
from functools import partial

from readback import catalog
from readback.answers.sessions import session_item
from readback.history.accounts import Account
from readback.history.automation import batches_among
from readback.history.coverage import coverage
from readback.history.lookup import REFERENCE, resolve
from readback.history.states import state_of, waiting_sessions
from readback.history.view import History
from readback.language.markdown import plain
from readback.model.answer import Answer
from readback.model.resumable import Resumable, TaskOutline
from readback.model.session import Scope, Session, place
from readback.paths import loosely, quoted
from readback.text import clip, joined
from readback.transcripts.layout import resume_folder, stem_of

_RECENT, _MATCHES = 60, 20
_LOOKED_AT = 500
_MOST_BY_TITLE = 10
_SHORTEST_ID = 4


def answer(history: History, query: catalog.ResumeQuery) -> Answer:
    scope, words = resolve(history, query), query.query.strip()
    describe = partial(_item, history, set(map(stem_of, history.scan.files)))
    if scope.session:
        return Answer(
            "", [_with_tasks(describe(scope.session), Account(history, scope.session))], 1
        )
    notes: list[str] = []
    if words:
        items, notes = _matching(history, scope, words, describe)
    else:
        items = list(map(describe, _recent(history, scope)))
    # Claude has no use for the session that it is in.
    items = [item for item in items if item.session != history.caller.session]
    if not words and query.limit == 1:  # The best is then the first that can be resumed.
        items.sort(key=lambda item: bool(item.obstacle))
    shown = items[query.offset :][: query.limit]
    if not items:
        return Answer("No session matches.", [], 0, notes or [coverage(history)])
    return Answer("", shown, len(shown), notes)


def _recent(history: History, scope: Scope) -> list[Session]:
    """Those that wait come first. A script's many runs would bury the rest, so they come last."""
    waiting = waiting_sessions(history, scope, in_period=True)
    recent = history.sessions.active(scope, slice(0, _LOOKED_AT))
    automated = {run.id for batch in batches_among(recent) for run in batch}
    unique = {session.id: session for session in (*waiting, *recent)}
    return sorted(unique.values(), key=lambda session: session.id in automated)[:_RECENT]


def _matching(
    history: History, scope: Scope, typed: str, describe: Callable[[Session], Resumable]
) -> tuple[list[Resumable], list[str]]:
    """Those that the words name come first, newest first, and then the hits of a search."""
    from readback.history.search.results import Search

    words = loosely(typed).split()
    named = [session for session in history.sessions.active(scope) if _is_named(session, words)]
    # Bodies are searched only if a filter asks: that is too slow for every half-typed word.
    results = Search(history, scope, [typed]).results(_MATCHES)
    hits = [hit for hit in results.found if hit.session.origin != "note"]
    quotes = {hit.session.id: hit.quote() for hit in reversed(hits)}
    # A form of a word that one hit holds is lit in all of them.
    lit = {
        word for hit in hits for word in " ".join(hit.matches_in(quotes[hit.session.id])).split()
    }
    ranked = (*named[:_MOST_BY_TITLE], *(hit.session for hit in hits), *named[: 2 * _MATCHES])
    items = list(map(describe, {session.id: session for session in ranked}.values()))
    for item in items:
        item.text, item.matches = (
            quotes.get(item.session, ""),
            sorted(lit.union(words if named else ())),
        )
    is_weak = hits and results.has_words and not results.is_strong
    return items, [] if named else [*(["Only weak matches."] if is_weak else []), *results.notes]


def _is_named(session: Session, words: list[str]) -> bool:
    """By its id, or by words of its title, project or branch, each perhaps half typed."""
    reference = REFERENCE.fullmatch(words[0])
    start = reference[1] if reference else words[0]
    if len(words) == 1 and len(start) >= _SHORTEST_ID and session.id.startswith(start):
        return True
    name = loosely(f" {session.title} {session.label} {session.branch}")
    return all(_starts_a_word(word, name) for word in words)


def _starts_a_word(word: str, name: str) -> bool:
    if word not in name:
        return False
    return not word.isascii() or any(not before[-1:].isalnum() for before in name.split(word)[:-1])


def _item(history: History, on_disk: set[str], session: Session) -> Resumable:
    about = session_item(history, session, state_of(history, session))
    return Resumable(
        session=session.id,
        project=session.project,
        place=place(session.project, session.machine),
        title=session.title,
        branch=session.branch,
        ended=about.ended,
        state=about.state,
        labels=joined(", ", about.labels().strip(" []"), about.live and "open"),
        wait=about.wait() if about.waiting else "",
        folder=resume_folder(session),
        resume=about.resume or "",
        obstacle=_obstacle(history, session, can_open=bool(about.resume) and session.id in on_disk),
    )


def _with_tasks(item: Resumable, account: Account) -> Resumable:
    item.tasks = [
        TaskOutline(clip(plain(task.request[:1000]), 400), task.result, task.output.tally())
        for task in account.pieces
    ]
    item.left_open = [end.text for end in account.loose_ends]
    return item


def _obstacle(history: History, session: Session, *, can_open: bool) -> str:
    instead = f"`readback summary {session.short}` gives a hand-off for a new session."
    if session.origin == "pulled":
        return f"It was pulled from {session.machine}, which has its transcript. {instead}"
    if session.origin == "archive":
        return f"It is archived: Claude Code has deleted its transcript. {instead}"
    if process := history.processes.alive.get(session.id):
        where = joined(" in ", f"process {process.pid}", process.cwd and quoted(process.cwd))
        return f"It is still open ({where}). Carry on there, or close it first."
    return "" if can_open else f"It has no transcript that Claude Code can open. {instead}"
