import gzip
import json
import shutil
from hashlib import sha256
from pathlib import Path
from typing import get_args

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from readback.archive import bundle
from readback.archive.bundle import Bundle, BundleError, StoredEvent
from readback.archive.conversion import restore, stored
from readback.archive.merging import joined
from readback.model.events import KINDS, Call, Effect, Outcome, OwnCall
from readback.model.session import Ending, FileFacts, Identity
from readback.places import shipped
from readback.privacy.redaction.engine import Redactor
from readback.transcripts.draft import Bookmark, Draft
from tests.archive.histories import busy_session

SAMPLE = Path(__file__).parents[1] / "data" / "bundle-v1.json.gz"
NEWEST = SAMPLE.with_name("bundle-v2.json.gz")
SCHEMA = json.loads(shipped("schema/bundle.schema.json").read_bytes())
VALIDATOR = Draft202012Validator(SCHEMA)
EVENT = SCHEMA["$defs"]["event"]
VALUES = [
    *(None, True, -1, 0, 2, 2**31, 2**43, 2**63, 0.5, {}, [], [1], ["a"], ["../a"], ["a"] * 201),
    *("", "ok", "a\n", "a\0", "../a", "f" * 15, "f" * 15 + "\n", "a" * 101, "a" * 4097),
]


def sample(path=SAMPLE):
    return json.loads(gzip.decompress(path.read_bytes()))


def decode(data):
    return joined(list(bundle.volumes(data)))


def opens(document):
    try:
        decode(gzip.compress(json.dumps(document).encode(), 1))
    except BundleError:
        return False
    return True


def test_the_samples_are_never_changed():
    digest = "7e2250cf8c52256ec93cce93e6d92013e39481ceebefe7790807b1bb5bc7336a"
    assert sha256(SAMPLE.read_bytes()).hexdigest() == digest
    digest = "be13666ea254cfe57fcb22e9058b286741698e1cb2fb2733384cebda679c93e1"
    assert sha256(NEWEST.read_bytes()).hexdigest() == digest


def test_the_newest_sample_uses_every_field_and_every_kind():
    document = sample(NEWEST)
    assert opens(document)
    VALIDATOR.validate(sample())
    VALIDATOR.validate(document)
    assert document.keys() == SCHEMA["properties"].keys()
    assert {name for event in document["events"] for name in event} == EVENT["properties"].keys()
    assert {e["kind"] for e in document["events"]} == set(EVENT["properties"]["kind"]["enum"])


@pytest.mark.parametrize(
    "row",
    [
        {"kind": "summary", "text": "So far:\n```\nquokka = 1\n```\nwombat"},
        {"kind": "reply", "agent": "a1", "text": "It holds:\n```\nquokka = 1\n```\nwombat"},
        {"kind": "command", "tool": "Bash", "text": "sed -i 's/a/quokka/' wombat"},
    ],
)
def test_the_bodies_that_version_1_kept_stay_out_of_the_index(machine, row):
    document = sample()
    document["events"].append({"key": "e" * 15, "time": document["events"][-1]["time"], **row})
    archived = machine.places.make(machine.places.archive) / f"{document['session']}.json.gz"
    archived.write_bytes(gzip.compress(json.dumps(document).encode()))
    turns = machine.text("read", document["session"])
    assert "wombat" in turns
    assert "quokka" not in turns


def test_the_version_1_sample_still_answers(machine):
    session = sample()["session"]
    shutil.copy(SAMPLE, machine.places.make(machine.places.archive) / f"{session}.json.gz")
    (item,) = machine.items("sessions")
    assert (item["session"], item["project"]) == (session, "/work/shop")
    assert (item["title"], item["branch"], item["archived"]) == ("Webhook backoff", "retries", True)
    assert (item["state"], item["question"]) == ("asked", "Should the cap be configurable?")
    assert machine.items("search", "jitter")[0]["session"] == session
    (failed,) = machine.items("commands", "--failed")
    assert (failed["command"], failed["exit_code"]) == ("pytest -q", 1)
    assert [item["path"] for item in machine.items("files")] == ["/work/shop/retry.py"]


