"""Searching command output and written code."""

import json

import pytest

from readback.history.search import body_scores
from readback.privacy.redaction.rule import noise

CODE = """import os


def tally_invoices(rows):
    total = 0
    skipped = 0
    seen = set()
    for row in rows:
        total += row.walrus_fee
    return total
"""


def texts(machine, *query):
    return [hit["text"] for hit in machine.items("search", *query)]


def test_output_is_quoted_around_the_line_that_answers(machine):
    lines = [f"step {number} is done" for number in range(200)]
    lines[120] = "Successfully installed sounddevice-0.5.2"
    machine.session().turn("Set it up").bash("pip install -r needs.txt", "\n".join(lines))
    (hit,) = machine.items("search", "kind:output which sounddevice version got installed")
    assert hit["text"].split("\n") == lines[118:124]
    assert (hit["kind"], hit["request"]) == ("output", "Set it up")
    assert hit["matches"] == ["installed", "sounddevice"]
    assert "0.5.2" in machine.text("show", hit["ref"])
    assert b"sounddevice" not in machine.stored_bytes()


def test_code_is_quoted_with_the_definition_that_it_is_in(machine):
    machine.session().turn("Add it").write("totals.py", CODE)
    (text,) = texts(machine, "kind:code walrus fee")
    assert text.startswith("def tally_invoices(rows):\n…\n    seen = set()")


def test_all_that_was_written_is_code_and_what_was_taken_out_is_not(machine):
    session = machine.session().turn("Go")
    session.edit("a.py", "gone = 1", "edited = 1", before="kept = 1\ngone = 1\n")
    session.bash("cat > b.py <<'END'\nheredoc = 1\nEND")
    session.user("Summary:\n```\nsummed = 1\n```", isCompactSummary=True)
    session.refuse(session.call("Write", file_path="/work/shop/c.py", content="refused = 1"))
    words = ("edited", "heredoc", "summed", "gone", "kept", "refused")
    assert [word for word in words if texts(machine, "kind:code", word)] == list(words[:3])


def test_a_file_filter_keeps_to_the_code_of_that_file(machine):
    session = machine.session().turn("Go")
    session.write("a.py", "walrus = 1")
    session.write("b.py", "walrus = 2")
    assert texts(machine, "kind:code file:a.py walrus") == ["walrus = 1"]


def test_a_refusal_is_no_output(machine):
    session = machine.session().turn("Go")
    session.refuse(session.call("Bash", command="make"))
    assert texts(machine, "kind:output rejected") == []


def test_words_together_beat_words_apart_and_a_short_word_must_stand_alone(machine):
    apart, together = (machine.session().turn("Run") for _ in range(2))
    together.bash("make", "the PR is blocked\n" + "filler\n" * 20)
    apart.bash("make", "PR\n" + "filler\n" * 20 + "blocked")
    machine.session().turn("Run").bash("make", "printing")
    found = [hit["session"] for hit in machine.items("search", "kind:output pr blocked")]
    assert found[0] == together.id
    assert len(machine.items("search", "kind:output pr")) == 2


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('kind:output "red kite"', ["a red kite"]),
        ("kind:output kite -red", ["a blue kite"]),
        ("kind:output kite project:blog", ["a blue kite"]),
        ("kind:output kite before:1w", []),
        ("kind:output ошибка", ["Ошибка сборки"]),
        ("kind:output|code kite project:shop", ["a red kite"]),
    ],
)
def test_phrases_exclusions_filters_and_scripts(machine, query, expected):
    machine.session().turn("Run").bash("make", "a red kite")
    machine.session("/work/blog").turn("Run").bash("make", "a blue kite")
    machine.session().turn("Run").bash("make", "Ошибка сборки")
    assert texts(machine, query) == expected


