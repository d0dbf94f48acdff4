"""Runs readback from this folder: `uvx -q python -I launch.py COMMAND ...`.

Plain `uvx --from` asks the package index at every start and fails without it. So the pinned
dependencies are installed once, by prepare.py, and later starts need neither uv nor the network.

This file runs on whatever Python uv finds, back to 3.6. Every hook pays for its imports.
"""

import os
import sys
import zlib

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
PYTHONS = ">=3.11,<3.16"
"""Those for which every pinned dependency has wheels."""


class Environment:
    """A virtual environment that holds the pinned dependencies, and imports readback from ROOT."""

    def __init__(self, name: str) -> None:
        """`name` is `default`, or an extra in pyproject.toml."""
        tools = os.path.join(ROOT, ".tools")
        if not os.access(ROOT, os.W_OK):
            tools = os.environ.get("CLAUDE_PLUGIN_DATA", tools)
        self.name = name
        self.folder = os.path.join(tools, "python", name)
        program = "Scripts\\python.exe" if os.name == "nt" else "bin/python"
        self.python = os.path.join(self.folder, program)
        self.receipt = f"{self.folder}.ready"
        self.failure = f"{self.folder}.failed"

    def stamp(self) -> bytes:
        """Changes with the pins, and when this folder is moved or copied."""
        pins = (read(os.path.join(ROOT, name)) for name in ("pyproject.toml", "constraints.txt"))
        return b"%x" % zlib.crc32(os.fsencode(ROOT) + b"".join(pins))

    def is_ready(self) -> bool:
        return read(self.receipt) == self.stamp() and os.path.isfile(self.python)

    def prepare(self, patience: "float | None" = None) -> str:
        """Build it in a process that outlives this one. Returns why the last build failed."""
        import subprocess
        from contextlib import suppress

        # Standard input belongs to the command: the client may already have written to it.
        builder = subprocess.Popen(
            [sys.executable, "-I", os.path.join(ROOT, "server", "prepare.py"), self.name],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        said = b""
        with suppress(subprocess.TimeoutExpired):
            said = builder.communicate(timeout=patience)[1]
        return (said or read(self.failure)).decode(errors="replace").strip()


def main(arguments: "list[str]") -> int:
    # The user's project may have set these for itself, and readback's workers would obey them.
    for name in ("PYTHONPATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX"):
        os.environ.pop(name, None)
    environment = Environment("s3" if "".join(arguments[:1]).lower() == "sync" else "default")
    if arguments[:1] == ["--prepare-within"]:
        # For hooks/run.sh, which takes a failure with no message for a build that is still going.
        print(environment.prepare(float(arguments[1])), end="", file=sys.stderr)
        return int(not environment.is_ready())
    # The client spells paths in UTF-8 whatever the locale.
    python = [environment.python, "-I", "-X", "utf8"]
    if arguments == ["hook"]:
        if not environment.is_ready():
            return 0
        # hooks/run.sh starts this file on the environment's own Python, which spares a start.
        is_inside = sys.prefix == environment.folder
        return hook() if is_inside else become([*python, "-m", "readback", "hook"])
    if not environment.is_ready():
        failure = environment.prepare()
        if not environment.is_ready():
            sys.exit(failure or "readback's installation was stopped. Try again.")
    return become([*python, "-m", "readback", *arguments])


def hook() -> int:
    """Whatever goes wrong, the status is 0. A process this short needs no collector or teardown."""
    import gc

    gc.disable()
    try:
        from readback.__main__ import main as answer

        answer()
    except SystemExit:
        sys.stdout.flush()
    finally:
        os._exit(0)


def become(command: "list[str]") -> int:
    if sys.platform == "win32":
        # There, exec starts a second process and ends this one, which the client takes for a crash.
        import subprocess

        return subprocess.call(command)
    return os.execv(command[0], command)


def read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
