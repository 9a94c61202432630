"""Targets that start from production's ids, and never write to them."""

import shutil

import pytest

from integration_tests.recipes.pages import extend
from integration_tests.spark.test_history import APART, SELECTED, load
from testbed.spark_host import profile

pytestmark = pytest.mark.long


def ids(twins, schema):
    rows = twins.host.query(f"select * from {schema}.onefold__crosswalk").to_pylist()
    return {row["record_key"]: row["entity_id"] for row in rows}


def succeed_in(twins, target, *arguments):
    outputs = {target: profile(target, **twins.host.parameters)}
    extend(twins, "profiles.yml", {"shop": {"outputs": outputs}})
    state = "--state", str(twins.folder / "state")
    succeeded, output = twins.on_spark(*arguments, *state, target=target)
    assert succeeded, output[-3000:]


@pytest.fixture(scope="module")
def production(twins):
    """Its ids. The source then gains a record, so a new ledger would give others."""
    load(twins, APART, others=3)
    twins.succeed_on_spark(*SELECTED)
    shutil.copytree(twins.folder / "spark_target", twins.folder / "state")
    before = twins.spark_rows("onefold__ledger").sort_by("seq")
    load(twins, APART | {"f": "x"}, others=3)
    yield ids(twins, twins.schema)
    assert twins.spark_rows("onefold__ledger").sort_by("seq") == before


def test_a_deferring_target_continues_from_production(twins, production):
    succeed_in(twins, "deferring", *SELECTED, "--defer")
    assert ids(twins, "deferring") == production | {"f": production["a"]}
    assert ids(twins, twins.schema) == production


def test_a_clone_continues_from_production(twins, production):
    succeed_in(twins, "cloned", "clone", *SELECTED[1:])
    assert ids(twins, "cloned") == production
    succeed_in(twins, "cloned", *SELECTED)
    assert ids(twins, "cloned") == production | {"f": production["a"]}
    assert ids(twins, twins.schema) == production
