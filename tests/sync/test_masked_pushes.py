import gzip

import pytest

from readback.privacy.remembered import recall
from tests.archive.histories import expire
from tests.support.values import bare, is_stored, labelled, unremarkable
from tests.sync.pairs import files_at

VALUE = unremarkable(3)


def pushed_text(laptop):
    opened = (laptop.decrypt(path) for path in files_at(laptop.target))
    return b"".join(gzip.decompress(d) if d[:2] == b"\x1f\x8b" else d for d in opened).decode()


@pytest.mark.parametrize("has_expired", [False, True])
def test_what_was_pushed_is_sent_again_without_a_value_learnt_since(laptop, desktop, has_expired):
    session = laptop.session().turn(bare(VALUE))
    laptop.push()
    desktop.pull()
    if has_expired:
        expire(session)
        laptop.push()
    assert VALUE in pushed_text(laptop)
    source = laptop.session().turn(labelled(VALUE))
    assert laptop.push() == {session.id: "push", source.id: "push"}
    assert VALUE not in pushed_text(laptop)
    assert laptop.push() == {}
    desktop.pull()
    assert not is_stored(desktop, VALUE)


def test_no_hash_of_a_value_is_pushed(laptop):
    laptop.session().turn(labelled(VALUE))
    laptop.push()
    (fingerprint,) = recall(laptop.places).fingerprints()
    key = (laptop.home / "remembered.jsonl").read_text().split('"')[3]
    assert key not in pushed_text(laptop)
    assert str(fingerprint.identity) not in pushed_text(laptop)


def test_a_pulled_file_loses_a_value_that_is_known_here(laptop, desktop):
    laptop.session().turn(bare(VALUE))
    laptop.push()
    desktop.session().turn(labelled(VALUE))
    desktop.pull()
    assert not is_stored(desktop, VALUE)
