"""Files, commands, diffs and recovery."""

import subprocess
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readback.history.diffs import diff_of
from readback.transcripts.bodies import Edit
from tests.support.real import require
from tests.support.transcript import patch_of

TEN = "".join(f"line {number}\n" for number in range(10))


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Cart", ["src/cart.ts"]),
        ("*.ts", ["src/cart.ts", "top.ts"]),
        ("src/**/*.tsx", ["src/[id]/page.tsx"]),
        ("[id]", ["src/[id]/page.tsx"]),
        ("src\\cart", ["src/cart.ts"]),
        ("c_rt", []),
    ],
)
def test_changes_are_found_by_path_fragment_or_glob(machine, typed, names):
    session = machine.session().turn("Round the totals")
    for name in ("top.ts", "src/[id]/page.tsx", "src/cart.ts"):
        session.edit(name)
    found = machine.items("files", typed)
    assert [(c["path"], c["request"]) for c in found] == [
        (f"/work/shop/{n}", "Round the totals") for n in names
    ]


def test_only_applied_changes_are_listed_unless_all_are_asked_for(machine):
    session = machine.session().turn("Edit")
    session.refuse(session.call("Edit", file_path="/a"))
    session.result(
        session.call("Edit", file_path="/b"), "<tool_use_error>String not found", error=True
    )
    session.bash("rm gone.txt", "rm: cannot remove", code=1)
    session.call("Write", file_path="/c")
    assert machine.items("files") == []
    assert [c["outcome"] for c in machine.items("files", "--all")] == [
        "pending",
        "failed",
        "refused",
    ]


def test_rm_and_mv_of_literal_paths_are_inferred(machine):
    session = machine.session().turn("Tidy")
    session.bash("cd src && mv a.py b.py && rm *.pyc")
    changes = {(c["change"], c["path"], c["inferred"]) for c in machine.items("files")}
    assert changes == {
        ("delete", "/work/shop/src/a.py", True),
        ("create", "/work/shop/src/b.py", True),
    }


def test_only_real_failures_are_failures_and_no_exit_code_is_invented(machine):
    session = machine.session().turn("Test")
    session.bash("pytest -v | tail", "test_failure_raises PASSED")
    session.bash("grep x y", returnCodeInterpretation="No matches found")
    session.refuse(session.call("Bash", command="rm -r /"))
    session.result(
        session.call("Bash", command="make"), "error: an old client gives no code", error=True
    )
    session.bash("pytest | tail", "FAILED tests/a.py::test_x - KeyError: 'id'\n1 failed in 0.2s")
    assert [(c["outcome"], c["exit_code"]) for c in machine.items("commands")][::-1] == [
        ("ok", 0), ("ok", None), ("refused", None), ("failed", None), ("failed", 0),
    ]  # fmt: skip
    assert len(machine.items("commands", "--failed")) == 2
    assert len(machine.items("commands", "keyerror")) == 1


def test_a_background_command_gets_its_later_exit_code(machine):
    session = machine.session().turn("Test")
    session.bash("make e2e", backgroundTaskId="b1")
    assert [(c["outcome"], c["exit_code"]) for c in machine.items("commands")] == [
        ("pending", None)
    ]
    session.turn("Meanwhile")
    session.result(
        session.call("TaskOutput", task_id="b1"), "<status>failed</status><exit_code>4</exit_code>"
    )
    assert [(c["outcome"], c["exit_code"]) for c in machine.items("commands")] == [("failed", 4)]


def test_long_output_keeps_its_head_its_tail_and_its_error_lines(machine):
    session = machine.session().turn("Build")
    lines = [f"compiled unit {number}" for number in range(5000)]
    lines[2500] = "error: unit 2500 has no main"
    call = session.bash("make", "\n".join(lines))
    text = machine.tool("show_operation", caller=session, id=call).text
    assert [line in text for line in (lines[0], lines[1000], lines[2500], lines[-1])] == [
        True,
        False,
        True,
        True,
    ]
    assert lines[1000] in machine.tool("show_operation", caller=session, id=call, offset=1000).text


TEXTS = st.text("ab \t\n\r\x0c", max_size=40)


@settings(max_examples=60)
@given(TEXTS, TEXTS)
def test_every_diff_applies_with_patch(tmp_path_factory, before, after):
    file = tmp_path_factory.mktemp("patch") / "file"
    file.write_bytes(before.encode())
    diff, _ = diff_of(Edit(before, after), "file", "update", str)
    if before != after:
        subprocess.run([require("patch"), "--binary", "-F0", file], input=diff.encode(), check=True)
    assert file.read_bytes() == after.encode()


def test_a_piped_diff_or_file_is_only_the_body(machine):
    call = machine.session().turn("Edit").edit("a.py", "line 1\n", "\tone\r\n", TEN)
    assert machine.text("show", call) == (
        "--- /work/shop/a.py\n+++ /work/shop/a.py\n@@ -1,5 +1,5 @@\n"
        " line 0\n-line 1\n+\tone\r\n line 2\n line 3\n line 4\n"
    )
    assert machine.text("recover", "a.py") == TEN.replace("line 1\n", "\tone\r\n")


def recovered(machine, *arguments):
    (item,) = machine.items("recover", *arguments)
    return item["content"], item["exact"]


