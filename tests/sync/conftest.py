import pytest

from tests.sync.pairs import pair


@pytest.fixture
def target(tmp_path):
    return tmp_path / "Shared [team] folder"


@pytest.fixture
def machines(tmp_path, target):
    made = pair(tmp_path, target)
    yield made
    for machine in made:
        machine.gate.close()


@pytest.fixture
def laptop(machines):
    return machines[0]


@pytest.fixture
def desktop(machines):
    return machines[1]
