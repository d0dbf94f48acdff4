"""An interpreter that has readback, and will still be there after `uv cache clean`."""

import os
import shutil
import subprocess
import sys
import tempfile
from hashlib import blake2b
from pathlib import Path

from readback.errors import ReadbackError
from readback.places import Places, lock

FOLDER = "readback-env"
LOCK = f"{FOLDER}.lock"


def is_in_a_cache(python: Path) -> bool:
    """uv and pipx tag their caches. An environment's own tag only keeps it out of backups."""
    return any(os.path.exists(folder / "CACHEDIR.TAG") for folder in python.parents[2:])


def interpreter(places: Places) -> Path:
    running = Path(sys.executable)
    if not is_in_a_cache(running):
        return running
    return places.home / FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def provide(places: Places) -> bool:
    """See that `interpreter` runs this very code. True if something had to be installed."""
    python = interpreter(places)
    if python == Path(sys.executable):
        return False
    from readback.admin import packaging

    files, folder = packaging.files(), places.home / FOLDER
    receipt, digest = folder / "built-from", blake2b(repr(files).encode()).hexdigest()
    with lock(places.make(places.home) / LOCK, wait=300) as held:
        if not held:
            raise ReadbackError("Another `readback install` is at work. Try again when it is done.")
        if python.exists() and receipt.exists() and receipt.read_text("ascii") == digest:
            return False
        receipt.unlink(missing_ok=True)
        _build(files, folder, python)
        receipt.write_text(digest, "ascii")
    return True


def _build(files: dict[str, bytes], folder: Path, python: Path) -> None:
    with tempfile.TemporaryDirectory() as source:
        for name, data in files.items():
            path = Path(source, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        if not python.exists():
            _uv(source, "venv", "--allow-existing", "--python", sys.executable, str(folder))
        # Copies, because the user's uv may be set to link into its cache.
        install = ["pip", "install", "--python", str(python), "--link-mode", "copy"]
        _uv(source, *install, "--reinstall-package", "readback-mcp", ".")


def _uv(source: str, *arguments: str) -> None:
    uv = shutil.which(os.environ.get("UV", "uv"))
    if not uv:
        raise ReadbackError(
            "This copy of readback is in a cache, and making a lasting one needs uv. Put uv on "
            "PATH and try again."
        )
    done = subprocess.run(
        [uv, "--quiet", *arguments],
        cwd=source,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise ReadbackError(
            "uv could not make a lasting copy of readback, so nothing was registered. That needs "
            f"the network once; connect and try again. uv said:\n{done.stderr.strip()}"
        )
