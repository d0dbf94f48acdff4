"""Decides which edit wrote each line.

The text says which edits could have; git says when the line was committed, and so which cannot.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import compress, groupby
from typing import Literal, NamedTuple

from readback.history.authorship.excerpts import Excerpt, Finder, TextMatch, excerpts_of, squeeze
from readback.history.authorship.git import Git, Revision
from readback.history.authorship.writings import Writing, Writings
from readback.language.code import defined_names
from readback.periods import DAY, FOREVER, Period
from readback.transcripts.bodies import Edit

# How many characters must agree, neighbours included, for a match...
_NOTICED = 16  # to count at all,
_CONVINCING = 40  # to be certain,
_REMARKABLE = 80  # and to count though it is in another file, or was made long before the commit.
_RECENT = 7 * DAY
_CLOCK_SLACK = 60_000
_MOST_COMMITS = 6
"""Other files are searched for the lines of so many commits, those with most lines missing."""

Doubt = Literal[
    "", "short match", "another file", "maybe a clone", "moved", "archived", "broken off"
]


class CodeLine(NamedTuple):
    text: str
    commit: Revision | None = None
    """The one that put it here, if it is committed."""
    moved_from: Revision | None = None
    """An earlier one that had it elsewhere."""
    paths: tuple[str, ...] = ()
    """The file's names in those commits."""


class Author(NamedTuple):
    writing: Writing
    doubt: Doubt = ""


class _Claim(NamedTuple):
    writing: Writing
    found: TextMatch

    @property
    def is_convincing(self) -> bool:
        return self.found.is_whole or self.found.size >= _CONVINCING


def with_commits(git: Git | None, name: str, lines: list[str]) -> list[CodeLine]:
    """Git is asked about the file as committed, and the working lines are laid against that."""
    code = list(map(CodeLine, lines))
    if not git or not (blamed := git.blame(name)):
        return code
    followed = git.blame(name, through_moves=True)
    followed = followed if len(followed) == len(blamed) else blamed
    for then, now in _unchanged([line.text for line in blamed], lines):
        here, first = blamed[then], followed[then]
        earlier = first.commit if first.commit != here.commit else None
        code[now] = CodeLine(lines[now], here.commit, earlier, (here.path, first.path))
    return code


def _unchanged(committed: list[str], working: list[str]) -> Iterator[tuple[int, int]]:
    """The places of each line that both have, spacing aside."""
    old, new = (["".join(line.split()) for line in lines] for lines in (committed, working))
    if old == new:
        return ((at, at) for at in range(len(old)))
    from rapidfuzz.distance import Indel  # Slow to import, but difflib is quadratic.

    blocks = Indel.opcodes(old, new).as_matching_blocks()
    return ((block.a + at, block.b + at) for block in blocks for at in range(block.size))


