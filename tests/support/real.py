"""Real components that some tests drive. CI must have them; a newcomer need not."""

import os
import shutil

import pytest


def missing(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}; .ci/run installs it")


def require(program):
    return shutil.which(program) or missing(f"`{program}` on PATH")
