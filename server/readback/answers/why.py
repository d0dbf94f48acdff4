"""Which request produced some lines of code, and the reason that was given."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import field
from msgspec.structs import replace

from readback import catalog
from readback.history.authorship.authors import Author, Authorship, Doubt
from readback.history.authorship.git import PATIENCE, Revision
from readback.history.authorship.reasons import Assignment, Reasons
from readback.history.authorship.refusals import Refusal, refusals_of
from readback.history.authorship.subjects import FilePart, Subject, subject_of
from readback.history.authorship.writings import MOST_CHANGES, Writings
from readback.history.coverage import coverage
from readback.history.standing import Standing
from readback.history.view import History
from readback.language.rationale import Wording, wording_of
from readback.model.answer import Answer, Item
from readback.model.turns import clip_quote, quote
from readback.paths import name_of
from readback.periods import day, stamp, when
from readback.text import clip, count, joined

_DOUBTS: dict[Doubt, str] = {
    "": "",
    "short match": "only a little text matches",
    "another file": "the same text was written to {file}",
    "maybe a clone": "written in {project}, which may be a clone of this",
    "moved": "this task moved the lines here; no session is known to have first written them",
    "archived": "this task changed the file last before the commit; the archive keeps no diffs",
    "broken off": "its transcript breaks off while it works on this file, before the commit",
}
_MOST_RULINGS = 3
_MOST_RANGES = 12
_CLOSE_UP = 60
"""Up to so many lines, each reason is told; above it, one for each task."""


class Ruling(Item):
    """A decision or a refusal."""

    text: str
    session: str
    ref: str
    superseded: bool = False

    def line(self) -> str:
        source = joined(", ", self.ref, self.superseded and "superseded")
        return f"{clip_quote(self.text, 260)}  ({source})"


class LineRun(Item):
    path: str
    start: int
    end: int
    removed: bool
    """A commit took these lines out, and they are numbered as before it."""
    commit: str | None
    session: str | None = None
    ref: str | None = None
    time: str | None = None
    request: str | None = None
    reason: str | None = None
    certain: bool = False
    doubt: str | None = None
    decisions: list[Ruling] = field(default_factory=list)
    _task: str = ""
    _lines: str = ""

    def heading(self) -> str:
        return self._task or "No recorded session wrote these"

    def line(self) -> str:
        rows = [f"  {joined('  ', self._lines, self.ref)}"]
        rows += [f"    Not certain: {self.doubt}"] if self.doubt else []
        rows += [f"    Reason: {self.reason}"] if self.reason else []
        return "\n".join([*rows, *(f"    {ruling.line()}" for ruling in self.decisions)])

    def sources(self) -> list[str]:
        return [*super().sources(), *(ruling.session for ruling in self.decisions)]


class _Traced(NamedTuple):
    part: FilePart
    authors: dict[int, Author]
    refusals: list[Refusal]


def answer(history: History, query: catalog.WhyQuery) -> Answer:
    subject = subject_of(history, query)
    writings = Writings(history, subject.checkout)
    traced = [_trace(history, writings, part) for part in subject.parts]
    authors = [one.authors[at] for one in traced for at in one.part.asked if at in one.authors]
    reasons = Reasons(history, [author.writing for author in authors])
    runs = _without_rewrites([run for one in traced for run in _runs(history, reasons, one)])
    items = runs if history.caller.wants_json else _by_task(runs, subject)
    page = query.page(history.caller.budgeted, default=len(items) or 1)
    page = page if query.limit or history.caller.budgeted else slice(query.offset, None)
    notes = _notes(history, subject, writings, runs)
    return Answer(_headline(subject, runs), items[page], len(items), notes, page.start)


def _trace(history: History, writings: Writings, part: FilePart) -> _Traced:
    authorship = Authorship(writings, part.name, part.code, part.sign)
    authors = authorship.authors(part.candidates, set(part.asked))
    return _Traced(
        part, authors, refusals_of(history, writings, authorship.names, authorship.finder)
    )


def _runs(history: History, reasons: Reasons, traced: _Traced) -> Iterator[LineRun]:
    part, authors = traced.part, traced.authors
    writings = {
        authors[at].writing.event.number: authors[at].writing for at in part.asked if at in authors
    }
    assignments = {number: reasons.assignment(writing) for number, writing in writings.items()}

    def run_of(numbered: tuple[int, int]) -> tuple[object, ...]:
        order, at = numbered
        if not (author := authors.get(at)):
            return at - order, part.code[at].commit
        return at - order, assignments[author.writing.event.number].opener.number, author.doubt

    for _, members in groupby(enumerate(part.asked), run_of):
        places = [at for _, at in members]
        commit = part.code[places[0]].commit
        start, end = part.numbers[places[0]], part.numbers[places[-1]]
        run = LineRun(part.name, start, end, part.sign == "-", commit and commit.sha)
        refused = [one for one in traced.refusals if not one.lines.isdisjoint(places)]
        if places[0] not in authors:
            yield replace(run, decisions=list(map(_refusal, refused)), _lines=_committed(commit))
            continue
        [(most, _)] = Counter(authors[at].writing.event.number for at in places).most_common(1)
        author = Author(writings[most], authors[places[0]].doubt)
        code = wording_of("\n".join(part.code[at].text for at in places))
        began, ended = assignments[most].opener.time, author.writing.event.time
        # The edit that was refused on the way to this one.
        refused += (
            one
            for one in traced.refusals
            if one.change.session == author.writing.session
            and began <= one.change.event.time <= ended
            and not one.lines
        )
        yield _explained(history, reasons, run, author, assignments[most], code, refused)


def _explained(
    history: History,
    reasons: Reasons,
    run: LineRun,
    author: Author,
    assignment: Assignment,
    code: Wording,
    refused: list[Refusal],
) -> LineRun:
    writing, doubt = author
    session, time = writing.session, stamp(writing.event.time)
    said = {refusal.words[:300] for refusal in refused}
    decided = [d for d in reasons.decisions(writing, assignment, code) if d.event.text not in said]
    standing = Standing(history, decided)
    rulings = [
        Ruling(
            f"Decided by the {quote(one.event)}", session.id, one.ref, bool(standing.successor(one))
        )
        for one in decided
    ]
    asked = (
        f"{session.label} {session.ref(assignment.opener)}, {when(stamp(assignment.opener.time))}"
    )
    return replace(
        run,
        session=session.id,
        ref=session.ref(writing.event),
        time=time,
        request=assignment.request,
        reason=clip(reasons.reason(writing, assignment, code), 300) or None,
        certain=not doubt,
        doubt=_DOUBTS[doubt].format(file=name_of(writing.path) or "a file", project=session.project)
        or None,
        decisions=[*map(_refusal, refused), *rulings][:_MOST_RULINGS],
        _task=f'{asked}: "{clip(assignment.request, 240)}"',
    )


def _refusal(refusal: Refusal) -> Ruling:
    session, change = refusal.change
    text = f"Another edit was refused {day(stamp(change.time))}"
    return Ruling(text + (refusal.words and f': "{refusal.words}"'), session.id, refusal.change.ref)


def _committed(commit: Revision | None) -> str:
    if not commit:
        return ""
    return f"Commit {commit.sha[:8]}, {day(stamp(commit.authored))}: {clip(commit.subject, 70)}"


def _without_rewrites(runs: list[LineRun]) -> list[LineRun]:
    """What a commit took out is told only where the same task put nothing in that file."""
    adding = {(run.path, run._task) for run in runs if not run.removed}
    files = {path for path, _ in adding}
    return [
        run
        for run in runs
        if not run.removed
        or ((run.path, run._task) not in adding and (run.session or run.path not in files))
    ]


def _by_task(runs: list[LineRun], subject: Subject) -> list[LineRun]:
    """For reading: each task once, the one with most lines first, and last what none wrote."""
    tasks: dict[str, list[LineRun]] = {}
    for run in runs:
        tasks.setdefault(run._task, []).append(run)
    ranked = sorted(tasks.values(), key=lambda some: (not some[0].session, -_length(some)))
    is_close_up = not subject.commit and _length(runs) <= _CLOSE_UP
    return [entry for some in ranked for entry in _entries(some, subject, is_close_up)]


def _entries(runs: list[LineRun], subject: Subject, is_close_up: bool) -> Iterator[LineRun]:
    """One task's runs, joined where they have the same to say. Nothing is said twice."""
    groups: dict[tuple[object, ...], list[LineRun]] = {}
    for run in runs:
        detail = (run.reason, run.doubt, run._lines) if is_close_up else run.certain
        groups.setdefault((run.path, run.removed, detail), []).append(run)
    said: set[str | None] = set()
    for group in sorted(groups.values(), key=lambda some: (not some[0].certain, -_length(some))):
        longest = max(group, key=lambda run: run.end - run.start)
        is_news = longest.reason not in said and (is_close_up or not said)
        rulings = {r.ref: r for run in group for r in run.decisions if r.ref not in said}
        said.update([longest.reason, *rulings])
        yield replace(
            longest,
            reason=longest.reason if is_news else None,
            doubt="; or ".join(dict.fromkeys(run.doubt for run in group if run.doubt)),
            decisions=[*rulings.values()][:_MOST_RULINGS],
            _lines=_described(group, subject),
        )


