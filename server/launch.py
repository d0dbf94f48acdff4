"""Runs readback from this folder: `uvx -q python -I launch.py COMMAND ...`.

Plain `uvx --from` asks the package index at every start and fails without it. So uvx is used only
to find or build the environment, offline first, and its interpreter is remembered until a source
file changes or the uv cache is cleaned.

This file runs on whatever Python uv finds, back to 3.6. Every hook pays for its imports.
"""

import os
import sys
import zlib

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
PYTHONS = ">=3.11,<3.16"
"""Those for which every pinned dependency has wheels."""
SOURCES = ("pyproject.toml", "constraints.txt", "assets", "schema", "server")
# Whatever goes wrong, the status is 0. A process this short needs no collector and no teardown.
_QUIET_HOOK = """
import gc, os, sys
gc.disable()
try:
    from readback.surfaces.hooks import main
    main()
    sys.stdout.flush()
finally:
    os._exit(0)
"""


def main(arguments: "list[str]") -> int:
    # The user's project may have set these for itself, and readback's workers would obey them.
    for name in ("PYTHONPATH", "PYTHONHOME"):
        os.environ.pop(name, None)
    extra = "s3" if arguments[:1] == ["sync"] else ""
    stamp = sources_stamp()
    python = remembered(extra, stamp)
    if arguments == ["hook"]:
        # The server, which starts alongside, builds whatever is missing.
        return become([python, "-I", "-c", _QUIET_HOOK]) if python else 0
    if not python:
        python = build(extra)
        remember(extra, stamp, python)
    return become([python, "-I", "-m", "readback", *arguments])


def sources_stamp() -> str:
    """Changes when a file that the environment is built from is edited, added or moved."""
    pending, seen = [entry for entry in os.scandir(ROOT) if entry.name in SOURCES], []
    while pending:
        entry = pending.pop()
        if entry.is_dir(follow_symlinks=False):
            pending += os.scandir(entry.path) if entry.name != "__pycache__" else ()
        else:
            status = entry.stat(follow_symlinks=False)
            seen.append((entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return str(zlib.crc32(ascii(sorted(seen)).encode()))


def remembered(extra: str, stamp: str) -> str:
    try:
        with open(_note(extra), "rb") as note:
            built_from, _, python = os.fsdecode(note.read()).partition("\n")
    except (OSError, ValueError):
        return ""
    return python if built_from == stamp and os.path.isfile(python) else ""


def remember(extra: str, stamp: str, python: str) -> None:
    from contextlib import suppress
    from glob import escape, glob

    note = _note(extra)
    draft = f"{note}.{os.getpid()}"
    # Without the note, the next start only has to ask uv again.
    with suppress(OSError):
        os.makedirs(os.path.dirname(note), exist_ok=True)
        with open(draft, "wb") as file:
            file.write(os.fsencode(f"{stamp}\n{python}"))
        os.replace(draft, note)
        for left_by_a_kill in glob(f"{escape(note)}.*"):
            os.remove(left_by_a_kill)


def build(extra: str) -> str:
    """The interpreter of an environment that holds this source, pinned and compiled."""
    import subprocess

    uvx = [os.environ.get("UV", "uv"), "tool", "run", "--quiet", "--isolated", "--compile-bytecode"]
    # Relative to ROOT, since uv splits the path of a constraints file at spaces.
    package = ["--python", PYTHONS, "--from", f".[{extra}]" if extra else "."]
    package += ["--constraints", "constraints.txt"]
    report = "import os, sys; sys.stdout.buffer.write(os.fsencode(sys.executable))"
    for network in (["--offline"], []):
        try:
            # Standard input belongs to the command: the client may already have written to it.
            done = subprocess.run(  # noqa: UP022
                [*uvx, *network, *package, "python", "-I", "-c", report],
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError:
            sys.exit("readback: uv is not on PATH. Install uv, then try again.")
        if done.returncode == 0:
            return os.fsdecode(done.stdout)
    sys.exit(
        "readback: uv could not build readback's environment. That needs the network once; "
        f"connect and try again. uv said:\n{done.stderr.decode(errors='replace').strip()}"
    )


def become(command: "list[str]") -> int:
    if sys.platform == "win32":
        # There, exec starts a second process and ends this one, which the client takes for a crash.
        import subprocess

        return subprocess.call(command)
    return os.execv(command[0], command)


def _note(extra: str) -> str:
    folder = os.path.join(ROOT, ".tools")
    if not os.access(ROOT, os.W_OK):
        folder = os.environ.get("CLAUDE_PLUGIN_DATA", folder)
    return os.path.join(folder, f"interpreter-{extra or 'default'}")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
