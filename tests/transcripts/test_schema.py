import json

from readback.places import shipped
from readback.transcripts import records

SCHEMA = json.loads(shipped("schema/records.json").read_text())


def test_the_schema_lists_exactly_the_fields_that_are_decoded():
    listed = {name for kind in SCHEMA["read"].values() for name in kind["properties"]}
    assert listed | set(SCHEMA["envelope"]) == set(records.Record.__struct_encode_fields__)


def test_no_type_is_both_read_and_ignored_and_each_has_a_note():
    assert not SCHEMA["read"].keys() & SCHEMA["ignored"].keys()
    assert all(SCHEMA["ignored"].values())
    assert all(kind["description"] for kind in SCHEMA["read"].values())


def test_a_type_taken_off_the_schema_is_no_longer_read(machine, monkeypatch):
    monkeypatch.delitem(records.allowlist().read, "ai-title")
    session = machine.session().turn("Tune the cache")
    session.raw({"type": "ai-title", "aiTitle": "A title"})
    assert machine.items("sessions")[0]["title"] == "Tune the cache"
    assert machine.items("status")[0]["unknown"] == {"ai-title": 1}
