import os

import pytest

from testbed.spark_host import QUICK_START, Host
from testbed.spark_twins import Twins


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """With SPARK_API_MODE=connect, every test goes through Spark Connect."""
    mode = {"spark.api.mode": os.environ.get("SPARK_API_MODE", "classic")}
    host = Host(tmp_path_factory.mktemp("spark"), **QUICK_START, **mode)
    yield host
    host.stop()


@pytest.fixture(scope="module")
def twins(tmp_path_factory, host, request):
    schema = request.module.__name__.rpartition("test_")[2]
    return Twins(tmp_path_factory.mktemp("project"), host, schema)
