"""The Chromium on PATH, driven by Playwright."""

import os
from contextlib import contextmanager

import pytest

from tests.support.real import require

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@contextmanager
def chromium():
    if os.name != "posix":
        pytest.skip("Chromium is driven on POSIX systems only")
    path = require("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)
