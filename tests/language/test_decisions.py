import pytest

from readback.language.choices import OF_ANYONE, OF_ASSISTANT, OF_USER, VERDICT
from readback.language.decisions import decisions


@pytest.mark.parametrize(
    ("sentence", "by_user"),
    [(wording.example, True) for wording in (*OF_ANYONE, *OF_USER)]
    + [(wording.example, False) for wording in (*OF_ANYONE, *OF_ASSISTANT, VERDICT)],
)
def test_the_example_of_each_wording_is_a_decision(sentence, by_user):
    assert decisions(sentence, by_user=by_user) == [sentence]


@pytest.mark.parametrize(
    "sentence",
    [
        "let's go with Fastify",
        "Yeah, let’s use SQLite for the cache.",
        "no, use pnpm",
        "Don't use Moment, use date-fns.",
        "We'll stick with REST for now.",
        "Store timestamps in UTC, not local time.",
        "Go with the outbox pattern.",
    ],
)
def test_a_choice_by_the_user_is_quoted(sentence):
    assert decisions(sentence, by_user=True) == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        "Let me use grep instead.",
        "I'll use the Read tool instead of cat.",
        "I'll check the logs instead of guessing.",
        "All tests pass!",
        "Should we go with Postgres?",
        "We could use Redis instead of Memcached.",
        "I'd go with the first one.",
        "1. Use Redis instead of Memcached\n2. Keep the file cache",
        "The parser returns None instead of raising.",
        "The scheduler decides on a worker by load.",
        "Switched to the release branch.",
        "Now I'll edit main.go with the new name.",
        'The comment says "we decided on Postgres".',
        "```\n# We decided on Postgres\n```",
        "> We decided on Postgres.",
        "We haven't decided on a queue yet.",
        "The cleanest fix is to pass the clock in.\n\nWant me to do that?",
    ],
)
def test_narration_offers_and_descriptions_are_not_decisions(text):
    assert decisions(text, by_user=False) == []


@pytest.mark.parametrize(
    "text",
    [
        "let's go",
        "let's go with option 2",
        "yes, let's do that",
        "keep going",
        "Use the Bash tool for this",
        "can we use Redis instead of Postgres",
        "maybe let's use Redis",
        "2031-04-02 10:00:01 switched to replica db-2",
        "let's run the tests",
    ],
)
def test_a_prompt_that_names_no_choice_is_not_a_decision(text):
    assert decisions(text, by_user=True) == []


def test_only_the_deciding_sentence_is_quoted_and_verbatim():
    text = "Perfect! Café 🎉\n\n- Both work. We chose **`pg` v8.1** over Prisma. Next, the schema."
    assert decisions(text, by_user=False) == ["We chose **`pg` v8.1** over Prisma."]


def test_a_message_gives_at_most_three():
    text = " ".join(f"We decided on {name}." for name in ("Go", "Kafka", "gRPC", "Nomad"))
    assert len(decisions(text, by_user=False)) == 3


def test_a_list_of_decisions_gives_its_choices_but_not_its_features():
    text = "## Design decisions\n\n- JWT over sessions, for the mobile app\n- Logs each request"
    assert decisions(text, by_user=False) == ["JWT over sessions, for the mobile app"]
