"""A session belongs where it worked, and its filing opens and unhides nothing."""

import os
import shutil
import unicodedata

import pytest

from tests.support.transcript import folder_for


@pytest.fixture
def repository(tmp_path):
    def make(name):
        (tmp_path / "code" / name / ".git").mkdir(parents=True)
        return tmp_path / "code" / name

    return make


def of_project(machine, project):
    return {item["session"] for item in machine.items("sessions", "--project", project)}


def cd(folder):
    return f"cd '{folder}'; " if os.name == "nt" else f"cd {folder} && "


def move(session, folder):
    """As `/cd` does."""
    target = session.store / "projects" / folder_for(str(folder)) / session.path.name
    target.parent.mkdir(exist_ok=True)
    session.path, session.cwd = session.path.rename(target), str(folder)
    session.raw({"type": "relocated", "relocatedCwd": session.cwd})


def test_after_cd_it_is_filed_and_resumed_in_the_new_repository(machine, repository):
    shop, billing = repository("shop"), repository("billing")
    session = machine.session(shop).turn("Add paging")
    machine.text("index")
    move(session, billing)
    session.work("Write the invoices", "invoice.py")
    (item,) = machine.items("sessions", "--project", billing)
    assert item["project"] == str(billing)
    assert item["resume"] == f"{cd(billing)}claude --resume {session.id}"


def test_from_a_folder_above_it_is_listed_in_each_repository_that_it_changed(machine, repository):
    shop, billing, _ = map(repository, ("shop", "billing", "untouched"))
    session = machine.session(shop.parent).work("Align", "shop/a.py", "shop/b.py", "billing/c.py")
    assert of_project(machine, shop) == of_project(machine, billing) == {session.id}
    assert [item["project"] for item in machine.items("sessions")] == [str(shop)]


def test_a_project_gets_only_its_own_diffs_from_a_session_above_it(machine, repository):
    shop, _ = map(repository, ("shop", "billing"))
    session = machine.session(shop.parent).work("Align the two", "shop/a.py", "shop/b.py")
    calls = {
        "own file": session.write("shop/c.py", "quokka"),
        "other file": session.write("billing/c.py", "quokka"),
        "output": session.bash("cat billing/c.py", "quokka"),
    }
    machine.configure('diffs = "project"\noutput = "project"')
    caller = machine.session(shop).turn("Ask")
    told = {what: machine.tool("show_operation", caller, id=call) for what, call in calls.items()}
    assert [what for what in told if "quokka" in told[what].text] == ["own file"]


def test_a_caller_that_changed_another_repository_gains_no_reach_there(machine, repository):
    shop, billing = repository("shop"), repository("billing")
    call = machine.session(billing).turn("Set the rates").write("rates.py", "quokka")
    caller = machine.session(shop).turn("Ask")
    caller.write(f"{billing}/note.md", "hello")
    assert "quokka" not in machine.tool("show_operation", caller, id=call).text


@pytest.mark.parametrize("hidden", ["shop", "billing"])
def test_a_session_that_moved_is_hidden_with_either_project(machine, repository, hidden):
    session = machine.session(repository("shop")).turn("Add paging")
    move(session, repository("billing"))
    session.work("Write the invoices", "invoice.py")
    machine.configure(f'exclude = ["{hidden}"]')
    assert machine.items("sessions") == []


def test_a_renamed_project_keeps_its_sessions_and_its_exclusion(machine, repository):
    atlas = repository("atlas")
    before = machine.session(atlas.parent / "untitled").turn("Draw the map")
    before.path.parent.rename(before.path.parent.with_name(folder_for(str(atlas))))
    after = machine.session(atlas).turn("Add a legend")
    assert of_project(machine, atlas) == {before.id, after.id}
    assert machine.items("summary", before.id)[0]["resume"].startswith(cd(atlas))
    machine.configure('exclude = ["untitled"]')
    assert of_project(machine, atlas) == {after.id}


def test_a_removed_worktree_stays_with_its_repository_through_a_rebuild(machine, repository):
    shop = repository("shop")
    (tree := shop.with_name("shop-hotfix")).mkdir()
    (tree / ".git").write_text(f"gitdir: {shop}/.git/worktrees/shop-hotfix\n")
    session = machine.session(tree).turn("Patch the rounding")
    machine.text("index")
    shutil.rmtree(tree)
    machine.drop_index()
    (item,) = machine.items("sessions")
    assert item["project"] == str(shop)
    assert item["resume"] == f"{cd(shop)}claude --resume {session.id}"


def test_names_typed_on_a_keyboard_find_what_macos_spelled_decomposed(machine):
    session = machine.session(unicodedata.normalize("NFD", "/Users/dev/가계부"))
    session.work("Add the report", unicodedata.normalize("NFD", "보고서.md"))
    assert of_project(machine, "가계부") == {session.id}
    assert len(machine.items("files", "보고서.md")) == 1


@pytest.mark.parametrize(
    ("home", "projects"), [("/Users/dev", 1), ("C:\\dev", 1), ("/home/dev", 2)]
)
def test_letter_case_makes_two_projects_only_where_the_file_system_does(machine, home, projects):
    for name in ("Shop", "shop"):
        machine.session(home + ("\\" if ":" in home else "/") + name).turn("Add paging")
    assert len(machine.items("projects")) == projects


def test_powershell_is_told_that_brackets_are_no_wildcard(machine, repository):
    folder = repository("app [v2]") if os.name == "nt" else "C:\\work\\app [v2]"
    session = machine.session(folder).turn("Add paging")
    assert machine.items("sessions")[0]["resume"] == (
        f"cd -LiteralPath '{folder}'; claude --resume {session.id}"
    )
