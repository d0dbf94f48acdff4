"""What one program call is for: looking around, checking the code, or something else."""

from readback.language.patterns import lazy, word_set

from .programs import SHELLS, invocation, operands
from .syntax import parse

LOOKING = word_set(
    """ls ll dir tree cat bat head tail less more nl tac grep egrep fgrep rg ag ack find fd wc
    sort uniq cut tr awk sed jq yq column paste rev fold comm diff cmp file stat du df pwd which
    where whereis type command whoami id hostname uname date uptime env printenv ps pgrep top
    lsof netstat ss free echo printf true false : test [ [[ sleep wait cd pushd popd basename
    dirname realpath readlink xxd od hexdump strings md5 md5sum shasum sha1sum sha256sum base64
    man help history clear read seq exit return set shopt local for case break continue tee jobs
    journalctl dmesg zcat zgrep nproc sw_vers lscpu lsblk ldd otool nm dig nslookup cloc tokei
    findstr json.tool disown
    tasklist yes xargs export unset source . trap"""
)
_LOOKING_SUBCOMMANDS = word_set(
    """list ls show view status log logs info describe get inspect search diff help version ps
    images top history why outdated tree doc env freeze whoami which tasks output"""
)
_GIT_LOOKING = word_set(
    """status diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file
    describe shortlog reflog merge-base show-ref for-each-ref check-ignore diff-tree name-rev
    count-objects diff-index verify-pack check-ref-format
    fsck range-diff cherry version help show-branch"""
)
# These list when they are given no name to act on.
_GIT_LISTING = word_set("branch tag remote")
_GIT_LISTING_OPTIONS = word_set("--list -l -a -r --contains --merged --no-merged --points-at")

WITH_SUBCOMMANDS = word_set(
    """git gh glab npm pnpm yarn bun deno go cargo rustup uv pip poetry pdm hatch conda gem
    bundle rake rails mix dotnet mvn gradle sbt make just task mise docker docker-compose podman
    kubectl helm terraform tofu pulumi aws gcloud az brew apt apt-get dnf yum apk systemctl
    service composer swift flutter dart bazel ruff golangci-lint biome next vite nx turbo ng
    prisma alembic playwright cypress pre-commit zig stack cabal lein rebar3 pod fly vercel"""
)
INTERPRETERS = SHELLS | word_set("python node ruby perl php tsx ts-node elixir Rscript")
_CHECKERS = word_set(
    """pytest unittest tox nox mypy pyright basedpyright ty flake8 pylint bandit py_compile
    compileall jest vitest mocha ava karma tsc vue-tsc svelte-check eslint oxlint stylelint
    webpack rollup esbuild rspec rubocop phpunit pest phpstan psalm javac kotlinc rustc gcc g++
    cc c++ clang clang++ clang-tidy cmake ninja meson ctest msbuild xcodebuild swiftlint bats
    shellcheck hadolint tflint yamllint markdownlint actionlint staticcheck golangci-lint
    gotestsum pre-commit sphinx-build"""
)
FORMATTERS = word_set("black isort prettier gofmt goimports gofumpt rustfmt clang-format shfmt")
CHECK_ONLY_OPTIONS = word_set("--check -check --check-only --verify-no-changes --check-formatted")
_CHECKING_NAME = lazy(
    r"""(?: ^ | [-_:./] )
        (?: tests? | specs? | build | compile | lint | check | type-?check | types | tsc | vet
          | verify | validate | clippy | nextest | e2e | credo | dialyzer | analy[sz]e | assemble
          | jest | vitest | eslint )
        (?: $ | [-_:.A-Z] )"""
)
_NOT_BUILD_TOOLS = word_set("git gh glab aws gcloud az kubectl brew apt apt-get systemctl pip gem")


