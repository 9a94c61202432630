import pytest
from hypothesis import settings

from testbed.project import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    """One project for a module's tests, since every dbt command costs seconds."""
    return Project(tmp_path_factory.mktemp("project"))
