"""Which program a command really runs, behind `sudo`, `timeout`, `uv run` and the like."""

from readback.matching import lazy, word_set
from readback.shell.programs import ENVIRONMENT_LOADERS, SHELLS, WRAPPERS

_WRAPPER_PROGRAMS = frozenset(name.split()[0] for name in WRAPPERS)
_MAX_WRAPPERS = 8
# Most calls start with one of these, which wrap nothing and have no other name.
_COMMON = word_set("git gh go cd ls cat echo grep head tail find wc sort cargo make docker")
_ALIASES = {
    "py.test": "pytest",
    "py": "python",
    "pip3": "pip",
    "gradlew": "gradle",
    "mvnw": "mvn",
    "gmake": "make",
    "gsed": "sed",
    "nodejs": "node",
}
# Options that stand before the subcommand and take a value.
_GLOBAL_OPTIONS = word_set(
    """-C -c -R -n -f -w -F --prefix --cwd --dir --filter --workspace --profile --region --repo
    --context --namespace --file --git-dir --work-tree --directory --project -pl --env-file"""
)

ASSIGNMENT = lazy(r"(?P<name> [A-Za-z_]\w*+ ) \+?=")


def invocation(words: list[str]) -> list[str]:
    """Return the program, by its usual name, and its arguments; [] if nothing is run.

    The arguments are always a tail of `words`.
    """
    if not words or words[0] in _COMMON:
        return words
    for _ in range(_MAX_WRAPPERS):
        start = 0
        while start < len(words) and "=" in words[start] and ASSIGNMENT().match(words[start]):
            start += 1
        if start == len(words):
            return []
        words = [program_name(words[start]), *words[start + 1 :]]
        start = _wrapped_at(words)
        if not 0 < start < len(words):
            break
        words = words[start:]
    return words


def program_name(word: str) -> str:
    """Return `python` for `.venv/bin/python3.12`, and so on. Scripts keep their path."""
    name = word
    if "/" in word or "\\" in word:
        folder, _, name = word.replace("\\", "/").rpartition("/")
        if not folder.endswith(("bin", "Scripts")) and name not in ("gradlew", "mvnw"):
            return word.removeprefix("./")
    name = name.removesuffix(".exe")
    return "python" if name.startswith(("python3", "python2")) else _ALIASES.get(name, name)


def operands(call: list[str], limit: int = 3) -> list[str]:
    """Return the first arguments that are not options: subcommands, then targets."""
    found: list[str] = []
    previous = ""
    for word in call[1:]:
        if not word.startswith(("-", "+")) and previous not in _GLOBAL_OPTIONS:
            found.append(word)
            if len(found) == limit:
                break
        previous = word
    return found


def shell_script(call: list[str]) -> str:
    """Return the script of `bash -c SCRIPT`, or ""."""
    if len(call) > 2 and call[0] in SHELLS and call[1].startswith("-") and call[1].endswith("c"):
        return call[2]
    return ""


def _wrapped_at(words: list[str]) -> int:
    """Return the position of the command that `words` wrap, or 0."""
    program = words[0]
    if program == "python":
        return next((at + 1 for at, word in enumerate(words[:4]) if word == "-m"), 0)
    if program in ENVIRONMENT_LOADERS and "--" in words:
        runs_task = program == "mise" and words[1] not in ("exec", "x")
        return 0 if runs_task else words.index("--") + 1
    if program not in _WRAPPER_PROGRAMS or words[:2] == ["command", "-v"]:
        return 0
    for length in (1, 2, 3):
        valued = WRAPPERS.get(" ".join(words[:length]))
        if valued is not None:
            at = length
            while at < len(words) and words[at].startswith("-"):
                at += 2 if words[at] in valued.split() else 1
            return at + program.endswith("timeout")
    return 0
