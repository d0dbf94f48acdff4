"""This machine's name, which other machines use as a label, a filter and a folder."""

import platform
import re

from readback.errors import UsageError
from readback.sync.manifest import MACHINE

# The first three mean this machine in a `machine:` filter; Windows allows no folder of the rest.
_RESERVED = re.compile(r"local|this|here|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


def name_from(typed: str) -> str:
    """As typed, with dashes for spaces and punctuation; if nothing was, from the host's name."""
    text = typed.strip() or platform.node().partition(".")[0]
    name = re.sub(r"[^\w.]+", "-", re.sub("['’]", "", text))[:40].strip("._-")
    if not MACHINE.fullmatch(name) or _RESERVED.fullmatch(name):
        raise UsageError(
            f"'{text[:60]}' cannot be a machine's name. Choose another, such as laptop, with "
            "`readback sync init TARGET --machine NAME`."
        )
    return name
