"""Code in what a model wrote for a model is a body: never stored, and served within `diffs`."""

import pytest

from readback.language.code_blocks import put_back, set_aside

QUOTE = 'We read the marmalade rates:\n```python\nRATE = "quokka"\n```\nThey are fine.'
TEAMMATE = '<teammate-message teammate_id="lead">\n{}\n</teammate-message>'


def as_a_teammate(session):
    session.path.unlink()
    session.turn(TEAMMATE.format("Read the rates"), QUOTE)


PLACES = {
    "compaction summary": lambda s: s.user(QUOTE, isCompactSummary=True),
    "brief": lambda s: s.subagent().user(QUOTE),
    "report": lambda s: s.subagent().turn("Read the rates", QUOTE),
    "teammate's message": lambda s: s.user(TEAMMATE.format(QUOTE)),
    "teammate's report": as_a_teammate,
}


@pytest.mark.parametrize("plant", PLACES.values(), ids=PLACES)
def test_a_block_is_not_stored_and_is_served_only_within_reach(machine, plant):
    session = machine.session().turn("Look into the billing bug")
    plant(session)
    ref = machine.items("search", "marmalade")[0]["ref"]
    assert b"marmalade" in machine.stored_bytes()
    assert b"quokka" not in machine.stored_bytes()

    def read_from(folder):
        return machine.tool("read_session", machine.session(folder).turn("Ask"), ref=ref).text

    assert "[code block]" in read_from("/work/elsewhere")
    assert "quokka" not in read_from("/work/elsewhere")
    assert 'RATE = "quokka"' in read_from("/work/shop")
    machine.configure('diffs = "none"')
    assert "quokka" not in read_from("/work/shop") + machine.text("read", ref)


def test_a_reply_to_the_person_is_served_whole(machine):
    session = machine.session().turn("Look into the billing bug", QUOTE)
    machine.configure('diffs = "none"')
    assert machine.items("read", session.id)[1]["text"] == QUOTE


def test_a_block_that_is_put_back_is_redacted(machine):
    session = machine.session().turn("Look into the billing bug")
    session.user("It has:\n```\nDB_PASSWORD=Maple7harbor91\n```", isCompactSummary=True)
    assert "DB_PASSWORD=[redacted" in machine.text("read", session.id)


def test_the_text_that_sed_wrote_is_served_only_within_reach(machine):
    call = machine.session().turn("Rename it").bash("sed -i 's/old/quokka/' rates.py")
    callers = {name: machine.session(f"/work/{name}").turn("Ask") for name in ("shop", "elsewhere")}
    asks = {"show_operation": {"id": call}, "list_bash_history": {"session": "all"}}
    for tool, arguments in asks.items():
        told = {name: machine.tool(tool, callers[name], **arguments).text for name in callers}
        assert [name for name in told if "quokka" in told[name]] == ["shop"]
    assert b"quokka" not in machine.stored_bytes()


# Guillemets mark the blocks.
@pytest.mark.parametrize(
    "marked",
    [
        "a\n«```go\nx\n```»\nb\n«~~~\ny\n~~~»",
        "1. File: «```go\n   x\n   ```»\n2. b",
        "a\r\n«```\r\nx\r\n```\r»\nb",
        "a\n«```markdown\n# Use\n```sh\nx\n```\nmore of the file\n```»\nb",
        "a\n«````\n```\nx\n```\n````»\nb",
        'a\n«```py\nfence = "```" + x\n```»\nb',
        "a\n«```\nnever closed»",
        "no `block` here",
    ],
)
def test_where_a_block_ends(marked):
    text = marked.replace("«", "").replace("»", "")
    kept = [part.rpartition("»")[2] for part in marked.split("«")]
    assert set_aside(text) == "[code block]".join(kept)
    assert put_back(set_aside(text), text) == text
