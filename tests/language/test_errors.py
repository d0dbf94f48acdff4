import pytest

from readback.language.error_lines import error_lines, failure_lines, is_error_line
from readback.language.error_words import error_words

TRACEBACK = """Traceback (most recent call last):
  File "/app/main.py", line 3, in <module>
    error: str = load()
app.Rejected: no such user"""


# An arrow marks the line that must come first.
@pytest.mark.parametrize(
    "output",
    [
        TRACEBACK.replace("app.R", "→app.R"),
        "KeyError: 'a'\n\nDuring handling of the above exception, another exception occurred:\n\n"
        "Traceback (most recent call last):\n→ValueError: no key",
        ">   assert total == 3\n→E   assert 2 == 3\nFAILED t.py::test_sum\n== 1 failed in 0.1s ==",
        "→src/a.ts(3,1): error TS2322: Type 'a' is not 'b'.\nnpm ERR! code ELIFECYCLE",
        "    throw err;\n→Error: Cannot find module 'left-pad'\n    at load (node:1:2)",
        "FAIL src/a.test.js\n  →● cart › adds tax\nTests: 1 failed, 2 passed",
        "/src/a.js\n  →3:7  error  'x' is never used  no-unused-vars\n✖ 1 problem (1 error)",
        "# app\n→./main.go:9:2: undefined: cart\nFAIL\tapp [build failed]",
        "=== RUN   TestA\n    a_test.go:4: got a token\n--- PASS: TestA (0s)\n"
        "=== RUN   TestB\n    →b_test.go:9: got 1, want 2\n--- FAIL: TestB (0s)",
        "→[lint] a.go:1:2: x is unused (unused)\n[lint] ERROR task failed",
        "warning: unused\n→error[E0308]: mismatched types\nerror: could not compile `app`",
        "→thread 'main' panicked at src/main.rs:2:5: index out of bounds",
        "→[ERROR] /src/A.java:[3,8] cannot find symbol\n[ERROR] Failed to execute goal compile",
        '→Exception in thread "main" java.lang.NullPointerException\n\tat A.main(A.java:3)',
        "→app.rb:3:in 'run': undefined method 'x' for nil (NoMethodError)",
        "→Cart.cs(4,9): error CS0103: The name 'x' does not exist\nBuild FAILED.",
        "a.c:1:2: warning: unused\n→a.c:4:1: error: expected ';'\nmake: *** [a.o] Error 1",
        "→a.c:(.text+0x1): undefined reference to `sqrt'\ncollect2: error: ld returned 1",
        "→** (Mix) Could not find a Mix.Project",
        "→docker: Error response from daemon: port is already allocated.",
        "╷\n→│ Error: Unsupported argument\n│   on main.tf line 3",
        "→ ! [rejected] main -> main (fetch first)\nerror: failed to push some refs to 'x'",
        "→fatal: not a git repository",
        "→bash: line 1: jq: command not found",
        "→listen tcp :8080: bind: address already in use\nexit status 1",
        "Exit code 2\nbuilding\n→make: *** [all] Error 1",
    ],
)
def test_the_most_specific_line_comes_first(output):
    expected = output.partition("→")[2].partition("\n")[0].strip()
    assert error_lines(output.replace("→", ""))[0] == expected


def test_lines_are_whole_distinct_uncoloured_and_at_most_three():
    long = "error: " + "a" * 1000
    output = f"\x1b[31m{long}\x1b[0m\n{long}\nerror: b\nerror: c\nerror: d"
    assert error_lines(output) == [long, "error: b", "error: c"]


def test_trailers_and_quoted_source_are_left_out():
    assert error_lines(f"{TRACEBACK}\nexit status 1") == ["app.Rejected: no such user"]


def test_the_end_of_a_huge_output_is_read():
    assert error_lines("compiling\n" * 50_000 + "error: no space") == ["error: no space"]


@pytest.mark.parametrize(
    "line",
    [
        "raise ValueError('bad')",
        "except KeyError:",
        "class ParseError(Exception):",
        'return fmt.Errorf("failed to open: %w", err)',
        "error: string;",
        "error: null,",
        '"error": "not found"',
        "src/a.py:12:    raise OSError('failed')",
        "// TODO: cannot fail",
        "test_failure_raises PASSED",
        "12 passed, 0 failed",
        "a.c:1:2: warning: unused variable",
        "3af4a87 fix: error when the file is missing",
        "DATABASE_URL=postgres://db/app",
        "status: unknown",
    ],
)
def test_source_data_and_ordinary_output_are_not_error_lines(line):
    assert not is_error_line(line)


@pytest.mark.parametrize(
    ("output", "kept"),
    [
        ("sh: zucker: Befehl nicht gefunden", ["sh: zucker: Befehl nicht gefunden"]),
        ("找不到指定的模块", ["找不到指定的模块"]),
        ("one way\ntwo ways\nno way\nany way\n\n-----", ["two ways", "no way", "any way"]),
        ("the oven is cold\nmake: *** Error 1", ["the oven is cold", "make: *** Error 1"]),
        ("starting up\nerror: no space\nshutting down", ["error: no space"]),
        ("+ added line\n    at run (a.js:1)\nlet total = sum;\nQUJDREVGR0hJSktM", []),
    ],
)
def test_where_no_shape_tells_the_last_lines_that_say_something_are_kept(output, kept):
    assert failure_lines(output) == kept


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("src/a.ts(3,1): error TS2322: bad type", r"C:\app\b.ts(90,12): error TS2322: bad type"),
        ("./a.go:3:2: undefined: cart", "[lint] cmd/app/b.go:14:9: undefined: cart"),
        ("Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED ::1:6543"),
        ("fatal: bad object 4f2a9c1d", "fatal: bad object e07b55aa31"),
        ("--- FAIL: TestGet (0.01s)", "--- FAIL: TestGet (12.40s)"),
        ("E   KeyError: 'id'", "KeyError: 'id'"),
        ("OSError: no file '/home/a b/x'", "OSError: no file '/tmp/y.txt'"),
        ("2031-01-02T10:00:00Z panic: nil at 0xc0001a", "panic: nil at 0x7ffe"),
        ("Cannot find module '/a/util'", "Cannot find module '/b/c/util'"),
    ],
)
def test_two_occurrences_of_one_error_have_the_same_words(one, other):
    assert error_words(one) == error_words(other) != []


@pytest.mark.parametrize(
    ("template", "one", "other"),
    [
        ("error[{}]: bad", "E0308", "E0382"),
        ("ModuleNotFoundError: No module named '{}'", "yaml", "toml"),
        ("Error: Cannot find module '{}'", "@a/core/x", "@a/core/y"),
        ("FAILED tests/a.py::{} - boom", "test_1", "test_2"),
        ("--- FAIL: TestGet/a/{} (0s)", "empty", "full"),
        ("gh: request failed (HTTP {})", "404", "500"),
        ("a.go:1:2: undefined: {}", "resp.json", "req.json"),
    ],
)
def test_different_errors_have_different_words(template, one, other):
    assert error_words(template.format(one)) != error_words(template.format(other))


@pytest.mark.parametrize(
    "line",
    [
        "exit status 1",
        "[test] ERROR task failed",
        "FAIL",
        "FAIL\texample.org/app\t0.4s",
        "make: *** [Makefile:3: test] Error 1",
        "error Command failed with exit code 1.",
        "=== 2 failed, 5 passed in 1.2s ===",
        "Traceback (most recent call last):",
    ],
)
def test_a_generic_trailer_has_no_words(line):
    assert error_words(line) == []
