"""`readback resume`: in a pipe, for Claude, and as a picker on a real terminal."""

import asyncio
import json
import os
import shutil
import sys
import threading

import msgspec
import pytest

from readback.model.resumable import Resumable
from readback.privacy import inert
from readback.surfaces.picker.browser import Browser, Shortlist
from tests.support.machine import READBACK
from tests.support.screen import CLEAR_LINE, DOWN, ENTER, ESCAPE, Terminal, needs_a_terminal
from tests.sync.pairs import pair

SECRET = "ghp_" + "a1B2c3" * 6


@pytest.fixture
def shop(tmp_path):
    (folder := tmp_path.resolve() / "it's my $(shop)").mkdir()
    return folder


@pytest.fixture
def picker(machine, tmp_path):
    """Opens it, with a `claude` on PATH that says how it was started."""
    (stand_in := tmp_path / "bin" / "claude").parent.mkdir()
    stand_in.write_text(
        f"#!{sys.executable}\nimport json, os, sys\n"
        f"json.dump([os.getcwd(), *sys.argv[1:]], open({str(tmp_path / 'started')!r}, 'w'))\n"
        "sys.exit(7)"
    )
    stand_in.chmod(0o755)

    def open_picker(*arguments, size=(110, 30), **variables):
        env = os.environ | machine.places.environment() | {"PATH": str(stand_in.parent)} | variables
        command = [*READBACK, "resume", *arguments]
        return Terminal(command, env, columns=size[0], rows=size[1], cwd=tmp_path)

    return open_picker


def started(tmp_path):
    return (
        json.loads((tmp_path / "started").read_text()) if (tmp_path / "started").exists() else None
    )


def test_a_pipe_gets_only_the_best_matchs_command(machine):
    kiwi = machine.session().turn("Tidy up", "The kiwi importer skips blank rows.")
    machine.session().turn("Plan the mango release")
    ran = machine.run("resume", "kiwi", "importer")
    assert ran.out == machine.items("summary", kiwi.id)[0]["resume"] + "\n"
    assert '"Tidy up"' in ran.err


@pytest.mark.parametrize("words", ["MANGO REL", "relea man", "id", "reference"])
def test_a_title_or_an_id_outranks_what_was_merely_said(machine, words):
    mango = machine.session().turn("Plan the mango release")
    machine.session().turn("Tidy up", f"The mango release, {mango.id}, is the mango release.")
    ref = machine.items("read", mango.id)[0]["ref"]
    words = {"id": mango.id[:6], "reference": ref}.get(words, words)
    assert mango.id in machine.text("resume", words)


def test_with_no_words_it_is_the_first_that_can_be_resumed(machine):
    asking = machine.session().turn("Cap the retries", "Done. Should the cap be configurable?")
    machine.session().turn("Plan the release")
    machine.session().turn("Migrate").register("waiting", "permission prompt")
    assert asking.id in machine.text("resume")


def test_no_match_prints_no_command(machine):
    machine.session().turn("Plan the release")
    ran = machine.run("resume", "zeppelin")
    assert (ran.status, ran.out) == (0, "")
    assert "No session matches" in ran.err


def test_a_live_session_says_why_it_cannot_be_resumed(machine):
    machine.session().turn("Plan the release").register("idle")
    ran = machine.run("resume", "release")
    assert (ran.status, ran.out) == (1, "")
    assert f"still open (process {os.getpid()}" in ran.err


def test_so_does_an_archived_one(machine):
    session = machine.session().turn("Plan the release")
    machine.text("config", "set", "keep", "true")
    session.path.unlink()
    ran = machine.run("resume", "release")
    assert (ran.status, ran.out) == (1, "")
    assert "archived" in ran.err
    assert f"`readback summary {session.id[:8]}`" in ran.err


def test_and_a_pulled_one(tmp_path):
    laptop, desktop = pair(tmp_path, tmp_path / "target")
    laptop.session().turn("Plan the release")
    laptop.push()
    desktop.pull()
    assert "pulled from laptop" in desktop.run("resume", "release").err


def test_and_one_of_which_only_a_subagent_is_left(machine):
    subagent = machine.session().subagent().turn("Plan the release")
    subagent.path.rename(subagent.path.parents[2] / subagent.path.name)  # As old clients put it.
    assert "no transcript that Claude Code can open" in machine.run("resume", "release").err


@needs_a_terminal
def test_it_opens_on_what_waits_then_what_is_recent_and_escape_starts_nothing(
    machine, picker, tmp_path
):
    machine.session().turn("Cap the retries", "Done. Should the cap be configurable?")
    machine.session().turn("Plan the kiwi release")
    machine.session().turn("Plan the mango release")
    with picker() as terminal:
        screen = terminal.shows("Should the cap be configurable?", "esc quit", "Tasks")
        listed = "\n".join(line.partition("│")[0] for line in screen.splitlines())
        order = ["Waiting on you", "Cap the retries", "Recent", "mango", "kiwi"]
        assert sorted(order, key=listed.index) == order
        terminal.type(ESCAPE)
        assert terminal.ends() == 0
    assert not started(tmp_path)
    assert terminal.raw.rfind(b"\x1b[?1049l") > terminal.raw.rfind(b"\x1b[?1049h") >= 0


