import gc

import pytest
from hypothesis import settings

from testbed.project import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The modules that the tests imported stay, so the collector need not look at them."""
    gc.freeze()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    """One project for a module's tests, since every dbt command costs seconds."""
    return Project(tmp_path_factory.mktemp("project"))
