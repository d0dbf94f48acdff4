"""Archived, pulled and pushed files keep nothing that today's rules or known values would hide."""

import gzip
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from readback.archive import bundle, folder
from readback.archive.masking import masked
from readback.privacy.redaction import Redactor, marker
from tests.archive.histories import answers, busy_session, expire
from tests.support.values import bare, is_stored, labelled, unremarkable

VALUE = unremarkable(2)


@pytest.fixture
def keeping(machine):
    machine.configure("keep = true")
    return machine


def file_of(machine, session):
    return bundle.path_in(machine.places.archive, session.id)


def archived(machine, session):
    return folder.salvage(file_of(machine, session).read_bytes()).found


@pytest.mark.parametrize("state", ["live", "expired", "hidden", "no longer kept"])
def test_a_value_that_is_learnt_later_leaves_the_archive(keeping, state):
    session = keeping.session("/work/orders").turn(bare(VALUE))
    session.subagent().turn("Look", bare(VALUE))
    session.raw({"type": "custom-title", "customTitle": bare(VALUE)})
    session.bash(f"make test ORDER={VALUE}", f"Error: no order {VALUE}", code=1)
    session.call("TodoWrite", todos=[{"content": bare(VALUE)}])
    keeping.text("index")
    if state != "live":
        expire(session)
        keeping.text("index")
    settings = {"hidden": 'keep = true\nexclude = ["orders"]', "no longer kept": "keep = false"}
    keeping.configure(settings.get(state, "keep = true"))
    keeping.text("index")
    before = archived(keeping, session)
    keeping.session().turn(labelled(VALUE))
    keeping.text("sessions")
    assert not is_stored(keeping, VALUE)
    kinds = [[row.kind for row in one.events] for one in (before, archived(keeping, session))]
    assert kinds[0] == kinds[1]


def test_a_new_rule_rewrites_the_file_once_and_nothing_else_is_lost(keeping):
    session = busy_session(keeping).turn("Ask the heron")
    keeping.text("index")
    expire(session)
    before = answers(keeping, session.id)
    keeping.configure('keep = true\nredact_patterns = ["heron"]')
    keeping.text("index")
    assert "heron" not in repr(archived(keeping, session))
    written = file_of(keeping, session).stat()
    keeping.text("index")
    assert file_of(keeping, session).stat().st_mtime_ns == written.st_mtime_ns
    keeping.configure("keep = true")
    assert str(answers(keeping, session.id)) == str(before).replace("heron", marker("custom"))


def test_an_answer_that_an_earlier_version_kept_is_masked(keeping):
    session = keeping.session().turn("Log in", "What is the password?").turn("no idea")
    keeping.text("index")
    expire(session)
    kept = archived(keeping, session)
    kept.events[2].text = "saffron"
    file_of(keeping, session).write_bytes(bundle.encode(kept))
    assert "saffron" not in keeping.text("read", session.id)
    keeping.text("index")
    assert not is_stored(keeping, "saffron")


def test_a_message_that_is_keyed_by_its_text_is_not_doubled(keeping):
    session = keeping.session().turn("Check the orders")
    for operation in ("enqueue", "remove"):
        session.record("queue-operation", operation=operation, content=bare(VALUE))
    keeping.text("index")
    keeping.session().turn(labelled(VALUE))
    keeping.text("index")
    assert keeping.text("read", session.id).count("The order") == 1
    expire(session)
    assert keeping.text("read", session.id).count("The order") == 1


def test_a_text_that_a_later_volume_replaced_goes_too(keeping):
    session = keeping.session().turn("Ask the owl")
    keeping.text("index")
    expire(session)
    later = archived(keeping, session)
    earlier = replace(later, events=[replace(later.events[0], text=labelled(VALUE))])
    file_of(keeping, session).write_bytes(bundle.encode(earlier) + bundle.encode(later))
    keeping.text("index")
    assert not is_stored(keeping, VALUE)


def test_a_damaged_file_is_left_as_it_is(keeping):
    session = keeping.session().turn("Ask the heron")
    keeping.text("index")
    expire(session)
    keeping.text("index")
    data = file_of(keeping, session).read_bytes() + gzip.compress(b'{"version": 99}')
    file_of(keeping, session).write_bytes(data)
    keeping.configure('redact_patterns = ["heron"]')
    keeping.text("index")
    assert file_of(keeping, session).read_bytes() == data


def test_what_is_appended_meanwhile_is_not_overwritten(keeping):
    session = keeping.session().turn("Ask the heron")
    keeping.text("index")

    def change(found):
        session.turn("And the owl")
        keeping.text("sessions")
        return masked(found, Redactor(patterns=["heron"]))

    with pytest.raises(InterruptedError):
        folder.rewrite(keeping.places, file_of(keeping, session), change)
    assert "And the owl" in [row.text for row in archived(keeping, session).events]


def test_a_text_that_is_too_slow_to_redact_is_not_destroyed(keeping):
    session = keeping.session().turn("Ask the heron")
    keeping.text("index")
    kept = archived(keeping, session)
    assert masked(kept, lambda text, asked: marker("timeout")) == kept


def test_a_file_of_version_1_stays_one_and_whole(machine):
    sample = Path(__file__).parents[1] / "data" / "bundle-v1.json.gz"
    before = folder.salvage(sample.read_bytes()).found
    word = max(before.events[0].text.split(), key=len)
    path = bundle.path_in(machine.places.make(machine.places.archive), before.session)
    shutil.copy(sample, path)
    machine.text("config", "set", "redact_patterns", word)
    machine.text("index")
    after, is_whole = folder.salvage(path.read_bytes())
    assert (after.version, is_whole) == (1, True)
    assert repr(after.events) == repr(before.events).replace(word, marker("custom"))
