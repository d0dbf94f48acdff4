"""With the real client, "what did you just change?" is answered for the session that asks."""

import re
import uuid

from tests.plugin.harness import RULE, calls, says
from tests.support.scripted_client import Turn, tool_use

ALLOW = ("--allowedTools", "Write", RULE)
QUESTION = "What did you just change?"


def writes(claude, name, when=""):
    return Turn([tool_use("Write", file_path=str(claude.project / name), content="x\n")], when=when)


def files_in(answer):
    assert "Not sure" not in answer["text"]
    return sorted(re.findall(r"create (\w+\.py)", answer["text"]))


def changed(say, **options):
    result = say(QUESTION, calls("list_file_changes"), says(), **options)
    return files_in(result.tool_results()[-1])


def test_before_and_after_clear(claude):
    with claude.running(*ALLOW) as say:
        say("Write one", writes(claude, "before.py"), says())
        assert changed(say) == ["before.py"]
        say("/clear")
        assert changed(say) == []
        say("Write another", writes(claude, "after.py"), says())
        assert changed(say) == ["after.py"]


def test_with_two_sessions_running_in_one_folder(claude):
    with claude.running(*ALLOW) as left, claude.running(*ALLOW) as right:
        left("Write one", writes(claude, "left.py"), says())
        right("Write one", writes(claude, "right.py"), says())
        assert changed(left) == ["left.py"]
        assert changed(right) == ["right.py"]


def test_from_a_subagent(claude):
    claude.machine.session(claude.project).write("elsewhere.py", "x\n")
    brief = "List the changes, helper"
    agent = tool_use("Agent", description="Look", prompt=brief, run_in_background=False)
    result = claude.ask(
        "Delegate this",
        writes(claude, "parent.py"),
        Turn([agent]),
        writes(claude, "helper.py", when=brief),
        calls("list_file_changes", on=brief),
        says(when=brief),
        says(when="Delegate this"),
        flags=ALLOW,
    )
    answers = [a for n in range(len(result.model_requests())) for a in result.tool_results(n)]
    answer = next(a for a in answers if "<readback-data>" in a["text"])
    assert files_in(answer) == ["helper.py", "parent.py"]


def test_after_resume_and_fork(claude):
    first = str(uuid.uuid4())
    claude.ask("Write", writes(claude, "first.py"), says(), flags=["--session-id", first, *ALLOW])
    claude.machine.session(claude.project).write("elsewhere.py", "x\n")
    with claude.running("--resume", first, "--fork-session", *ALLOW) as fork:
        fork("Write another", writes(claude, "forked.py"), says())
        assert changed(fork) == ["forked.py"]
    assert changed(claude.ask, flags=["--resume", first, *ALLOW]) == ["first.py"]
