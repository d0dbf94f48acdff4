from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.machine import Machine

SAID = {
    "retry": "Webhook retries hammer the endpoint; see parseRetryAfter in src/net/retry_policy.py",
    "menu": "Crée le menü du café",
    "chinese": "这个指针悬空了导致itgc模块崩溃",
    "korean": "캐릭터의 점프를 고쳐줘",
    "syntax": 'Try ask-codex, a.b() in C++ and http://x.example; TODO: fix the " NOT quote',
    "redis": "Put the cache in Redis",
    "redis queue": "Put the queue in Redis as well as the cache",
}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("search"))
    for name, text in SAID.items():
        machine.session(session=name).turn(text)
    old = machine.session(
        "/work/ledger",
        session="old",
        at=datetime.now(UTC) - timedelta(days=40),
        gitBranch="feat/pool",
    )
    old.user("Invoices come out blank on Sundays")
    old.bash("pytest tests/pool", "E   TimeoutError: pool exhausted", code=1)
    old.edit("db/pool.py", "x", "def widen_pool(): pass")
    old.bash("pytest tests/pool", "1 passed")
    old.reply("We decided to use pgbouncer instead of a bigger pool.")
    old.result(
        old.call("ExitPlanMode", plan="# Shard the archive"),
        "approved",
        {"plan": "# Shard the archive"},
    )
    old.subagent().turn("Survey the walrus colony")
    (old.path.parent / "memory").mkdir()
    (old.path.parent / "memory" / "deploys.md").write_text("Never deploy on Fridays")
    yield machine
    machine.gate.close()


def found(machine, *query):
    return [
        hit["session"][:4] if hit["kind"] == "memory" else hit["session"]
        for hit in machine.items("search", *query)
    ]


@pytest.mark.parametrize(
    ("query", "session"),
    [
        ("when did we make the webhook stop hammering things?", "retry"),
        ("endpoint retrying webhooks", "retry"),
        ("RetryAfter", "retry"),
        ("parseretryafter", "retry"),
        ("parse_retry_after", "retry"),
        ("retryafter", "retry"),
        ("retry_pol", "retry"),
        ("net/retry_policy.py", "retry"),
        ("wehbook", "retry"),
        ("CAFE menu", "menu"),
        ("悬空", "chinese"),
        ("itgc", "chinese"),
        ("점프", "korean"),
        ("점프가 이상해", "korean"),
        ("ask-codex", "syntax"),
        ("TODO: fix", "syntax"),
        ("a.b()", "syntax"),
        ("C++", "syntax"),
        ("NOT", "syntax"),
        ("http://x", "syntax"),
        ("widen_pool", "old"),
        ("walrus", "old"),
        ("fridays", "note"),
    ],
)
def test_the_right_session_comes_first(history, query, session):
    assert found(history, query)[0] == session


@pytest.mark.parametrize(
    ("query", "sessions"),
    [
        ('"cache in redis"', ["redis"]),
        ("redis -queue", ["redis"]),
        ("pool project:Ledger", ["old"]),
        ("redis project:ledger", []),
        ("branch:feat/pool", ["old"]),
        ("invoices file:pool.py", ["old"]),
        ("file:db/*.py", ["old"]),
        ("tool:bash pytest", ["old"]),
        ("tool:Bash invoices", []),
        ("role:user invoices", ["old"]),
        ("role:user pgbouncer", []),
        ("role:assistant pgbouncer", ["old"]),
        ("kind:decision pgbouncer", ["old"]),
        ("kind:decision invoices", []),
        ("kind:solution", ["old"]),
        ("kind:plan archive", ["old"]),
        ("kind:command exhausted", ["old"]),
        ("kind:memory", ["note"]),
        ("pool before:1m", ["old"]),
        ("pool after:1w", []),
        ("redis session:menu", []),
    ],
)
def test_phrases_exclusions_and_filters(history, query, sessions):
    assert found(history, query) == sessions


@pytest.mark.parametrize(
    ("query", "offer"),
    [
        ("project:legder x", "ledger"),
        ("branch:feat/poll", "feat/pool"),
        ("tool:Bsh", "Bash"),
        ("file:poool.py", "pool.py"),
        ("kind:idea", "decision"),
    ],
)
def test_a_filter_that_matches_nothing_says_so_and_offers_names(history, query, offer):
    answer = history.json("search", query)
    assert answer["items"] == []
    assert offer in answer["notes"][0]


def test_it_says_what_was_corrected_and_when_matches_are_weak_or_none(history):
    assert history.json("search", "wehbook")["notes"] == ["Corrected: wehbook → webhook."]
    assert "Only weak matches" in history.text("search", "rabbitmq dead letter queue")
    assert "The history runs from" in history.text("search", "xgboost")
    assert "weak" not in history.text("search", "redis cache")


