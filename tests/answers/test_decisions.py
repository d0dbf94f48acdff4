"""Decisions, read from the exchange, and which of them still stand."""

import json

import pytest

OPTIONS = (
    "There are two ways:\n\nA) Keep the baskets in Redis\nB) Keep them in a cookie\n\nWhich one?"
)
OFFER = "Baskets vanish on each restart. They could live in Redis. Want me to do that?"


def decisions(machine, session):
    return [one["text"] for one in machine.items("summary", session.id)[0]["decisions"]]


def superseded(machine, session):
    return [one["superseded"] for one in machine.items("summary", session.id)[0]["decisions"]]


def choose(session, *choices):
    for choice in choices:
        session.wait(seconds=1).work(choice, "settings.py")
    return session


@pytest.mark.parametrize("yes", ["yes", "Sí, hazlo", "好", "haan"])
def test_a_proposal_is_a_decision_once_it_is_agreed_and_carried_out(machine, yes):
    session = machine.session().turn("Why do baskets vanish?", OFFER)
    machine.text("index")
    session.user(yes)
    assert decisions(machine, session) == []
    session.wait(seconds=5).edit("baskets.py")
    assert decisions(machine, session) == [f'user (agreed): "{OFFER} → {yes}"']
    (hit,) = machine.items("search", "kind:decision Redis")
    said = machine.items("read", session.id, "--role", "user")[1]
    assert hit["time"] == said["time"]
    assert machine.items("read", hit["ref"], "--limit", 1)[0]["text"] == yes


@pytest.mark.parametrize(
    ("reply", "prompt"),
    [
        (OFFER, "What time is the deploy?"),
        (OFFER, "the login page crashes on submit"),
        ("The totals are rounded. Shall I commit this?", "yes"),
        ("The totals are rounded.", "it still fails, it should round up instead"),
        ("The totals are rounded.", "let's check why we use floats in the report"),
        ("The totals are rounded.", "Use the Bash tool for this"),
        ("The totals are rounded.", 'Where does it say "we decided on Postgres"?'),
    ],
)
def test_changes_after_a_prompt_that_settles_nothing_make_no_decision(machine, reply, prompt):
    session = machine.session().turn("Why do baskets vanish?", reply).work(prompt, "a.py")
    assert decisions(machine, session) == []


@pytest.mark.parametrize("pick", ["b", "B)", "I think option B", "方案B"])
def test_a_picked_option_is_quoted(machine, pick):
    session = machine.session().turn("Where should baskets live?", OPTIONS).turn(pick)
    assert decisions(machine, session) == [f'user (picked): "Keep them in a cookie → {pick}"']


def test_in_any_language_an_answer_that_leads_to_changes_is_a_decision(machine):
    question, answer = (
        "Sepetler Redis'te mi, çerezde mi dursun?",
        "Sepetler çerezde kalsın, daha ucuz",
    )
    session = machine.session().turn("Sepetler neden kayboluyor?", question).work(answer, "a.py")
    assert decisions(machine, session) == [f'user (answer): "{question} → {answer}"']


def test_in_any_language_so_is_a_new_course_after_an_interruption(machine):
    session = machine.session()
    session.user("Sepetleri kaydet")
    session.edit("sepet.py")
    session.user("[Request interrupted by user]")
    session.work("Sepetleri çerezde sakla", "sepet.py")
    assert decisions(machine, session) == ['user: "Sepetleri çerezde sakla"']


@pytest.mark.parametrize(
    "choice",
    [
        "let's go with Fastify",
        "Don't use Moment, use date-fns.",
        "Store timestamps in UTC, not local time.",
        "Решили использовать Postgres вместо SQLite.",
        "我们决定用 Postgres，不用 SQLite。",
        "Nimm Postgres statt SQLite.",
    ],
)
def test_a_plainly_stated_choice_needs_no_change(machine, choice):
    assert decisions(machine, machine.session().turn(choice)) == [f'user: "{choice}"']


def test_a_long_prompt_is_quoted_from_its_choice_on_with_the_reason(machine):
    choice = "We'll stick with REST. The mobile app cannot be updated."
    session = machine.session().turn(f"{'The API grew a lot over the last year. ' * 12}{choice}")
    assert decisions(machine, session) == [f'user: "{choice}"']


