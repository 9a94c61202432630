"""A second ADBC driver, named in the profile, through the same code."""

import pytest

from integration_tests.warehouses.shop import CUSTOMERS, PERSON
from testbed.project import Project
from testbed.warehouse_hosts import SqliteHost

pytestmark = pytest.mark.long

PEOPLE = {"entity_types": {"person": PERSON | {"matchers": {"auto": "learned"}}}}


def test_builds_equal_those_on_duckdb_and_keep_their_ids(tmp_path_factory):
    twin = Project(tmp_path_factory.mktemp("twin"))
    twin.load("customers", CUSTOMERS)
    twin.configure(PEOPLE)
    twin.build()
    host = SqliteHost(tmp_path_factory.mktemp("host"))
    host.rows(
        "create table customers (id integer, name text, email text, account text)"
    )
    for row in twin.rows("from raw.customers"):
        host.rows("insert into customers values (?, ?, ?, ?)", *row)
    host.declare_sources("customers", schema="main")
    host.configure(PEOPLE)

    host.succeed("build")
    for table in ("onefold__crosswalk", "onefold__golden_values"):
        assert set(host.rows(f"select * from {table}")) == set(
            twin.rows(f"from {table}")
        )

    before = host.ids()
    host.rows("create view own as select * from onefold__crosswalk")
    host.rows("insert into customers values (0, 'Cy Young', 'cy@young.net', 'C')")
    host.forget_local_files()
    host.succeed("build")
    assert host.ids("own") == before | {"0": before["4"]}
    assert "passes its test" in host.succeed("check")


@pytest.mark.parametrize(
    ("adbc", "message"),
    [
        ("", "adbc: {driver: adbc_driver_sqlite, options:"),
        ("adbc: {driver: adbc_driver_sqlite, uri: hunter2}", "adbc.uri: Extra inputs"),
    ],
)
def test_a_missing_or_wrong_driver_setting_is_named(tmp_path, adbc, message):
    host = SqliteHost(tmp_path)
    profile = (tmp_path / "profiles.yml").read_text()
    host.write("profiles.yml", profile.partition("adbc:")[0] + adbc)
    outcome = host.onefold("build")
    assert outcome.exit_code == 1
    assert message in outcome.output
    assert "hunter2" not in outcome.output
