"""Every commit counts, however quietly it was made, and a failed one never does."""

import pytest

from readback.shell.commits import commits_made

HEREDOC = "git commit -q -m \"$(cat <<'END'\nTrim names\n\nAnd more.\nEND\n)\""
PUSH = "git commit -qm 'Trim names' && git push"


@pytest.mark.parametrize(
    ("command", "output", "succeeded", "sha"),
    [
        ("git commit -m 'Trim names'", "[main 4e1f0a2] Trim names\n 1 file", True, "4e1f0a2"),
        ("git commit -m 'Trim names' | tail -1", " 1 file changed", True, ""),
        ("git -C shop commit --quiet --message='Trim names'", "", True, ""),
        ("git commit -qm 'Trim names' && git log --oneline", "4e1f0a2 Trim names", True, "4e1f0a2"),
        ("git commit -qm 'Trim names' && git status", "nothing to commit", True, ""),
        ("git commit -q -F - <<END\nTrim names\nEND", "", True, ""),
        ("bash -c 'git commit -qm \"Trim names\"'", "", True, ""),
        (HEREDOC, "", True, ""),
        (PUSH, "To example.org:shop\nerror: failed to push some refs", False, ""),
    ],
)
def test_a_commit_is_found(command, output, succeeded, sha):
    assert commits_made(command, output, succeeded=succeeded) == [(sha, "Trim names", False)]


@pytest.mark.parametrize(
    ("command", "output", "succeeded"),
    [
        ("git commit -qm 'Trim names'", "nothing to commit, working tree clean", False),
        ("git commit -m 'Trim names' | tail -1", "nothing to commit, working tree clean", True),
        ("git commit -m 'Trim names' 2>&1 | tail", "husky - pre-commit hook exited with 1", True),
        ("git commit --dry-run -m 'Trim names'", "", True),
        ("echo 'git commit -m Trim'", "git commit -m Trim", True),
        ("git log -1; cat commit.log", "[main 4e1f0a2] Trim names", True),
        (f"make test && {PUSH}", "make: *** [test] Error 1", False),
    ],
)
def test_no_commit_is_made_up(command, output, succeeded):
    assert commits_made(command, output, succeeded=succeeded) == []