def only_looks(call: list[str]) -> bool:
    """Whether the call reads, prints or waits, and neither checks nor changes anything."""
    program = call[0]
    if program in LOOKING:
        return not _edits_despite_its_name(call)
    if call[-1] in ("--help", "--version") or call[1:] in (["-v"], ["-V"], ["-h"], ["-version"]):
        return len(call) > 2 or call[-1] != "-v" or program not in _CHECKERS | {"make"}
    if program == "git":
        return _git_only_looks(call)
    if _looks_elsewhere(call):
        return True
    if program not in WITH_SUBCOMMANDS:
        return False
    names = operands(call)
    if program == "gh":
        return _gh_only_looks(call, names)
    if program in ("aws", "gcloud", "az"):
        return any(name.partition("-")[0] in _LOOKING_SUBCOMMANDS for name in names)
    if names and names[0] in ("compose", "pip", "container", "image", "state", "tool"):
        del names[0]
    return bool(names) and names[0] in _LOOKING_SUBCOMMANDS


def checks_code(call: list[str]) -> bool:
    """Whether the call builds, tests, lints or type-checks."""
    program = call[0]
    if program in _CHECKERS:
        return "install" not in call[1:2]
    if program in LOOKING or program in _NOT_BUILD_TOOLS:
        return False
    if not CHECK_ONLY_OPTIONS.isdisjoint(call) or "--test" in call[1:2]:
        return True
    names = operands(call)
    if program in ("make", "mvn", "gradle", "sbt"):
        builds = ("package", "install") if program == "mvn" else ("all",)
        return not names or any(name in builds or _CHECKING_NAME().search(name) for name in names)
    if program in WITH_SUBCOMMANDS:
        nested = names[:1] in (["run"], ["compose"], ["buildx"]) and program not in ("go", "cargo")
        return bool(names[nested:]) and (
            names[nested] in _CHECKERS or _CHECKING_NAME().search(names[nested]) is not None
        )
    if program in INTERPRETERS:
        if not names or not {"-c", "-e"}.isdisjoint(call[:3]):
            return False
        return "test" in names[1:2] or _is_checking_script(names[0])
    return _is_checking_script(program)


def _is_checking_script(path: str) -> bool:
    return _CHECKING_NAME().search(path.rpartition("/")[2]) is not None


def _looks_elsewhere(call: list[str]) -> bool:
    """Whether it is `ssh host 'tail log'`, `docker exec box cat file` or the like."""
    if call[0] == "ssh" or (call[0] in ("docker", "kubectl", "podman") and "exec" in call[1:3]):
        names = [name for name in operands(call, 5) if name not in ("exec", "compose")]
        calls = [invocation(simple.words) for simple in parse(" ".join(names[1:]))]
        return bool(calls) and all(
            inner and inner[0] in LOOKING - {"sed", "tee", "find"} for inner in calls
        )
    return False


def _edits_despite_its_name(call: list[str]) -> bool:
    if call[0] in ("sed", "yq"):
        return any(word.startswith(("-i", "--in-place", "-Ei", "-ri")) for word in call)
    if call[0] == "find":
        runs = call[call.index("-exec") + 1 :] if "-exec" in call else []
        return "-delete" in call or bool(runs and runs[0] != "find" and not only_looks(runs))
    return False


def _git_only_looks(call: list[str]) -> bool:
    subcommand, *names = operands(call) or ["help"]
    if subcommand in _GIT_LOOKING:
        return True
    if subcommand in _GIT_LISTING and (not names or not _GIT_LISTING_OPTIONS.isdisjoint(call)):
        return True
    if subcommand == "config":
        return len(names) < 2 and "--unset" not in call
    if subcommand in ("stash", "worktree", "remote", "submodule", "notes"):
        return bool(names) and names[0] in ("list", "show", "status", "get-url")
    return False


def _gh_only_looks(call: list[str], names: list[str]) -> bool:
    if names[:1] != ["api"]:
        return any(
            name in _LOOKING_SUBCOMMANDS or name in ("checks", "watch") for name in names[:2]
        )
    if "graphql" in names:
        return not any("mutation" in word for word in call)
    return "GET" in call or {"-X", "--method", "-f", "-F", "--field", "--input"}.isdisjoint(call)