class Authorship:
    """Of one file. With the sign "-", an author is the edit that took a line out."""

    def __init__(self, writings: Writings, name: str, code: Sequence[CodeLine], sign: str = "+"):
        self._writings = writings
        self._code = code
        self._sign = sign
        self.names = {name, *(path for line in code for path in line.paths)}
        self.finder = Finder([line.text for line in code])
        self._squeezed = squeeze([line.text for line in code])
        self._claims: dict[int, list[_Claim]] = {}

    def authors(self, lines: Sequence[int], asked: Container[int]) -> dict[int, Author]:
        """By line, counted from 0. One that no edit accounts for is left out.

        Other files are searched only for the lines that were asked about.
        """
        until = max((_period_before(self._code[at].commit).end for at in lines), default=0)
        own = self._writings.of_file(self.names, until)
        self._hear(own)
        authors = self._decide(lines)
        missing = [at for at in lines if at not in authors and at in asked]
        telling = {text for at in missing if len(text := self._squeezed[at]) >= _NOTICED}
        self._hear(one for one in self._elsewhere(missing, until) if _may_hold(one, telling))
        authors |= self._decide(missing)
        self._confirm(authors)
        self._add_short_lines(lines, authors)
        self._fill_blanks(lines, authors)
        return self._inferred(lines, authors, own) | authors

    def _hear(self, writings: Iterable[Writing]) -> None:
        for writing in writings:
            for found in self._found(writing):
                claim = _Claim(writing, found)
                for at in found.lines:
                    self._claims.setdefault(at, []).append(claim)

    def _found(self, writing: Writing) -> Iterator[TextMatch]:
        if writing.edit:
            for excerpt in excerpts_of(writing.edit, self._sign):
                yield from self.finder.find(excerpt)
        if writing.command and self._sign == "+":
            lines = writing.command.split("\n")
            yield from self.finder.find(Excerpt(lines, [True] * len(lines)))
            yield from self.finder.find_inside(writing.command)

    def _elsewhere(self, missing: list[int], until: int) -> Iterator[Writing]:
        telling = [self._code[at] for at in missing if len(self._squeezed[at]) >= _NOTICED]
        for commit, _ in Counter(line.commit for line in telling).most_common(_MOST_COMMITS):
            yield from self._writings.of_other_files(self.names, _period_before(commit, DAY))
        defined = defined_names("\n".join(self._code[at].text for at in missing))
        yield from self._writings.that_define(defined, self.names, until)

    def _decide(self, wanted: Sequence[int]) -> dict[int, Author]:
        """An edit that holds a secret counts only as redacted, or a match would confirm a guess.

        Redacting is slow, so it is done only to the edits that would otherwise be named.
        """
        while True:
            authors = self._choose(wanted)
            named = {id(author.writing): author.writing for author in authors.values()}
            fresh = {key: one for key, one in named.items() if not one.is_redacted}
            masked = {key: self._writings.redacted(one) for key, one in fresh.items()}
            if not (masked := {key: one for key, one in masked.items() if one.is_redacted}):
                return authors
            for claims in self._claims.values():
                claims[:] = (claim for claim in claims if id(claim.writing) not in masked)
            self._hear(masked.values())

    def _choose(self, wanted: Iterable[int]) -> dict[int, Author]:
        authors: dict[int, Author] = {}
        for at in wanted:
            line, claims = self._code[at], self._claims.get(at, [])
            first = line.moved_from and _best(claims, line.moved_from)
            if first and not first.doubt:
                authors[at] = first
            elif author := _best(claims, line.commit):
                is_mover = line.moved_from and author.writing.event.time > line.moved_from.committed
                authors[at] = author._replace(doubt="moved") if is_mover else author
        return authors

    def _confirm(self, authors: dict[int, Author]) -> None:
        """A short match is enough if the same edit surely wrote other lines of the commit."""
        made = {
            at: (one.writing.event.number, self._code[at].commit) for at, one in authors.items()
        }
        sure = {made[at] for at, author in authors.items() if not author.doubt}
        for at, author in authors.items():
            if author.doubt == "short match" and made[at] in sure:
                authors[at] = Author(author.writing)

    def _add_short_lines(self, lines: Sequence[int], authors: dict[int, Author]) -> None:
        """A line without its neighbours is enough, in an edit that the commit surely holds."""
        missing = [at for at in lines if at not in authors and len(self._squeezed[at]) > 1]
        commits = {self._code[at].commit for at in missing}
        sure = {
            (one.writing.event.time, one.writing.event.number, self._code[at].commit): one.writing
            for at, one in authors.items()
            if not one.doubt and self._code[at].commit in commits
        }
        writers: dict[tuple[Revision | None, bytes], Writing] = {}
        for (*_, commit), writing in sorted(sure.items(), key=lambda pair: pair[0][:2]):
            for excerpt in excerpts_of(writing.edit or Edit(), self._sign):
                written = compress(squeeze(excerpt.lines), excerpt.changed)
                writers |= {(commit, text): writing for text in written}
        for at in missing:
            if writer := writers.get((self._code[at].commit, self._squeezed[at])):
                authors[at] = Author(writer, "" if self._code[at].commit else "short match")

    def _fill_blanks(self, lines: Sequence[int], authors: dict[int, Author]) -> None:
        """Blank lines and braces go with their neighbours of the same commit, if those agree."""
        slight = [at for at in lines if at not in authors and len(self._squeezed[at]) < 2]
        for _, run in groupby(enumerate(slight), lambda n: (n[1] - n[0], self._code[n[1]].commit)):
            places = [at for _, at in run]
            commit = self._code[places[0]].commit
            beside = [
                authors.get(at)
                for at in (places[0] - 1, places[-1] + 1)
                if 0 <= at < len(self._code) and self._code[at].commit == commit
            ]
            known = [author for author in beside if author]
            if known and known == beside and len({a.writing.session.id for a in known}) == 1:
                authors |= dict.fromkeys(places, known[0])

    def _inferred(
        self, wanted: Sequence[int], authors: dict[int, Author], own: list[Writing]
    ) -> dict[int, Author]:
        """The lines of commits whose edits are known to be missing from the record."""
        by_commit: dict[Revision, list[int]] = {}
        for at in wanted:
            if commit := self._code[at].commit:
                by_commit.setdefault(commit, []).append(at)
        inferred: dict[int, Author] = {}
        for commit, lines in by_commit.items():
            missing = [at for at in lines if at not in authors]
            earlier = (c.committed for c in by_commit if c.committed < commit.authored)
            since = max(max(earlier, default=0), commit.authored - _RECENT)
            known = [authors[at].writing for at in lines if at in authors and not authors[at].doubt]
            if missing and (
                author := _archived(own, since, commit) or self._broken_off(commit, known)
            ):
                inferred |= dict.fromkeys(missing, author)
        return inferred

    def _broken_off(self, commit: Revision, known: list[Writing]) -> Author | None:
        """A transcript may stop before its session did, as one does that is copied meanwhile.

        That session must have written other lines of the commit; or, if none is known to have,
        it must have been at work on the file in its last turn.
        """
        for session in self._writings.broken_off(Period(commit.authored - DAY, commit.authored)):
            own = [writing for writing in known if writing.session.id == session.id]
            uses = own if known else self._writings.last_use(session, self.names)
            if uses:
                return Author(max(uses, key=lambda writing: writing.event.time), "broken off")
        return None


