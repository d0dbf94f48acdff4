"""The form that a bundle has away from its own machine. Both ends apply it."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from readback.archive.bundle import MAX_PATH, Bundle
from readback.privacy.inert import printable

_MAX_DEPTH = 32
# A share or a device on Windows; elsewhere, a folder that mounts the host named below it.
_NAMES_A_HOST = re.compile(r"^[\\/][\\/?]|/(?:net|network|afs|smb|cifs)/.", re.IGNORECASE)


def for_travel(bundle: Bundle, redact: Callable[[str], str]) -> Bundle:
    """Working folders are unredacted and only serve hiding, so they stay at home.

    Hiding looks for a marker in the project's folder and in each above it. So a path that could
    open a connection, or take thousands of look-ups, loses its root and is then only a name.
    """
    project = redact(" ".join(printable(bundle.project).splitlines()))[:MAX_PATH]
    if _NAMES_A_HOST.search(project):
        project = project.lstrip("\\/?.")
    parts = re.split(r"[\\/]", project)
    if len(parts) > _MAX_DEPTH:
        project = "/".join(["…", *parts[-3:]])
    return replace(bundle, project=project, folders=[])
