"""Writes made-up sessions in the client's format, and makes their changes in a real folder."""

import json
import os
import random
import re
import shutil
import subprocess
import time
import uuid
from datetime import datetime, timedelta
from difflib import unified_diff
from inspect import cleandoc
from pathlib import Path
from typing import Any

from readback.transcripts.layout import PROJECTS, TOOL_USE_PREFIX, slug

_MODEL, _CLIENT = "claude-sonnet-4-5", "2.1.358"
_GIT_IDENTITY = {"NAME": "demo", "EMAIL": "demo@example.com"}


class MadeUpProject:
    """A repository, with real commits where there is a git to make them."""

    def __init__(self, store: Path, folder: Path) -> None:
        self.store, self.folder = store, folder
        (folder / ".git").mkdir(parents=True)
        self._git("init", "--initial-branch=main", "--template=")

    def put(self, name: str, content: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content.encode())

    def commit(self, subject: str, moment: datetime) -> str:
        """Returns its short hash."""
        self._git("add", "--all")
        said = self._git("commit", "--message", subject, DATE=moment.isoformat(timespec="seconds"))
        made = re.search(r" ([0-9a-f]{7,})\]", said)
        return made[1] if made else uuid.uuid5(uuid.NAMESPACE_URL, subject).hex[:7]

    def _git(self, *arguments: str, **signature: str) -> str:
        if not (git := shutil.which("git")):
            return ""
        # None of the person's hooks, keys or settings have any business here.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            environment |= {f"GIT_{role}_{k}": v for k, v in (_GIT_IDENTITY | signature).items()}
        command = [git, "--git-dir=.git", "--work-tree=.", "-c", "maintenance.auto=false"]
        done = subprocess.run(
            [*command, *arguments], cwd=self.folder, env=environment, capture_output=True
        )
        return done.stdout.decode(errors="replace")


class MadeUpSession:
    """Its ids come from its title, so that a reference from one run works in the next."""

    def __init__(
        self, project: MadeUpProject, title: str, start: datetime, branch: str = "main"
    ) -> None:
        self._project, self._branch, self._time = project, branch, start.astimezone()
        self._title, self._chance = title, random.Random(title)
        self._id = self._new_id()
        self._last: str | None = None
        self._context = 14_000
        self._path = project.store / PROJECTS / slug(str(project.folder)) / f"{self._id}.jsonl"
        self._path.parent.mkdir(parents=True, exist_ok=True)

    def user(self, text: str) -> None:
        self._record("user", {"content": text}, seconds=(120, 280))
        self._append({"type": "ai-title", "aiTitle": self._title, "sessionId": self._id})

    def claude(self, text: str) -> None:
        self._respond({"type": "text", "text": cleandoc(text)}, "end_turn")

    def run(self, command: str, output: str = "", *, fails: bool = False) -> None:
        output, call = cleandoc(output), self._call("Bash", command=command)
        if fails:
            self._result(call, f"Exit code 1\n{output}", None, is_error=True)
        else:
            self._result(call, output, {"stdout": output, "stderr": ""})

    def write(self, name: str, content: str) -> None:
        content = cleandoc(content) + "\n"
        call = self._call("Write", file_path=str(self._project.folder / name), content=content)
        self._project.put(name, content)
        self._result(call, "Created.", {"type": "create", "content": content})

    def edit(self, name: str, old: str, new: str) -> None:
        path = self._project.folder / name
        before = path.read_text(encoding="utf-8")
        after = before.replace(old, new, 1)
        call = self._call("Edit", file_path=str(path), old_string=old, new_string=new)
        self._project.put(name, after)
        result = {"oldString": old, "newString": new, "originalFile": before}
        self._result(call, "Updated.", result | {"structuredPatch": _patch(before, after)})

    def commit(self, subject: str) -> None:
        call = self._call("Bash", command=f'git add -A && git commit -m "{subject}"')
        said = f"[{self._branch} {self._project.commit(subject, self._time)}] {subject}"
        self._result(call, said, {"stdout": said, "stderr": ""})

    def plan(self, *, done: list[str], to_do: list[str]) -> None:
        todos = [{"content": text, "status": "completed"} for text in done]
        todos += [{"content": text, "status": "pending"} for text in to_do]
        self._result(self._call("TodoWrite", todos=todos), "Noted.", None)

    def interrupt(self) -> None:
        self._record(
            "user", {"content": [{"type": "text", "text": "[Request interrupted by user]"}]}
        )

    def await_permission(self, command: str, since: datetime) -> None:
        """This process stands in for the client that is showing the prompt."""
        self._call("Bash", command=command)
        process = {
            "pid": os.getpid(),
            "sessionId": self._id,
            "cwd": str(self._project.folder),
            "startedAt": time.time() * 1000,
            "status": "waiting",
            "waitingFor": "permission prompt",
            "statusUpdatedAt": since.timestamp() * 1000,
        }
        (self._project.store / "sessions").mkdir()
        (self._project.store / "sessions" / "demo.json").write_text(json.dumps(process))

    def _call(self, tool: str, **given: Any) -> str:
        call = TOOL_USE_PREFIX + self._new_id().replace("-", "")[:24]
        self._respond({"type": "tool_use", "id": call, "name": tool, "input": given}, "tool_use")
        return call

    def _result(self, call: str, content: str, result: Any, *, is_error: bool = False) -> None:
        block = {"type": "tool_result", "tool_use_id": call, "content": content}
        self._record("user", {"content": [block | {"is_error": is_error}]}, toolUseResult=result)

    def _respond(self, block: dict[str, Any], stop_reason: str) -> None:
        written, cached = self._chance.randrange(300, 2_400), self._chance.randrange(900, 5_000)
        usage = {
            "input_tokens": self._chance.randrange(40, 400),
            "output_tokens": written,
            "cache_read_input_tokens": self._context,
            "cache_creation_input_tokens": cached,
        }
        self._context += cached
        message = {"id": self._new_id(), "model": _MODEL, "usage": usage, "content": [block]}
        self._record("assistant", message | {"stop_reason": stop_reason})

    def _record(
        self, role: str, message: dict[str, Any], seconds: tuple[int, int] = (50, 200), **more: Any
    ) -> None:
        parent, self._last = self._last, self._new_id()
        self._time += timedelta(seconds=self._chance.randrange(*seconds) if parent else 0)
        envelope = {
            "type": role,
            "uuid": self._last,
            "parentUuid": parent,
            "sessionId": self._id,
            "timestamp": self._time.isoformat(),
            "cwd": str(self._project.folder),
            "gitBranch": self._branch,
            "version": _CLIENT,
            "message": message | {"role": role},
        }
        self._append(envelope | more)

    def _append(self, record: dict[str, Any]) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            print(json.dumps(record), file=file)

    def _new_id(self) -> str:
        return str(uuid.UUID(int=self._chance.getrandbits(128), version=4))


def _patch(before: str, after: str) -> list[dict[str, Any]]:
    hunks: list[dict[str, Any]] = []
    for line in list(unified_diff(before.splitlines(), after.splitlines(), lineterm=""))[2:]:
        if header := re.match(r"@@ -(\d+),?(\d*) \+(\d+),?(\d*)", line):
            numbers = (int(number or 1) for number in header.groups())
            names = ("oldStart", "oldLines", "newStart", "newLines")
            hunks.append({**dict(zip(names, numbers, strict=True)), "lines": []})
        else:
            hunks[-1]["lines"].append(line)
    return hunks
