"""Builds an environment for launch.py: `prepare.py NAME`. A failure is told on standard error.

It lies outside uv's cache, so cleaning that takes nothing from a running server, and nothing is
built from source. Like the launcher, this runs on Python 3.6 or newer.
"""

import os
import re
import sqlite3
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))

from launch import PYTHONS, ROOT, Environment

_AN_HOUR = 3600
_CACHE_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"
# By what uv says, the cause and what mends it. The first that fits is told.
_CAUSES = (
    (
        r"exclude[- ]newer|publish time",
        "uv's exclude-newer setting rules out packages that readback pins. To allow them for "
        "readback alone, run this once with UV_EXCLUDE_NEWER={pinned_before} set: {launch}",
    ),
    (r"No space left|not enough space", "the disk is full. Free some space, and run: {launch}"),
    (
        r"certificate|UnknownIssuer",
        "uv does not trust the package index's certificate. If a proxy signs it, run this once "
        "with UV_NATIVE_TLS=true set: {launch}",
    ),
    (
        r"No interpreter found|No download found",
        "uv finds no Python from 3.11 to 3.15. Run `uv python install 3.13`, and then: {launch}",
    ),
    (
        r"[Nn]etwork (?:connectivity is|was) disabled|UV_OFFLINE=(?:1|true)",
        "that needs the network once, and uv is set to be offline. Run this once without "
        "UV_OFFLINE, or `offline` in uv.toml: {launch}",
    ),
    (
        r"error sending request|dns error|[Cc]onnection (?:refused|reset)|timed out",
        "that needs the network once, and uv cannot reach it. Connect, and run: {launch}",
    ),
    (
        r"No solution found",
        "uv finds no copy of a pinned package. Its index may be a mirror that lacks it, or uv.toml "
        "may set `offline` or `exclude-newer`. Mend that, and run: {launch}",
    ),
    (r"", "uv failed. Mend what it reports below, and run: {launch}"),
)


class BuildError(Exception):
    """Its text names the cause, and the command that mends it."""


def main(name: str) -> None:
    # The client ends a server that takes 30 s to start. This is then no descendant of it.
    if sys.platform != "win32" and os.fork():
        os._exit(0)
    environment = Environment(name)
    try:
        build_once(environment)
    except (BuildError, OSError, sqlite3.Error) as error:
        sys.exit(str(error) if isinstance(error, BuildError) else _unwritable(environment, error))


def build_once(environment: Environment) -> None:
    """The server and a hook ask for it together, and so may several sessions."""
    os.makedirs(environment.folder, exist_ok=True)
    lock = sqlite3.connect(f"{environment.folder}.lock", timeout=_AN_HOUR, isolation_level=None)
    lock.execute("BEGIN IMMEDIATE")
    if environment.is_ready():
        return
    _remove(environment.receipt)
    try:
        build(environment)
    except BuildError as error:
        Path(environment.failure).write_bytes(os.fsencode(str(error)))
        raise
    _remove(environment.failure)
    Path(environment.receipt).write_bytes(environment.stamp())


def build(environment: Environment) -> None:
    # The folder goes with the plugin's version. This makes `readback install` copy it.
    Path(environment.folder).with_name("CACHEDIR.TAG").write_text(_CACHE_TAG)
    # One that works may be running, and Windows could not replace it.
    if not _site_packages(environment):
        _uv("venv", "--no-project", "--allow-existing", "--python", PYTHONS, environment.folder)
    extra = [] if environment.name == "default" else ["--extra", environment.name]
    _uv(
        *("pip", "install", "--python", environment.python, "--exact", "--reinstall"),
        # Hard links stay whole when the cache is cleaned, as symbolic ones would not.
        *("--compile-bytecode", "--link-mode", "hardlink"),
        # Relative to ROOT, since uv splits the path of a constraints file at spaces.
        *("-r", "pyproject.toml", "-c", "constraints.txt", *extra),
    )
    source = os.path.join(ROOT, "server")
    # As code, since a plain line would be read in the locale's encoding.
    line = f"import sys; sys.path.append({source!a})"
    if not os.access(source, os.W_OK):
        line += f"; sys.pycache_prefix = {os.path.join(environment.folder, 'bytecode')!a}"
    Path(_site_packages(environment), "readback.pth").write_text(f"{line}\n")
    _run(environment.python, "-I", "-m", "compileall", "-q", os.path.join(source, "readback"))


def _site_packages(environment: Environment) -> str:
    """Empty if its Python does not start."""
    ask = "import sys, sysconfig; sys.stdout.buffer.write(sysconfig.get_path('purelib').encode())"
    try:
        return _run(environment.python, "-I", "-c", ask).stdout.decode()
    except OSError:
        return ""


def _uv(*arguments: str) -> None:
    """From uv's cache if that is enough, as it is after most updates."""
    for network in (["--offline"], []):
        try:
            done = _run(os.environ.get("UV", "uv"), "--color", "never", *network, *arguments)
        except FileNotFoundError:
            raise BuildError(
                "readback needs uv, which is not on PATH. Install it from "
                "https://docs.astral.sh/uv/, and try again."
            ) from None
        if done.returncode == 0:
            return
    raise BuildError(explain(done.stderr.decode(errors="replace")))


def explain(said: str) -> str:
    # With a cache that has some versions, uv does not say that it was offline.
    evidence = f"{said} UV_OFFLINE={os.environ.get('UV_OFFLINE')}"
    advice = next(advice for sign, advice in _CAUSES if re.search(sign, evidence))
    header = Path(ROOT, "constraints.txt").read_text()
    advice = advice.format(
        launch='uvx -q python -I "{}" doctor'.format(os.path.join(ROOT, "server", "launch.py")),
        pinned_before="".join(re.findall(r"--exclude-newer (\S+)", header)),
    )
    # An index's address may hold a password, and the client stores this message.
    said = re.sub(r"(?<=://)[^/\s]+@", "", said[max(said.find("error:"), 0) :]).strip()
    return f"readback could not be installed: {advice}\nuv said: {said[:1500]}"


def _unwritable(environment: Environment, error: Exception) -> str:
    return (
        f"readback could not be installed in {environment.folder} ({error}). Make that folder "
        "writable, and try again."
    )


def _run(*command: str) -> "subprocess.CompletedProcess[bytes]":
    pipe = subprocess.PIPE
    return subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe)


def _remove(path: str) -> None:
    if os.path.exists(path):
        os.remove(path)


if __name__ == "__main__":
    main(sys.argv[1])