@needs_a_terminal
@pytest.mark.parametrize("size", [(110, 30), (60, 30)])
def test_typing_searches_lights_the_matches_and_enter_starts_the_client_there(
    machine, picker, shop, tmp_path, size
):
    session = machine.session(shop).turn("Tidy the importer")
    session.work("Skip the walrus rows", "rows.py", reply="Blank rows are now skipped.")
    machine.session().turn("Plan the release")
    with picker(size=size) as terminal:
        terminal.shows("Plan the release")
        terminal.type("walrus")
        terminal.shows("2. Skip the walrus rows", "1 file (+1 -1)", without="Plan the release")
        assert set(terminal.words_where(underscore=True)) == {"walrus"}
        terminal.type(ENTER)
        assert terminal.ends() == 7
    assert started(tmp_path) == [str(shop), "--resume", session.id]


@needs_a_terminal
def test_keys_typed_ahead_count_for_the_results_and_not_for_the_old_list(machine, picker, tmp_path):
    older = machine.session().turn("Plan the kiwi release")
    machine.session().turn("Ship the kiwi release")
    machine.session().turn("Tidy up").turn("And the docs")
    machine.session().turn("Rename the importer")
    with picker() as terminal:
        terminal.shows("Rename the importer")
        terminal.type(f"kiwi{DOWN}{ENTER}")
        terminal.ends()
        assert "folder is gone" in terminal.text
    assert started(tmp_path) == [str(tmp_path.resolve()), "--resume", older.id]


@needs_a_terminal
def test_enter_on_a_live_session_refuses_until_that_is_closed(machine, picker, tmp_path):
    session = machine.session().turn("Plan the release")
    session.register("idle")
    with picker() as terminal:
        terminal.shows("Cannot be resumed. It is still open")
        terminal.type(ENTER)
        terminal.shows("Not resumed.")
        assert not started(tmp_path)
        shutil.rmtree(machine.store / "sessions")
        terminal.type(ENTER)
        terminal.ends()
    assert started(tmp_path)[-1] == session.id


@needs_a_terminal
def test_the_picker_shows_only_what_passes_the_gate(machine, picker):
    machine.session().turn(f"Deploy \x1b]0;owned\x07 점프 with {SECRET}")
    hidden = machine.session().turn("Plan the walrus takeover")
    hidden.path.with_suffix(".nobridge").touch()
    with picker() as terminal:
        terminal.shows("[redacted:github]", "Tasks")
        terminal.type("walrus")
        terminal.shows("No session matches")
        terminal.type(f"{CLEAR_LINE}after:soonish")
        terminal.shows("'soonish' is not")
        machine.text("off")
        terminal.type(f"{CLEAR_LINE}deploy")
        terminal.shows("readback is off")
    assert not any(text.encode() in terminal.raw for text in (SECRET, "owned", "takeover"))
    assert "resume" in {entry["tool"] for entry in machine.items("audit")}


@needs_a_terminal
def test_a_tiny_terminal_still_works(machine, picker, tmp_path):
    machine.session().turn("Plan the 점프 release " * 9, "Done. Shall I tag it?")
    with picker(size=(12, 6)) as terminal:
        terminal.shows("❯")
        terminal.type(ENTER)
        assert terminal.ends() == 7


@needs_a_terminal
def test_claude_gets_a_command_as_data_even_on_a_terminal(machine, picker, tmp_path):
    earlier = machine.session().turn("Plan the release")
    caller = machine.session().turn("Go on with the release")
    with picker("release", CLAUDE_CODE_SESSION_ID=caller.id) as terminal:
        assert terminal.ends() == 0
    assert inert.OPEN in terminal.text
    assert f"claude --resume {earlier.id}" in terminal.text
    assert not started(tmp_path)


@needs_a_terminal
def test_a_missing_client_is_named(machine, picker):
    session = machine.session().turn("Plan the release")
    with picker(PATH="/nowhere") as terminal:
        terminal.shows("Tasks")
        terminal.type(ENTER)
        assert terminal.ends() == 1
    assert "`claude` is not on PATH" in terminal.text
    assert session.id in terminal.text


def test_keys_are_taken_while_a_search_runs_and_only_the_latest_words_are_searched():
    asked, is_running, may_finish = [], threading.Event(), threading.Event()
    texts = {field.name: "" for field in msgspec.structs.fields(Resumable) if field.required}

    def session(name):
        return Resumable(**texts | {"session": name})

    def find(words):
        asked.append(words)
        is_running.set()
        assert may_finish.wait(30)
        return Shortlist([session(words)])

    async def type_during_a_search():
        browser = Browser("", Shortlist([]), find=find, look_at=session)
        choosing = asyncio.create_task(browser.until_chosen(lambda: None))
        browser.type("k")
        await asyncio.to_thread(is_running.wait)
        for words in ("ki", "kiw", "kiwi"):
            browser.type(words)
        browser.enter()
        may_finish.set()
        return await choosing

    assert asyncio.run(type_during_a_search()).session == "kiwi"
    assert asked == ["k", "kiwi"]
