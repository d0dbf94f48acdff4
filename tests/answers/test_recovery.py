"""`recover` says exact only on evidence, and rescues a session as one patch."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readback.history.diffs import git_diff
from tests.support.repository import Folder, ago, read

TEN = "".join(f"line {number}\n" for number in range(10))
SECRET = "ghp_" + "a1B2c3" * 6


@pytest.fixture
def session(machine):
    made = machine.session(at=ago(hours=1)).turn("Write the app")
    made.write("src/app.py", TEN)
    return made


def recovered(machine, *arguments):
    (item,) = machine.items("recover", "src/app.py", *arguments)
    return item["content"], item["exact"]


def use(session, tool, **given):
    return session.result(session.call(tool, **given), "ok")


@pytest.mark.parametrize(
    "then",
    [
        lambda s: s.bash("npm install"),
        lambda s: s.bash("python3 scripts/codemod.py", code=1),
        lambda s: s.bash("sed -i s/line/row/ src/app.py"),
        lambda s: s.call("Bash", command="make"),
        lambda s: s.user("<bash-input>gh pr checkout 7</bash-input>"),
        lambda s: use(s, "mcp__filesystem__edit_file", path="/work/shop/src/app.py"),
        lambda s: use(s, "mcp__editor__find_and_replace"),
        lambda s: use(s, "AToolOfTheFuture"),
        lambda s: use(s, "Task"),
        lambda s: s.call("Edit", file_path="/work/shop/src/app.py"),
        lambda s: s.subagent().turn("Tidy").bash("make tidy"),
        lambda s: type(s)(s.store).turn("Elsewhere").bash("git pull"),
        lambda s: type(s)(s.store, "/work/blog").turn("Go").bash("cd ../shop && make fmt"),
    ],
)
def test_what_is_not_known_to_leave_a_file_alone_ends_certainty(machine, session, then):
    then(session)
    (item,) = machine.items("recover", "src/app.py")
    assert (item["content"], item["exact_then"], item["exact"]) == (TEN, True, False)


@pytest.mark.parametrize(
    "then",
    [
        lambda s: s.bash("git status && grep -rn line src | head > /tmp/hits"),
        lambda s: s.refuse(s.call("Bash", command="npm install")),
        lambda s: use(s, "Grep"),
        lambda s: use(s, "mcp__tickets__get_issue"),
        lambda s: (use(s, "Task"), s.subagent().turn("Look").bash("ls")),
        lambda s: s.write("src/other.py", "x\n"),
        lambda s: type(s)(s.store, "/work/blog").turn("Go").bash("make workshop"),
        lambda s: (s.bash("npm install"), read(s, "src/app.py", TEN)),
    ],
)
def test_it_stays_exact_on_evidence(machine, session, then):
    then(session)
    assert recovered(machine) == (TEN, True)


def test_it_says_what_is_known_and_what_ran_later(machine, session):
    session.bash("npm install")
    said = machine.run("recover", "src/app.py").err
    assert f"as it was {'today ' * ('today' in said)}" in said
    assert said.endswith("; `npm install` ran later\n")


def test_a_job_that_was_still_running_ends_certainty(machine):
    session = machine.session().turn("Watch")
    session.bash("npm run watch", backgroundTaskId="b1")
    session.write("src/app.py", TEN)
    session.result(session.call("TaskOutput", task_id="b1"), "<status>completed</status>")
    assert machine.items("recover", "src/app.py")[0]["later"] == [
        "`npm run watch` was still running later"
    ]


def test_a_command_between_two_partial_edits_is_a_doubt(machine, session):
    session.bash("make")
    session.edit("src/app.py", "line 2", "two", TEN, keep_original=False)
    assert "`make` ran between two of its edits" in machine.run("recover", "src/app.py").err


def test_a_read_of_the_whole_file_is_a_version_and_one_of_a_part_is_not(machine, session):
    later = machine.session().turn("Look")
    whole = read(later, "src/app.py", "by hand\nand more\n")
    read(later, "src/app.py", "and more", start=2, total=3)
    read(later, "src/app.py", "by hand", total=3)
    assert recovered(machine) == recovered(machine, "--at", whole) == ("by hand\nand more\n", True)
    assert recovered(machine, "--at", "30min") == (TEN, False)


def test_a_read_keeps_the_line_ends_that_were_written(machine):
    session = machine.session().turn("Write")
    session.write("src/app.py", "\ufeffa\r\nb\r\n")
    read(session, "src/app.py", "a\nb\n")
    assert recovered(machine) == ("\ufeffa\r\nb\r\n", True)


def test_a_read_is_within_the_reach_of_diffs_and_is_never_stored(machine, tmp_path):
    hidden = Folder(tmp_path / "hidden")
    hidden.put(".nobridge", "")
    session = machine.session().turn("Look")
    withheld = [".env", "/home/a/.claude/projects/p/s/tool-results/out.txt", "/hidden/plan.txt"]
    withheld[-1] = (hidden / "plan.txt").as_posix()
    for name in ["notes.txt", "/etc/hosts", *withheld]:
        read(session, name, "walrus\n")

    def sees(cwd, path):
        return "walrus" in machine.tool("recover_file", caller=machine.session(cwd), path=path).text

    assert (sees("/work/shop", "notes.txt"), sees("/work/shop", "/etc/hosts")) == (True, False)
    assert not sees("/work/blog", "notes.txt")
    assert all("withheld" in machine.run("recover", name).err for name in withheld)
    assert b"walrus" not in machine.stored_bytes()


@pytest.mark.parametrize(
    ("command", "content", "exact"),
    [
        ("mkdir -p src && cat > src/app.py <<'EOF'\n$a\nEOF", "$a\n", True),
        ("cat > src/app.py <<'EOF'\na\nEOF\npython src/app.py", "a\n", False),
        ("cat > src/app.py <<EOF\n$a\nEOF", TEN, False),
        ("cat >> src/app.py <<'EOF'\na\nEOF", TEN, False),
    ],
)
def test_a_heredoc_is_a_version_if_it_is_the_whole_file(machine, session, command, content, exact):
    session.bash(command)
    assert recovered(machine) == (content, exact)


def test_the_literal_targets_of_commands_are_listed_as_inferred(machine):
    session = machine.session().turn("Tidy")
    session.bash("echo a > notes.txt && sed -i s/a/b/ a.py && cp a.py b.py && cat a.py > $OUT")
    windows = machine.session("C:\\work").turn("Tidy")
    use(windows, "PowerShell", command="Set-Content -Path src\\c.txt -Value walrus")
    assert {(c["path"], c["inferred"]) for c in machine.items("files")} == {
        *((f"/work/shop/{name}", True) for name in ("notes.txt", "a.py", "b.py")),
        ("C:\\work\\src\\c.txt", True),
    }
    assert b"walrus" not in machine.stored_bytes()


def test_a_log_that_a_command_wrote_is_no_part_of_a_tasks_work(machine):
    session = machine.session().turn("Run the tests")
    session.bash("pytest > /tmp/result && make > build.log && date > stamp.txt")
    assert len(machine.items("files")) == 3
    [task] = machine.items("summary", session.id)[0]["tasks"]
    assert [name.rpartition("/")[2] for name in task["files"]] == ["stamp.txt"]


# A session as one patch.


def rescued(machine, session, folder):
    ran = machine.run("recover", "--session", session.id)
    folder.git("apply", stdin=ran.out)
    return ran.err


def test_what_cannot_be_known_is_named_and_the_rest_applies(machine, tmp_path):
    shop = Folder(tmp_path / "shop").init()
    shop.put("a.py", TEN)
    shop.put("keys.py", f"token = '{SECRET}'\n{TEN}")
    session = machine.session(shop.path / "src").turn("Change it")
    session.cwd = str(shop.path)
    session.edit("a.py", "line 2", "two", TEN)
    session.bash("sed -i s/line/row/ a.py b.py && npm install")
    session.edit("keys.py", "line 2", "two", shop.text("keys.py"))
    session.write("new.py", f"token = '{SECRET}'\n")
    session.write(".env", "A=1\n")
    session.write("/elsewhere/c.py", "c\n")
    session.bash("rm unseen.txt")
    said = rescued(machine, session, shop)
    assert shop.files() == {
        "a.py": TEN.replace("line 2", "two").encode(),
        "keys.py": f"token = '{SECRET}'\n{TEN}".replace("line 2", "two").encode(),
    }
    for name in ("b.py", "new.py", ".env", "/elsewhere/c.py", "unseen.txt"):
        assert f"Left out: {name}: " in said
    assert ("Incomplete: a.py" in said, "npm install" in said) == (True, True)


def test_moves_that_are_not_plain_leave_a_patch_that_applies(machine, tmp_path):
    shop = Folder(tmp_path / "shop").init()
    for name in ("lib/a.py", "b.json", "c.txt"):
        shop.put(name, TEN)
    session = machine.session(shop.path).turn("Move things")
    read(session, "lib/a.py", TEN)
    session.bash("mv lib pkg")
    session.edit("pkg/a.py", "line 2", "two", TEN)
    session.bash("jq . b.json > new.json && mv new.json b.json")
    read(session, "c.txt", TEN)
    session.write("draft.txt", "new\n")
    session.bash("mv draft.txt c.txt")
    said = rescued(machine, session, shop)
    assert shop.files() == {"lib/a.py": TEN.encode(), "b.json": TEN.encode(), "c.txt": b"new\n"}
    assert ("Left out: pkg/a.py" in said, "Left out: b.json" in said) == (True, True)


def test_a_worktree_that_is_gone_and_a_subagents_work_are_rescued(machine, tmp_path):
    session = machine.session("/work/shop/.claude/worktrees/fix").turn("Change it")
    session.write("src/a.py", "a\n")
    session.subagent().turn("Help").write("b.py", "b\n")
    rescued(machine, session, shop := Folder(tmp_path / "shop").init())
    assert shop.files() == {"src/a.py": b"a\n", "b.py": b"b\n"}


def test_a_patch_can_stop_at_an_operation_and_holds_only_the_net_change(machine):
    session = machine.session().turn("Try it")
    first = session.edit("a.py", "line 2", "two", TEN)
    session.edit("a.py", "two", "line 2", TEN.replace("line 2", "two"))
    assert machine.text("recover", "--session", session.id) == ""
    assert "+two" in machine.text("recover", "--session", session.id, "--at", first)


def test_a_patch_is_within_the_reach_of_diffs(machine, session):
    told = machine.tool("recover_file", caller=machine.session("/work/blog"), session=session.id)
    assert ("line 1" in told.text, "Withheld" in told.text) == (False, True)


def test_with_neither_a_path_nor_a_session_both_are_offered(machine):
    ran = machine.run("recover")
    assert (ran.status, "--session" in ran.err) == (2, True)


@pytest.mark.parametrize("name", ["edits", "big-file-edit-with-hooks", "rewind", "notebook"])
def test_the_captured_sessions_patches_are_well_formed(captured, tmp_path, name):
    from tests.test_captured_store import SESSIONS

    [truth] = (one for one in SESSIONS if one["name"] == name)
    ran = captured.run("recover", "--session", truth["session_id"])
    listed = ran.out and Folder(tmp_path).git("apply", "--numstat", stdin=ran.out)
    for change in truth["files_changed"]:
        assert change["path"].removeprefix(f"{truth['cwd']}/") in listed + ran.err


TEXTS = st.none() | st.text("ab \t\n\r", max_size=30)


@settings(max_examples=40)
@given(TEXTS, TEXTS, st.sampled_from(["a.txt", "a b/é.txt"]), st.integers(1, 3))
def test_git_applies_every_diff(tmp_path_factory, before, after, name, context):
    folder = Folder(tmp_path_factory.mktemp("apply"))
    if before is not None:
        folder.put(name, before)
    if before != after:
        folder.git("apply", stdin=git_diff(name, before, after, context))
    assert folder.files() == ({} if after is None else {name: after.encode()})
