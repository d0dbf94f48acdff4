import pytest

from readback.shell.checks import check_of, covers, is_build_or_test, steps_of
from readback.shell.effects import changes_state, runs_readback


@pytest.mark.parametrize(
    ("command", "check"),
    [
        ("cd api && timeout 60 pytest -xvs tests/ 2>&1 | tail -20; echo $?", "pytest tests"),
        ("uv run python -m pytest --tb short -k 'a or b'", "pytest -k 'a or b'"),
        ("(source .venv/bin/activate && .venv/bin/pytest) || true", "pytest"),
        ("CI=1 npm run test --silent | grep -v PASS", "npm test"),
        ("go test -v -count=1 ./... > out.log", "go test ./..."),
        ("GOOS=windows go build", "GOOS=windows go build"),
        ("RUST_BACKTRACE=1 cargo test -- --nocapture", "cargo test"),
        ("./gradlew test --info", "gradle test"),
        ("bundle exec rspec", "rspec"),
        ("mise run test -- -run TestA", "mise run test -- -run TestA"),
        ("bash -c 'make lint && echo ok && make test'", "make lint && make test"),
        ("make lint; make test", "make lint ; make test"),
        ("ls -la; git -C x status && git log | head; cat a | grep b", ""),
        ("docker compose logs web", ""),
        ("gh run view 12 --log", ""),
        ("node --version", ""),
    ],
)
def test_a_check_is_the_command_without_its_trimmings(command, check):
    assert check_of(command) == check


def test_scripts_fed_on_standard_input_are_told_apart_but_not_quoted():
    one, two = (check_of(f"python <<EOF\nprint({name})\nEOF") for name in ("one", "two"))
    assert one != two
    assert "print" not in one


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ("pytest", "pytest tests/test_a.py::test_b -k c"),
        ("pytest tests", "pytest tests/test_a.py"),
        ("go test ./...", "go test ./store -run TestGet"),
        ("go test ./store/", "go test ./store -run TestGet"),
        ("cargo test", "cargo test parses_dates"),
        ("npm test", "npm test -- cart.test.ts"),
        ("npm run test:unit", "npm run test:unit -- -t cart"),
        ("mvn test", "mvn test -Dtest=CartTest"),
        ("dotnet test", "dotnet test --filter Cart"),
        ("mix test", "mix test test/a_test.exs:12"),
        ("make lint && make test", "make lint"),
    ],
)
def test_a_wider_run_covers_a_narrower_one_but_not_the_reverse(wide, narrow):
    assert covers(check_of(wide), check_of(narrow))
    assert not covers(check_of(narrow), check_of(wide))


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("pytest tests/a", "pytest tests/ab"),
        ("pytest -m unit", "pytest"),
        ("pytest --collect-only", "pytest a.py"),
        ("go test", "go test ./store"),
        ("go test ./...", "go test -tags=integration ./store"),
        ("cargo test", "cargo test -- --ignored"),
        ("make lint; make test", "make lint"),
        ("make lint || make test", "make test"),
        ("make", "make test"),
        ("ls", "ls"),
    ],
)
def test_a_run_that_may_have_left_something_out_covers_nothing(later, earlier):
    assert not covers(check_of(later), check_of(earlier))


@pytest.mark.parametrize(
    ("command", "steps"),
    [
        (
            "git add a && git add b && git commit -m 'x && y' && git status",
            ["git add", "git commit"],
        ),
        ("cd web && npm run build 2>&1 | tail", ["npm run build"]),
        ("poetry run pytest -q tests", ["pytest"]),
        ("docker compose -f dev.yml up -d", ["docker compose up"]),
        ("gh pr create --fill", ["gh pr create"]),
        ("python3 scripts/seed.py --all", ["python seed.py"]),
        ("ls && git diff", []),
    ],
)
def test_steps_get_short_names(command, steps):
    assert steps_of(command) == steps


@pytest.mark.parametrize(
    "command",
    [
        "pytest",
        "npx tsc --noEmit",
        "pnpm --filter web lint",
        "go vet ./...",
        "cargo clippy",
        "mvn clean install",
        "dotnet build",
        "make",
        "mix compile",
        "terraform validate",
        "docker build .",
        "black --check .",
        "sh scripts/run_tests.sh",
        "python manage.py test",
    ],
)
def test_builds_and_tests_are_recognised_and_change_nothing(command):
    assert is_build_or_test(check_of(command))
    assert not changes_state(command)


@pytest.mark.parametrize(
    "command",
    [
        "pip install pytest",
        "npm install -D jest",
        "sed -i s/a/b/ tests/a.py",
        "ruff format .",
        "gofmt -w .",
        "docker compose up -d",
        "git checkout test",
        "git stash",
        "chmod +x test.sh",
        "python manage.py migrate",
        "echo a > .env",
        "python -c \"open('a', 'w').write('b')\"",
        "psql -c 'create table a ()'",
        "lsof -ti:3000 | xargs kill",
        "find . -name '*.pyc' -delete",
        "export PATH=/opt/bin:$PATH",
    ],
)
def test_possible_fixes_change_state_and_are_not_checks(command):
    assert changes_state(command)
    assert not is_build_or_test(check_of(command))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("ruff check --fix .", True),
        ("npm ci && npm test", True),
        ("sleep 5; git status", False),
        ("source .venv/bin/activate && pytest > out.log", False),
        ("curl -s localhost:3000/health", False),
        ("psql -c 'select 1'", False),
        ("python -c 'import yaml'", False),
        ("gofmt -l .", False),
        ("git stash list", False),
    ],
)
def test_options_and_neighbours_decide_whether_state_changes(command, expected):
    assert changes_state(command) is expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("readback today", True),
        ("cd x && READBACK_HOME=h .venv/bin/readback search a | head", True),
        ("uv run --project . readback status", True),
        ("uvx --from readback-mcp readback today", True),
        ("python3 -m readback", True),
        ("uvx -q python -I /plugins/readback/server/launch.py today", True),
        ('echo "$(readback waiting)"', True),
        ("bash -c 'readback today'", True),
        ("cd readback", False),
        ("grep readback README.md", False),
        ("uv run --project readback pytest", False),
        ("cat server/launch.py", False),
        ("python tools/launch.py", False),
        ("git commit -m 'a; readback today'", False),
    ],
)
def test_running_readback_is_told_from_mentioning_it(command, expected):
    assert runs_readback(command) is expected


def test_a_check_holds_no_written_text():
    assert "private" not in check_of("python -c \"open('a', 'w').write('private')\"")
