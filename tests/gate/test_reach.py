"""Who is calling, and which bodies they may see."""

import os
import threading
from functools import partial

import pytest

from readback.gate.gate import Gate

SEES = {
    "none": set(),
    "session": {"same session"},
    "project": {"same session", "same project"},
    "all": {"same session", "same project", "other project", "no session"},
}


def narrowest(who):
    return next(extent for extent in SEES if who in SEES[extent])


@pytest.fixture
def work(machine):
    session = machine.session("/work/shop").turn("Build it")
    callers = {
        "same session": session,
        "same project": machine.session("/work/shop").turn("Ask"),
        "other project": machine.session("/work/shop-two").turn("Ask"),
        "no session": None,
    }
    calls = {"diffs": session.write("a.py", "quokka\n"), "output": session.bash("make", "quokka")}
    return session, callers, calls


@pytest.mark.parametrize("extent", SEES)
@pytest.mark.parametrize("setting", ["diffs", "output"])
def test_every_reach_from_every_caller(machine, work, setting, extent):
    _, callers, calls = work
    machine.configure(f'{setting} = "{extent}"')
    tools = [("show_operation", {"id": calls[setting]})] + [("recover_file", {"path": "a.py"})] * (
        setting == "diffs"
    )
    for tool, arguments in tools:
        told = {
            who: machine.tool(tool, caller=caller, **arguments).text
            for who, caller in callers.items()
        }
        assert {who for who in told if "quokka" in told[who]} == SEES[extent]
        for who in told.keys() - SEES[extent]:
            assert "claude --resume" in told[who]
            assert f"set {setting} {narrowest(who)}`" in told[who]
    for who, caller in callers.items():
        ran = machine.run(
            "show", calls[setting], CLAUDE_CODE_SESSION_ID=caller.id if caller else "a-strangers"
        )
        is_owner = not caller and extent != "none"
        assert ("quokka" in ran.out) == (who in SEES[extent] or is_owner)
        assert ("<readback-data>" in ran.out) == bool(caller)


@pytest.mark.parametrize("extent", SEES)
@pytest.mark.parametrize(("setting", "kind"), [("diffs", "code"), ("output", "output")])
def test_a_search_of_bodies_has_the_same_reach(machine, work, setting, kind, extent):
    session, callers, _ = work
    machine.configure(f'{setting} = "{extent}"')
    for who, caller in callers.items():
        ask = partial(machine.tool, "search_history", caller=caller, query=f"kind:{kind} quokk")
        assert ("quokka" in ask().text) == (who in SEES[extent])
        if who not in SEES[extent]:
            assert f"set {setting} {narrowest(who)}`" in ask(session=session.id).text


def test_by_default_a_project_shares_its_diffs_but_not_its_output(machine, work):
    _, callers, calls = work
    told = {
        name: machine.tool("show_operation", caller=callers["same project"], id=call).text
        for name, call in calls.items()
    }
    assert ("quokka" in told["diffs"], "quokka" in told["output"]) == (True, False)


def test_project_reach_covers_only_files_inside_the_project(machine, work):
    session, callers, _ = work
    outside = [
        session.write("/work/shop-two/b.py", "quokka"),
        session.write("/work/shop/../diary.md", "quokka"),
        session.bash("echo quokka > ~/diary.md"),
        session.bash("echo quokka >/etc/motd"),
        session.bash("echo quokka | dd of=/etc/app.conf"),
        session.bash("cd && echo quokka >> .zshrc"),
        session.bash("cd .. && echo quokka >> diary.md"),
        session.bash("python -c \"open('/etc/motd', 'w').write('quokka')\""),
    ]
    for call in outside:
        assert (
            "quokka"
            not in machine.tool("show_operation", caller=callers["same project"], id=call).text
        )
        assert "quokka" in machine.tool("show_operation", caller=session, id=call).text
    search = partial(machine.tool, "search_history", query="kind:code quokka", session=session.id)
    assert search(caller=callers["same project"]).text.count("\n    written ") == 1
    assert search(caller=session).text.count("\n    written ") == 1 + len(outside)


def test_the_bundles_switch_opens_bodies_unless_the_config_says_none(machine, work):
    _, _, calls = work
    machine.gate = Gate(machine.places, "bundle", ("diffs",))
    assert "quokka" in machine.tool("show_operation", id=calls["diffs"]).text
    assert "extension's settings" in machine.tool("show_operation", id=calls["output"]).text
    machine.configure('diffs = "none"')
    assert "quokka" not in machine.tool("show_operation", id=calls["diffs"]).text


