import os

import pytest

from tests.plugin.harness import Claude, clean_copy, launch


@pytest.fixture(scope="session")
def uv_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("uv")


@pytest.fixture(scope="session")
def plugin(tmp_path_factory, uv_cache):
    """A clean copy, at a path with a space, that has been started once with a network."""
    root = clean_copy(tmp_path_factory.mktemp("plugin") / "read back")
    first = launch(root, "--version", UV_CACHE_DIR=uv_cache)
    assert first.returncode == 0, first.stderr
    return root


@pytest.fixture
def fresh(tmp_path, plugin):
    """A copy that was never started. `plugin` has put every dependency in the uv cache."""
    return clean_copy(tmp_path / "it's #1 [new]")


@pytest.fixture
def claude(tmp_path, plugin, uv_cache):
    if os.name == "nt":
        pytest.skip("the scripted client runs on POSIX systems only")
    made = Claude(tmp_path.resolve(), plugin, uv_cache)
    yield made
    made.machine.gate.close()
