"""`readback export`: what it holds, what it leaves out, and where it goes."""

import os
import re
from datetime import datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from readback.answers import export
from readback.privacy import inert
from readback.surfaces.exports.as_markdown import inline, quoted_block
from tests.gate.test_leaks import MARKER, SECRET, plant
from tests.support.machine import READBACK
from tests.support.screen import Terminal, needs_a_terminal

NOON = datetime(2025, 12, 3, 12).astimezone()
FORMATS = pytest.mark.parametrize("kind", ["md", "html"])
BODIES = ("--with-diffs", "--with-output")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (folder := tmp_path.resolve() / "here").mkdir()
    monkeypatch.chdir(folder)
    return folder


def worked(machine, cwd="/work/shop"):
    session = machine.session(cwd, at=NOON)
    session.user("Round the cart total")
    session.wait(minutes=4).edit("cart.py", "floating_sum", "whole_cents")
    session.bash("pytest -q", "quokka passed")
    session.wait(minutes=3).reply("The cart total is now rounded in **whole cents**.")
    return session


def test_a_period_in_markdown_is_a_stand_up(machine):
    worked(machine)
    other = machine.session("/work/docs", at=NOON).wait(hours=2)
    other.user("Fix the broken links")
    other.wait(minutes=2).bash("npm test", "Error: 2 links are broken", code=1)
    other.reply("Two links are still broken.")
    machine.session().turn("Plan today's release")
    assert machine.text("export", "--when", "2025-12-03").splitlines() == [
        "**Wednesday 3 December 2025**",
        "",
        "**shop** (7 min)",
        "- Round the cart total: The cart total is now rounded in whole cents. 1 file (+1 -1)",
        "",
        "**docs** (2 min)",
        "- Fix the broken links: Two links are still broken.",
        "",
        "**Still open**",
        "- docs: `npm test` failed when it last ran: Error: 2 links are broken",
    ]


def test_a_session_in_markdown_is_the_whole_exchange(machine):
    text = machine.text("export", worked(machine).id, *BODIES)
    assert text.startswith("# Round the cart total\n\nshop · main · Wed 3 Dec 2025, 12:00 · 7 min")
    assert "```diff\n@@ -1,1 +1,1 @@\n-floating_sum\n+whole_cents\n```" in text
    assert "```console\n$ pytest -q\nquokka passed\n```" in text
    assert "> The cart total is now rounded in **whole cents**." in text


@FORMATS
def test_a_period_holds_nothing_from_outside_it(machine, kind):
    worked(machine).wait(days=2).turn("Rename the walrus", "It is a narwhal now.")
    text = machine.text("export", "--when", "2025-12-03", "--format", kind, "--with-diffs")
    assert "whole_cents" in text
    assert not re.search("walrus|narwhal", text)


@FORMATS
def test_bodies_come_only_when_asked_for_and_the_config_wins(machine, kind):
    asked = ("export", worked(machine).id, "--format", kind)

    def bodies(*options):
        return re.findall("whole_cents|quokka", machine.text(*asked, *options))

    assert bodies() == []
    assert "Left out: diffs and command output." in machine.text(*asked)
    assert bodies("--with-diffs") == ["whole_cents"]
    assert bodies("--with-output") == ["quokka"]
    machine.configure('diffs = "none"\noutput = "none"')
    assert bodies(*BODIES) == []
    assert "claude --resume" not in machine.text(*asked, *BODIES)


@FORMATS
def test_nothing_that_may_never_be_read_gets_out_and_redactions_are_told(machine, tmp_path, kind):
    (tmp_path / "outside").mkdir()
    plant(machine, tmp_path / "outside" / "x.jsonl")
    text = machine.text("export", "--when", "all", "--format", kind, *BODIES)
    assert MARKER not in text
    assert SECRET not in text
    assert "This is a credential file" in text
    assert re.search(r"Redacted in \d+ places: github \(\d+\)", text)


@FORMATS
def test_a_secret_that_a_title_repeats_counts_once(machine, kind):
    session = machine.session().turn(f"Deploy with {SECRET}")
    assert "in 1 place: github (1)." in machine.text("export", session.id, "--format", kind)


@FORMATS
def test_no_terminal_escape_gets_out(machine, kind):
    session = machine.session().turn("Build it")
    session.bash("make", "\x1b]0;owned\x07\x1b[31mred\x1b[0m \u202egnp.exe")
    text = machine.text("export", session.id, "--format", kind, "--with-output")
    assert "red gnp.exe" in text
    assert not re.search("\x1b|owned", text)


def test_it_passes_the_gate(machine, here):
    session = worked(machine)
    machine.text("export", session.id)
    assert [(e["tool"], e["sessions"]) for e in machine.items("audit")] == [
        ("export", [session.id])
    ]
    session.path.with_suffix(".nobridge").touch()
    assert "No session matches" in machine.run("export", session.id, "-o", "a.md").err
    assert "nothing to export" in machine.run("export", "--when", "Dec 3 2025", "-o", "a.md").err
    machine.text("off")
    assert "readback is off" in machine.run("export", "all", "-o", "a.md").err
    assert not list(here.iterdir())


