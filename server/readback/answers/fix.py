"""How an error was fixed before, as evidence."""

from collections.abc import Iterator

from readback import catalog
from readback.errors import UsageError
from readback.history.coverage import coverage
from readback.history.error_match import ErrorMatch, trails_for
from readback.history.lookup import resolve
from readback.history.trails import Trail
from readback.history.view import History
from readback.language.gists import gist
from readback.model.answer import Answer, Item
from readback.model.events import Call, Change, Command, Event, ToolUse
from readback.model.turns import role_of, text_of
from readback.periods import stamp, when
from readback.shell.variants import difference
from readback.text import clip, count, headed, joined

_SHOWN_STEPS = 5
_VERDICTS = {
    "check": "Verified: the check that had failed passed after these changes",
    "changed_command": "Verified: the command succeeded once it was changed",
    "confirmation": "Verified: the user said that it worked",
    "unconfirmed": "Not verified: these steps followed, but nothing shows that they fixed it",
    "flaky": "Not verified: it passed on a rerun with no change recorded, so it may be flaky",
    "unfixed": "No fix is recorded",
    "mentioned": "Only a mention, found by search",
}


class FixItem(Item):
    session: str
    project: str
    ref: str
    time: str
    error: str
    command: str
    failed: str
    steps: list[str]
    passed: str | None
    verified: bool
    status: str
    proof: str | None
    same_error: bool
    explanation: str
    _place: str
    _opening: str
    _evidence: list[str]

    def line(self) -> str:
        is_alike = not self.same_error and self.status != "mentioned"
        likeness = " (a similar error, perhaps not the same)" if is_alike else ""
        error = [line for line in self.error.split("\n") if line.strip()]
        lines = [
            f"{self._place} {self.session[:8]}, {when(self.time)}",
            f"  {_VERDICTS[self.proof or self.status]}{likeness}",
            f"  {self.ref}  {clip(self._opening, 170)}",
            *(f"      {clip(line, 200)}" for line in error[:3]),
            *(f"  {clip(line, 300)}" for line in self._evidence),
        ]
        return "\n".join(lines) + "\n"


def answer(history: History, query: catalog.FixQuery) -> Answer:
    if not query.error.strip():
        raise UsageError("Give the error: a line, a traceback or a description.")
    scope, page = (
        resolve(history, query),
        query.page(history.caller.budgeted, 3 if history.caller.budgeted else 5),
    )
    found = trails_for(history, scope, query.error)
    items = [_item(match, trail) for match, trail in found[page]]
    statuses = [trail.status for _, trail in found]
    if not found:
        wider = f"{history.caller.tool(catalog.SEARCH)} also gives weaker matches."
        headline = headed(scope.label, "no failure or mention like this was found")
        return Answer(headline, [], 0, [coverage(history), wider])
    if "mentioned" in statuses:
        summary = f"no fix was found, but {count(len(found), 'mention')} like this"
    else:
        failures = count(len(found), "earlier failure")
        summary = f"{failures} like this, {statuses.count('verified')} with a verified fix"
    return Answer(headed(scope.label, summary), items, len(found), [], page.start, paging="open")


def _item(match: ErrorMatch, trail: Trail) -> FixItem:
    session, failed = trail.session, trail.failed
    return FixItem(
        session=session.id,
        project=session.project,
        ref=session.ref(failed),
        time=stamp(failed.time),
        error=match.error,
        command=failed.text if isinstance(failed, Command) else "",
        failed=failed.call if isinstance(failed, ToolUse) else session.ref(failed),
        steps=[step.call for step in trail.steps],
        passed=trail.passed.call if trail.passed else None,
        verified=trail.status == "verified",
        status=trail.status,
        proof=trail.proof,
        same_error=match.same,
        explanation=" ".join(clip(reply.text, 600) for reply in trail.said),
        _place=joined(" ", session.label, failed.rewound and "(rewound)"),
        _opening=_opening(failed, session.project),
        _evidence=list(_evidence(trail)),
    )


def _opening(event: Event, project: str) -> str:
    if isinstance(event, Command) and event.outcome == "failed":
        return f"failed{', judging by its output' if event.inferred else ''}: {event.text}"
    if isinstance(event, Call) and event.outcome == "failed":
        return f"failed (its error is not read): {text_of(event, project)}"
    return f"{role_of(event)}:"


def _evidence(trail: Trail) -> Iterator[str]:
    session, passed, witness = trail.session, trail.passed, trail.witness
    for reply in trail.said:
        yield f'{session.ref(reply)}  said: "{gist(reply.text) or reply.text[:200]}"'
    yield from _steps(trail)
    if passed:
        yield f"{session.ref(passed)}  passed: {passed.text}"
    elif witness and trail.proof:
        yield f'{session.ref(witness)}  user: "{clip(witness.text, 120)}"'
    elif witness:
        is_masked = isinstance(witness, Command) and witness.inferred
        doubt = "ran, with its outcome hidden" if is_masked else "succeeded, which may be unrelated"
        yield f"{session.ref(witness)}  {doubt}: {text_of(witness, session.project)}"
    if passed and trail.proof == "changed_command" and isinstance(trail.failed, Command):
        dropped, added = (
            clip(" ".join(w), 120) for w in difference(trail.failed.text, passed.text)
        )
        if change := joined(", ", dropped and f"dropped `{dropped}`", added and f"added `{added}`"):
            yield f"The difference: {change}"


def _steps(trail: Trail) -> Iterator[str]:
    """One line for each file or command, in the order of their likeliest steps."""
    groups: dict[str, list[ToolUse]] = {}
    for step in trail.steps:
        if step not in (trail.passed, trail.witness):
            groups.setdefault(step.path if isinstance(step, Change) else step.text, []).append(step)
    for first, *others in list(groups.values())[:_SHOWN_STEPS]:
        text = clip(text_of(first, trail.session.project), 200)
        yield f"{trail.session.ref(first)}  {text}" + (
            f", and {len(others)} more" if others else ""
        )
    if rest := sum(map(len, list(groups.values())[_SHOWN_STEPS:])):
        yield f"… {count(rest, 'more step')}"
