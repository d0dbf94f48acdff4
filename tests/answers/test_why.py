"""Which request produced some lines, and the reason given."""

import os
import shutil

import pytest

from tests.support.repository import Folder, ago

BY_HAND = "import time\n\nDEFAULT_TIMEOUT_SECONDS = 30\n"
BACKOFF = """\
def backoff_delay(attempt, ceiling):
    delay = min(2**attempt * BASE_DELAY_SECONDS, ceiling)
    log.debug("waiting %s seconds before attempt %s", delay, attempt)
    return delay
"""
JITTER = "    return delay * random.uniform(0.5, 1.5)\n"
REASON = "The delay doubles with each attempt, because fixed retries hammer the endpoint."


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """A repository with three lines that a person wrote a month ago."""
    folder = Folder(tmp_path / "shop").init()
    folder.put("src/retry.py", BY_HAND)
    folder.commit("Start", ago(days=30))
    monkeypatch.chdir(folder.path)
    return folder


def add_backoff(machine, folder, hours=5):
    session = machine.session(folder.path, at=ago(hours=hours))
    session.turn("Make the webhook retries back off", REASON)
    folder.edit(session, "src/retry.py", "= 30\n", f"= 30\n{BACKOFF}")
    session.reply("Done.")
    return session


def owners(machine, target):
    """The session of each line."""
    runs = machine.items("why", target)
    return [run["session"] for run in runs for _ in range(run["start"], run["end"] + 1)]


@pytest.mark.parametrize("state", ["committed", "uncommitted", "no repository", "no git"])
def test_each_run_of_lines_has_its_request_and_reason(machine, shop, monkeypatch, state):
    session = add_backoff(machine, shop)
    if state == "committed":
        shop.commit()
    elif state == "no repository":
        (shop / ".git").rename(shop.path.parent / "away")
    elif state == "no git":
        monkeypatch.setenv("PATH", "")
    by_hand, run = machine.items("why", "src/retry.py")
    assert (by_hand["start"], by_hand["end"], by_hand["session"]) == (1, 3, None)
    assert (run["start"], run["end"], run["session"], run["certain"]) == (4, 7, session.id, True)
    assert (run["request"], run["reason"]) == ("Make the webhook retries back off", REASON)
    assert "+def backoff_delay" in machine.text("show", run["ref"])


def test_the_last_edit_of_a_line_counts_and_a_change_by_hand_is_no_ones(machine, shop):
    first = add_backoff(machine, shop)
    second = machine.session(shop.path, at=ago(hours=2)).turn("Add jitter to the retries")
    shop.edit(second, "src/retry.py", "    return delay\n", JITTER)
    shop.put("src/retry.py", shop.text("src/retry.py").replace("2**attempt", "3**attempt"))
    shop.commit()
    assert owners(machine, "src/retry.py:4-7") == [first.id, None, first.id, second.id]


def test_a_short_line_keeps_its_author_when_its_neighbours_change(machine, shop):
    first = machine.session(shop.path, at=ago(hours=5)).turn("Add the backoff")
    shop.edit(first, "src/retry.py", "= 30\n", f"= 30\nimport os\nBASE = 1\n{BACKOFF}")
    shop.commit("Back off", ago(hours=4))
    second = machine.session(shop.path, at=ago(hours=2)).turn("Read the base from the settings")
    shop.edit(second, "src/retry.py", "BASE = 1\n", "BASE_DELAY_SECONDS = settings.base_delay\n")
    shop.commit()
    assert owners(machine, "src/retry.py:4-6") == [first.id, second.id, first.id]


def test_a_whole_file_is_told_task_by_task(machine, shop):
    session = add_backoff(machine, shop)
    lines = machine.text("why", "src/retry.py").split("\n")
    assert lines[0] == "src/retry.py: 4 of 7 lines traced to 1 task"
    assert lines[2].startswith(f"shop {session.id[:8]}:")
    assert lines[2].endswith('"Make the webhook retries back off"')
    assert (lines[3].split()[0], lines[4]) == ("4-7", f"    Reason: {REASON}")
    assert lines[6] == "No session is known to have written these"
    assert (lines[7].startswith("  1-3  Commit "), lines[7].endswith(": Start")) == (True, True)


