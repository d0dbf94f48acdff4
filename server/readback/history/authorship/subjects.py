"""Works out what `why` was asked about: lines of a file, or the files of a commit."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from readback import catalog
from readback.errors import NotFoundError, UsageError
from readback.history.authorship.authors import CodeLine, with_commits
from readback.history.authorship.checkouts import Checkout
from readback.history.authorship.git import Revision
from readback.history.lookup import find_projects
from readback.history.view import History
from readback.paths import absolute
from readback.text import count
from readback.transcripts.tools import Hunk

MOST_FILES = 100
# As people type them, and as compilers, editors and GitHub print them.
_LINES = re.compile(r"(?i)(?::L?|#L)(\d{1,9})(?:\s?(?:[-–,]|\.\.)\s?L?(\d{1,9}))?(?::\d+)?:?$")
_REVISION = re.compile(r"\w[\w./@{}~^-]*|@[\d~^]*")
_GAP = CodeLine("\0")
"""Stands between two hunks, so that no match runs from one into the next."""


class FilePart(NamedTuple):
    name: str
    code: list[CodeLine]
    candidates: Sequence[int]
    """The places in `code` that can have an author."""
    asked: Sequence[int]
    numbers: Sequence[int]
    """The line number of each place."""
    sign: str = "+"
    """It is "-" for the lines that a commit took out."""


class Subject(NamedTuple):
    checkout: Checkout
    parts: list[FilePart]
    commit: Revision | None = None
    skipped: int = 0
    """A commit's files that are withheld, or past the limit."""


def subject_of(history: History, query: catalog.WhyQuery) -> Subject:
    typed = query.target.strip().strip("`")
    if not typed or "\0" in typed:
        raise UsageError("Give a file, as in src/app.py or src/app.py:40-52, or a commit.")
    folders = _folders(history, query.project)
    lines = _LINES.search(typed)
    spellings = [(typed, None), *([(typed[: lines.start()], lines)] if lines else [])]
    for name, span in spellings:
        # Claude Code writes a mention of a file with an @.
        for spelt in dict.fromkeys(map(os.path.expanduser, (name, name.removeprefix("@")))):
            for folder in [""] if os.path.isabs(spelt) else folders:
                path = absolute(os.path.join(folder, spelt))
                # Reach comes first, so that no answer tells whether a file beyond it exists.
                checkout = Checkout(history, os.path.dirname(path), path)
                if os.path.lexists(path):
                    return _of_file(checkout, path, span)
    if not folders and not os.path.isabs(os.path.expanduser(typed)):
        option = history.caller.option("project")
        raise UsageError(f"There is no current project here. Give a full path, or {option}.")
    if not lines and folders and _REVISION.fullmatch(typed):
        checkout = Checkout(history, folders[0])
        if checkout.git and (commit := checkout.git.commit(typed)):
            return _of_commit(checkout, commit, checkout.git.changes(commit))
    raise _not_found(history, spellings[-1][0], folders, may_be_commit=not lines)


def _folders(history: History, project: str) -> list[str]:
    """Those in which a relative path is sought."""
    caller = history.caller
    if named := find_projects(history, project):
        return [folder for folder in named if os.path.isdir(folder)] or [named[0]]
    session = history.sessions.by_id(caller.session)
    here = absolute(".") if caller.surface == "cli" else session.folder if session else ""
    return list(dict.fromkeys(filter(None, (here, caller.project))))


def _of_file(checkout: Checkout, path: str, span: re.Match[str] | None) -> Subject:
    name = checkout.locate(path)
    lines = checkout.lines_of(name)
    first, last = (int(span[1]), int(span[2] or span[1])) if span else (1, len(lines))
    if span and not 0 < first <= last:
        raise UsageError("Lines are counted from 1, and a range has its first line first.")
    if span and last > len(lines):
        raise NotFoundError(
            f"{name} has {count(len(lines), 'line')}, so there is no line {last}. Give lines "
            "within it, or none for the whole file."
        )
    code, places = with_commits(checkout.git, name, lines), range(len(lines))
    part = FilePart(name, code, places, range(first - 1, last), range(1, len(lines) + 1))
    return Subject(checkout, [part])


def _of_commit(checkout: Checkout, commit: Revision, changes: dict[str, list[Hunk]]) -> Subject:
    names = [name for name in changes if not checkout.withholds(name)][:MOST_FILES]
    sides = (_side(name, changes[name], commit, sign) for sign in "+-" for name in names)
    return Subject(checkout, [s for s in sides if s.asked], commit, len(changes) - len(names))


def _side(name: str, hunks: list[Hunk], commit: Revision, sign: str) -> FilePart:
    """The lines that a commit added, or those that it took out, among their neighbours."""
    code: list[CodeLine] = []
    numbers: list[int] = []
    changed: list[int] = []
    for hunk in hunks:
        rows = (row for row in hunk.lines if row[0] in (" ", sign))
        for number, row in enumerate(rows, hunk.new_start if sign == "+" else hunk.old_start):
            changed += [len(code)] if row[0] == sign else []
            code.append(CodeLine(row[1:], commit))
            numbers.append(number)
        code.append(_GAP)
        numbers.append(0)
    return FilePart(name, code, changed, changed, numbers, sign)


def _not_found(
    history: History, name: str, folders: list[str], *, may_be_commit: bool
) -> NotFoundError:
    files, recover = map(history.caller.tool, (catalog.FILES, catalog.RECOVER))
    is_relative = not os.path.isabs(os.path.expanduser(name))
    what = "file or commit" if may_be_commit and is_relative else "file"
    return NotFoundError(
        f"There is no {what} '{name}'{f' in {folders[0]}' if is_relative else ''}. Check its "
        f"spelling. If a file is gone, {files} shows who changed it and {recover} what it held."
    )
