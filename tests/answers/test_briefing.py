"""What waits, and what each session did in the period."""

import os
import shlex
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from readback.transcripts import live


def ago(**amount):
    return datetime.now(UTC) - timedelta(**amount)


def state_of(machine, session):
    (item,) = machine.items("sessions", "--session", session.id)
    return item["state"], item["question"]


def waiting(machine):
    return [item["session"] for item in machine.items("waiting")]


def test_the_briefing_reads_like_this(machine):
    noon = datetime(2025, 12, 3, 12).astimezone()
    session = machine.session("/work/shop", at=noon, session="1a8edab5-0000", gitBranch="fix/retry")
    session.user("Back off the webhook retries")
    session.time += timedelta(minutes=4)
    session.edit("hooks.py", "a\nb", "c")
    session.refuse(session.call("Write", file_path="/work/shop/Makefile", content="x"), "not now")
    session.bash("git commit -am Retry", "[fix/retry 8de155b] Retry")
    session.time += timedelta(minutes=71)
    session.bash("gh pr create", "https://example.org/shop/pull/88")
    session.reply("Retries now back off up to 60 s.")
    headline, rest = machine.text("briefing", "2025-12-03").split("\n", 1)
    assert headline.startswith("Wed 3 Dec 2025 (")
    assert headline.endswith("): 1 project, 1 session, none waiting on you")
    assert rest == (
        "\nshop (fix/retry), 4 min\n"
        "  1a8edab5  12:00-13:15  Back off the webhook retries\n"
        "            - Retries now back off up to 60 s. 1 file (+1 -2), 1 commit, PR #88\n"
    )


def test_a_session_across_midnight_gives_each_day_its_own_work(machine):
    session = machine.session(at=datetime(2025, 12, 3, 23, 50).astimezone())
    session.work("Write the importer", "importer.py", reply="The importer is written.")
    session.time += timedelta(days=1, minutes=20)
    session.work("Write the exporter", "exporter.py", reply="The exporter is written.")
    days = [machine.items("briefing", f"2025-12-0{day}") for day in (3, 4, 5)]
    assert [[(i["goal"], i["outcome"], i["files"]) for i in day] for day in days] == [
        [("Write the importer", "The importer is written.", ["/work/shop/importer.py"])],
        [],
        [("Write the exporter", "The exporter is written.", ["/work/shop/exporter.py"])],
    ]


def test_a_file_touched_today_with_old_messages_is_neither_todays_nor_waiting(machine):
    session = machine.session(at=ago(weeks=3)).turn("Cap the retries", "Should the cap be 5?")
    session.time = ago(seconds=1)
    session.user("<command-name>/exit</command-name>")
    session.raw({"type": "ai-title", "aiTitle": "Retry cap"})
    assert machine.items("today") == waiting(machine) == []


def test_a_permission_prompt_a_running_tool_and_a_crash_are_told_apart(machine):
    session = machine.session(at=ago(days=9))
    session.user("Migrate")
    session.call("Bash", command="sh migrate.sh")
    assert state_of(machine, session) == ("cut_off", None)
    session.register("busy")
    assert state_of(machine, session) == ("running", None)
    session.register("waiting", "permission prompt")
    assert state_of(machine, session) == ("waiting_permission", "sh migrate.sh")
    assert "permission prompt for under a minute: sh migrate.sh" in machine.text("today")
    session.register("waiting", "permission prompt", started=ago(days=9).timestamp() * 1000)
    assert state_of(machine, session) == ("cut_off", None), "the pid was given out again"


def test_a_subagents_permission_prompt_names_the_subagents_command(machine):
    session = machine.session()
    session.user("Delegate")
    session.bash("npm run dev", backgroundTaskId="b1")
    session.call("Agent", description="Clean up")
    session.subagent().call("Bash", command="rm -r build")
    session.register("waiting", "permission prompt")
    assert state_of(machine, session) == ("waiting_permission", "rm -r build")