def test_further_phrasings_are_fused(history):
    assert found(history, "callbacks overload the server") == []
    assert found(history, "callbacks overload the server", "--also", "webhook hammer") == ["retry"]


def test_a_hit_shows_the_reply_and_opens_in_context(history):
    (hit,) = history.items("search", "invoices blank")
    assert (hit["matches"], "pgbouncer" in hit["result"]) == (["Invoices", "blank"], True)
    assert "Invoices come out blank" in history.tool("read_session", ref=hit["ref"]).text
    assert hit["ref"] in [turn["ref"] for turn in history.items("read", hit["ref"])]


@settings(max_examples=150)
@given(
    st.text(max_size=40)
    | st.lists(
        st.sampled_from(
            [
                '"',
                "-",
                "*",
                "(",
                ":",
                " ",
                "^",
                "{",
                "NEAR",
                "OR",
                "redis",
                "점",
                "\u0301",
                "_",
                "%",
                "file:",
                "after:",
                "kind:",
                "session:",
                "role:user ",
            ]
        ),
        max_size=8,
    ).map("".join)
)
def test_no_text_is_a_syntax_error(history, query):
    told = history.tool("search_history", query=f"{query} .")
    assert not told.failed, told.text


def test_filters_apply_before_the_cut(machine):
    for _ in range(3):
        loud = machine.session()
        for _ in range(150):
            loud.turn("cache cache cache")
    quiet = machine.session("/work/quiet", gitBranch="calm").turn(
        "A long aside that mentions the cache just once"
    )
    for query in ("cache project:quiet", "cache branch:calm"):
        assert found(machine, query) == [quiet.id]
    assert quiet.id in found(machine, "cache")


def test_a_rewound_turn_is_labelled_and_ranks_lower(machine):
    kept = machine.session().turn("Round the total with toFixed")
    undone = machine.session().turn("hello")
    anchor = undone.last
    undone.turn("Round the total with toFixed").last = anchor
    undone.turn("Use cents")
    hits = machine.items("search", "toFixed")
    assert [(hit["session"], hit["rewound"]) for hit in hits] == [
        (kept.id, False),
        (undone.id, True),
    ]


def test_the_question_being_asked_is_no_hit_but_earlier_turns_are(machine):
    caller = machine.session().turn("Keep the walrus keys in Postgres")
    caller.user("Where do the walrus keys live?")
    text = machine.tool(
        "search_history", caller=caller, query="Where do the walrus keys live?"
    ).text
    assert ("in Postgres" in text, "keys live" in text) == (True, False)


def test_a_long_message_can_be_read_to_its_end(machine):
    session = machine.session().turn("start " + "filler " * 3000 + "walrus")
    ref, texts = machine.items("read", session.id)[0]["ref"], []
    while ref:
        texts.append(machine.tool("read_session", ref=ref).text)
        ref = texts[-1].partition("more characters: ")[2].partition("]")[0]
    assert (len(texts), "walrus" in texts[-1]) == (3, True)


def test_decisions_are_quoted_with_who_made_them(machine):
    session = machine.session().turn(
        "Use integer cents instead of floats", "Let me use grep instead. All tests pass!"
    )
    session.result(session.call("AskUserQuestion"), "", {"answers": {"Which queue?": "SQS"}})
    session.result(session.call("ExitPlanMode", plan="# Plan: Guest checkout\n1. Go"), "approved")
    session.refuse(session.call("ExitPlanMode", plan="# Plan: Drop accounts"))
    session.refuse(session.call("Bash", command="rm -r build"), "keep build, CI caches it")
    assert [
        decision["text"] for decision in machine.items("summary", session.id)[0]["decisions"]
    ] == [
        'user: "Use integer cents instead of floats"',
        'user (answer): "Which queue? → SQS"',
        'user (approved plan): "Guest checkout: Go"',
        'user (refused `rm -r build`): "keep build, CI caches it"',
    ]


def test_what_a_compaction_took_from_this_very_turn_is_found(machine):
    caller = machine.session().turn("Tune the cache", "The quokka key is too long.")
    assert "Nothing found" in machine.tool("search_history", caller=caller, query="quokka").text
    caller.user("Summary: tuning", isCompactSummary=True)
    assert "too long" in machine.tool("search_history", caller=caller, query="quokka").text


def test_symbols_in_a_languages_name_count(machine):
    sessions = {name: machine.session().turn(f"{name} is slow") for name in ("C", "C++", "C#")}
    assert [found(machine, name)[0] for name in ("C++", "C#")] == [
        sessions["C++"].id,
        sessions["C#"].id,
    ]


def test_within_a_fork_the_turns_it_was_forked_with_are_found(machine):
    fork = machine.session().turn("Never touch the prod config").fork().turn("Go on")
    assert found(machine, "prod config", "--session", fork.id) == [fork.id]
