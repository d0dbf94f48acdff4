"""What one program call is for: looking around, checking the code, or something else."""

from readback.matching import lazy, word_set
from readback.shell.invocations import invocation, operands
from readback.shell.programs import CHECKERS, LOOKERS, SCRIPT_RUNNERS, WITH_SUBCOMMANDS
from readback.shell.syntax import parse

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
    if program in LOOKERS:
        return not _edits_despite_its_name(call)
    if call[-1] in ("--help", "--version") or call[1:] in (["-v"], ["-V"], ["-h"], ["-version"]):
        return len(call) > 2 or call[-1] != "-v" or program not in CHECKERS | {"make"}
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
    if program in CHECKERS:
        return "install" not in call[1:2]
    if program in LOOKERS or program in _NOT_BUILD_TOOLS:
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
            names[nested] in CHECKERS or _CHECKING_NAME().search(names[nested]) is not None
        )
    if program in SCRIPT_RUNNERS:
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
        calls = [invocation(statement.words) for statement in parse(" ".join(names[1:]))]
        return bool(calls) and all(
            inner and inner[0] in LOOKERS - {"sed", "tee", "find"} for inner in calls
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
