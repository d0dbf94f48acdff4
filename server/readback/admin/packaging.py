"""The running copy of readback as a project that uv can install, with every dependency pinned."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

import readback
from readback.places import shipped

PYTHONS = ">=3.11,<3.16"
"""Those for which every pin has wheels. Left to itself, uv may pick a newer one."""


def declared() -> dict[str, Any]:
    """readback's own pyproject.toml."""
    return tomllib.loads(shipped("pyproject.toml").read_text(encoding="utf-8"))


def files() -> dict[str, bytes]:
    """By path in the project. A checkout and an installed copy give the same."""
    source = declared()
    package = Path(readback.__file__).parent
    sources = (*_files_in(package, "*.py"), *_files_in(package, "*.jinja"))
    found = {f"server/readback/{name}": data for name, data in sources}
    wheel = source["tool"]["hatch"]["build"]["targets"]["wheel"]
    for name, target in wheel["force-include"].items():
        if shipped(name).is_dir():
            found |= {f"server/{target}/{n}": data for n, data in _files_in(shipped(name), "*.*")}
        else:
            found[f"server/{target}"] = shipped(name).read_bytes()
    return {
        "pyproject.toml": tomlkit.dumps(_pinned(source)).encode(),
        "icon.png": shipped("assets/icon.png").read_bytes(),
        "LICENSE": shipped("LICENSE").read_bytes(),
        **dict(sorted(found.items())),
    }


def _files_in(folder: Path, pattern: str) -> Iterator[tuple[str, bytes]]:
    # Editors and file browsers leave hidden files about.
    for path in folder.rglob(pattern):
        if path.is_file() and not path.name.startswith("."):
            yield path.relative_to(folder).as_posix(), path.read_bytes()


def _pinned(source: dict[str, Any]) -> dict[str, Any]:
    lines = shipped("constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = [line for line in lines if line[:1].isalnum()]
    direct = set(map(_name, source["project"]["dependencies"]))
    return {
        "project": {
            **{key: source["project"][key] for key in ("name", "description", "scripts")},
            "version": readback.__version__,
            "requires-python": PYTHONS,
            "dependencies": [pin for pin in pins if _name(pin) in direct],
        },
        "build-system": source["build-system"],
        "tool": {
            "hatch": {"build": {"packages": ["server/readback"], "ignore-vcs": True}},
            "uv": {"constraint-dependencies": pins, "compile-bytecode": True},
        },
    }


def _name(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement, maxsplit=1)[0]