@pytest.mark.parametrize(
    ("reply", "is_choice"),
    [
        ("We chose pg over Prisma.", True),
        ("I'll store offsets instead of lines, since the files are large.", True),
        ("I'll use the Read tool instead of cat, since it is safer.", False),
        ("We could use Redis instead of Memcached, since it persists.", False),
        ("The parser returns None instead of raising.", False),
        ("The cleanest fix is to pass the clock in.\n\nWant me to do that?", False),
        ("```\n# We decided on Postgres\n```", False),
    ],
)
def test_the_assistant_decides_only_where_it_weighs_two_ways(machine, reply, is_choice):
    session = machine.session().turn("Speed up the import", reply)
    assert decisions(machine, session) == [f'assistant: "{reply}"'] * is_choice


@pytest.mark.parametrize(
    ("command", "code", "expected"),
    [
        ("cd web && pnpm add -D vitest happy-dom", 0, ["Added vitest, happy-dom"]),
        ("cargo add serde --features derive", 0, ["Added serde"]),
        ("npm uninstall moment 2>&1 | tail", 0, ["Dropped moment"]),
        ("uv add nonsense", 1, []),
        ("npm install", 0, []),
        ("npm install -g pnpm", 0, []),
        ("go install example.org/lint@latest", 0, []),
    ],
)
def test_a_dependency_added_or_dropped(machine, command, code, expected):
    session = machine.session().turn("Set up the tests")
    session.bash(command, code=code)
    assert decisions(machine, session) == [f'assistant (dependency): "{one}"' for one in expected]


def test_a_plan_is_quoted_with_its_substance(machine):
    plan = "# Gift cards\n\n## Context\n\nWe need it.\n\n## Design\n\n- Keep a **ledger**."
    session = machine.session().turn(f"Implement the following plan:\n\n{plan}")
    assert decisions(machine, session) == ['user (approved plan): "Gift cards: Keep a ledger."']


@pytest.mark.parametrize(
    ("later", "replaces"),
    [
        ("Remove Redis, keep the baskets in Postgres.", True),
        ("We are switching from Redis to Postgres.", True),
        ("Let's use Postgres for the baskets.", True),
        ("Решили хранить baskets в Postgres вместо Redis.", True),
        ("Let's use Stripe for the payments.", False),
        ("Let's use Redis for the sessions.", False),
        ("Keep Redis for the baskets, not Postgres.", False),
    ],
)
def test_only_another_choice_on_the_same_subject_supersedes(machine, later, replaces):
    session = choose(machine.session(), "Let's use Redis for the baskets.", later)
    assert superseded(machine, session) == [replaces, False]


def test_a_choice_in_another_project_supersedes_nothing(machine):
    first = choose(machine.session(), "Let's use Redis for the baskets.")
    choose(machine.session("/work/blog").wait(seconds=5), "Drop Redis, keep baskets in Postgres.")
    assert superseded(machine, first) == [False]


def test_search_tells_a_reversed_choice_with_its_reversal_in_order(machine):
    first = choose(machine.session(), "Let's use Redis for the baskets, it is quick.")
    choose(machine.session().wait(seconds=5), "Drop Redis, keep the baskets in Postgres.")
    hit = machine.items("search", "kind:decision quick baskets")[0]
    assert (hit["session"], hit["superseded"]) == (first.id, True)
    assert [line.split(" (")[0] for line in hit["text"].strip().splitlines()] == [
        "superseded",
        "latest",
    ]
    assert hit["text"].endswith("Drop Redis, keep the baskets in Postgres.")


def test_the_decision_filter_keeps_what_was_said_on_the_subject_since(machine):
    machine.session().wait(minutes=-5).turn("Is Redis installed?")
    first = choose(machine.session(), "Let's use Redis for the baskets.")
    later = machine.session().wait(seconds=5).turn("Redis went out of the baskets last week")
    hits = machine.items("search", "kind:decision Redis baskets")
    assert [(hit["session"], hit["kind"]) for hit in hits] == [
        (first.id, "decision"),
        (later.id, "prompt"),
    ]


def test_the_start_hook_offers_only_the_persons_decisions_that_stand(machine):
    session = choose(
        machine.session(), "Let's use Redis for the baskets.", "Drop Redis, keep baskets in SQLite."
    )
    session.wait(seconds=1).turn("Speed up the import", "We chose pg over Prisma.")
    event = {"source": "startup", "session_id": "new", "cwd": session.cwd}
    told = machine.spawn("hook", stdin=json.dumps(event)).out
    offered = told.partition("Recent decisions")[2].partition("\\n")[0]
    assert "keep baskets in SQLite" in offered
    context = machine.items("context", "--project", "shop")
    assert [fact["text"] for fact in context if fact["kind"] == "recent decisions"] == [
        'user: "Drop Redis, keep baskets in SQLite."'
    ]