@pytest.fixture
def two(machine):
    sessions = [machine.session().turn("Edit a file") for _ in range(2)]
    for session, name in zip(sessions, ("first.py", "second.py"), strict=True):
        session.edit(name)
    return sessions


def files_seen(told):
    return [name for name in ("first.py", "second.py") if name in told.text]


@pytest.mark.parametrize("wider", [{"when": "today"}, {"path": "*.py"}])
def test_a_period_or_a_path_goes_beyond_the_calling_session(machine, two, wider):
    assert len(files_seen(machine.tool("list_file_changes", caller=two[1], **wider))) == 2
    two[0].bash("make first.py")
    assert not files_seen(machine.tool("list_bash_history", caller=two[1]))
    assert files_seen(machine.tool("list_bash_history", caller=two[1], when="today"))


def test_the_call_names_its_session_whatever_the_environment_says(machine, two, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", two[0].id)
    assert files_seen(machine.tool("list_file_changes", caller=two[1])) == ["second.py"]
    assert files_seen(machine.tool("list_file_changes", caller=two[1].subagent())) == ["second.py"]
    assert files_seen(machine.tool("list_file_changes", caller=two[1], session="all")) == [
        "first.py",
        "second.py",
    ]
    assert files_seen(machine.tool("list_file_changes", caller=two[1], session="last")) == [
        "first.py"
    ]


def test_a_call_that_reaches_the_disk_late_is_waited_for(machine, two, monkeypatch):
    monkeypatch.setattr("readback.gate.gate._CALL_ARRIVES_WITHIN", 60)
    threading.Timer(0.2, two[1].call, ["mcp__readback__list_file_changes", "toolu_late"]).start()
    assert files_seen(
        machine.tool("list_file_changes", meta={"claudecode/toolUseId": "toolu_late"})
    ) == ["second.py"]


def test_a_search_of_output_waits_to_know_whose_reach_it_has(machine, two, monkeypatch):
    monkeypatch.setattr("readback.gate.gate._CALL_ARRIVES_WITHIN", 60)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", two[0].id)
    for session, name in zip(two, ("first.py", "second.py"), strict=True):
        session.bash("ls", f"listed {name}")
    threading.Timer(0.2, two[1].call, ["mcp__readback__search_history", "toolu_late"]).start()
    late = {"claudecode/toolUseId": "toolu_late"}
    told = machine.tool("search_history", meta=late, query="kind:output listed")
    assert files_seen(told) == ["second.py"]


def test_the_clients_process_file_is_the_first_fallback(machine, two, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", two[0].id)
    monkeypatch.setattr("readback.transcripts.live._ancestors", lambda: [1, os.getpid()])
    two[1].register("busy")
    assert files_seen(machine.tool("list_file_changes", meta={"claudecode/toolUseId": "lost"})) == [
        "second.py"
    ]


def test_the_environment_is_the_last_fallback_and_is_not_trusted_after_a_clear(
    machine, two, monkeypatch
):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", two[0].id)
    told = machine.tool("list_file_changes", meta={"claudecode/toolUseId": "lost"})
    assert (files_seen(told), "Not sure which session" in told.text) == (["first.py"], True)
    machine.session().user("<command-name>/clear</command-name>")
    told = machine.tool("list_file_changes", meta={"claudecode/toolUseId": "lost"})
    assert (told.failed, "will not guess" in told.text) == (True, True)


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("echo quokka > notes.md", True),
        ("echo quokka >> .env&&ls", False),
        ("(echo quokka > .env)", False),
        ("echo quokka | tee .env|wc", False),
    ],
)
def test_written_text_is_a_diff_and_a_credential_files_is_never_shown(
    machine, work, command, shown
):
    session, callers, _ = work
    call = session.bash(command)
    for caller in (session, callers["same project"]):
        assert ("quokka" in machine.tool("show_operation", caller=caller, id=call).text) == shown


def test_a_fork_gets_the_output_that_it_copied(machine, work):
    session, _, calls = work
    assert (
        "quokka" in machine.tool("show_operation", caller=session.fork(), id=calls["output"]).text
    )
