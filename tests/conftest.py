import shutil

import pytest
from hypothesis import HealthCheck, settings

from steward.support.data_files import sample_path
from steward.workspace import Workspace, jobs
from tests.crm_stand_ins.fixtures import any_callback_port, memory_keyring, pauses  # noqa: F401
from tests.desk import Desk

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def desk(tmp_path):
    with Desk(tmp_path) as desk:
        yield desk


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    jobs.dedupe([sample_path(name) for name in jobs.SAMPLE_FILES], folder)
    return folder


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    """The sample contacts with their accounts."""
    jobs.demo(folder := tmp_path_factory.mktemp("demo"))
    return folder


@pytest.fixture
def sample(sample_folder, tmp_path):
    """The sample contacts, imported and matched."""
    with Desk(tmp_path, Workspace.open(shutil.copy(sample_folder / "workspace.steward", tmp_path))) as desk:
        yield desk
