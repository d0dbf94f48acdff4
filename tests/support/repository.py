"""A scratch git repository, and sessions that really change its files."""

import os
import subprocess
from datetime import UTC, datetime, timedelta

from tests.support.real import require


def ago(**amount):
    return datetime.now(UTC) - timedelta(**amount)


class Folder:
    def __init__(self, path):
        self.path = path.resolve()
        self.path.mkdir(parents=True, exist_ok=True)

    def __truediv__(self, name):
        return self.path / name

    def put(self, name, text):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(text.encode())

    def text(self, name):
        return (self / name).read_bytes().decode()

    def files(self):
        found = (p for p in self.path.rglob("*") if p.is_file() and ".git" not in p.parts)
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in found}

    def git(self, *arguments, stdin="", **variables):
        """With none of this machine's settings."""
        alone = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        done = subprocess.run(
            [require("git"), *who, *map(str, arguments)],
            cwd=self.path,
            env=inherited | alone | variables,
            input=stdin.encode(),
            capture_output=True,
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().strip()

    def init(self):
        self.git("init", "-q")
        return self

    def commit(self, subject="Work", at=None):
        stamp = (at or datetime.now(UTC)).isoformat(timespec="seconds")
        self.git("add", "-A")
        self.git("commit", "-qm", subject, GIT_AUTHOR_DATE=stamp, GIT_COMMITTER_DATE=stamp)
        return self.git("rev-parse", "HEAD")

    def write(self, session, name, text):
        before = self.text(name) if (self / name).exists() else None
        self.put(name, text)
        return session.write(name, text, before)

    def edit(self, session, name, old, new, **options):
        before = self.text(name)
        self.put(name, before.replace(old, new, 1))
        return session.edit(name, old, new, before, **options)


def read(session, name, content, start=1, total=None):
    """A Read, of the whole file unless `start` or `total` says otherwise."""
    path, lines = session.path_of(name), content.count("\n") + 1
    file = {"content": content, "startLine": start, "numLines": lines, "totalLines": total or lines}
    return session.result(session.call("Read", file_path=path), content, {"file": file})