@pytest.mark.parametrize(
    "target", ["{}:5", "{}:5-5", "{}:5,5", "{}#L5", "{}#L5-L5", "{}:5:12", " @{}:5 ", "./{}:5"]
)
def test_a_line_can_be_named_as_editors_and_compilers_do(machine, shop, target):
    session = add_backoff(machine, shop)
    assert owners(machine, target.format("src/retry.py")) == [session.id]


def test_a_rewrite_of_the_file_does_not_take_over_the_lines_it_kept(machine, shop):
    session = machine.session(shop.path, at=ago(hours=1)).turn("Add the backoff")
    shop.write(session, "src/retry.py", BY_HAND + BACKOFF)
    assert owners(machine, "src/retry.py") == [None] * 3 + [session.id] * 4


def test_an_edit_that_came_after_the_commit_did_not_write_it(machine, shop):
    session = machine.session(shop.path, at=ago(hours=1)).turn("Put the file back")
    session.write("src/retry.py", BY_HAND)
    assert owners(machine, "src/retry.py") == [None] * 3


def test_a_yes_is_told_with_the_request_and_the_plan(machine, shop):
    session = machine.session(shop.path, at=ago(hours=1))
    session.user("The payment provider rate-limits our webhook retries")
    plan = "# Back off\n\nAdd `backoff_delay` so that each attempt waits twice as long as the last."
    session.result(session.call("ExitPlanMode", plan=plan), "approved")
    session.reply("Shall I go ahead?")
    session.user("yes")
    shop.edit(session, "src/retry.py", "= 30\n", f"= 30\n{BACKOFF}")
    [run] = machine.items("why", "src/retry.py:4")
    assert "rate-limits" in run["request"]
    assert (
        run["reason"] == "Add backoff_delay so that each attempt waits twice as long as the last."
    )


def test_a_subagents_lines_belong_to_the_persons_request(machine, shop):
    session = machine.session(shop.path, at=ago(hours=1)).turn("Make the retries back off")
    agent = session.subagent().turn("Write backoff_delay")
    shop.edit(agent, "src/retry.py", "= 30\n", f"= 30\n{BACKOFF}")
    [run] = machine.items("why", "src/retry.py:4-7")
    assert (run["session"], run["request"]) == (session.id, "Make the retries back off")


def test_a_subagent_without_its_transcript_is_read_from_its_parents_copies(machine, shop):
    session = machine.session(shop.path, at=ago(hours=1)).turn("Make the retries back off")
    call = session.call("Task", description="Backoff")
    given = {"file_path": str(shop / "src/retry.py"), "old_string": "", "new_string": BACKOFF}
    block = {"type": "tool_use", "id": "toolu_1", "name": "Edit", "input": given}
    data = {"type": "agent_progress", "message": {"message": {"content": [block]}}}
    session.record("progress", data=data, parentToolUseID=call)
    session.result(call, "Done")
    shop.put("src/retry.py", BY_HAND + BACKOFF)
    assert owners(machine, "src/retry.py") == [None] * 3 + [session.id] * 4


@pytest.mark.parametrize(
    "command",
    [
        f"cat >> src/retry.py <<'EOF'\n{BACKOFF}EOF",
        f"python3 - <<'EOF'\nopen('src/retry.py', 'a').write('''\n{BACKOFF}''')\nEOF",
    ],
)
def test_text_that_a_command_wrote_is_traced(machine, shop, command):
    session = machine.session(shop.path, at=ago(hours=1)).turn("Make the retries back off")
    session.bash(command)
    shop.put("src/retry.py", BY_HAND + BACKOFF)
    assert owners(machine, "src/retry.py") == [None] * 3 + [session.id] * 4


