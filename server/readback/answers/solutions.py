"""How an error was fixed before, as evidence."""

from readback.answers import catalog
from readback.answers.answer import (
    Answer,
    Item,
    clip,
    count,
    joined,
    label_of,
    reference,
    stamp,
    when,
)
from readback.answers.context import Context
from readback.answers.error_match import Match, matching_failures
from readback.answers.fixes import Trail, follow, spread
from readback.answers.scope import Scope, resolve
from readback.answers.turns import text_of
from readback.errors import UsageError
from readback.language.gists import gist

_VERDICTS = {
    "verified": "Verified: the same check passed after these changes",
    "flaky": "Not verified: it passed on a rerun with no change recorded, so it may be flaky",
    "claimed": "Not verified: a fix was claimed, but no passing rerun is recorded",
    "unfixed": "Not fixed: no passing rerun is recorded",
}
_FOLLOWED = 40


class Solution(Item):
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


def answer(context: Context, query: catalog.Fix) -> Answer:
    if not query.error.strip():
        raise UsageError("Give the error: a line, a traceback or a description.")
    scope, page = resolve(context, query), context.page(query, 3 if context.budgeted else 5)
    found = trails_for(context, scope, query.error)
    items = [_item(match, trail) for match, trail in found[page]]
    verified = sum(trail.status == "verified" for _, trail in found)
    failures = count(len(found), "earlier failure")
    headline = f"{scope.label}: {failures} like this, {verified} with a verified fix"
    notes = [] if found else [context.coverage(), "search_history also looks in what was said."]
    return Answer(headline, items, len(found), notes, page.start, paging="open")


def trails_for(context: Context, scope: Scope, error: str) -> list[tuple[Match, Trail]]:
    """Best first. Failures that one rerun mended are told once, from the first."""
    trails: dict[object, tuple[Match, Trail]] = {}
    matches = matching_failures(context, scope, context.redact(error))
    for match in spread(matches, lambda match: match.session.id)[:_FOLLOWED]:
        trail = follow(context, match.session, match.failed)
        episode = trail.passed.number if trail.passed else (match.session.id, match.failed.checks)
        known = trails.get(episode)
        if not known or (match.score, -match.failed.time) > (known[0].score, -known[0].failed.time):
            trails[episode] = match, trail

    def rank(found: tuple[Match, Trail]) -> tuple[object, ...]:
        match, trail = found
        proof = list(_VERDICTS).index(trail.status)
        elsewhere = match.session.project != context.caller.project
        return (
            not match.same,
            proof,
            match.failed.rewound,
            -match.score,
            elsewhere,
            -match.failed.time,
        )

    return sorted(trails.values(), key=rank)


def _item(match: Match, trail: Trail) -> Solution:
    session, failed, steps, passed, said, status = trail
    shown = steps if len(steps) <= 8 else [*steps[:5], *steps[-3:]]
    evidence = [
        f"{reference(session, s)}  {text_of(s, session.project)}" for s in shown if s != passed
    ]
    if len(steps) > len(shown):
        evidence.insert(5, f"… {count(len(steps) - len(shown), 'more step')}")
    evidence += [f"{reference(session, passed)}  passed: {passed.text}"] if passed else []
    evidence += [f'{reference(session, r)}  said: "{gist(r.text) or r.text[:200]}"' for r in said]
    return Solution(
        session=session.id,
        project=session.project,
        ref=reference(session, failed),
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
        _place=joined(" ", label_of(session), failed.rewound and "(rewound)"),
        _evidence=evidence,
    )
