import os
import re
import subprocess

import pytest

from tests.support.machine import READBACK


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["search", "nothing-like-it"], 0, ""),
        (["read", "9f2c"], 1, "`readback sessions` shows valid ids"),
        (["todya"], 2, "Did you mean today?"),
        (["sessions", "--limt", "3"], 2, "readback sessions --help"),
        (["sessions", "--limit", "0"], 2, "limit"),
        (["briefing", "soonish"], 2, "Use today"),
        (["search"], 2, "query"),
    ],
)
def test_exit_statuses(machine, arguments, status, said):
    ran = machine.run(*arguments)
    assert ran.status == status
    assert said in ran.err


def test_pages_add_up_to_the_whole(machine):
    for number in range(5):
        machine.session().turn(f"Plan release {number}")
    pages = [machine.json("sessions", "--limit", 2, "--offset", offset) for offset in (0, 2, 4)]
    assert [item for page in pages for item in page["items"]] == machine.items("sessions")
    assert {page["total"] for page in pages} == {5}
    assert "pass --offset 2." in machine.text("sessions", "--limit", 2)


def test_a_session_is_named_by_id_prefix_title_or_last(machine):
    first, second = (
        machine.session().turn(f"Plan the {name} release") for name in ("kiwi", "mango")
    )
    for name, session in {
        first.id.upper(): first,
        first.id[:6]: first,
        "KIWI rel": first,
        "last": second,
    }.items():
        assert machine.items("summary", name)[0]["session"] == session.id
    assert "2 sessions match" in machine.run("summary", "release").err


def test_an_error_can_come_from_standard_input(machine):
    machine.session().turn("Test").bash("pytest", "KeyError: 'walrus'", code=1)
    assert "1 earlier failure" in machine.spawn("fix", "-", stdin="KeyError: 'walrus'\r\n").out


def test_korean_and_emoji_survive_a_legacy_code_page(machine):
    machine.session().turn("점프를 고쳐줘 🎉")
    assert "점프를 고쳐줘 🎉" in machine.spawn("today", PYTHONIOENCODING="cp1252").out


def test_the_demo_briefs_on_its_own_history_and_leaves_nothing(machine):
    text = machine.text("demo")
    assert "4 sessions, 2 waiting on you" in text
    assert "permission prompt for 12 min: sh scripts/migrate.sh --apply" in text
    assert not machine.home.exists()


def on_terminal(machine, *arguments):
    pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
    screen, device = pty.openpty()
    env = os.environ | machine.places.environment() | {"COLUMNS": "60", "TERM": "xterm"}
    env.pop("NO_COLOR", None)
    with subprocess.Popen([*READBACK, *arguments], env=env, stdout=device, stderr=device):
        os.close(device)
        shown = b""
        with open(screen, "rb", buffering=0) as output:
            try:
                while chunk := output.read(4096):
                    shown += chunk
            except OSError:
                pass
    return shown.decode()


def test_a_terminal_gets_progress_colour_fitted_lines_a_heat_map_and_bars(machine):
    session = machine.session().turn("Plan [bold]the[/bold] release " * 4)
    call = session.edit("a.py", "old", "new")
    assert "Indexing" in on_terminal(machine, "index")
    assert "\x1b[32m+new" in on_terminal(machine, "show", call)
    plain = re.sub(r"\x1b\[[0-9;]*m", "", on_terminal(machine, "sessions"))
    assert max(map(len, plain.splitlines())) <= 60
    assert "[bold]the[/bold]" in plain
    assert "██" in on_terminal(machine, "patterns")
    session.wait(seconds=9).reply("It is planned.")
    assert "██" in on_terminal(machine, "usage")
    assert "█" not in machine.text("usage")
    assert "\x1b" not in machine.text("show", call) + machine.text("patterns")


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot delete a working folder")
def test_a_deleted_working_folder_breaks_nothing(machine, tmp_path, monkeypatch):
    machine.session().turn("Plan the release").write("a.py", "x")
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert (
        len(machine.items("today", "--project", "shop"))
        == len(machine.items("recover", "a.py"))
        == 1
    )
