"""`readback export-mcpb`: writes the bundle that Claude Desktop installs."""

import argparse
import io
import json
import os
import zipfile
from pathlib import Path

from readback import __version__
from readback.errors import ReadbackError
from readback.places import Places, write_atomically
from readback.privacy.inert import printable

_SUFFIX = ".mcpb"


def configure(command: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        default="",
        metavar="PATH",
        help="a file or a folder (default: the current folder)",
    )


def run(command: str, options: argparse.Namespace) -> int:
    path, bundle = _destination(options.path.strip()), _bundle()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, bundle)
    except OSError as error:
        raise ReadbackError(
            f"Cannot write {path} ({error.strerror}). Give a PATH in a folder that is writable."
        ) from None
    lines = [
        f"Wrote {path}",
        "Open it with Claude Desktop, or drag it into Settings > Extensions. Its first start needs "
        "the network. Diffs and command output stay off until you allow them in its settings.",
        *_caveats(Places.find()),
    ]
    print(printable("\n".join(lines)))
    return 0


def _destination(typed: str) -> Path:
    path = Path(os.path.expanduser(typed)).absolute()
    if os.path.isdir(path) or typed.endswith(("/", os.sep)):
        return path / f"readback-{__version__}{_SUFFIX}"
    # Desktop opens no other suffix, and a slip of the hand must not replace another kind of file.
    return path if path.suffix.lower() == _SUFFIX else path.with_name(path.name + _SUFFIX)


def _bundle() -> bytes:
    from readback.surfaces.export_mcpb import manifest, project

    files = {"manifest.json": json.dumps(manifest.build(), indent=2).encode(), **project.files()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            # With a fixed date and mode, the same source gives the same bytes.
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _caveats(places: Places) -> list[str]:
    """A bundle may be passed on, so it holds nothing of this computer."""
    caveats = {
        "CLAUDE_CONFIG_DIR": f"In its settings, set the Claude folder to {places.store}.",
        "READBACK_HOME": (
            f"Desktop does not see READBACK_HOME, so what you excluded or forgot in {places.home} "
            "will not be hidden from the bundle. `readback install desktop` does carry it."
        ),
    }
    return [caveat for variable, caveat in caveats.items() if os.environ.get(variable)]
