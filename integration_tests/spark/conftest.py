import pytest

from integration_tests.spark.host import QUICK_START, Host
from integration_tests.spark.twins import Twins


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    host = Host(tmp_path_factory.mktemp("spark"), **QUICK_START)
    yield host
    host.stop()


@pytest.fixture(scope="module")
def twins(tmp_path_factory, host, request):
    schema = request.module.__name__.rpartition("test_")[2]
    return Twins(tmp_path_factory.mktemp("project"), host, schema)