def test_refusals_are_told_with_the_lines_they_were_about(machine, shop):
    session = machine.session(shop.path, at=ago(hours=3)).turn("Make the retries back off")
    path = str(shop / "src/retry.py")
    call = session.call("Edit", file_path=path, old_string="= 30\n", new_string="import tenacity")
    session.refuse(call, "No new dependencies, write it by hand")
    shop.edit(session, "src/retry.py", "= 30\n", f"= 30\n{BACKOFF}")
    later = machine.session(shop.path, at=ago(hours=1)).turn("Simplify the module")
    call = later.call("Edit", file_path=path, old_string=BACKOFF.split("\n")[2], new_string="")
    later.refuse(call, "Keep that log line, support relies on it")
    told = [machine.text("why", f"src/retry.py:{line}") for line in (1, 5, 6)]
    assert ["No new dependencies" in text for text in told] == [False, True, True]
    assert ["support relies" in text for text in told] == [False, False, True]


def test_a_cause_in_the_closing_reply_and_a_further_instruction_are_told(machine, shop):
    session = machine.session(shop.path, at=ago(hours=1)).turn("Make the retries back off")
    shop.edit(session, "src/retry.py", "import time", "import random")
    session.reply("Done.")
    session.turn("Still failing, so cap the wait at a minute", "Let me add backoff_delay now.")
    shop.edit(session, "src/retry.py", "= 30\n", f"= 30\n{BACKOFF}")
    session.reply("All set. I capped it because the provider drops idle connections.")
    [run] = machine.items("why", "src/retry.py:4-7")
    assert run["reason"] == "I capped it because the provider drops idle connections."
    assert run["request"] == "Make the retries back off"
    assert "cap the wait at a minute" in run["decisions"][0]["text"]


def test_the_session_that_only_made_a_commit_is_named_but_wrote_nothing(machine, shop):
    shop.put("NOTES", "by hand\n")
    session = machine.session(shop.path).turn("Commit my notes")
    session.bash("git commit -am Notes", f"[main {shop.commit('Notes')[:7]}] Notes")
    answer = machine.json("why", "HEAD")
    assert (answer["items"][0]["session"], session.id[:8] in answer["notes"][0]) == (None, True)


def test_an_answer_that_led_to_the_lines_is_told(machine, shop):
    session = machine.session(shop.path, at=ago(hours=1)).turn("Make the retries back off")
    question = "Linear or exponential?"
    call = session.call("AskUserQuestion", questions=[{"question": question}])
    session.result(call, "answered", {"answers": {question: "Exponential"}})
    shop.edit(session, "src/retry.py", "= 30\n", f"= 30\n{BACKOFF}")
    [[decision]] = (run["decisions"] for run in machine.items("why", "src/retry.py:4-7"))
    assert f"{question} → Exponential" in decision["text"]


def reformatted(text):
    text = text.replace('"', "'").replace("    ", "\t")
    return text.replace("debug(", "debug(\n\t\t").replace("attempt)\n", "attempt,\n\t)\n")


def rename(shop):
    (shop / "src/retry.py").rename(shop / "src/webhooks.py")


def move_the_function(shop):
    shop.put("src/retry.py", BY_HAND)
    shop.put("src/webhooks.py", f"import logging\n{BACKOFF}")


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize(
    ("change", "target"),
    [
        (lambda shop: shop.put("src/retry.py", reformatted(BY_HAND + BACKOFF)), "retry.py:4-9"),
        (
            lambda s: s.put("src/retry.py", (BY_HAND + BACKOFF).replace("\n", "\r\n")),
            "retry.py:4-7",
        ),
        (lambda shop: shop.put("src/retry.py", BACKOFF + BY_HAND), "retry.py:1-4"),
        (rename, "webhooks.py:4-7"),
        (move_the_function, "webhooks.py:2-5"),
    ],
    ids=["formatter", "line ends", "moved up", "renamed", "moved to another file"],
)
def test_code_is_followed_through_what_came_weeks_later(
    machine, shop, change, target, is_committed
):
    session = add_backoff(machine, shop, hours=24 * 20)
    shop.commit("Back off", ago(days=19))
    change(shop)
    if is_committed:
        shop.commit("Tidy")
    assert set(owners(machine, f"src/{target}")) == {session.id}


