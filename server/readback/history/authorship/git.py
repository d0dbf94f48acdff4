"""Reads a repository's history through git, which runs nothing that the repository configures.

The only commands are `cat-file`, `diff-tree`, `config --get-regexp`, and `blame` at a commit. None
of them hashes a working file, so no clean filter applies. None runs a hook or an external diff or
checks a signature, and into a pipe none starts a pager. The constants below shut what is left.
"""

import codecs
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from readback.paths import is_inside
from readback.transcripts.tools import Hunk

NO_MONITOR = ("-c", "core.fsmonitor=")
"""Git starts the file system monitor whenever it opens the index, as `diff-tree` does."""
NO_CONVERSION = ("--no-textconv",)
"""`blame` would pass each version through a smudge filter and a text converter."""
NO_IGNORE_LIST = ("--no-ignore-revs-file",)
"""The list may be any file on the machine, and `blame` fails if it is missing."""
NO_LAZY_FETCH = {"GIT_NO_LAZY_FETCH": "1"}
"""A partial clone would fetch the objects that it lacks."""
NO_TRANSPORT = {"GIT_ALLOW_PROTOCOL": "none"}
"""Git before May 2024 starts that fetch anyway. This overrides any protocol that is configured."""
INHERITED = re.compile(r"(?!GIT_)|GIT_CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$")
"""Git's other variables would point it at another repository, or make it write a trace."""
PATIENCE = 20
"""In seconds, for each command."""
_MOVES = ("-M60", "-C60")
"""So many letters and digits make a move. With git's own 20 and 40, boilerplate often does."""
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


class Revision(NamedTuple):
    sha: str
    subject: str
    authored: int
    committed: int
    """Later than `authored` after a rebase or an amendment."""
    parent: str = ""


class Blamed(NamedTuple):
    text: str
    commit: Revision
    path: str
    """The file that the commit put it in, from which it may since have moved."""


class Git:
    """Where git fails or takes too long, a method gives nothing."""

    ran_out_of_time = False

    def __init__(self, program: str, root: str) -> None:
        self._program = program
        self._root = root

    @classmethod
    def of(cls, root: str) -> "Git | None":
        program = shutil.which("git")
        # Windows looks in the working folder first, and so does a PATH with "." in it.
        if not program or not os.path.isabs(program) or is_inside(program, root):
            return None
        return cls(program, root) if os.path.exists(os.path.join(root, ".git")) else None

    def commit(self, name: str) -> Revision | None:
        found = self._run("cat-file", "--batch", lines=[f"{name}^{{commit}}"])
        if not (start := re.match(r"([0-9a-f]+) commit \d+\n", found)):
            return None
        head, _, message = found[start.end() :].partition("\n\n")
        # Backwards, so that of several parents the first is kept.
        fields = dict(line.partition(" ")[::2] for line in reversed(head.split("\n")))
        times = (re.findall(r"> (\d+) ", fields.get(who, "")) for who in ("author", "committer"))
        authored, committed = (_milliseconds(found[-1] if found else "") for found in times)
        subject = message.strip().partition("\n")[0]
        return Revision(start[1], subject, authored, committed, fields.get("parent", ""))

    def holds(self, names: Sequence[str]) -> set[str]:
        """Those that name an object, such as a hash or `HEAD:README.md`."""
        names = [name for name in names if name.isprintable()]
        answers = self._run("cat-file", "--batch-check=yes", lines=names).split("\n")
        return {name for name, answer in zip(names, answers, strict=False) if answer == "yes"}

    def remotes(self) -> list[str]:
        """Their addresses, which may hold a password: they are only compared."""
        rows = self._run("config", "--get-regexp", r"^remote\..*\.url$").splitlines()
        return [row.partition(" ")[2] for row in rows]

    def blame(self, path: str, *, through_moves: bool = False) -> list[Blamed]:
        """The lines of a file as it was last committed."""
        options = ["--porcelain", "-w", *NO_CONVERSION, *NO_IGNORE_LIST]
        options += _MOVES if through_moves else ()
        lines: list[Blamed] = []
        commits: dict[str, Revision] = {}
        paths: dict[str, str] = {}
        sha, fields = "", {}
        for row in self._run("blame", *options, "HEAD", "--", path).split("\n"):
            if not row.startswith("\t"):
                name, _, fields[name] = row.partition(" ")
                sha = sha or name
                continue
            # Git tells of a commit, and of its path, only when that is news.
            if sha not in commits:
                authored, committed = fields["author-time"], fields["committer-time"]
                commits[sha] = Revision(
                    sha, fields["summary"], _milliseconds(authored), _milliseconds(committed)
                )
            if "filename" in fields:
                paths[sha] = _unquoted(fields["filename"])
            lines.append(Blamed(row[1:], commits[sha], paths[sha]))
            sha, fields = "", {}
        return lines

    def changes(self, commit: Revision) -> dict[str, list[Hunk]]:
        """By path. Those of a merge are what it brought into its first parent."""
        between = (commit.parent, commit.sha) if commit.parent else ("--root", commit.sha)
        patch = self._run("diff-tree", "-r", "-U10", "-M", "--no-prefix", *between)
        return dict(_files_in(patch))

    def _run(self, *arguments: str, lines: Sequence[str] = ()) -> str:
        inherited = {name: value for name, value in os.environ.items() if INHERITED.match(name)}
        # If the `.git` here is damaged, git would go on to a repository further up.
        ceiling = {"GIT_CEILING_DIRECTORIES": os.path.dirname(self._root)}
        try:
            done = subprocess.run(
                [self._program, *NO_MONITOR, "-C", self._root, *arguments],
                input="".join(f"{line}\n" for line in lines).encode(errors="replace"),
                capture_output=True,
                env=inherited | NO_LAZY_FETCH | NO_TRANSPORT | ceiling,
                timeout=PATIENCE,
                check=True,
            )
        except (OSError, subprocess.SubprocessError) as error:
            self.ran_out_of_time |= isinstance(error, subprocess.TimeoutExpired)
            return ""
        return done.stdout.decode(errors="replace")


def _files_in(patch: str) -> Iterator[tuple[str, list[Hunk]]]:
    for part in f"\n{patch}".split("\ndiff --git ")[1:]:
        head, _, body = part.partition("\n@@ ")
        names = re.findall(r"^(?:---|\+\+\+) (?!/dev/null$)(.*?)\t?$", head, re.MULTILINE)
        hunks: list[Hunk] = []
        for line in f"@@ {body}".split("\n") if body else ():
            if numbers := _HUNK.match(line):
                old, old_lines, new, new_lines = (int(number or 1) for number in numbers.groups())
                hunks.append(Hunk(old, old_lines, new, new_lines, []))
            else:
                hunks[-1].lines.append(line or " ")
        if names:
            yield _unquoted(names[-1]), hunks


def _unquoted(path: str) -> str:
    """Git writes an unusual name as C writes a string."""
    if not path.startswith('"'):
        return path
    escaped = codecs.decode(path[1:-1].encode(), "unicode_escape")
    return escaped.encode("latin-1").decode(errors="replace")


def _milliseconds(seconds: str) -> int:
    return int(seconds) * 1000 if seconds.isdigit() and len(seconds) < 12 else 0
