"""Gathers the recorded edits that may have written a file: its own, and those made elsewhere."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from operator import or_
from typing import Literal, NamedTuple, TypeVar

from readback.history import sql
from readback.history.access import WithheldError, edit_of, relayed_edits, written_command
from readback.history.authorship.checkouts import Checkout
from readback.history.authorship.git import Revision
from readback.history.diffs import without_secrets
from readback.history.sql import APPLIED_CHANGE, Sql, of_kind
from readback.history.versions import source_of_move
from readback.history.view import History
from readback.index.database import FILE_BITS
from readback.model.events import Call, Change, Command, Commit, ToolUse, key_of
from readback.model.session import Placed, Scope, Session
from readback.paths import comparable, is_inside, loosely, name_of, relative
from readback.periods import Period
from readback.shell.written import WRITTEN_TEXT
from readback.transcripts.bodies import Edit
from readback.transcripts.repositories import in_main_tree

MOST_CHANGES = 500
"""Of one file, the newest so many are read."""
_MOST_OF_OTHERS = 60
_MOST_DELEGATIONS = 12
_MOST_SCRIPTS = 30
_MOST_NAMES = 30
_MOST_HASHES = 1_000
_COMMITS_WITHIN = 600_000
_DELEGATION = Sql("may_write AND delegates")
_SCRIPT = of_kind(Command) & Sql("outcome IN ('ok', 'failed') AND instr(text, ?)", WRITTEN_TEXT)
E = TypeVar("E", bound=ToolUse)
Closeness = Literal["same file", "maybe a clone", "another file"]


class Writing(NamedTuple):
    session: Session
    event: ToolUse
    path: str
    closeness: Closeness
    edit: Edit | None = None
    command: str = ""
    """With the text in it, where no edit was recorded."""
    is_redacted: bool = False


class Writings:
    """All of it comes through the reach check. What is refused there is counted."""

    def __init__(self, history: History, checkout: Checkout) -> None:
        self._history = history
        self._checkout = checkout
        self._closeness: dict[tuple[str, ...], Closeness] = {}
        self._edits: dict[int, Edit] = {}
        self.withheld: set[int] = set()
        self.archived: set[int] = set()
        self.were_too_many = False

    def of_file(self, names: set[str], until: int) -> list[Writing]:
        """`names` are its paths in the repository, now and earlier. An archived one has no text."""
        found = self.changes_to(names, APPLIED_CHANGE, until)
        self.were_too_many |= len(found) == MOST_CHANGES
        if earlier := set(self._moved_from(found)) - names:
            return self.of_file(names | earlier, until)
        return [one for placed in found for one in self._read(placed, names)]

    def changes_to(self, names: set[str], where: Sql, until: int) -> list[Placed[Change]]:
        where &= reduce(or_, map(_ends_in, names))
        scope = Scope(Period(0, until))
        return list(self._history.events.newest(Change, scope, where, slice(0, MOST_CHANGES)))

    def of_other_files(self, names: set[str], period: Period) -> Iterator[Writing]:
        """Code is often written in one file and committed in another."""
        yield from self._others(names, period, sql.ANY)
        for session, call in self._newest(Call, period, _DELEGATION, _MOST_DELEGATIONS):
            if not self._history.events.has_subagent_of(session, call):
                for path, edit in relayed_edits(self._history, session, call):
                    yield Writing(session, call, path, self.closeness(session, path, names), edit)
        for session, script in self._newest(Command, period, _SCRIPT, _MOST_SCRIPTS):
            command = written_command(self._history, session, script)
            names_it = any(name_of(name) in command for name in names)
            is_here = self._is_ours(session, script.folder) or self._is_clone(session.project)
            closeness: Closeness = "same file" if names_it and is_here else "another file"
            yield Writing(session, script, "", closeness, command=command)

    def broken_off(self, period: Period) -> list[Session]:
        """The sessions whose transcripts end then, on a call with no result. The latest first."""
        return [
            session for session in self._unfinished if period.start < session.ended < period.end
        ]

    def last_use(self, session: Session, names: set[str]) -> list[Writing]:
        """The call that last read or changed the file in a session's last turn, if one did."""
        used = of_kind(Change, Call) & reduce(or_, map(_ends_in, names))
        last = Sql("? AND time >= ? ORDER BY time DESC LIMIT 1", used, session.turn_began)
        calls: Iterator[Change | Call] = self._history.events.inside((Change, Call), session, last)
        return [Writing(session, call, call.path, "same file") for call in calls]

    @cached_property
    def _unfinished(self) -> list[Session]:
        history = self._history
        is_open = sql.owners(Scope(projects=self._projects)) & Sql("ending = 'open'")
        sessions = history.sessions.where(Sql("? ORDER BY ended DESC", is_open))
        return [one for one in sessions if history.events.unanswered_call(one, one.ended)]

    @cached_property
    def _projects(self) -> tuple[str, ...]:
        clones = filter(self._is_clone, self._history.sessions.project_paths())
        return (self._checkout.project, *clones)

    def that_define(self, defined: list[str], names: set[str], until: int) -> Iterator[Writing]:
        """These find a function that was moved long after it was written."""
        wanted = [Sql("instr(' ' || defines || ' ', ?)", f" {name} ") for name in defined]
        if wanted:
            yield from self._others(names, Period(0, until), reduce(or_, wanted[:_MOST_NAMES]))

    def redacted(self, writing: Writing) -> Writing:
        """The same one if it holds no secret. The owner could read it in the transcript anyway."""
        if self._history.caller.owner:
            return writing
        redact = self._history.redact
        edit = writing.edit and without_secrets(writing.edit, redact)
        masked = writing._replace(edit=edit, command=redact(writing.command))
        return writing if masked == writing else masked._replace(is_redacted=True)

    def committed_by(self, commit: Revision) -> Placed[Commit] | None:
        """The session's record of making a commit. After a rebase only its subject is the same."""
        period = Period(commit.authored - _COMMITS_WITHIN, commit.committed + _COMMITS_WITHIN)
        for placed in self._history.events.newest(
            Commit, Scope(period, self._projects), of_kind(Commit)
        ):
            made = placed.event
            is_alike = (
                made.text == commit.subject and abs(made.time - commit.authored) < _COMMITS_WITHIN
            )
            if is_alike or (made.sha and commit.sha.startswith(made.sha)):
                return placed
        return None

    def _others(self, names: set[str], period: Period, where: Sql) -> Iterator[Writing]:
        suffixes = {os.path.splitext(name)[1] for name in names}
        where &= APPLIED_CHANGE & reduce(or_, (Sql("path LIKE ?", f"%{s}") for s in suffixes))
        for placed in self._newest(Change, period, where, _MOST_OF_OTHERS):
            if self.closeness(placed.session, placed.event.path, names) == "another file":
                yield from self._read(placed, names)

    def _newest(self, kind: type[E], period: Period, where: Sql, most: int) -> Iterator[Placed[E]]:
        scope = Scope(period, self._projects)
        return self._history.events.newest(kind, scope, where, slice(0, most))

    def _read(self, placed: Placed[Change], names: set[str]) -> Iterator[Writing]:
        session, change = placed
        writing = Writing(session, change, change.path, self.closeness(session, change.path, names))
        try:
            edit = self._edits.get(change.number) or edit_of(self._history, session, change)
        except WithheldError:
            is_archived = change.offset < 0
            if writing.closeness == "same file":
                (self.archived if is_archived else self.withheld).add(change.number)
                yield from [writing] if is_archived else []
            return
        # A commit's files are all sought in the same edits. A patch is all that is needed of one.
        self._edits[change.number] = edit = Edit(hunks=edit.hunks) if edit.hunks else edit
        is_unrecorded = change.inferred and edit.after is None and change.effect == "update"
        if is_unrecorded and (command := self._command_of(change)):
            yield writing._replace(command=written_command(self._history, session, command))
        else:
            yield writing._replace(edit=edit)

    def _command_of(self, change: Change) -> Command | None:
        key = key_of(change.call)
        found = (event for _, event in self._history.events.with_key(key, key))
        return next((event for event in found if isinstance(event, Command)), None)

    def _moved_from(self, found: Iterable[Placed[Change]]) -> Iterator[str]:
        """The names that a session's `mv` took the file from."""
        for session, change in found:
            if (
                change.inferred
                and change.effect == "create"
                and self._is_ours(session, change.path)
            ):
                source = source_of_move(self._history, session, change)
                if is_inside(source := in_main_tree(source), self._checkout.project):
                    yield relative(source, self._checkout.project).replace("\\", "/")

    def closeness(self, session: Session, path: str, names: set[str]) -> Closeness:
        key = (session.project, path, *names)
        if key not in self._closeness:
            self._closeness[key] = self._judge(session, path, names)
        return self._closeness[key]

    def _judge(self, session: Session, path: str, names: set[str]) -> Closeness:
        spelt = loosely(f"/{path}".replace("\\", "/"))
        tops = [spelt[1 : -len(end)] for n in names if spelt.endswith(end := loosely(f"/{n}"))]
        if not tops:
            return "another file"
        if not self._is_ours(session, path):
            return "same file" if self._is_clone(session.project) else "maybe a clone"
        # docs/README.md also ends in README.md.
        roots = [loosely(comparable(r)) for r in (self._checkout.root, self._checkout.project)]
        is_top = (top in roots or not any(is_inside(top, root) for root in roots) for top in tops)
        return "same file" if any(is_top) or in_main_tree(path) != path else "another file"

    def _is_ours(self, session: Session, path: str) -> bool:
        checkout = self._checkout
        if is_inside(path, checkout.root) or is_inside(path, checkout.project):
            return True
        # A worktree may lie anywhere, and a project may have been renamed.
        return comparable(session.project) == comparable(checkout.project)

    def _is_clone(self, project: str) -> bool:
        """Whether it is known to be this repository. No other repository is opened."""
        name = loosely(name_of(project))
        return name in self._repository_names or project in self._sharing_commits

    @cached_property
    def _repository_names(self) -> set[str]:
        """A clone is mostly named after its remote."""
        git = self._checkout.git
        places = [self._checkout.project, *(git.remotes() if git else ())]
        return {loosely(name_of(re.sub(r"/?\.git/?$", "", place))) for place in places}

    @cached_property
    def _sharing_commits(self) -> set[str]:
        """The projects in which a session made a commit that this repository has."""
        if not (git := self._checkout.git):
            return set()
        hashed = of_kind(Commit) & Sql("sha != ''")
        # One for each transcript is enough.
        latest = Sql(
            "number IN (SELECT max(number) FROM events WHERE ? GROUP BY number >> ?)",
            hashed,
            FILE_BITS,
        )
        made = self._history.events.newest(Commit, Scope(), latest, slice(0, _MOST_HASHES))
        projects = {f"{commit.sha}^{{commit}}": session.project for session, commit in made}
        return {projects[name] for name in git.holds(list(projects))}


def _ends_in(name: str) -> Sql:
    """The test for the file's own name comes first, since it is much the quicker."""
    return sql.path_like(name_of(name)) & sql.path_like(f"/{name}")
