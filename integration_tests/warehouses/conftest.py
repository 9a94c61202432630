import pytest

from testbed.postgres_server import running_server
from testbed.warehouse_hosts import PostgresHost


@pytest.fixture(scope="session")
def server():
    # A time zone far from UTC shows a timestamp that is read in the wrong one.
    with running_server("fsync=off", "timezone=Pacific/Auckland") as server:
        yield server


@pytest.fixture
def host(tmp_path, server):
    return PostgresHost(tmp_path, server)


@pytest.fixture(scope="module")
def shared_host(tmp_path_factory, server):
    return PostgresHost(tmp_path_factory.mktemp("host"), server)