def test_the_schema_and_the_reader_name_the_same_fields_and_choices():
    for struct, part in ((Bundle, SCHEMA), (StoredEvent, EVENT)):
        fields = msgspec.inspect.type_info(struct).fields
        assert [field.name for field in fields] == list(part["properties"])
        assert [field.name for field in fields if field.required] == part["required"]
        for field in fields:
            choices = part["properties"][field.name].get("enum", ())
            assert set(getattr(field.type, "values", ())) == set(choices)


@pytest.mark.parametrize("in_event", [False, True])
def test_the_reader_accepts_just_what_the_schema_does(in_event):
    verdicts = set()
    for name in [*(EVENT if in_event else SCHEMA)["properties"], "unknown"]:
        for value in VALUES:
            document = {"version": 1, "session": "a", "events": sample()["events"][:1]}
            (document["events"][0] if in_event else document)[name] = value
            verdicts.add(verdict := VALIDATOR.is_valid(document))
            assert opens(document) == verdict, (name, value)
    assert verdicts == {True, False}


def test_what_is_written_meets_the_schema(machine):
    session = busy_session(machine)
    machine.text("config", "set", "keep", "true")
    written = machine.places.archive / f"{session.id}.json.gz"
    VALIDATOR.validate(json.loads(gzip.decompress(written.read_bytes())))


def test_the_index_has_nothing_that_a_bundle_cannot_say():
    """If this fails, leave the new thing out of bundles on purpose, or add a version."""
    stored = EVENT["properties"]
    assert set(FileFacts.__struct_fields__) - (SCHEMA["properties"].keys() - {"version"}) == {
        *("custom_title", "client_title", "tail", "version", "after_clear", "rewinds", "skipped"),
        *("prompts", "opened_by", "moved_to", "work"),  # Worked out again from the rest.
        "in_desktop",  # It only says whether a transcript will expire.
    }
    assert set(Identity.__struct_fields__) <= SCHEMA["properties"].keys()
    assert set(KINDS.values()) <= set(stored["kind"]["enum"])
    assert set(get_args(Outcome)) <= set(stored["outcome"]["enum"])
    assert set(get_args(Effect)) <= set(stored["change"]["enum"])
    assert set(get_args(Ending)) <= set(SCHEMA["properties"]["ending"]["enum"])


@pytest.mark.parametrize("kind", [k for k in KINDS if k is not OwnCall], ids=KINDS.get)
def test_every_field_of_an_event_survives_a_bundle(kind):
    in_the_transcript = {"number", "offset", "result_offset", "copied"}
    in_the_transcript |= {"read_whole", "ended"}  # They serve only to recover a file's content.
    samples = {"outcome": "failed", "effect": "delete", "exit_code": 3, "from_history": False}
    samples |= {"is_note": False, "sender": "timer", "is_powershell": False}
    samples["tool"] = "Agent" if kind is Call else "!"
    values = {
        field.name: samples.get(field.name, {str: field.name, int: 7, bool: True}.get(field.type))
        for field in msgspec.structs.fields(kind)
        if field.name not in in_the_transcript
    }
    draft = Draft(Identity(), Bookmark(), Redactor(), error_lines=True)
    restore(Bundle(version=2, session="s", events=[stored(kind(**values))]), draft)
    assert draft.events == {0: kind(**values)}


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "cut short"),
        (SAMPLE.read_bytes()[:-4], "cut short"),
        (b"not gzip at all", "corrupt"),
        (gzip.compress(b"[" * 100_000), "corrupt"),
        (gzip.compress(b'{"version": 1, "session": "\xff", "events": []}'), "corrupt"),
        (gzip.compress(b'{"version": 99, "anything": 1}'), "update readback"),
    ],
    ids=["empty", "cut", "not gzip", "nested", "not UTF-8", "newer"],
)
def test_an_unreadable_bundle_says_why(data, reason):
    with pytest.raises(BundleError, match=reason):
        decode(data)


def test_a_small_file_that_inflates_without_end_is_refused():
    with pytest.raises(BundleError, match="more than 64 MB"):
        decode(gzip.compress(b" " * (bundle.MAX_BYTES + 1), 1))


@given(st.data())
def test_damage_to_any_byte_is_noticed_or_harmless(data):
    whole = SAMPLE.read_bytes()
    damaged = bytearray(whole)
    damaged[data.draw(st.integers(0, len(whole) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        found = decode(bytes(damaged))
    except BundleError:
        return
    assert found == decode(whole)
