import shutil

import pytest

from tests.packaging.person import REPOSITORY, Person, run
from tests.support.real import require


@pytest.fixture(scope="session")
def package_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(scope="session")
def dist(tmp_path_factory, package_cache):
    """An sdist, and the wheel that was built from it."""
    folder = tmp_path_factory.mktemp("dist")
    run(require("uv"), "build", "--cache-dir", package_cache, "--out-dir", folder, REPOSITORY)
    return folder


@pytest.fixture(scope="session")
def wheel(dist):
    return next(dist.glob("*.whl"))


@pytest.fixture
def person(tmp_path, package_cache):
    made = Person(tmp_path.resolve() / "my home", package_cache)
    yield made
    made.machine.gate.close()
