"""Enough generated people that the fit samples them, fitted and resolved in shards."""

import re

import pytest

from benchmarks.people import generate_people
from integration_tests.spark import world
from integration_tests.spark.twins import MODELS

pytestmark = pytest.mark.long

PEOPLE = generate_people(20_000, seed=4)


def test_shards_on_spark_give_the_results_of_one_on_duckdb(twins, host):
    world.load(
        twins, PEOPLE, [world.judgement("1", "2", "same")], 6000, shard_size=None
    )
    twins.build()
    output = twins.succeed_on_spark("build", "--vars", "{shard_size: 5000}")
    assert "into 4 shards" in output
    twins.assert_alike(MODELS)
    seconds = host.python_seconds_by_executor()
    assert min(seconds) > 0.25 * sum(seconds)

    again = twins.succeed_on_spark(
        "run",
        "--select",
        "int_onefold__cleaned_records",
        "int_onefold__matching",
        "--vars",
        "{shard_size: 5000}",
    )
    first, second = (
        int(re.search(r"compared (\d+)", each)[1]) for each in (output, again)
    )
    assert "Cleaning 0 new or changed records" in again
    assert "keeps its fit" in again
    assert second == 0 < first
