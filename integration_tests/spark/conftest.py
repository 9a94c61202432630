import os

import pytest

from testbed.spark_host import QUICK_PLANS, QUICK_START, Host
from testbed.spark_twins import Twins


@pytest.fixture(scope="session")
def host(tmp_path_factory, request):
    """With SPARK_API_MODE=connect, every test goes through Spark Connect."""
    mode = {"spark.api.mode": os.environ.get("SPARK_API_MODE", "classic")}
    # The whole suite runs with Spark's own way of planning.
    is_whole = any(each.get_closest_marker("long") for each in request.session.items)
    plans = {} if is_whole else QUICK_PLANS
    host = Host(tmp_path_factory.mktemp("spark"), **QUICK_START, **plans, **mode)
    host.call(exec, "import testbed.warm_caches")
    yield host
    host.stop()


@pytest.fixture(scope="module")
def twins(tmp_path_factory, host, request):
    schema = request.module.__name__.rpartition("test_")[2]
    return Twins(tmp_path_factory.mktemp("project"), host, schema)
