"""The order of search hits."""

import tomllib
from pathlib import Path

import pytest

from tests.support.machine import Machine

SET = tomllib.loads((Path(__file__).parents[1] / "data" / "search_set.toml").read_text("utf-8"))


def ranked(machine, query):
    return [hit["session"] for hit in machine.items("search", query)]


def add_other_topics(machine):
    """In a store of three sessions every word is common, and so weighs nothing."""
    for name, turns in SET["sessions"].items():
        session = machine.session(session=name)
        for prompt, reply in turns:
            session.turn(prompt, reply)


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("made-up"))
    add_other_topics(machine)
    return machine


@pytest.mark.parametrize(("question", "right"), SET["questions"].items())
def test_the_right_session_of_the_made_up_set_comes_first(made_up, question, right):
    assert ranked(made_up, question)[0] == right


def test_a_session_about_a_topic_passes_one_that_mentions_it_once(machine):
    add_other_topics(machine)
    best = machine.session().turn("Tune the kafka kafka consumer")
    aside = machine.session().turn("Restart the kafka consumer")
    throughout = machine.session()
    for number in range(6):
        aside.turn(f"Restyle screen {number}")
        throughout.turn(f"Move topic {number} of the old queue over to the new kafka cluster")
    assert ranked(machine, "kafka") == [best.id, throughout.id, aside.id]


def test_a_reply_that_echoes_readback_ranks_below_its_source(machine):
    add_other_topics(machine)
    source = machine.session().turn("Pick a queue", "We use kafka, since it keeps the order.")
    echo = machine.session()
    echo.user("Which queue?")
    echo.result(echo.call("mcp__plugin_readback_readback__search_history"))
    echo.reply("It was kafka.")
    assert ranked(machine, "kafka") == [source.id, echo.id]
