import json
import shutil

from readback.sync.target import Target
from tests.archive.histories import answers, busy_session, expire, ids
from tests.sync.pairs import Syncing, bundle_of, file_of, files_at


def machines_of(machine):
    return {item["session"]: item["machine"] for item in machine.items("sessions")}


def test_a_pulled_session_gives_the_same_answers_as_at_home(laptop, desktop):
    session = busy_session(laptop)
    assert laptop.push() == {session.id: "push"}
    assert desktop.pull() == {session.id: "pull"}
    assert answers(desktop, session.id) == answers(laptop, session.id)


def test_two_machines_exchange_history_and_label_it(laptop, desktop):
    one = laptop.session().turn("Plan the invoices")
    two = desktop.session().turn("Print the invoices")
    assert laptop.text("sync", "push").startswith("Pushed 1 session (")
    desktop.push()
    assert laptop.text("sync", "pull").startswith("Pulled 1 session (")
    desktop.pull()
    assert machines_of(laptop) == {one.id: None, two.id: "desktop"}
    assert machines_of(desktop) == {one.id: "laptop", two.id: None}
    assert [hit["session"] for hit in desktop.items("search", "invoices machine:laptop")] == [
        one.id
    ]


def test_a_second_push_or_pull_moves_nothing_even_after_an_index_rebuild(laptop, desktop, target):
    busy_session(laptop)
    laptop.push()
    desktop.pull()
    before = files_at(target)
    assert laptop.push() == {}
    laptop.drop_index()
    assert laptop.push() == {}
    assert desktop.pull() == {}
    assert files_at(target) == before


def test_a_push_after_an_index_rebuild_fetches_only_the_manifest(laptop, monkeypatch):
    busy_session(laptop)
    laptop.push()
    laptop.drop_index()
    fetched, read = [], Target.read
    monkeypatch.setattr(Target, "read", lambda *given: fetched.append(given[2]) or read(*given))
    assert (laptop.push(), fetched) == ({}, ["manifest.age"])


def test_only_a_session_that_changed_is_sent_again(laptop, desktop, target):
    growing, _ = busy_session(laptop), busy_session(laptop)
    laptop.push()
    desktop.pull()
    growing.turn("Now the dead letter queue")
    assert laptop.push() == {growing.id: "push"}
    assert desktop.pull() == {growing.id: "pull"}
    assert desktop.items("search", "dead letter")[0]["session"] == growing.id
    assert len(files_at(target)) == 3


def test_nothing_at_the_target_is_plain_text_and_no_name_tells_anything(laptop, target):
    session = busy_session(laptop)
    laptop.push()
    files = files_at(target)
    assert len(files) == 2
    for path, data in files.items():
        assert data.startswith(b"age-encryption.org/v1\n")
        seen = str(path.relative_to(target)).encode() + data
        for word in ("shop", "laptop", "webhook", session.id[:8], laptop.key):
            assert word.encode() not in seen


def test_a_pushed_bundle_has_no_working_folders_and_a_redacted_project(laptop):
    laptop.text("config", "set", "redact_patterns", "heron")
    session = laptop.session("/clients/heron/shop").turn("Plan the invoices")
    session.cwd = "/clients/heron/private"
    session.bash("ls")
    laptop.push()
    sent = bundle_of(laptop, session)
    assert sent["project"] == "/clients/[redacted:custom]/shop"
    assert "folders" not in sent
    assert "heron" not in json.dumps(sent)


def test_pulled_sessions_are_not_pushed_on(laptop, desktop, target):
    busy_session(laptop)
    laptop.push()
    desktop.pull()
    before = files_at(target)
    assert desktop.push() == {}
    assert files_at(target) == before


def test_pulled_sessions_never_reach_a_hook(laptop, desktop):
    def context(machine):
        event = {"hook_event_name": "SessionStart", "session_id": "new", "cwd": "/work/shop"}
        return machine.spawn("hook", stdin=json.dumps(event)).out

    busy_session(laptop)
    laptop.push()
    assert desktop.pull()
    assert "Webhook" in context(laptop)
    assert context(desktop) == ""


def test_a_session_that_merely_expires_stays_at_the_target(laptop, desktop):
    session = busy_session(laptop)
    laptop.push()
    expire(session)
    assert laptop.push() == {}
    assert desktop.pull() == {session.id: "pull"}


