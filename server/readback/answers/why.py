"""Which request produced some lines of code, and the reason that was given."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from readback import catalog
from readback.answers.line_runs import MOST_RULINGS, LineRun, Ruling, by_task, length_of, span_of
from readback.history.authorship.authors import Author, Authorship, Doubt
from readback.history.authorship.git import PATIENCE, Revision
from readback.history.authorship.reasons import Assignment, Reasons
from readback.history.authorship.refusals import Refusal, refusals_of
from readback.history.authorship.subjects import MOST_FILES, FilePart, Subject, subject_of
from readback.history.authorship.writings import MOST_CHANGES, Writings
from readback.history.coverage import coverage
from readback.history.standing import Standing
from readback.history.view import History
from readback.language.rationale import Lexicon, lexicon_of
from readback.model.answer import Answer
from readback.model.task import words_of
from readback.model.turns import quote
from readback.paths import name_of
from readback.periods import day, stamp, when
from readback.text import clip, count

_DOUBTS: dict[Doubt, str] = {
    "short match": "only a little text matches",
    "another file": "the same text was written to {file}",
    "maybe a clone": "written in {project}, which may be a clone of this",
    "moved": "this task moved the lines here; no session is known to have first written them",
    "archived": "this task changed the file last before the commit; the archive keeps no diffs",
    "broken off": "its transcript breaks off while it works on this file, before the commit",
}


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
    items = runs if history.caller.wants_json else by_task(runs, of_commit=bool(subject.commit))
    is_paged = query.limit or history.caller.budgeted
    page = query.page(history.caller.budgeted) if is_paged else slice(query.offset, None)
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
        # A line or two may have no words of their own that a reply would use.
        margin = 2 if len(places) < 4 else 0
        nearby = part.code[max(places[0] - margin, 0) : places[-1] + margin + 1]
        code = lexicon_of("\n".join(line.text for line in nearby))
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
    code: Lexicon,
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
    if (more := assignment.follow_up) and not any(words_of(more)[:40] in r.text for r in rulings):
        rulings.append(
            Ruling(f'The user went on: "{words_of(more)}"', session.id, session.ref(more))
        )
    merit, reason = reasons.reason(writing, assignment, code)
    opener, file = assignment.opener, name_of(writing.path) or "a file"
    asked = f"{session.label} {session.ref(opener)}, {when(stamp(opener.time))}"
    return replace(
        run,
        session=session.id,
        ref=session.ref(writing.event),
        time=time,
        request=assignment.request,
        reason=clip(reason, 300) or None,
        _merit=merit,
        certain=not doubt,
        doubt=_DOUBTS[doubt].format(file=file, project=session.project) if doubt else None,
        decisions=[*map(_refusal, refused), *rulings][:MOST_RULINGS],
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


def _headline(subject: Subject, runs: list[LineRun]) -> str:
    added = [run for run in runs if not run.removed]
    known = length_of(run for run in added if run.session)
    doubtful = length_of(run for run in added if run.doubt)
    tasks = count(len({run._task for run in runs if run.session}), "task")
    lines = count(length_of(added), "added line" if subject.commit else "line")
    traced = f"{known:,} of {lines} traced to {tasks}"
    traced += f", {doubtful:,} of them not for certain" if doubtful else ""
    if subject.commit:
        return f"{_committed(subject.commit)}\n{traced}"
    [part] = subject.parts
    is_whole = len(part.asked) == len(part.code)
    return f"{part.name}{'' if is_whole else ':' + span_of(runs[0].start, runs[-1].end)}: {traced}"


def _notes(
    history: History, subject: Subject, writings: Writings, runs: list[LineRun]
) -> list[str]:
    git, has_gaps = subject.checkout.git, not all(run.session for run in runs)
    notes = []
    if made := subject.commit and writings.committed_by(subject.commit):
        notes.append(f"The commit was made in a session, at {made.ref}.")
    if subject.skipped:
        skipped = count(subject.skipped, "file")
        notes.append(f"Not read: {skipped}, withheld or past the first {MOST_FILES}.")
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
