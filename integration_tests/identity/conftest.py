import pytest

from integration_tests.identity.forked_project import ForkedProject


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    return ForkedProject(tmp_path_factory.mktemp("project"))
