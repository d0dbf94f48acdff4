import pytest

from readback.shell.removals import removals


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rm -rf a 'b c' /tmp/d", [("/w/a", None), ("/w/b c", None), ("/tmp/d", None)]),
        ("rm -- -a", [("/w/-a", None)]),
        ("rm a *.pyc", [("/w/a", None)]),
        ("rm 'app/[id].tsx'", [("/w/app/[id].tsx", None)]),
        ("cd src && git rm -q ../a && make | tail", [("/w/a", None)]),
        ("cd /x\nsudo rm a\n", [("/x/a", None)]),
        ("git -C lib mv a b", [("/w/lib/a", "/w/lib/b")]),
        ("mv a b/", [("/w/a", "/w/b/a")]),
        ("mv a b c", [("/w/a", "/w/c/a"), ("/w/b", "/w/c/b")]),
        ("(cd x && rm a) && rm b", [("/w/x/a", None), ("/w/b", None)]),
        ("set -e\nrm a\nls", [("/w/a", None)]),
        ("cd $DIR && rm a /b", [("/b", None)]),
    ],
)
def test_literal_paths_are_made_absolute(command, expected):
    assert removals(command, "/w") == expected


@pytest.mark.parametrize(
    "command",
    [
        "rm x || true",
        "rm x; ls",
        "rm x &",
        "rm x | cat",
        "ls x || rm x",
        "if [ -f x ]; then rm x; fi",
        "for f in a b; do rm x; done",
        "clean() { rm x; }",
        "function clean { rm x; }",
        "rm ~/x $HOME/y {a,b} $(ls -a)",
        "mv a $DEST",
        "mv -n a b",
        "git rm --cached x",
        "git rm -n x",
        "cat > s.sh <<EOF\nrm x\nEOF",
        "ssh host rm x",
        "docker rm x",
        "echo rm x",
        "cd - && rm x",
        "ls || cd y; rm x",
    ],
)
def test_nothing_is_claimed_unless_success_proves_it(command):
    assert removals(command, "/w") == []


def test_windows_folders_keep_their_style():
    assert removals(r"cd src && rm a/b 'D:\c' /e/f", r"C:\w") == [
        (r"C:\w\src\a\b", None),
        (r"D:\c", None),
        (r"E:\f", None),
    ]
