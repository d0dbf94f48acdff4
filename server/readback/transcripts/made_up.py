"""Writes the small made-up history of `readback demo`, in the client's format."""

import json
import os
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from readback.transcripts.layout import slug


class _Transcript:
    def __init__(self, store: Path, project: str, branch: str, minutes_ago: int) -> None:
        self.id = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{project}/{minutes_ago}"))
        self._cwd = f"/demo/{project}"
        self._branch = branch
        self._time = datetime.now(UTC) - timedelta(minutes=minutes_ago)
        self._last: str | None = None
        self._path = store / "projects" / slug(self._cwd) / f"{self.id}.jsonl"
        self._path.parent.mkdir(parents=True, exist_ok=True)

    def say(self, role: str, content: Any, **fields: Any) -> None:
        parent, self._last = self._last, str(uuid.uuid4())
        self._time += timedelta(minutes=2)
        record = {
            "type": role,
            "uuid": self._last,
            "parentUuid": parent,
            "sessionId": self.id,
            "timestamp": self._time.isoformat(),
            "cwd": self._cwd,
            "gitBranch": self._branch,
            "message": {"content": content},
        }
        with self._path.open("a", encoding="utf-8") as file:
            print(json.dumps(record | fields), file=file)

    def call(self, tool: str, output: str | None, result: Any = None, **given: str) -> None:
        call = f"toolu_{uuid.uuid4().hex[:24]}"
        self.say("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": given}])
        if output is not None:
            block = {"type": "tool_result", "tool_use_id": call, "content": output}
            failed = output.startswith("Exit code")
            self.say("user", [block | {"is_error": failed}], toolUseResult=result)

    def edit(self, name: str, added: int, removed: int) -> None:
        patch = [{"lines": ["-"] * removed + ["+"] * added}]
        self.call("Edit", "", {"structuredPatch": patch}, file_path=f"{self._cwd}/{name}")


def write_history(store: Path) -> None:
    retries = _Transcript(store, "payments-api", "fix/webhook-retry", 170)
    retries.say("user", "Add exponential backoff to the webhook retries")
    retries.call("Bash", "Exit code 1\nAssertionError: expected 4 s, got 0 s", command="pytest")
    retries.edit("src/backoff.py", 28, 0)
    retries.edit("src/webhooks.py", 13, 6)
    retries.call("Bash", "12 passed", command="pytest")
    retries.call(
        "Bash", "[fix/webhook-retry 8de155b] Back off", command="git commit -am 'Back off'"
    )
    retries.call("Bash", "https://github.com/example/payments-api/pull/88", command="gh pr create")
    retries.say("assistant", "Retries now back off up to 60 s and the tests pass.")

    cart = _Transcript(store, "storefront", "main", 110)
    cart.say("user", "Why is the cart total sometimes off by a cent?")
    cart.edit("src/cart.ts", 9, 7)
    cart.say("assistant", "Prices were summed as floats. They are now integer cents.")

    cap = _Transcript(store, "payments-api", "fix/webhook-retry", 50)
    cap.say("user", "Cap the webhook retries")
    cap.edit("src/config.py", 2, 1)
    cap.say("assistant", "They stop after five tries. Should the retry cap be configurable?")

    migration = _Transcript(store, "payments-api", "main", 16)
    migration.say("user", "Apply the ledger migration")
    migration.call("Bash", None, command="sh scripts/migrate.sh --apply")
    # This process stands in for the client that is showing the permission prompt.
    now = datetime.now().timestamp() * 1000
    process = {"pid": os.getpid(), "sessionId": migration.id, "startedAt": now}
    process |= {"status": "waiting", "waitingFor": "permission prompt"}
    (store / "sessions").mkdir()
    (store / "sessions" / "demo.json").write_text(
        json.dumps(process | {"statusUpdatedAt": now - 12 * 60_000})
    )
