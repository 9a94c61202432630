import pytest

from integration_tests.identity.histories import IdentityProject


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    return IdentityProject(tmp_path_factory.mktemp("project"))