def test_claude_exports_with_its_own_reach_and_reads_it_as_data(machine):
    elsewhere = worked(machine, "/work/bank")
    as_claude = {"CLAUDE_CODE_SESSION_ID": machine.session().turn("Share it").id}
    text = machine.text("export", elsewhere.id, "-o", "-", *BODIES, **as_claude)
    assert text.startswith(inert.OPEN)
    assert "Withheld" in text
    assert not re.search("whole_cents|quokka", text)


def test_nothing_is_overwritten(machine, here):
    session = worked(machine)
    (here / "notes.HTML").write_text("mine")
    ran = machine.run("export", session.id, "-o", "notes.HTML")
    assert (ran.status, (here / "notes.HTML").read_text()) == (1, "mine")
    assert "overwrites nothing" in ran.err
    for _ in range(2):
        machine.text("export", session.id, "-o", here)
    names = {path.name for path in here.glob("*.md")}
    assert names == {f"readback-{session.id[:8]}.md", f"readback-{session.id[:8]}-2.md"}


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_no_link_is_followed_and_only_the_owner_can_read_the_file(machine, here):
    session = worked(machine)
    (here / "link.md").symlink_to(here / "target.md")
    assert machine.run("export", session.id, "-o", "link.md").status == 1
    assert not (here / "target.md").exists()
    machine.text("export", session.id, "-o", "page.HTM")
    assert (here / "page.HTM").read_text(encoding="utf-8").startswith("<!doctype html>")
    assert (here / "page.HTM").stat().st_mode & 0o777 == 0o600


@needs_a_terminal
def test_a_terminal_gets_the_stand_up_and_a_file_gets_the_page(machine, here):
    worked(machine)
    for kind, said in {"md": "**shop** (7 min)", "html": "readback-2025-12-03.html"}.items():
        command = [*READBACK, "export", "all", "--format", kind]
        with Terminal(command, os.environ | machine.places.environment(), columns=250) as terminal:
            assert terminal.ends() == 0
        assert said in terminal.text
    assert [path.name for path in here.iterdir()] == ["readback-2025-12-03.html"]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([], 2, "Say what to export"),
        (["last", "--format", "pdf"], 2, "--format"),
        (["last", "-o", "last.pdf"], 2, "print the page"),
        (["--when", "soonish"], 2, "is not a period"),
        (["last", "-o", "no/such/folder.md"], 1, "Give -o another place"),
        (["all"], 2, "holds up to 1. Narrow it with --when or --project"),
    ],
)
def test_a_wrong_request_names_the_next_step(machine, monkeypatch, arguments, status, said):
    monkeypatch.setattr(export, "MOST_SESSIONS", 1)
    worked(machine), worked(machine)
    ran = machine.run("export", *arguments)
    assert (ran.status, ran.out) == (status, "")
    assert said in ran.err


def test_a_long_body_keeps_its_ends(machine):
    session = machine.session().turn("Count")
    session.bash("seq 1000", "\n".join(f"row {n}" for n in range(1000)))
    text = machine.text("export", session.id, "--with-output")
    assert "row 199\n[600 lines left out]\nrow 800" in text


VIEWER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
VIEWER.validateLink = lambda url: True
PIECES = ["`", "``", "```", "\\", "<b>", "<", ">", "!", "[a]", "(javascript:x)", ": ", "*", "_"]
PIECES += ["&lt;", "a", " ", "\n", "\n\n", "#", "- ", "1", ". ", "~~", "|", "---", "\t", "    "]
TRICKY = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def kinds_in(markdown):
    return {t.type for block in VIEWER.parse(markdown) for t in (block, *(block.children or ()))}


@given(TRICKY)
@example("1. <b>")
@example("![a](//example.com/a.png) __init__.py")
def test_a_line_of_markdown_stays_text(text):
    harmless = {"paragraph_open", "inline", "text", "code_inline", "paragraph_close"}
    assert kinds_in(inline(text)) <= harmless
    if "`" not in text and text.strip():
        (shown,) = VIEWER.parse(inline(text))[1].children
        assert shown.content == " ".join(text.split())


@given(TRICKY, TRICKY)
@example("[a]: //example.com/a.png", "![a]")
@example("```", "```\n<b>")
@example("[a](javascript:x)", "<img src=//example.com/a.png>")
def test_no_two_messages_make_html_an_image_or_a_script_link(first, second):
    kinds = kinds_in(f"{quoted_block(first)}\n\n**Claude**\n\n{quoted_block(second)}")
    assert not kinds & {"html_block", "html_inline", "image", "link_open"}
    assert "strong_open" in kinds
