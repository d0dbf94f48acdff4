"""Active time and tokens."""

import random
from collections import Counter
from datetime import datetime, timedelta

import pytest

NOON = datetime(2025, 12, 3, 12).astimezone()
FIELDS = ("input", "output", "cache_read", "cache_write")


def respond(session, name, fresh, output, cache_read=0, cache_write=0, model="opus"):
    usage = {"input_tokens": fresh, "output_tokens": output}
    usage |= {"cache_read_input_tokens": cache_read, "cache_creation_input_tokens": cache_write}
    session.reply("They are summed.", {"id": f"msg_{name}", "model": model, "usage": usage})


def usage(machine, by, *fields):
    items = machine.items("usage", "--when", "all", "--by", by)
    return {item["name"]: [item[field] for field in fields] for item in items}


def test_active_time_leaves_out_long_pauses_in_every_answer(machine):
    session = machine.session(at=NOON)
    for pause in (0, 2, 180):
        session.wait(minutes=pause).user("Add another report")
        session.wait(minutes=2).reply("It is added.")
    session.wait(minutes=6).turn("Thanks")
    asks = [("summary", session.id), ("briefing", "2025-12-03"), ("usage", "--when", "all")]
    assert [machine.items(*ask)[0]["active_seconds"] for ask in asks] == [480] * 3


def test_subagents_side_by_side_add_their_tokens_but_no_time(machine):
    session = machine.session(at=NOON)
    session.user("Review both modules")
    for name in ("a1", "a2"):
        agent = session.subagent(name)
        agent.user("Review one")
        respond(agent.wait(minutes=4), name, 10, 5)
    respond(session.wait(minutes=4), "main", 1, 1)
    assert usage(machine, "project", "active_seconds", "output") == {"shop": [240, 11]}


def test_the_rows_of_one_response_count_once_even_across_appends(machine):
    session = machine.session()
    session.user("Explain the totals")
    respond(session, "a", 10, 1, 2000, 300)
    respond(session, "a", 10, 40, 2000, 300)
    assert usage(machine, "project", *FIELDS) == {"shop": [10, 40, 2000, 300]}
    respond(session, "a", 10, 95, 2000, 0)
    respond(session, "b", 7, 20, 2300, 50)
    assert usage(machine, "project", *FIELDS) == {"shop": [17, 115, 4300, 350]}


def test_a_response_that_ends_after_an_append_stays_in_its_quarter_of_an_hour(machine):
    session = machine.session(at=NOON)
    session.user("Explain the totals")
    respond(session.wait(minutes=14), "a", 10, 1)
    assert usage(machine, "project", "output") == {"shop": [1]}
    respond(session.wait(minutes=2), "a", 10, 95)
    assert usage(machine, "project", "output") == {"shop": [95]}


@pytest.mark.parametrize("seed", range(3))
def test_a_period_holds_just_its_responses_wherever_it_cuts_the_hour(machine, seed):
    chance, session, minute, outputs = random.Random(seed), machine.session(at=NOON), 0, {}
    session.user("Explain the totals")
    for number in range(40):
        minute += (pause := chance.randint(1, 4))
        outputs[minute] = chance.choice(["opus", "haiku"]), chance.randint(1, 500)
        model, output = outputs[minute]
        respond(session.wait(minutes=pause), number, 1, output, model=model)
        if chance.random() < 0.2:
            machine.items("sessions")
    session.fork().wait(days=2).turn("And the tax?")
    for _ in range(8):
        first, last = sorted(chance.sample(range(minute + 5), 2))
        ends = (f"{NOON + timedelta(minutes=m):%Y-%m-%d %H:%M}" for m in (first, last))
        expected = Counter()
        for model, output in (outputs[m] for m in outputs if first <= m <= last):
            expected[model] += output
        items = machine.items("usage", "--when", "..".join(ends), "--by", "model")
        assert {item["name"]: item["output"] for item in items if item["output"]} == expected


@pytest.mark.parametrize("marked", [True, False])
def test_what_a_fork_copied_stays_its_parents(machine, marked):
    parent = machine.session(at=NOON)
    parent.user("Explain the totals")
    respond(parent.wait(minutes=3), "a", 10, 100)
    child = parent.fork(marked=marked).wait(hours=1)
    child.user("And the tax?")
    respond(child.wait(minutes=1), "b", 7, 20)
    assert usage(machine, "session", "output", "active_seconds") == {
        parent.id: [100, 180],
        child.id: [20, 60],
    }


def test_one_session_is_divided_by_day_branch_and_model(machine):
    session = machine.session(at=NOON)
    session.user("Explain the totals")
    respond(session.wait(minutes=3), "a", 1, 100)
    session.wait(days=1).envelope["gitBranch"] = "tax"
    session.user("And the tax?")
    respond(session.wait(minutes=1), "b", 1, 20, model="haiku")
    names = {"day": ("2025-12-03", "2025-12-04"), "branch": ("main", "tax")}
    for by, (first, second) in {**names, "model": ("opus", "haiku")}.items():
        assert usage(machine, by, "output", "active_seconds") == {
            first: [100, 180],
            second: [20, 60],
        }


def test_dollars_are_only_those_that_the_client_recorded(machine):
    priced, unpriced = (machine.session(at=NOON).turn("Explain the totals") for _ in range(2))
    priced.raw({"type": "cost-state", "sessionId": priced.id, "totalCostUSD": 1.25})
    assert usage(machine, "session", "dollars") == {priced.id: [1.25], unpriced.id: [None]}
    assert "$1.25 for 1 of 2" in machine.text("usage", "--when", "all")


def test_a_hidden_project_adds_nothing(machine):
    for name in ("shop", "payroll"):
        session = machine.session(f"/work/{name}")
        session.user("Explain the totals")
        respond(session, name, 1, 100)
    machine.configure('exclude = ["payroll"]')
    assert usage(machine, "model", "output") == {"opus": [100]}
