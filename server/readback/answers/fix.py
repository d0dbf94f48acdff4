"""How an error was fixed before, as evidence."""

from readback import catalog
from readback.errors import UsageError
from readback.history.coverage import coverage
from readback.history.error_match import ErrorMatch, trails_for
from readback.history.fixes import Trail
from readback.history.lookup import resolve
from readback.history.view import History
from readback.language.gists import gist
from readback.model.answer import Answer, Item
from readback.model.turns import text_of
from readback.periods import stamp, when
from readback.text import clip, count, joined

_VERDICTS = {
    "verified": "Verified: the same check passed after these changes",
    "flaky": "Not verified: it passed on a rerun with no change recorded, so it may be flaky",
    "claimed": "Not verified: a fix was claimed, but no passing rerun is recorded",
    "unfixed": "Not fixed: no passing rerun is recorded",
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
    same_error: bool
    explanation: str
    _place: str
    _evidence: list[str]

    def line(self) -> str:
        likeness = "" if self.same_error else " (a similar error, not the same)"
        lines = [
            f"{self._place} {self.session[:8]}, {when(self.time)}",
            f"  {_VERDICTS[self.status]}{likeness}",
            f"  {self.ref}  failed: {clip(self.command, 160)}",
            *(f"      {clip(line, 200)}" for line in self.error.split("\n")),
            *(f"  {clip(line, 260)}" for line in self._evidence),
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
    verified = sum(trail.status == "verified" for _, trail in found)
    failures = count(len(found), "earlier failure")
    headline = f"{scope.label}: {failures} like this, {verified} with a verified fix"
    notes = (
        []
        if found
        else [
            coverage(history),
            f"{history.caller.tool(catalog.SEARCH)} also looks in what was said.",
        ]
    )
    return Answer(headline, items, len(found), notes, page.start, paging="open")


def _item(match: ErrorMatch, trail: Trail) -> FixItem:
    session, failed, steps, passed, said, status = trail
    shown = steps if len(steps) <= 8 else [*steps[:5], *steps[-3:]]
    evidence = [f"{session.ref(s)}  {text_of(s, session.project)}" for s in shown if s != passed]
    if len(steps) > len(shown):
        evidence.insert(5, f"… {count(len(steps) - len(shown), 'more step')}")
    evidence += [f"{session.ref(passed)}  passed: {passed.text}"] if passed else []
    evidence += [f'{session.ref(r)}  said: "{gist(r.text) or r.text[:200]}"' for r in said]
    return FixItem(
        session=session.id,
        project=session.project,
        ref=session.ref(failed),
        time=stamp(failed.time),
        error=failed.error,
        command=failed.text,
        failed=failed.call,
        steps=[step.call for step in steps],
        passed=passed.call if passed else None,
        verified=status == "verified",
        status=status,
        same_error=match.same,
        explanation=" ".join(clip(reply.text, 400) for reply in said),
        _place=joined(" ", session.label, failed.rewound and "(rewound)"),
        _evidence=evidence,
    )
