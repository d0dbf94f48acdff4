"""Writes transcripts in the client's format, a record at a time."""

import difflib
import json
import os
import re
import time
import uuid
from datetime import UTC, datetime, timedelta

REFUSAL = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected "
    "(eg. if it was a file edit, the new_string was NOT written to the file). "
)


def just_now():
    """Always a different millisecond, so that sessions made in turn are in order."""
    time.sleep(0.002)
    return datetime.now(UTC) - timedelta(seconds=30)


def folder_for(cwd):
    return re.sub(r"[^A-Za-z0-9]", "-", cwd)


def private(path, flags):
    return os.open(path, flags, 0o600)


def patch_of(before, after):
    hunks = []
    for line in list(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm=""))[
        2:
    ]:
        if header := re.match(r"@@ -(\d+),?(\d*) \+(\d+),?(\d*)", line):
            numbers = [int(number or 1) for number in header.groups()]
            names = ("oldStart", "oldLines", "newStart", "newLines")
            hunks.append({**dict(zip(names, numbers, strict=True)), "lines": []})
        else:
            hunks[-1]["lines"].append(line)
    return hunks


class Transcript:
    """Each method appends to the file at once. Those that make a call return its id."""

    def __init__(self, store, cwd="/work/shop", *, at=None, session=None, path=None, **envelope):
        self.store, self.cwd = store, str(cwd)
        self.id = session or str(uuid.uuid4())
        self.time = at or just_now()
        self.last = None
        self.envelope = {"gitBranch": "main", "version": "2.1.358", "entrypoint": "cli", **envelope}
        self.path = path or store / "projects" / folder_for(self.cwd) / f"{self.id}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def raw(self, data):
        with open(self.path, "ab", opener=private) as file:
            file.write(data if isinstance(data, bytes) else json.dumps(data).encode() + b"\n")

    def make(self, kind, **fields):
        """The next record of the chain, not yet written."""
        parent, self.last = self.last, str(uuid.uuid4())
        self.time += timedelta(milliseconds=20)
        stamp = self.time.astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
        place = {"uuid": self.last, "parentUuid": parent, "timestamp": stamp, "cwd": self.cwd}
        return {"type": kind, "sessionId": self.id, **place, **self.envelope, **fields}

    def record(self, kind, **fields):
        self.raw(self.make(kind, **fields))
        return self.last

    def user(self, content, **fields):
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def reply(self, text, about=(), **fields):
        message = {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}
        return self.record("assistant", message=message | dict(about), **fields)

    def turn(self, prompt, reply="Done."):
        self.user(prompt)
        self.reply(reply)
        return self

    def work(self, prompt, *files, reply="Done."):
        self.user(prompt)
        for name in files:
            self.edit(name)
        self.reply(reply)
        return self

    def wait(self, **amount):
        self.time += timedelta(**amount)
        return self

    def call(self, tool, call=None, **given):
        call = call or f"toolu_01{uuid.uuid4().hex[:22]}"
        block = {"type": "tool_use", "id": call, "name": tool, "input": given}
        self.record("assistant", message={"content": [block], "stop_reason": "tool_use"})
        return call

    def result(self, call, content="", result=None, *, error=False, **fields):
        block = {"type": "tool_result", "tool_use_id": call, "content": content, "is_error": error}
        self.user([block], **({"toolUseResult": result} if result else {}), **fields)
        return call

    def bash(self, command, output="", code=0, **result):
        call = self.call("Bash", command=command)
        if code:
            text = f"Exit code {code}\n{output}"
            return self.result(call, text, f"Error: {text}", error=True)
        return self.result(call, output, {"stdout": output, "stderr": "", **result})

    def path_of(self, name):
        return name if re.match(r"/|[A-Z]:", name) else f"{self.cwd}/{name}"

    def write(self, name, content, before=None):
        path = self.path_of(name)
        result = {"type": "create" if before is None else "update", "content": content}
        result |= {
            "originalFile": before,
            "structuredPatch": patch_of(before, content) if before else [],
        }
        return self.result(self.call("Write", file_path=path, content=content), "ok", result)

    def edit(self, name, old="a", new="b", before=None, *, keep_original=True):
        path, before = f"{self.cwd}/{name}", f"{old}\n" if before is None else before
        result = {
            "oldString": old,
            "newString": new,
            "originalFile": before if keep_original else None,
        }
        result["structuredPatch"] = patch_of(before, before.replace(old, new, 1))
        call = self.call("Edit", file_path=path, old_string=old, new_string=new)
        return self.result(call, "ok", result)

    def refuse(self, call, reason=""):
        said = f"To tell you how to proceed, the user said:\n{reason}" if reason else "STOP."
        return self.result(call, REFUSAL + said, error=True)

    def subagent(self, name="a1"):
        path = self.path.with_suffix("") / "subagents" / f"agent-{name}.jsonl"
        envelope = {"isSidechain": True, "agentId": name}
        return Transcript(
            self.store, self.cwd, at=self.time, session=self.id, path=path, **envelope
        )

    def fork(self, *, marked=True, cwd=None):
        child = Transcript(self.store, cwd or self.cwd, at=self.time)
        for line in self.path.read_bytes().splitlines():
            mark = {"forkedFrom": {"sessionId": self.id}} if marked else {}
            child.raw({**json.loads(line), "sessionId": child.id, "cwd": child.cwd, **mark})
        child.last = self.last
        return child

    def register(self, status, waiting_for=None, *, pid=None, started=None, **fields):
        """Write sessions/<pid>.json. By default the test's own process stands in for the client."""
        now = datetime.now().timestamp() * 1000
        entry = {"pid": pid or os.getpid(), "sessionId": self.id, "cwd": self.cwd, "status": status}
        entry |= {
            "startedAt": started or now,
            "statusUpdatedAt": now,
            "waitingFor": waiting_for,
            **fields,
        }
        (self.store / "sessions").mkdir(exist_ok=True)
        (self.store / "sessions" / f"{self.id}.json").write_text(json.dumps(entry))
