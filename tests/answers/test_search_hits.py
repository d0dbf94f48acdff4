"""Which hits a search lists, what each shows, and words as people have them."""

import unicodedata

import pytest


def sessions(machine, *query):
    return [hit["session"] for hit in machine.items("search", *query)]


def test_a_named_session_gives_every_hit_and_a_wide_search_counts_them(machine):
    session = machine.session().turn("Add the walrus importer", "The walrus importer is in.")
    session.turn("Tidy the imports").turn("Drop the walrus importer")
    assert [hit["more"] for hit in machine.items("search", "walrus")] == [1]
    assert "1+ more here" in machine.text("search", "walrus")
    listed = machine.items("search", "walrus", "--session", session.id)
    assert [hit["role"] for hit in listed] == ["user", "assistant", "user"]


def test_time_order_interleaves_sessions_and_pages(machine):
    first = machine.session().turn("Use redis for the cache")
    second = machine.session().wait(minutes=1).turn("Is redis up?")
    first.wait(minutes=2).turn("Drop redis")
    second.wait(minutes=2).turn("Bring redis back")
    ask = ("redis", "--order", "time")
    assert sessions(machine, *ask) == [second.id, first.id, second.id, first.id]
    assert sessions(machine, *ask, "--limit", "2", "--offset", "1") == [first.id, second.id]


def test_a_hit_comes_with_its_own_tasks_request_and_result(machine):
    session = machine.session().turn(
        "Make the export faster", "Shall I stream the **walrus** rows?"
    )
    session.work("yes", "export.py", reply="The export now streams its rows.")
    session.work("Now paint the logo blue on every page", "logo.css", reply="The logo is blue.")
    (hit,) = machine.items("search", "walrus")
    assert hit["text"] == "Shall I stream the walrus rows?"
    assert hit["request"].startswith("Make the export faster")
    assert hit["result"] == "The export now streams its rows."


def test_a_plain_hit_on_a_choice_that_was_reversed_says_so(machine):
    first = machine.session().work("Let's use Redis for the webhook queue", "queue.py")
    later = machine.session().wait(minutes=5)
    later.work("Let's use Postgres for the webhook queue instead of Redis", "queue.py")
    hits = {hit["session"]: hit for hit in machine.items("search", "webhook queue")}
    assert (hits[first.id]["superseded"], hits[later.id]["superseded"]) == (True, False)
    assert "Postgres" in hits[first.id]["text"].partition("latest")[2]


def test_a_model_gets_ten_short_hits_or_fewer_if_the_rest_are_plainly_worse(machine):
    for number in range(14):
        machine.session().turn(f"Tune the cache of shop {number}. " * 20, "It is tuned well. " * 30)
    told = machine.tool("search_history", query="cache").text
    assert (told.count("user:"), len(told.encode()) < 3_600) == (10, True)
    assert "also would help" in told
    assert "would help" not in machine.tool("search_history", query="cache", also=["memo"]).text
    machine.session().turn("Put the walrus ledger in the cache")
    assert machine.tool("search_history", query="walrus ledger cache").text.count("user:") == 1


def test_a_hash_is_found_at_any_length(machine):
    full = "4e1f09c2" * 5
    short, long = machine.session().turn("Go"), machine.session().turn(f"Revert {full}")
    short.bash("git commit -m Round", f"[main {full[:7]}] Round")
    for length in (7, 9, 40):
        assert set(sessions(machine, full[:length])) == {short.id, long.id}
    assert sessions(machine, full[:6] + "0" * 34) == []


@pytest.mark.parametrize("query", ["fake", "mace", "stick streaming", "headed streaming"])
def test_a_real_word_is_not_corrected(machine, query):
    machine.session().turn("Please make the stock header")
    machine.session().turn("Remove the streaming")
    assert "Corrected" not in machine.text("search", query)


@pytest.mark.parametrize(
    "forms",
    [
        ("выгрузка", "выгрузку", "выгрузки"),
        ("fatura", "faturaları", "faturalar"),
        ("Rechnung", "Rechnungen"),
        ("pedido", "pedidos"),
        ("lasku", "laskussa"),
        ("λογαριασμός", "λογαριασμού"),
        ("فاتورة", "الفاتورة", "بالفاتورة"),
        ("חשבונית", "החשבונית"),
        ("किताब", "किताबें"),
        ("kiểm", unicodedata.normalize("NFD", "kiểm")),
        ("정산", unicodedata.normalize("NFD", "정산"), "정산을"),
        ("ヘルプ", "ﾍﾙﾌﾟ"),
        ("api", "ＡＰＩ"),
        ("ещё", "еще"),
    ],
    ids=lambda forms: forms[0].encode("unicode_escape").decode()[:12],
)
def test_a_word_finds_its_other_forms(machine, forms):
    everyone = {machine.session().turn(f"x {form} y").id for form in forms}
    machine.session().turn("Something else")
    assert set(sessions(machine, forms[0])) == everyone
    assert len(set(sessions(machine, forms[1])) & everyone) > 1


def test_an_english_word_is_not_stemmed_as_another_languages(machine):
    wanted = machine.session().turn("Show the stats on the page")
    machine.session().turn("Keep the state on the server")
    assert sessions(machine, "stats") == [wanted.id]


def test_a_word_is_found_inside_a_thai_sentence(machine):
    wanted = machine.session().turn("แก้ไขหน้าชำระเงินให้หน่อย")
    machine.session().turn("เพิ่มปุ่มในหน้าแรก")
    assert sessions(machine, "ชำระเงิน") == [wanted.id]


def test_a_workflow_agents_findings_are_found_but_not_the_code_in_them(machine):
    session = machine.session().turn("Audit it")
    finding = {"title": "The walrus cache never expires", "snippet": "quokka = {}"}
    session.subagent().call("StructuredOutput", findings=[finding])
    assert sessions(machine, "walrus") == [session.id]
    assert b"quokka" not in machine.stored_bytes()