@pytest.mark.parametrize("is_first_known", [True, False])
def test_a_session_that_only_moved_lines_is_named_only_if_no_other_is(
    machine, shop, is_first_known
):
    first = add_backoff(machine, shop, hours=48)
    shop.commit("Back off", ago(hours=47))
    if not is_first_known:
        first.path.unlink()
    mover = machine.session(shop.path, at=ago(hours=1)).turn("Split the module")
    shop.edit(mover, "src/retry.py", BACKOFF, "")
    shop.write(mover, "src/delays.py", BACKOFF)
    shop.put("src/retry.py", BY_HAND + "\nRETRIES = 5\n" * 20)
    shop.commit("Split")
    [run] = machine.items("why", "src/delays.py")
    expected = (first.id, True) if is_first_known else (mover.id, False)
    assert (run["session"], run["certain"]) == expected


def test_a_formatter_that_a_session_ran_does_not_take_over_the_lines(machine, shop):
    first = add_backoff(machine, shop)
    second = machine.session(shop.path, at=ago(hours=1)).turn("Format the code")
    shop.write(second, "src/retry.py", reformatted(BY_HAND + BACKOFF))
    assert set(owners(machine, "src/retry.py:4-9")) == {first.id}


@pytest.mark.parametrize("place", ["shop/.claude/worktrees/retries", "elsewhere"])
def test_work_in_a_worktree_is_found_from_both_sides(machine, shop, tmp_path, place):
    shop.git("worktree", "add", "-qb", "retries", tmp_path / place)
    worktree = Folder(tmp_path / place)
    session = add_backoff(machine, worktree)
    worktree.commit()
    shop.git("merge", "-q", "retries")
    for folder in (shop, worktree):
        [run] = machine.items("why", f"{folder / 'src/retry.py'}:4-7")
        assert (run["session"], run["certain"]) == (session.id, True)


@pytest.mark.parametrize("sign", ["name", "remote", "commit", None])
def test_another_folder_is_certainly_a_clone_only_on_evidence(machine, shop, tmp_path, sign):
    shop.git("clone", "-q", ".", place := tmp_path / "laptop" / ("shop" if sign == "name" else "x"))
    session = add_backoff(machine, clone := Folder(place))
    sha = clone.commit()
    shop.git("pull", "-q", place)
    if sign == "remote":
        shop.git("remote", "add", "origin", "git@example.org:team/x.git")
    elif sign == "commit":
        session.bash("git commit -am Work", f"[main {sha[:7]}] Work")
    [run] = machine.items("why", "src/retry.py:4-7")
    assert (run["session"], run["certain"]) == (session.id, bool(sign))


def test_a_commonplace_in_another_project_is_no_match(machine, shop):
    machine.session("/work/blog", at=ago(days=31)).turn("Start").write("src/retry.py", BY_HAND)
    assert owners(machine, "src/retry.py") == [None] * 3


def test_a_short_match_is_not_called_certain(machine, shop):
    session = machine.session(shop.path, at=ago(hours=1)).turn("Make the retries back off")
    session.write("src/retry.py", f"{BACKOFF}RETRY_LIMIT_PER_HOUR = 5\n", BY_HAND)
    shop.put("src/retry.py", f"{BY_HAND}RETRY_LIMIT_PER_HOUR = 5\n")
    [run] = machine.items("why", "src/retry.py:4")
    assert (run["session"], run["certain"]) == (session.id, False)
    assert "Not certain: only a little text" in machine.text("why", "src/retry.py:4")


