"""Real components that some tests drive. CI must have them; a newcomer need not."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache

import pytest


def missing(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}; .ci/run installs it")


def require(program):
    return shutil.which(program) or missing(f"`{program}` on PATH")


@cache
def can_link():
    """Windows asks for a privilege, and wine reports success without making the link."""
    with tempfile.TemporaryDirectory() as folder, suppress(OSError):
        os.symlink(folder, link := os.path.join(folder, "link"))
        return os.path.islink(link)
    return False


needs_links = pytest.mark.skipif(not can_link(), reason="needs symbolic links")