def _described(group: list[LineRun], subject: Subject) -> str:
    ranges = [_span(run.start, run.end) for run in group]
    shown = ", ".join(ranges[:_MOST_RANGES])
    shown += f", … ({count(_length(group), 'line')})" if ranges[_MOST_RANGES:] else ""
    if subject.commit:
        return f"{group[0].path}{' lost' if group[0].removed else ''} {shown}"
    commits = {run._lines for run in group}
    return joined("  ", shown, len(commits) == 1 and commits.pop())


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def _length(runs: Iterable[LineRun]) -> int:
    return sum(run.end - run.start + 1 for run in runs)


def _headline(subject: Subject, runs: list[LineRun]) -> str:
    added = [run for run in runs if not run.removed]
    known = _length(run for run in added if run.session)
    doubtful = _length(run for run in added if run.doubt)
    tasks = count(len({run._task for run in runs if run.session}), "task")
    lines = count(_length(added), "added line" if subject.commit else "line")
    traced = f"{known:,} of {lines} traced to {tasks}"
    traced += f", {doubtful:,} of them not for certain" if doubtful else ""
    if subject.commit:
        return f"{_committed(subject.commit)}\n{traced}"
    [part] = subject.parts
    is_whole = len(part.asked) == len(part.code)
    return f"{part.name}{'' if is_whole else ':' + _span(runs[0].start, runs[-1].end)}: {traced}"


def _notes(
    history: History, subject: Subject, writings: Writings, runs: list[LineRun]
) -> list[str]:
    git, has_gaps = subject.checkout.git, not all(run.session for run in runs)
    notes = []
    if subject.skipped:
        notes.append(f"Not read: {count(subject.skipped, 'file')}, withheld or past the first 100.")
    if git and git.ran_out_of_time:
        notes.append(f"Git took over {PATIENCE} s, so this goes by the text alone.")
    if not has_gaps:
        return notes
    if withheld := len(writings.withheld):
        wider = "project" if history.settings.diffs == "session" else "all"
        notes.append(
            f"Not compared: {count(withheld, 'change')} to the file that diffs = "
            f"{history.settings.diffs} does not reach. {history.how_to_set('diffs', wider)} would."
        )
    if writings.archived:
        files = history.caller.tool(catalog.FILES)
        changes = count(len(writings.archived), "archived change")
        notes.append(
            f"Not compared: {changes}, since the archive keeps no diffs. {files} lists them."
        )
    if writings.were_too_many:
        notes.append(f"Only the newest {MOST_CHANGES:,} changes to a file are compared.")
    unseen = "A line may also come from a script, or from a transcript that is gone."
    return [*notes, f"{unseen} {coverage(history)}"]