def test_a_subagent_file_that_outlives_its_session_does_not_replace_it(laptop, desktop):
    session = laptop.session().turn("Plan the invoices")
    beside = session.path.with_name("agent-a1.jsonl")
    laptop.session(session=session.id, path=beside, isSidechain=True).turn("Count the parcels")
    laptop.push()
    expire(session)
    assert laptop.push() == {}
    desktop.pull()
    assert desktop.items("search", "invoices")


def test_archived_sessions_are_pushed_and_archiving_one_sends_nothing_new(laptop):
    early, late = busy_session(laptop), busy_session(laptop)
    laptop.text("config", "set", "keep", "true")
    expire(early)
    assert laptop.push() == {early.id: "push", late.id: "push"}
    expire(late)
    assert laptop.push() == {}


def test_a_new_recipient_can_read_everything_after_the_next_push(laptop, desktop, target, tmp_path):
    live, expired = busy_session(laptop), busy_session(laptop)
    laptop.push()
    desktop.pull()
    expire(expired)
    newcomer = Syncing(tmp_path / "newcomer").join(target, "newcomer")
    assert f"--recipient {newcomer.key}" in newcomer.text("sync", "pull")
    assert ids(newcomer) == set()
    laptop.admit(newcomer)
    assert laptop.push() == {live.id: "re-encrypt", expired.id: "re-encrypt"}
    newcomer.pull()
    assert ids(newcomer) == {live.id, expired.id}
    assert desktop.pull() == {}
    assert len(files_at(target)) == 3


def test_a_removed_recipient_reads_nothing_more_and_keeps_what_it_has(laptop, desktop):
    old = busy_session(laptop)
    laptop.push()
    desktop.pull()
    laptop.text("config", "set", "sync.recipients", "[]")
    new = busy_session(laptop)
    assert laptop.push() == {old.id: "re-encrypt", new.id: "push"}
    assert "laptop does not encrypt to this one" in desktop.text("sync", "pull")
    assert ids(desktop) == {old.id}


def test_machines_that_share_a_name_and_a_key_do_not_overwrite_each_other(
    laptop, desktop, target, tmp_path
):
    twin = Syncing(tmp_path / "twin")
    shutil.copy(laptop.home / "sync" / "key.txt", twin.places.make(twin.home / "sync"))
    twin.join(target, "Laptop").admit(desktop)
    sessions = {busy_session(machine).id for machine in (laptop, twin)}
    for machine in (laptop, twin, laptop):
        machine.push()
    desktop.pull()
    labels = machines_of(desktop)
    assert labels.keys() == sessions
    assert sorted(name.lower() for name in labels.values()) == ["laptop", "laptop-2"]


def test_two_config_folders_neither_overwrite_nor_pull_each_other(laptop, desktop, tmp_path):
    personal = Syncing(tmp_path / "personal")
    personal.places = personal.places._replace(home=laptop.home)
    at_work, at_home = busy_session(laptop), busy_session(personal)
    for machine in (laptop, personal, laptop):
        machine.push()
    assert laptop.pull() == personal.pull() == {}
    assert desktop.pull().keys() == {at_work.id, at_home.id}


def test_a_renamed_machine_is_relabelled_without_a_new_transfer(laptop, desktop, target):
    session = busy_session(laptop)
    laptop.push()
    desktop.pull()
    laptop.text("sync", "init", target, "--machine", "travel")
    assert laptop.push() == desktop.pull() == {}
    assert machines_of(desktop) == {session.id: "travel"}


def test_a_home_restored_from_a_backup_keeps_what_was_pushed_since(laptop, desktop, tmp_path):
    early = busy_session(laptop)
    laptop.push()
    shutil.copytree(laptop.home / "sync", tmp_path / "backup")
    late = busy_session(laptop)
    laptop.push()
    expire(late)
    shutil.copytree(tmp_path / "backup", laptop.home / "sync", dirs_exist_ok=True)
    assert "A copy of this readback folder" in laptop.text("sync", "push")
    assert desktop.pull().keys() == {early.id, late.id}


def test_a_file_that_was_lost_or_cut_at_the_target_is_sent_again(laptop, desktop):
    lost, cut = busy_session(laptop), busy_session(laptop)
    laptop.push()
    file_of(laptop, lost).unlink()
    file_of(laptop, cut).write_bytes(file_of(laptop, cut).read_bytes()[:-10])
    assert laptop.push() == {lost.id: "push", cut.id: "push"}
    assert desktop.pull() == {lost.id: "pull", cut.id: "pull"}