def _may_hold(writing: Writing, lines: set[bytes]) -> bool:
    """A quick test, which spares comparing most of what was written elsewhere."""
    if writing.closeness == "same file":
        return True
    edit = writing.edit or Edit()
    texts = (writing.command, edit.after or "", *(one.new_string for one in edit.replacements))
    rows = [row[1:] for hunk in edit.hunks for row in hunk.lines]
    return not lines.isdisjoint(squeeze([*texts, *rows]))


def _period_before(commit: Revision | None, length: int = _RECENT) -> Period:
    if not commit:
        return Period(0, FOREVER)
    return Period(commit.authored - length, commit.committed + _CLOCK_SLACK)


def _best(claims: list[_Claim], commit: Revision | None) -> Author | None:
    """As in a blame the last edit counts, unless its match is too short to rest on."""
    period = _period_before(commit)

    def rank(claim: _Claim) -> tuple[int, ...]:
        time, is_here = claim.writing.event.time, claim.writing.closeness == "same file"
        order = time if claim.is_convincing and is_here else claim.found.size
        return is_here, claim.is_convincing, time >= period.start, order, time

    possible = (claim for claim in claims if _is_possible(claim, period))
    if not (best := max(possible, key=rank, default=None)):
        return None
    if best.writing.closeness != "same file":
        return Author(best.writing, best.writing.closeness)
    return Author(best.writing, "" if best.is_convincing else "short match")


def _is_possible(claim: _Claim, period: Period) -> bool:
    writing, found = claim
    if writing.event.time >= period.end:
        return False
    if writing.closeness != "same file":
        return found.size >= _REMARKABLE
    return found.is_whole or found.size >= (
        _NOTICED if writing.event.time >= period.start else _REMARKABLE
    )


def _archived(own: list[Writing], since: int, commit: Revision) -> Author | None:
    """The last change before the commit, if only the archive has it: that keeps no text."""
    end = _period_before(commit).end
    between = (w for w in own if w.closeness == "same file" and since < w.event.time < end)
    last = next((writing for writing in between if writing.event.offset < 0), None)
    return Author(last, "archived") if last else None