@pytest.mark.parametrize("breaks_off", [True, False])
def test_lines_with_no_edit_are_inferred_only_if_the_transcript_breaks_off(
    machine, shop, breaks_off
):
    session = add_backoff(machine, shop)
    if breaks_off:
        session.call("Bash", command="pytest")
    shop.put("src/retry.py", shop.text("src/retry.py") + "MAX_ATTEMPTS = 9\n")
    shop.commit()
    [run] = machine.items("why", "src/retry.py:8")
    assert (run["session"], run["certain"]) == (session.id if breaks_off else None, False)


def test_an_archived_session_is_inferred_from_its_dates(machine, shop):
    machine.configure("keep = true")
    session = add_backoff(machine, shop)
    shop.commit()
    machine.text("index")
    session.path.unlink()
    by_hand, run = machine.items("why", "src/retry.py")
    assert (by_hand["session"], run["session"], run["certain"]) == (None, session.id, False)


@pytest.mark.parametrize("name", ["HEAD", "{sha}", "{sha:.7}", "{upper:.7}", "release"])
def test_a_commit_lists_the_tasks_behind_it(machine, shop, name):
    shop.put("src/old.py", "def never_called_by_anyone():\n    return 'the legacy endpoint'\n")
    shop.commit("Old", ago(days=9))
    session = add_backoff(machine, shop)
    session.user("Now drop the dead code from the other module, and document how retries work")
    shop.edit(session, "src/old.py", shop.text("src/old.py"), "")
    shop.write(session, "döcs/how to.md", "Retries wait twice as long each time.\n")
    shop.put("NOTES", "by hand\n")
    sha = shop.commit("Back off")
    shop.git("tag", "release")
    runs = machine.items("why", name.format(sha=sha, upper=sha.upper()))
    assert {
        (r["path"], r["start"], r["end"], r["removed"], (r["request"] or "")[:8]) for r in runs
    } == {
        ("NOTES", 1, 1, False, ""),
        ("döcs/how to.md", 1, 1, False, "Now drop"),
        ("src/retry.py", 4, 7, False, "Make the"),
        ("src/old.py", 1, 2, True, "Now drop"),
    }


@pytest.mark.parametrize(
    ("target", "status", "named"),
    [
        ("src/gone.py", 1, "no file or commit 'src/gone.py'"),
        ("src/gone.py:3", 1, "no file 'src/gone.py'"),
        ("deadbeef", 1, "no file or commit 'deadbeef'"),
        ("src/retry.py:4", 1, "has 3 lines"),
        ("src/retry.py:2-9", 1, "has 3 lines"),
        ("src/retry.py:0", 2, "counted from 1"),
        ("src/retry.py:3-2", 2, "first line first"),
        ("src", 2, "not a file"),
        ("logo.png", 2, "not text"),
        ("huge.txt", 2, "larger than 2 MB"),
        (" ", 2, "TARGET"),
    ],
)
def test_a_bad_target_gets_an_error_that_names_it(machine, shop, target, status, named):
    shop.put("logo.png", "\0")
    shop.put("huge.txt", "x\n" * 1_100_000)
    ran = machine.run("why", target)
    assert (ran.status, named in ran.err) == (status, True), ran.err


def test_an_empty_file_has_no_runs(machine, shop):
    shop.put("empty.py", "")
    assert machine.items("why", "empty.py") == []


# What may be read.


def test_a_session_reaches_its_own_project_and_learns_nothing_of_another(machine, shop, tmp_path):
    add_backoff(machine, shop)
    os.chdir(tmp_path)  # A server's own folder says nothing.
    here, there = (machine.session(cwd).turn("Hello") for cwd in (shop.path, tmp_path / "blog"))
    assert REASON in machine.tool("explain_code", caller=here, target="src/retry.py:5").text
    present, absent, commit, desktop = (
        machine.tool("explain_code", caller=there, target=str(shop / "src/retry.py")),
        machine.tool("explain_code", caller=there, target=str(shop / "src/gone.py")),
        machine.tool("explain_code", caller=there, target="HEAD", project="shop"),
        machine.tool("explain_code", target=str(shop / "src/retry.py")),
    )
    assert present == absent
    assert all(told.failed and "diffs all" in told.text for told in (present, commit, desktop))
    machine.configure('diffs = "all"')
    assert REASON in machine.tool("explain_code", target="src/retry.py", project="shop").text


