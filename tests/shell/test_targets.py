import pytest

from readback.shell.harmless import steps_that_may_change
from readback.shell.steps import CommandLine
from readback.shell.targets import written_files
from readback.shell.written import without_written_text


def targets(command, *, succeeded=True):
    line = CommandLine(without_written_text(command), "/w")
    return [file.path.removeprefix("/w/") for file in written_files(line, succeeded=succeeded)]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("echo a > x && echo b >> 'y z' 2> e", ["x", "y z", "e"]),
        ("cd src && cat > x <<EOF\na > b\nEOF\npython x", ["src/x"]),
        ("make 2>&1 | sudo tee -a x /dev/null", ["x"]),
        ("sed -i 's/a/b/' x y", ["x", "y"]),
        ("sed -i '' -e 's/a/b/' -e 3d x", ["x"]),
        ("sed -i.bak 3d .env", [".env"]),
        ("perl -pi -e 's/a/b/' x", ["x"]),
        ("cp -r a b && cp c d/ && cp $E f", ["b", "d/c", "f"]),
        ("{ echo a; echo b; } > x", ["x"]),
        ("ls > /dev/null 2>&1; sed s/a/b/ x; echo 'a > b'; cp -n a b; cp *.py d/", []),
        ("echo a > $X; sed -i s/a/b/ *.py; cd $D && echo a > x", []),
        ("ls || echo a > x; if ls; then cp a b; fi; f() { echo a > y; }", []),
        ("ssh host 'echo a > x'; docker cp a box:b; [[ a > b ]]; (( a > b ))", []),
    ],
)
def test_literal_targets_are_found(command, expected):
    assert targets(command) == expected


def test_of_a_failed_command_only_the_redirects_that_were_reached_count():
    assert targets("make > x && cp a b && date > y; sed -i 3d z", succeeded=False) == ["x"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (r"Set-Content src\a.txt 'text'", [(r"src\a.txt", "update")]),
        (r"add-content -Value 'text' -Encoding utf8 -Path .\a", [("a", "update")]),
        (
            r"Get-Date | Out-File -Append 'a b'; 'text' > c\d",
            [("a b", "update"), (r"c\d", "update")],
        ),
        (r"(Get-Content a) -replace 'x', 'y' | Set-Content a", [("a", "update")]),
        ("@'\nit's > here\n'@ | Set-Content a", [("a", "update")]),
        (r"Set-Location src; Copy-Item a -Destination b -Force", [(r"src\b", "update")]),
        (r"Move-Item a d\b", [("a", "delete"), (r"d\b", "create")]),
        (r"Rename-Item d\a b", [(r"d\a", "delete"), (r"d\b", "create")]),
        (r"Remove-Item -Recurse a", [("a", "delete")]),
        (
            r"Remove-Item a -WhatIf; New-Item -ItemType Directory d; Set-Content $p x; ls > $null",
            [],
        ),
    ],
)
def test_powershells_targets_are_found(command, expected):
    line = CommandLine(without_written_text(command, True), "C:\\w", is_powershell=True)
    found = written_files(line, succeeded=True)
    assert [(file.path.removeprefix("C:\\w\\"), file.effect) for file in found] == expected


@pytest.mark.parametrize(
    "command",
    [
        "Set-Content a walrus",
        "Set-Content -Value 'walrus' -Path a",
        "New-Item a -Value walrus",
        "'walrus' | Out-File a",
        "'walrus' >> a",
        "Write-Output walrus > a",
        "$t = @'\nit's a walrus\n'@\nSet-Content a $t",
        '$t = "walrus"; [IO.File]::WriteAllText("a", $t)',
        "(Get-Content a) -replace 'x', 'walrus' | Set-Content a",
    ],
)
def test_what_powershell_writes_is_taken_out(command):
    assert "walrus" not in without_written_text(command, True)


def test_a_powershell_command_that_writes_no_file_stays_whole():
    command = 'git commit -m "Use Out-File <a@example.org>" 2>&1; ls > $null'
    assert without_written_text(command, True) == command


def may_change(command):
    return steps_that_may_change(CommandLine(without_written_text(command), "/w"), "/w/src/a.py")


@pytest.mark.parametrize(
    "command",
    [
        "npm install", "npm version patch", "pytest", "go list ./...", "./test", "uv run cat x",
        "gh pr checkout 7", "gh pr merge", "git commit -m x", "git -C . stash",
        "git diff --output=x",
        "sort -o src/a.py x", "uniq x src/a.py", "sed -ni p src/a.py", "sed -n 'w src/a.py' x",
        "awk -i inplace 1 src/a.py", "find . -delete", "ls | xargs rm", "ls | xargs sed -i 3d",
        "source env.sh", "eval $X", "bash -c ls", "echo $(make)", "curl -o src/a.py example.org",
        "ls > src/a.py", "ls 2> src/a.py", "ls | tee src/a.py", "ls > $OUT", "cp x src", "rm -r .",
        "cd src && mv a.py b.py", "rm *.py", "cd $D && rm a.py", "env -S make", "ls " * 9_000 + "…",
    ],
    ids=lambda command: command[:30],
)  # fmt: skip
def test_whatever_is_not_known_may_change_a_file(command):
    assert may_change(command)


@pytest.mark.parametrize(
    "command",
    [
        "ls -la src", "cd src && cat a.py | wc -l", "git status --short", "git add -A && git push",
        "gh pr view 7", "sed -n 1,20p src/a.py", "awk '{print $1}' src/a.py | sort | uniq -c",
        "find . -name '*.py' | xargs grep -n x", "X=1 timeout 5 grep x src/a.py", "node --version",
        "for f in src/*; do echo $(basename $f); done", "echo a > src/b.py", "cp src/a.py /tmp/b",
        "sed -i s/a/b/ src/b.py", "rm -r build && mkdir build", "cat > b <<EOF\nmake\nEOF",
    ],
)  # fmt: skip
def test_some_commands_are_known_to_leave_it_alone(command):
    assert not may_change(command)
