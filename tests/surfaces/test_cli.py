import os
import re
import subprocess

import pytest

from readback import periods
from readback.surfaces import cli
from tests.support.real import require


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["search", "nothing-like-it"], 0, ""),
        (["read", "9f2c"], 1, "`readback sessions` shows valid ids"),
        (["todya"], 2, "Did you mean today?"),
        (["help", "serach"], 2, "Did you mean search?"),
        (["sessions", "--limt", "3"], 2, "no option --limt. Did you mean --limit?"),
        (["search", "git", "--force"], 2, "put -- before it"),
        (["sessions", "shop"], 2, "'shop' is more than this command takes"),
        (["sessions", "--limit", "0"], 2, "--limit takes a whole number from 1 to 1000, not '0'"),
        (["sessions", "--limit"], 2, "--limit needs a value"),
        (["audit", "--limit", "few"], 2, "--limit takes a number, not 'few'"),
        (["usage", "--by", "colour"], 2, "--by takes one of branch, day, model, project, session"),
        (["briefing", "soonish"], 2, "Use today"),
        (["search"], 2, "`readback search` needs QUERY. See `readback help search`."),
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


def test_help_opens_with_examples_fits_80_columns_and_hides_plumbing(machine):
    overview = machine.text()
    assert overview == machine.text("--help") == machine.text("help")
    assert overview.splitlines()[2].startswith("  readback today ")
    assert not re.search(r"^  (?:serve|hook|index) ", overview, re.MULTILINE)
    everything = machine.text("help", "all")
    assert set(re.findall(r"^  (?!readback)(\S+)  ", everything, re.MULTILINE)) == set(
        cli.descriptions()
    )
    pages = [machine.text("help", name) for name in cli.descriptions()]
    assert (
        max(len(line) for page in (overview, everything, *pages) for line in page.splitlines())
        <= 80
    )


def test_help_on_a_command_is_its_own_page(machine):
    page = machine.text("HELP", "Search")
    assert page == machine.spawn("search", "--help").out
    assert page.index("  readback search ") < page.index("Usage:") < page.index("--when WHEN")
    assert "--dry-run" in machine.spawn("sync", "push", "-h").out


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("res", ["resume"]),
        ("usage --b", ["--by"]),
        ("usage --by b", ["branch"]),
        ("sessions --when y", ["yesterday"]),
        ("export --format h", ["html"]),
        ("sync pu", ["push", "pull"]),
        ("help sea", ["search"]),
        ("ser", []),
    ],
)
def test_bash_completes_commands_options_and_values(machine, typed, offered):
    script = machine.text("completion", "bash")
    script += f"\nCOMP_WORDS=(readback {typed}); COMP_CWORD={len(typed.split())}; _shtab_readback"
    script += '\necho "${COMPREPLY[@]}"'
    done = subprocess.run([require("bash")], input=script, capture_output=True, text=True)
    assert done.stdout.split() == offered


@pytest.mark.parametrize("shell", ["zsh", "fish", "PowerShell"])
def test_other_shells_get_a_script_too(machine, shell):
    assert "with-diffs" in machine.text("completion", shell)


def test_a_headline_names_only_what_narrows_the_answer(machine):
    machine.session().turn("Plan the release")
    assert machine.text("sessions").startswith("1 session\n")
    assert machine.text("sessions", "--project", "shop").startswith("shop: 1 session\n")
    assert periods.zone() in machine.text("today")
    assert periods.zone() not in machine.text("briefing", "2020-01-01")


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
