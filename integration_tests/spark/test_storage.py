"""Tables under a location_root, and a build that is killed while it replaces one."""

from concurrent.futures.process import BrokenProcessPool

import pytest

from integration_tests.identity.test_safety import extend
from integration_tests.spark import test_history
from integration_tests.spark.test_history import APART, SELECTED

pytestmark = pytest.mark.long


def load(twins, emails):
    test_history.load(twins, emails, others=3)
    storage = {"+location_root": str(twins.folder / "root")}
    extend(twins, "dbt_project.yml", models={"onefold": storage})


def ids(twins):
    rows = twins.spark_rows("onefold__crosswalk").to_pylist()
    return {row["record_key"]: row["entity_id"] for row in rows}


@pytest.fixture(scope="module")
def first_ids(twins):
    load(twins, APART)
    twins.succeed_on_spark(*SELECTED)
    return ids(twins)


@pytest.mark.parametrize(
    "table",
    [
        "storage.onefold__ledger",
        "storage.onefold__crosswalk",
        "storage_onefold.int_onefold__clusters",
        "storage_onefold.int_onefold__stored_fit",
    ],
)
def test_the_files_are_under_the_root(twins, first_ids, table):
    folder = twins.folder / "root" / table.partition(".")[2]
    stored = twins.host.query(f"select * from parquet.`{folder}`")
    assert stored.num_rows == twins.host.query(f"select * from {table}").num_rows
    assert stored.num_rows or "fit" in table


def test_the_next_build_first_finishes_an_interrupted_swap(twins, host, first_ids):
    load(twins, APART | {"f": "x"})
    with pytest.raises(BrokenProcessPool):
        twins.on_spark(*SELECTED, kill_at=r"create table \S+onefold__crosswalk ")
    host.stop()
    tables = host.query("show tables in storage")["tableName"].to_pylist()
    assert "onefold__crosswalk" not in tables

    twins.succeed_on_spark("run", "--select", "stg_onefold__source_shapes")
    assert ids(twins) == first_ids | {"f": first_ids["a"]}


def test_a_reset_leaves_no_history_at_the_ledgers_location(twins, first_ids):
    reset = "run-operation", "onefold.reset_ledger", "--args", "{confirm: spark}"
    twins.succeed_on_spark(*reset)
    folder = twins.folder / "root" / "onefold__ledger"
    assert twins.host.query(f"select * from parquet.`{folder}`").num_rows == 0
    (archive,) = folder.parent.glob("onefold__ledger_until_*")
    assert twins.host.query(f"select * from parquet.`{archive}`").num_rows > 0
