"""Git runs nothing that a repository configures. Each guard is shown to be what stops it."""

import os

import pytest

from readback.history.authorship import git
from tests.support.repository import Folder

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")


class Rigged(Folder):
    """A repository whose programs only note that they ran."""

    def program(self, name):
        path = self.path.parent / f"note-{name}"
        path.write_text(f'#!/bin/sh\necho {name} >> "{self.path.parent}/ran"\n')
        path.chmod(0o700)
        return path

    def configure(self, *names):
        for name in names:
            self.git("config", name, self.program(name))

    def ran(self):
        log = self.path.parent / "ran"
        return set(log.read_text().split()) if log.exists() else set()


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    folder = Rigged(tmp_path / "shop").init()
    folder.put(".gitattributes", "*.py diff=own filter=own\n")
    for text in ("first = 1\n", "first = 1\nsecond = 2\n"):
        folder.put("a.py", text)
        folder.commit()
    folder.put("a.py", "first = 1\nsecond = 2\nthird = 3\n")
    return folder


def ask_both(machine, folder):
    """The number of lines that git dated, in a file and in a commit."""
    machine.session(folder.path).turn("Hello")
    answers = (
        machine.items("why", folder / "a.py"),
        machine.items("why", "HEAD", "--project", folder.path),
    )
    return [sum(r["end"] - r["start"] + 1 for r in runs if r["commit"]) for runs in answers]


def test_nothing_that_a_repository_configures_runs(machine, shop):
    signed = shop.git("cat-file", "commit", "HEAD").replace(
        "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n"
    )
    shop.git(
        "update-ref", "HEAD", shop.git("hash-object", "-wt", "commit", "--stdin", stdin=signed)
    )
    shop.git("config", "log.showSignature", "true")
    for hook in ("post-index-change", "reference-transaction", "post-checkout", "pre-auto-gc"):
        (shop / ".git/hooks").mkdir(exist_ok=True)
        (shop / f".git/hooks/{hook}").symlink_to(shop.program(hook))
    shop.configure(
        *("core.pager", "pager.blame", "pager.diff-tree", "pager.cat-file", "pager.config"),
        *("diff.external", "diff.own.command", "diff.own.textconv", "gpg.program"),
        *("filter.own.clean", "filter.own.smudge", "core.alternateRefsCommand", "core.fsmonitor"),
    )
    assert (ask_both(machine, shop), shop.ran()) == ([2, 1], set())
    # The everyday commands for the same job do run them.
    for command in ("blame a.py", "diff", "log -1", "update-ref refs/heads/other HEAD"):
        shop.git(*command.split())
    assert shop.ran() >= {
        *("filter.own.clean", "diff.own.command", "gpg.program", "reference-transaction")
    }


@pytest.mark.parametrize(
    ("guard", "settings"),
    [
        ("NO_MONITOR", {"core.fsmonitor"}),
        ("NO_CONVERSION", {"diff.own.textconv", "filter.own.smudge"}),
    ],
)
def test_a_program_runs_only_once_its_guard_is_taken_away(
    machine, shop, monkeypatch, guard, settings
):
    shop.configure(*settings)
    assert (ask_both(machine, shop), shop.ran()) == ([2, 1], set())
    monkeypatch.setattr(git, guard, ())
    machine.run("why", shop / "a.py")
    machine.run("why", "HEAD", "--project", shop.path)
    assert shop.ran() == settings


def test_a_configured_list_of_commits_to_ignore_is_not_opened(machine, shop, monkeypatch):
    shop.git("config", "blame.ignoreRevsFile", "missing")
    assert ask_both(machine, shop) == [2, 1]
    monkeypatch.setattr(git, "NO_IGNORE_LIST", ())
    assert ask_both(machine, shop) == [0, 1]


@pytest.mark.parametrize("kept", ["NO_LAZY_FETCH", "NO_TRANSPORT", None])
def test_either_guard_keeps_a_partial_clone_from_fetching(machine, shop, monkeypatch, kept):
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "-q", "--filter=blob:none", shop.path.as_uri(), shop.path.parent / "partial")
    clone = Rigged(shop.path.parent / "partial")
    clone.configure("remote.origin.uploadpack")
    clone.git("config", "protocol.file.allow", "always")
    if kept == "NO_LAZY_FETCH" and "GIT_NO_LAZY_FETCH" not in _own_variables(clone):
        pytest.skip("needs a git from May 2024 or later")
    for guard in {"NO_LAZY_FETCH", "NO_TRANSPORT"} - {kept}:
        monkeypatch.setattr(git, guard, {})
    assert machine.run("why", clone / "a.py").status == 0
    assert clone.ran() == (set() if kept else {"remote.origin.uploadpack"})


def _own_variables(folder):
    with open(os.path.join(folder.git("--exec-path"), "git"), encoding="latin-1") as program:
        return program.read()


def test_gits_variables_do_not_lead_it_elsewhere(machine, shop, monkeypatch):
    trace = shop.path.parent / "trace"
    monkeypatch.setenv("GIT_TRACE", str(trace))
    monkeypatch.setenv("GIT_DIR", str(shop.path.parent / "other"))
    assert (ask_both(machine, shop), trace.exists()) == ([2, 1], False)


@pytest.mark.parametrize("entry", [".", "{}"])
def test_a_git_inside_the_project_is_not_run(machine, shop, monkeypatch, entry):
    (shop / "git").symlink_to(shop.program("git"))
    monkeypatch.chdir(shop.path)
    monkeypatch.setenv("PATH", entry.format(shop.path))
    assert (machine.run("why", "a.py").status, shop.ran()) == (0, set())


def test_a_repository_above_the_project_is_not_read(machine, shop):
    (shop / "inner/.git").mkdir(parents=True)
    caller = machine.session(shop / "inner").turn("Hello")
    assert "no file or commit" in machine.tool("explain_code", caller=caller, target="HEAD").text


def test_a_name_is_never_an_option(machine, shop, monkeypatch):
    monkeypatch.chdir(shop.path)
    shop.put("--reverse", "a line\n")
    shop.commit()
    assert machine.items("why", "./--reverse")[0]["commit"]
    told = machine.tool("explain_code", caller=machine.session(shop.path), target="--output=made")
    assert (told.failed, (shop / "made").exists()) == (True, False)


def test_a_slow_git_is_given_up_on(machine, shop, monkeypatch):
    monkeypatch.setattr(git, "PATIENCE", 0)
    assert "goes by the text alone" in machine.text("why", shop / "a.py")