@pytest.mark.skipif(sys.platform != "linux", reason="procStart is a Linux clock")
def test_on_linux_a_process_is_known_by_its_start_tick():
    with open("/proc/self/stat") as file:
        tick = int(file.read().rpartition(")")[2].split()[19])
    alive = [
        live.is_alive(live.Process(os.getpid(), "s", proc_start=str(t))) for t in (tick, tick - 1)
    ]
    assert alive == [True, False]


@pytest.mark.parametrize(
    ("reply", "state"),
    [
        ("Done. Anything else?", "done"),
        ("Done. Should the cap be configurable?", "asked"),
        ("Anything else, or should I drop the table?", "asked"),
        ("There are two. Let me know which option you prefer.", "asked"),
        ("Done. Let me know if it breaks.", "done"),
        ("See http://x/y?", "done"),
    ],
)
def test_a_closing_courtesy_is_not_waiting(machine, reply, state):
    assert state_of(machine, machine.session().turn("Cap the retries", reply))[0] == state


def test_a_closed_sessions_question_waits_three_days_or_until_a_fork_carries_on(machine):
    old, recent, still_open = (
        machine.session(at=ago(days=days)).turn("Cap the retries", "Should the cap be 5?")
        for days in (4, 2, 20)
    )
    still_open.register("idle")
    assert waiting(machine) == [recent.id, still_open.id]
    assert [item["session"] for item in machine.items("today")] == [recent.id, still_open.id]
    recent.fork().turn("Yes, 5")
    assert waiting(machine) == [still_open.id]
    assert state_of(machine, old)[0] == "asked"


@pytest.mark.skipif(os.name != "posix", reason="runs sh")
def test_the_resume_command_keeps_an_odd_folder_name_as_text(machine, tmp_path):
    (folder := tmp_path / 'it\'s a $(touch x) "dir"').mkdir()
    session = machine.session(folder).turn("Cap the retries", "Should the cap be 5?")
    command = machine.items("waiting")[0]["resume"]
    assert shlex.split(command) == ["cd", str(folder), "&&", "claude", "--resume", session.id]
    ran = subprocess.run(
        ["sh", "-c", command.replace("claude", "pwd; :")],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert ran.stdout == f"{folder}\n"


def test_a_batch_of_headless_sessions_is_one_line_and_a_small_index(machine):
    for number in range(25):
        machine.session("/work/batch", entrypoint="sdk-cli").turn(f"Grade essay {number} " * 20_000)
    mine = machine.session().turn("Tune the grader")
    briefing = machine.json("today")
    assert [item["session"] for item in briefing["items"]] == [mine.id]
    assert briefing["notes"][0].startswith("batch: 25 headless sessions")
    assert len(machine.stored_bytes()) < 1_000_000


def test_a_busy_week_shows_what_waits_and_every_project_on_its_first_page(machine):
    for number in range(90):
        machine.session("/work/busy").turn(
            f"Work on gadget {number} " * 9, "It is all done now. " * 9
        )
    for name in ("alpha", "beta"):
        machine.session(f"/work/{name}", at=ago(days=5)).turn(f"Look after {name}")
    machine.session("/work/gamma", at=ago(days=1)).turn("Cap the retries", "Should the cap be 5?")
    text = machine.tool("get_briefing", when="week").text
    assert len(text.encode()) < 9_200
    assert text.index("Should the cap be 5?") < text.index("Look after alpha")
    assert "Look after beta" in text


def test_projects_that_share_a_name_are_told_apart(machine):
    for owner in ("ours", "theirs"):
        machine.session(f"/{owner}/cli").turn("Tune the parser")
    text = machine.text("today")
    assert "\nours/cli (main)" in text
    assert "\ntheirs/cli (main)" in text


def test_with_no_history_it_says_where_it_looked(machine):
    assert str(machine.places.store / "projects") in machine.text("today")


def test_edits_that_were_rewound_are_not_part_of_the_work(machine):
    session = machine.session().turn("Add a price list")
    before_the_detour = session.last
    session.user("Try it in euros")
    session.write("euros.py", "TEA = 3\n")
    session.last = before_the_detour
    session.user("Try it in pounds")
    session.write("pounds.py", "TEA = 2\n")
    session.reply("It is in pounds.")
    assert machine.items("briefing", "all")[0]["files"] == ["/work/shop/pounds.py"]
