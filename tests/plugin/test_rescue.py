"""The real client changes files. The rescued patch, applied to what was there, gives the same."""

import os
import re
import shutil

import pytest

from tests.support import scripted_client
from tests.support.machine import Machine
from tests.support.real import require
from tests.support.repository import Folder
from tests.support.scripted_client import Turn, text, tool_use

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the scripted client needs POSIX")

BEFORE = {
    "app.py": "def total(items):\n    return sum(items)\n\nRATE = 19\nOTHER = 19\n",
    "no newline.txt": "one\ntwo",
    "old.txt": "to be deleted\n",
    "lib/util.py": "def helper():\n    return 1\n",
    "unread.py": "only = 'moved'\n",
    "stamp.txt": "a\n",
    # The client records no original for these two, and its patches show tabs as spaces.
    "big.go": "".join(f"\tcase {n}:\n\t\treturn rate({n})\n" for n in range(900)),
    "big.py": "".join(f"def rate_{n}():\n    return {n}\n" for n in range(900)) + "END = 1",
}


def edit(path, old, new, **more):
    return tool_use("Edit", file_path=path, old_string=old, new_string=new, **more)


def read(path, **part):
    return tool_use("Read", file_path=path, **part)


def bash(command):
    return tool_use("Bash", command=command)


def write(path, content):
    return tool_use("Write", file_path=path, content=content)


SESSIONS = {
    "edits and writes": lambda at: [
        read(at("app.py")),
        edit(at("app.py"), "sum(items)", "round(sum(items), 2)"),
        edit(at("app.py"), "19", "21", replace_all=True),
        edit(at("app.py"), "not in the file", "fails"),
        read(at("no newline.txt")),
        write(at("no newline.txt"), "one\nthree"),
        write(at("docs/menü.md"), "# Menü\n"),
        edit(at("docs/menü.md"), "# Menü\n", "# Menü\n\nSoup\n"),
        write(at("lib/__init__.py"), ""),
    ],
    "large files, read whole": lambda at: [
        read(at("big.go")),
        edit(at("big.go"), "\t\treturn rate(7)\n", "\t\tlog()\n\t\treturn 0\n"),
        edit(at("big.go"), "rate(800)", "rate(-800)"),
    ],
    "large files, read in part": lambda at: [
        read(at("big.go"), offset=10, limit=20),
        edit(at("big.go"), "rate(800)", "rate(-800)"),
        edit(at("big.go"), "\t\treturn rate(7)\n", "\t\tlog()\n\t\treturn 0\n"),
        edit(at("big.go"), "rate(8)\n", "rate(-8)\n"),
        read(at("big.py"), offset=10, limit=20),
        edit(at("big.py"), "def rate_5():\n    return 5\n", ""),
        edit(at("big.py"), "END = 1", "END = 2"),
    ],
    "commands": lambda at: [
        read(at("old.txt")),
        bash("rm old.txt"),
        read(at("lib/util.py")),
        bash("mv lib/util.py lib/helpers.py"),
        read(at("lib/helpers.py")),
        edit(at("lib/helpers.py"), "return 1", "return 2"),
        bash("mv unread.py moved.py"),
        write(at("scratch/try.py"), "print(1)\n"),
        bash("rm -r scratch"),
        read(at("stamp.txt")),
        bash("cat > stamp.txt <<'EOF'\nb $HOME\nEOF"),
        read(at("app.py")),
        bash("perl -pi -e 's/RATE/VAT/' app.py"),
        read(at("app.py")),
    ],
}


@pytest.mark.parametrize("name", SESSIONS)
def test_a_rescued_patch_gives_the_sessions_files(tmp_path, name):
    shop = Folder(tmp_path / "shop").init()
    for path, content in BEFORE.items():
        shop.put(path, content)
    shop.commit()
    untouched = Folder(shutil.copytree(shop.path, tmp_path / "untouched"))
    machine = Machine(tmp_path)
    calls = SESSIONS[name](lambda path: str(shop / path))
    result = scripted_client.run(
        require("claude"),
        ["-p", "Change the shop", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
        [*(Turn([call]) for call in calls), Turn([text("Done.")])],
        home=tmp_path / "home",
        cwd=shop.path,
        env=machine.places.environment(),
    )
    assert (result.returncode, result.unused_turns) == (0, 0), result.stderr
    assert shop.files() != untouched.files()

    rescued = machine.run("recover", "--session", "last")
    # Of a folder that was deleted, the transcript cannot say that it held nothing else.
    assert re.findall("Left out: (.*?):", rescued.err) == ["scratch"] * (name == "commands")
    untouched.git("apply", stdin=rescued.out)
    assert untouched.files() == shop.files()
