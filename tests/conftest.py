import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.machine import Machine

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_environment(monkeypatch, tmp_path_factory):
    """No test can reach this machine's own history, or take itself for a calling session."""
    for name in [name for name in os.environ if name.startswith("CLAUDE")]:
        monkeypatch.delenv(name)
    unused = tmp_path_factory.getbasetemp() / "unused"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(unused / "claude"))
    monkeypatch.setenv("READBACK_HOME", str(unused / "readback"))


@pytest.fixture
def machine(tmp_path):
    made = Machine(tmp_path)
    yield made
    made.gate.close()


@pytest.fixture(scope="session")
def captured(tmp_path_factory):
    """Sessions that the real client wrote, with truth.json. Tests must leave it as it is."""
    folder = tmp_path_factory.mktemp("captured")
    with tarfile.open(Path(__file__).parent / "data" / "captured.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    (folder / "captured").rename(folder / "claude")
    made = Machine(folder)
    yield made
    made.gate.close()
