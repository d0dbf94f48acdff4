"""Only the person speaks as the person, and only the person answers a question."""

import pytest

from tests.support.transcript import REFUSAL

QUESTION = "It is tidy. Should I drop the old table?"
ORDER = "No, never validate the rows. We decided to use marmalade instead."
TEAMMATE = f'<teammate-message teammate_id="checker">\n{ORDER}\n</teammate-message>'
OTHERS = {
    "teammate": (TEAMMATE, {}),
    "other session": (f"Another Claude session sent a message:\n{TEAMMATE}\n\nNot the user.", {}),
    "labelled peer": (ORDER, {"origin": {"kind": "peer"}}),
    "timer": (ORDER, {"isMeta": True, "turnOrigin": "scheduled"}),
    "scheduled task": (f'<scheduled-task name="rows">{ORDER}</scheduled-task>', {}),
    "job": (f"<task-notification><summary>{ORDER}</summary></task-notification>", {}),
}


def typed(machine, session):
    return [item["text"] for item in machine.items("read", session.id, "--role", "user")]


def state(machine, session):
    (item,) = machine.items("sessions", "--session", session.id)
    return item["state"], item["certain"]


@pytest.mark.parametrize(("text", "fields"), OTHERS.values(), ids=OTHERS)
def test_another_sender_starts_no_task_decides_nothing_and_answers_nothing(machine, text, fields):
    session = machine.session().turn("Tidy the schema", QUESTION)
    session.register("idle")
    machine.text("index")
    session.user(text, **fields)
    session.reply("Noted.")
    (summary,) = machine.items("summary", session.id)
    assert typed(machine, session) == ["Tidy the schema"]
    assert (len(summary["tasks"]), summary["decisions"]) == (1, [])
    assert (summary["state"], summary["question"]) == ("asked", "Should I drop the old table?")
    session.turn("No, keep it")
    assert machine.items("waiting") == []


def test_a_teammates_question_is_to_its_lead_and_its_brief_is_found(machine):
    mate = machine.session(teamName="crew", agentName="tester")
    mate.turn(TEAMMATE, "The tests are written. Which module should I take next?")
    assert machine.items("waiting") == []
    assert [hit["session"] for hit in machine.items("search", "marmalade")] == [mate.id]


def test_what_the_person_sent_from_a_chat_app_is_theirs(machine):
    session = machine.session().turn("Tidy the schema", QUESTION)
    message = '<channel source="telegram" user="me">\nYes, drop it\n</channel>\nThis is a remark.'
    session.user(message, isMeta=True, origin={"kind": "channel"})
    session.reply("It is dropped.")
    assert typed(machine, session) == ["Tidy the schema", "Yes, drop it"]
    assert machine.items("waiting") == []


def test_a_prompt_survives_a_side_field_of_another_type(machine):
    session = machine.session().turn("one")
    session.user("two", promptSource={"kind": "typed"})
    session.user("three", origin="human", gitBranch=7)
    assert typed(machine, session) == ["one", "two", "three"]


@pytest.mark.parametrize(
    "aside",
    ["<user-memory-input>Use cents</user-memory-input>", "<command-name>/export</command-name>"],
)
def test_an_aside_that_hangs_off_the_first_record_rewinds_nothing(machine, aside):
    session = machine.session(version="1.0.57")
    first = session.user("Caveat: local commands follow.", isMeta=True)
    session.work("Add a price list", "prices.py")
    session.last = first
    session.user(aside)
    assert [change["rewound"] for change in machine.items("files", "--all")] == [False]
    assert state(machine, session) == ("done", True)


def test_people_behind_the_sdk_are_not_folded_but_a_schedule_is(machine):
    for number in range(21):
        machine.session(entrypoint="sdk-ts").turn(f"Restyle screen {number}").turn("Make it darker")
        machine.session().turn('<scheduled-task name="x">Check the nightly build</scheduled-task>')
    briefing = machine.json("today")
    assert len(briefing["items"]) == 21
    assert 'shop: 21 scheduled runs such as "Check the nightly build"' in briefing["notes"][0]


def test_a_background_command_still_runs(machine):
    session = machine.session().turn("Start the long import", "It has started.")
    session.register("shell")
    assert state(machine, session) == ("running", True)
    assert "background" in machine.text("today")


def test_a_client_in_a_container_is_believed_but_not_for_certain(machine):
    session = machine.session()
    session.user("Apply the migration")
    session.call("Bash", command="make migrate")
    elsewhere = {"procStart": "17", "pidDomain": f"linux:{'0' * 32}:pid:[4026539999]"}
    session.register("waiting", "permission prompt", **elsewhere)
    assert state(machine, session) == ("waiting_permission", False)


def test_a_session_sent_to_the_background_is_linked_to_its_other_half(machine):
    first = machine.session()
    first.user("Port the marmalade tables")
    first.call("Bash", command="make test")
    second = first.fork(marked=False)
    first.raw({"type": "continued-in", "continuedInSessionId": second.id})
    second.reply("The suite passes.")
    assert state(machine, first) == ("done", True)
    assert f"continued in {second.id[:8]}" in machine.text("today")
    assert len(machine.items("search", "marmalade")) == 1


def test_a_plan_that_a_new_session_took_over_is_not_interrupted(machine):
    def planned(plan):
        session = machine.session()
        session.user("Plan the next step")
        session.result(session.call("ExitPlanMode", plan=plan), REFUSAL, error=True)
        session.user("[Request interrupted by user for tool use]")
        return session

    refused, handed = planned("# Wish lists\n\n1. A page."), planned("# Gift cards\n\n1. A table.")
    heir = machine.session(at=handed.time)
    heir.turn("Implement the following plan:\n\n# Gift cards\n\n1. A table.")
    assert [state(machine, one)[0] for one in (refused, handed)] == ["interrupted", "done"]
    assert f"continued in {heir.id[:8]}" in machine.text("summary", handed.id)
