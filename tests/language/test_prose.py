import pytest

from readback.language.asking import closing_question
from readback.language.gists import gist
from readback.language.prompts import is_correction, is_substantial


@pytest.mark.parametrize(
    ("reply", "question"),
    [
        ("Done. Should the cap be configurable?", "Should the cap be configurable?"),
        ("**Which do you prefer?**\n\n1. Redis\n2. Postgres", "Which do you prefer?"),
        ("Which one?\n- Redis?\n- Something else?", "Which one?"),
        ("Want me to push? It takes a minute.", "Want me to push?"),
        ("Delete the old table? (y/n)", "Delete the old table?"),
        ("修好了。要现在部署吗？", "要现在部署吗？"),
        ("Should I:\n1. Retry\n2. Give up?", "Should I: Retry; Give up?"),
        ("Two questions:\n1. Which region?\n2. How many nodes?", "Which region?"),
        ("Keep it? Or would you drop it?", "Keep it? Or would you drop it?"),
        ("Shall I merge? Let me know if you need anything else.", "Shall I merge?"),
        ("Should I push, or anything else?", "Should I push, or anything else?"),
        ("The merge conflicts. What would you like to do?", "What would you like to do?"),
        ("Shall I run this?\n```sh\nmake drop\n```", "Shall I run this?"),
    ],
)
def test_the_question_that_waits_is_found(reply, question):
    assert closing_question(reply) == question


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Fixed. Anything else?",
        "Is there anything else you'd like me to change?",
        "Hello! How can I help you today?",
        "What would you like to work on?",
        "Let me know if you want more tests.",
        "Why did it fail? The token had expired.",
        "Do we need a lock? No, each worker has its own file.",
        'The dialog now asks "Overwrite the file?"',
        "It prints:\n```\nContinue?\n```",
        "> Can you fix it?\n\nFixed.",
        "## What changed?\n\nThe retry loop.",
        "The pattern is `colou?`",
        "还有什么需要帮忙的吗？",
        "Should I use a queue? " + "I went on and built the whole feature. " * 12,
    ],
)
def test_courtesies_and_rhetorical_or_quoted_questions_do_not_wait(reply):
    assert closing_question(reply) == ""


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Perfect! Retries back off. Tests pass. More.", "Retries back off."),
        ("## Summary\n\nFixed **the** [`__init__`](a.py) bug.", "Fixed the __init__ bug."),
        ("```py\nx = 1\n```\nDone — the cache is gone.", "The cache is gone."),
        ("Here's what I did:\n- ✅ Added a lock\n- Cut the wait", "Added a lock. Cut the wait."),
        ("Fixed by:\n1. closing the pool", "Fixed by: closing the pool."),
        ("Pushed v1.2 to main. Want a PR?", "Pushed v1.2 to main."),
        ("Done!", "Done!"),
        ("", ""),
    ],
)
def test_a_gist_is_the_first_plain_statements(reply, expected):
    assert gist(reply) == expected


def test_a_long_gist_is_cut_between_words():
    assert gist("alpha beta " * 100) == ("alpha beta " * 18).strip() + "…"


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("no, use pnpm", True),
        ("Don’t add comments", True),
        ("I told you to leave the tests alone", True),
        ("always run the linter first", True),
        ("Looks good. Never commit to main.", True),
        ("use tabs, not spaces", True),
        ("that's not what I asked for", True),
        ("stop adding emoji", True),
        ("you forgot the migration", True),
        ("不要加注释", True),
        ("no", False),
        ("no, that's fine", False),
        ("no tests are running", False),
        ("never mind", False),
        ("don't worry about it", False),
        ("the job always fails and I don't know why", False),
        ("stop the server", False),
    ],
)
def test_corrections_and_standing_rules_are_recognised(prompt, expected):
    assert is_correction(prompt) is expected


@pytest.mark.parametrize(
    "prompt", ["fix the flaky login test", "add dark mode", "修复登录页面的错误"]
)
def test_a_task_can_be_a_title(prompt):
    assert is_substantial(prompt)


@pytest.mark.parametrize(
    "prompt",
    ["", "yes", "hi", "continue", "1", "ok thanks", "yes, let's do option 2", "fix it", "继续"],
)
def test_an_acknowledgement_cannot_be_a_title(prompt):
    assert not is_substantial(prompt)