def test_one_hit_for_a_session_unless_it_is_named_or_the_order_is_time(machine):
    session = machine.session().turn("Run")
    for number in range(4):
        session.bash("make", f"walrus {number}")
    assert [hit["more"] for hit in machine.items("search", "kind:output walrus")] == [2]
    newest_first = [f"walrus {number}" for number in (3, 2, 1, 0)]
    assert texts(machine, "kind:output walrus", "--order", "Time") == newest_first
    assert texts(machine, "kind:output", "--session", session.id) == newest_first


def test_output_that_was_saved_beside_the_transcript_is_searched(machine):
    session = machine.session().turn("Run")
    saved = session.path.with_suffix("") / "tool-results" / "long.txt"
    saved.parent.mkdir(parents=True)
    saved.write_text("start\n" + "filler\n" * 50 + "walrus")
    session.bash("make", "start", persistedOutputPath=str(saved))
    assert texts(machine, "kind:output walrus") == ["filler\nfiller\nwalrus"]


def test_the_owners_search_goes_on_to_bodies_and_a_model_is_told_of_them(machine):
    session = machine.session().turn("Which version is it?")
    session.bash("make", "walrus version 7")
    assert texts(machine, "walrus version") == ["walrus version 7"]
    assert machine.items("search", "version")[0]["kind"] == "prompt"
    told = machine.tool("search_history", caller=machine.session().turn("Hi"), query="walrus").text
    assert ("version 7" in told, "anywhere" in told) == (False, False)
    assert "add kind:output or kind:code" in told
    assert "set output project" in told


def test_a_body_with_the_whole_word_comes_before_talk_of_its_parts(machine):
    session = machine.session().turn("Set up the local dev server")
    session.user("Summary:\n```\n" + "x\n" * 99 + "dev.local\n```", isCompactSummary=True)
    assert "dev.local" in texts(machine, "dev.local")[0]


def answers_to_guesses(machine, guesses):
    queries = [f"kind:output|code {guess}" for guess in guesses]
    answers = [machine.json("search", query) for query in queries]
    return [(a["total"], a["notes"], [(h["text"], h["more"]) for h in a["items"]]) for a in answers]


def test_no_guess_at_a_secret_is_answered_otherwise_than_a_wrong_one(machine):
    secret = noise(16)
    session = machine.session().turn("Run")
    session.bash("./settings.sh", f"walrus\nDB_PASSWORD={secret}")
    session.bash("cat .env", f"NOTE={secret}")
    session.write(".env", f"NOTE={secret}")
    table = "| user | password |\n|---|---|\n" + "| a | - |\n" * 9
    session.edit("logins.md", "| z | - |", "| z | swordfish |", before=f"{table}| z | - |\n")
    machine.session().turn("Run").bash("./settings.sh", "walrus")
    right = [secret, secret[:6], f"walrus {secret[:6]}", f'"{secret[:9]}"', f"walrus -{secret[:6]}"]
    right.append("swordfish")
    wrong = [guess.replace(secret[:4], "qqqq").replace("sword", "angel") for guess in right]
    assert answers_to_guesses(machine, right) == answers_to_guesses(machine, wrong)


def test_the_bounds_from_raw_text_change_no_answer(machine, monkeypatch):
    words = ["walrus", "kite", "PR", "Ошибка", "tallyInvoices", 'say "so"\\now', "\ttab"]
    for number in range(24):
        some = [word for bit, word in enumerate(words) if (number * 37) >> bit & 1]
        session = machine.session().turn("Run")
        session.bash("make kite", ("\n" * (number % 4)).join(f"{word} " for word in some))
        session.write("a.py", "\n".join(some))
    guesses = ["walrus kite", "pr tab walrus", "ошибка now", "invoices tally"]
    bounded = answers_to_guesses(machine, guesses)
    everything = " ".join([*words, *guesses]).encode()
    monkeypatch.setattr(
        body_scores, "skim", lambda store, path, offsets: [everything] * len(offsets)
    )
    assert answers_to_guesses(machine, guesses) == bounded
    assert all(total for total, _, _ in bounded), json.dumps(bounded)