def test_a_file_is_rebuilt_through_edits_that_kept_no_original(machine):
    session = machine.session(at=datetime(2025, 12, 3, 9).astimezone()).turn("Write")
    write, second = session.write("a.py", TEN), TEN.replace("line 2", "two")
    session.time += timedelta(hours=1)
    session.edit("a.py", "line 2", "two", TEN, keep_original=False)
    session.refuse(
        session.call("Edit", file_path="/work/shop/a.py", old_string="two", new_string="no")
    )
    machine.session().turn("Go on").edit("a.py", "line 8", "eight", second, keep_original=False)
    assert recovered(machine, "a.py") == (second.replace("line 8", "eight"), True)
    assert recovered(machine, "a.py", "--at", write) == (TEN, True)
    assert recovered(machine, "a.py", "--at", "2025-12-03 09:30") == (TEN, True)
    assert recovered(machine, "a.py", "--at", "2025-12-03") == (second, True)
    assert "first change" in machine.run("recover", "a.py", "--at", "2025-12-01").err


@pytest.mark.parametrize(
    "then",
    [
        pytest.param(lambda s: s.bash("sed -i s/line/row/ a.py"), id="a command named it"),
        pytest.param(lambda s: s.bash("ruff format ."), id="a formatter ran"),
        pytest.param(
            lambda s: s.edit("a.py", "line 2", "two", f"new\n{TEN}", keep_original=False),
            id="a link is missing",
        ),
        pytest.param(lambda s: s.write("a.py", "ghp_" + "a1B2c3" * 6), id="a secret is redacted"),
    ],
)
def test_a_recovery_in_doubt_is_not_called_exact(machine, then):
    session = machine.session().turn("Write")
    session.write("a.py", TEN)
    then(session)
    assert recovered(machine, "a.py")[1] is False


@pytest.mark.parametrize(("command", "exact"), [("ls", False), ("ruff format .", True)])
def test_a_change_that_no_command_explains_casts_doubt_on_the_edit_before(machine, command, exact):
    session = machine.session().turn("Write")
    write = session.write("a.py", "x=1\n")
    session.bash(command)
    session.edit("a.py", "1", "2", "x = 1\n")
    assert recovered(machine, "a.py", "--at", write) == ("x=1\n", exact)


def test_a_deleted_or_moved_file_and_a_shell_edit_can_be_recovered(machine):
    session, changed = machine.session().turn("Write"), TEN.replace("line 5", "five")
    session.write("a.py", TEN)
    edits = {"files": [{"filePath": "/work/shop/a.py", "hunks": patch_of(TEN, changed)}]}
    session.bash("sed -i 's/line 5/five/' a.py", bashEditDiff=edits)
    session.bash("mv a.py b.py")
    assert recovered(machine, "a.py") == (changed, True)
    assert recovered(machine, "b.py") == (changed, False)


def test_an_ambiguous_path_lists_the_choices(machine):
    session = machine.session().turn("Write")
    for name in ("x/a.py", "y/a.py"):
        session.write(name, name)
    assert "/work/shop/x/a.py, /work/shop/y/a.py" in machine.run("recover", "a.py").err
    assert recovered(machine, "y/a.py") == ("y/a.py", True)


def test_a_model_can_page_through_one_huge_line_and_is_told_of_altered_characters(machine):
    session = machine.session().turn("Write")
    session.write("a.min.js", "x " * 10_000 + "walrus")
    session.write("b.bat", "a\r\nb\r\n")
    first = machine.tool("recover_file", caller=session, path="a.min.js").text
    assert ("pass offset 6" in first, "walrus" in first) == (True, False)
    assert "walrus" in machine.tool("recover_file", caller=session, path="a.min.js", offset=6).text
    assert "not exact" in machine.tool("recover_file", caller=session, path="b.bat").text


@pytest.mark.parametrize(
    ("command", "text", "outcome"),
    [
        ("cd a && grep -r 'x|y' . 2>&1", "Exit code 1", "ok"),
        ("grep -q x y && make", "Exit code 1", "failed"),
        ("grep x y", "Exit code 2\ngrep: y: No such file or directory", "failed"),
        ("ls ~", "ls in '~' was blocked. For security, Claude Code may only list", "refused"),
    ],
)
def test_an_older_clients_errors_are_not_all_failures(machine, command, text, outcome):
    session = machine.session().turn("Look")
    session.result(session.call("Bash", command=command), text, error=True)
    assert machine.items("commands")[0]["outcome"] == outcome


@pytest.mark.parametrize(("everywhere", "content"), [(True, "b b b\n"), (False, "b a a\n")])
def test_recovery_replaces_as_many_occurrences_as_the_edit_did(machine, everywhere, content):
    session = machine.session()
    session.write("a.txt", "a a a\n")
    edit = {"old_string": "a", "new_string": "b", "replace_all": everywhere}
    session.result(session.call("Edit", file_path="/work/shop/a.txt", **edit), "ok")
    (item,) = machine.items("recover", "a.txt")
    assert (item["content"], item["exact"]) == (content, True)


def test_a_command_described_as_a_correction_is_not_one_of_the_users(machine):
    for _ in range(2):
        session = machine.session().turn("Tidy the ledger")
        session.result(session.call("Bash", command="make ledger totals", description="correction"))
        session.user("No, never round the ledger totals")
    corrections = [item for item in machine.items("patterns") if item["kind"] == "correction"]
    assert [item["text"] for item in corrections] == ["No, never round the ledger totals"]


def test_commands_of_the_same_moment_are_in_the_same_order_in_any_index(machine):
    first = machine.session(session="b")
    at = first.time
    first.turn("Go").bash("make")
    for name in ("a", "c"):
        machine.items("commands")
        machine.session(session=name, at=at).turn("Go").bash("make")
    assert [item["session"] for item in machine.items("commands")] == ["a", "b", "c"]
