"""A session with a little of everything, and the questions that are put about it."""

import json
from datetime import UTC, datetime, timedelta

QUESTIONS = [
    ("briefing", "all"),
    ("sessions",),
    ("search", "webhook retries"),
    ("search", "jitter"),
    ("files", "--all"),
    ("commands",),
    ("fix", "ModuleNotFoundError: No module named 'tenacity'"),
    ("projects",),
]
_WHERE_IT_LIES = {"archived", "machine", "machines", "resume"}


def busy_session(machine, cwd="/work/shop", **options):
    options.setdefault("at", datetime.now(UTC) - timedelta(days=3))
    session = machine.session(cwd, **options)
    session.turn("Add backoff to the webhook retries", "We decided to use tenacity for retries.")
    session.user("Run the tests and fix what fails")
    session.bash("pytest -q", "ModuleNotFoundError: No module named 'tenacity'", code=1)
    session.bash("pip install tenacity", "Successfully installed")
    session.edit("retry.py", "pass", "def backoff(): return 'BODY_OF_THE_DIFF'")
    session.bash("pytest -q", "4 passed OUTPUT_OF_THE_RUN")
    session.refuse(session.call("Bash", command="git push --force"), "Never force a push here")
    todos = [{"content": "Document the cap", "status": "pending"}]
    session.result(session.call("TodoWrite", todos=todos))
    session.raw({"type": "custom-title", "customTitle": "Webhook backoff", "sessionId": session.id})
    session.reply("The tests pass.")
    session.subagent().turn("Look into jitter for the queue", "Full jitter spreads the load.")
    return session


def answers(machine, session):
    """What readback says, less the fields that tell where a session lies."""

    def without_place(fields):
        return {name: value for name, value in fields.items() if name not in _WHERE_IT_LIES}

    return {
        question: json.loads(machine.text(*question, "--json"), object_hook=without_place)["items"]
        for question in (*QUESTIONS, ("read", session), ("summary", session))
    }


def expire(*sessions):
    """Delete transcripts as the client does."""
    for session in sessions:
        for path in (session.path, *session.path.with_suffix("").rglob("*.jsonl")):
            path.unlink()


def ids(machine):
    return {item["session"] for item in machine.items("sessions")}
