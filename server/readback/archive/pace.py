"""How often a growing session's bundle is rewritten."""

import time
from pathlib import Path

SMALL_BYTES = 8 << 10
PAUSE_SECONDS = 300


def can_wait(bundle: Path) -> bool:
    """A small bundle costs next to nothing to rewrite. A large one would slow every answer."""
    try:
        status = bundle.stat()
    except FileNotFoundError:
        return False
    return status.st_size > SMALL_BYTES and 0 <= time.time() - status.st_mtime < PAUSE_SECONDS
