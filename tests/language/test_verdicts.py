import pytest

from readback.language.confirmations import confirms
from readback.language.verdicts import verdict_of

TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 3, in go\nKeyError: 7'


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest | tail -1", "1 failed, 3 passed in 0.2s"),
        ("npm test || true", "Tests:       1 failed, 2 passed"),
        ("go build; echo done", "./a.go:3:2: undefined: x\ndone"),
        ("cargo test 2>&1 | tail", "test result: FAILED. 1 passed; 1 failed"),
        ("mvn test | tail", "[INFO] BUILD FAILURE"),
        ("(rspec) | tail", "3 examples, 1 failure"),
        ("python run.py 2>&1 | head", TRACEBACK),
        ("git push 2>&1 | cat", "fatal: no upstream"),
        ("bun test | tail", " 81 pass\n 3 fail\nRan 84 tests across 7 files."),
        ("npx mocha | tail", "  8 passing (2s)\n  1 failing"),
        ("npx next build | tail -1", "Next.js build worker exited with code: 1 and signal: null"),
        ("npm test | tail", "Tests: 4 passed, 4 total\nnpm error Lifecycle script failed"),
        ("go test ./... | tail", "--- FAIL: TestA (0.01s)\nok  \tshop/b\t0.1s"),
        ("tox | tail", "bash: tox: command not found"),
    ],
)
def test_a_failure_behind_a_pipe_or_a_later_command_is_seen(command, output):
    assert verdict_of(command, output) == "failed"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest -v | tail", "test_failure_raises PASSED\n1 passed, 0 failed"),
        ("pytest -s | tail -40", f"{TRACEBACK}\n=== 4 passed in 0.1s ==="),
        ("pytest | grep FAILED", ""),
        ("pytest", "FAILED t.py::test_a"),
        ("set -o pipefail; pytest | tail", "FAILED t.py::test_a"),
        ("make && cat old.log | tail", "FAILED t.py::test_a"),
        ("gh run view 1 --log | tail", "--- FAIL: TestA"),
        ("docker logs web 2>&1 | tail", TRACEBACK),
        ("ssh host 'tail app.log' | tail", TRACEBACK),
        ("gcc a.c 2>&1 | head", "a.c:1:2: warning: unused variable 'error'"),
    ],
)
def test_passing_runs_and_old_logs_hide_nothing(command, output):
    assert verdict_of(command, output) != "failed"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("make", ""),
        ("make && echo built", "built"),
        ("bun test | tail", "error: no mail server\n\n 84 pass\n 0 fail\nRan 84 tests"),
        ("pytest -s | tail", "exit status 1\n=== 4 passed, 1 xfailed in 0.1s ==="),
        ("npx jest | tail", "Retrying after 2 failed logins\nTests:  4 passed, 4 total"),
        ("cargo test | tail", "test result: ok. 3 passed; 0 failed"),
        ("go test ./... | tail", "ok  \tshop/a\t0.1s"),
        ("mix test | tail", "2 doctests, 30 tests, 0 failures"),
        ("npx vite build | tail", "\x1b[32m✓ built in 1.2s\x1b[0m"),
        ("ruff check | tail", "All checks passed!"),
    ],
)
def test_a_plain_status_or_a_sign_of_success_is_a_pass(command, output):
    assert verdict_of(command, output) == "passed"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("npx tsc | grep cart.ts", ""),
        ("npx next build | tail -2", "Compiled successfully\nGenerating static pages (0/9)"),
        ("make | tail", "Fertig, vielleicht"),
        ("go test ./... | grep ok", "ok  \tshop/a\t0.1s"),
        ("go test ./... | head -1", "ok  \tshop/a\t0.1s"),
        ("ruff check && pytest | head -20", "All checks passed!" + "\ntest_a.py ." * 20),
    ],
)
def test_a_masked_status_with_no_sign_is_unknown(command, output):
    assert verdict_of(command, output) == "unknown"


@pytest.mark.parametrize(
    "said",
    [
        "that works, thanks",
        "Great, the error is gone. Commit it",
        "Danke, jetzt funktioniert es",
        "ya funciona",
        "теперь работает",
        "好了，谢谢",
        "直りました",
    ],
)
def test_the_person_confirms(said):
    assert confirms(said)


@pytest.mark.parametrize(
    "said",
    [
        "thanks",
        "commit it",
        "make it work",
        "not working",
        "it works?",
        "works, but only in the first tab",
        "Compare it with the old page, that works",
        "funktioniert nicht",
        "no funciona",
        "не работает",
        "还是不行",
    ],
)
def test_thanks_wishes_and_doubts_confirm_nothing(said):
    assert not confirms(said)
