"""Runs readback from a clone, with only Python 3.6 or newer and pip.

    python3 scripts/run.py demo               a briefing on a small built-in history
    python3 scripts/run.py test [ARGUMENTS]   the test suite; the arguments go to pytest
    python3 scripts/run.py COMMAND ...        any other readback command

uv is installed into .tools/ if it is not on PATH. Nothing is installed into the system's Python.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".tools"
ON_EVERY_CORE = ["--quiet", "--numprocesses", "auto", "--dist", "worksteal"]
sys.path.insert(0, str(ROOT / "server"))

import launch  # noqa: E402


def main(arguments: "list[str]") -> int:
    if not arguments:
        print(__doc__, file=sys.stderr)
        return 2
    uv = os.environ["UV"] = find_uv()
    return run_tests(uv, arguments[1:]) if arguments[0] == "test" else launch.main(arguments)


def find_uv() -> str:
    """It ends up on PATH, where the tests and readback's installers look for it."""
    ours = [str(TOOLS / "uv" / folder) for folder in ("bin", "Scripts")]
    os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", os.defpath), *ours])
    if not shutil.which("uv"):
        print(f"Installing uv into {TOOLS}", file=sys.stderr)
        # With --target, pip also works where the system's Python is externally managed.
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        pip += ["--upgrade", "--target", str(TOOLS / "uv")]
        # The wheel holds a program that needs no Python, however old this one is.
        pip += ["--only-binary=:all:", "--ignore-requires-python", "uv"]
        environment = dict(os.environ, PIP_USER="0")
        subprocess.call(pip, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    return shutil.which("uv") or sys.exit(
        "pip could not install uv. It needs the network, and to be version 19.3 or newer. "
        "See to that, or install uv yourself, then try again."
    )


def run_tests(uv: str, arguments: "list[str]") -> int:
    environment = TOOLS / "tests"
    python = str(environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
    create = ["venv", "--quiet", "--clear", "--python", launch.PYTHONS, str(environment)]
    install = ["pip", "install", "--quiet", "--python", python, "--constraints", "constraints.txt"]
    install += ["--editable", ".", "--group", "test"]
    os.chdir(ROOT)
    for step in [install] if os.path.isfile(python) else [create, install]:
        if subprocess.call([uv, *step]):
            return 1
    return launch.become([python, "-m", "pytest", *(arguments or ON_EVERY_CORE)])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