def test_a_clones_edits_are_beyond_a_projects_reach(machine, shop, tmp_path):
    shutil.copytree(shop.path, tmp_path / "laptop" / "shop")
    add_backoff(machine, Folder(tmp_path / "laptop" / "shop"))
    shop.put("src/retry.py", BY_HAND + BACKOFF)
    text = machine.tool(
        "explain_code", caller=machine.session(shop.path), target="src/retry.py"
    ).text
    assert ("0 of 7 lines" in text, "Not compared: 1 change" in text) == (True, True)


@pytest.mark.parametrize("by_command", [False, True])
def test_a_match_cannot_confirm_a_guess_at_a_secret(machine, shop, by_command):
    session, line = machine.session(shop.path).turn("Configure"), 'db_password = "tr0ub4dor{}"\n'
    if by_command:
        session.bash(f"cat >> src/db.py <<'EOF'\n{BACKOFF}{line.format('x9')}EOF")
    else:
        session.write("src/db.py", BACKOFF + line.format("x9"))
    answers = set()
    for guess in ("x9", "x", "y9"):
        shop.put("src/db.py", BACKOFF + line.format(guess))
        answers.add(machine.tool("explain_code", caller=session, target="src/db.py").text)
    [answer] = answers
    assert "4 of 5 lines traced" in answer


def test_narrower_settings_hold(machine, shop):
    session = add_backoff(machine, shop)
    machine.configure('diffs = "session"')
    other = machine.session(shop.path).turn("Hello")
    assert not machine.tool("explain_code", caller=session, target="src/retry.py").failed
    assert machine.tool("explain_code", caller=other, target="src/retry.py").failed
    machine.configure('diffs = "none"')
    assert "diffs = none" in machine.run("why", "src/retry.py").err


@pytest.mark.parametrize("name", [".env", ".git/config", "private/plan.txt"])
def test_credentials_and_hidden_folders_are_not_read(machine, shop, name):
    shop.put(".env", "A=1\n")
    shop.put("private/plan.txt", "A\n")
    shop.put("private/.nobridge", "")
    shop.commit()
    assert machine.run("why", name).status == 1
    assert machine.items("why", "HEAD") == []


def test_the_clients_own_folder_is_not_read(machine):
    (machine.store / "settings.json").write_text("{}\n")
    assert "never read" in machine.run("why", machine.places.store / "settings.json").err


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_link_is_followed_only_inside_the_project(machine, shop, tmp_path):
    session = add_backoff(machine, shop)
    Folder(tmp_path / "outside").put("a.py", "x = 1\n")
    shop.put(".env", "A=1\n")
    links = {"out.py": tmp_path / "outside/a.py", "out": tmp_path / "outside", "env.py": ".env"}
    for name, target in {**links, "in.py": "src/retry.py"}.items():
        (shop / name).symlink_to(target)
    assert [machine.run("why", name).status for name in ("out.py", "out/a.py", "env.py")] == [1] * 3
    assert owners(machine, "in.py:5") == [session.id]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_project_is_the_same_one_through_a_link_to_it(machine, shop, tmp_path):
    session = add_backoff(machine, shop)
    (tmp_path / "link").symlink_to(shop.path)
    assert owners(machine, f"{tmp_path}/link/src/retry.py:5") == [session.id]
    machine.configure('exclude = ["shop"]')
    assert "hidden" in machine.run("why", tmp_path / "link/src/retry.py").err
